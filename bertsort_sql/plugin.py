"""The dbt-duckdb plugin: `plugins: [{module: bertsort_sql.plugin}]` in a profile."""

from typing import Any, ClassVar

from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError
from duckdb import DuckDBPyConnection

from bertsort_sql.dbt.context import invocation_id, log_warning
from bertsort_sql.errors import SettingsError
from bertsort_sql.ordering import SortSettings
from bertsort_sql.ordering.interruption import resume_sorting, stop_sorting
from bertsort_sql.sql.functions import SqlFunctions


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        # dbt-duckdb mixes the profile's DuckDB `settings` into every plugin's config.
        duckdb_settings = (self.creds.settings if self.creds else None) or {}
        own = {
            name: value
            for name, value in plugin_config.items()
            if name not in duckdb_settings or value != duckdb_settings[name]
        }
        try:
            settings = SortSettings.parse(own, "config of bertsort_sql.plugin in profiles.yml")
        except SettingsError as error:
            raise DbtRuntimeError(str(error)) from None
        self._functions = SqlFunctions(settings, on_warning=log_warning)

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        self._functions.add_to_database(conn)

    def configure_cursor(self, cursor: DuckDBPyConnection) -> None:
        _Stop.lift_after_its_invocation()
        self._functions.add_to_connection(cursor)

    def modify_cursor(self, cursor: Any) -> Any:
        return _StoppableCursor(cursor)


class _Stop:
    """A process may run dbt many times. A stop holds for the rest of its own invocation."""

    _invocation: ClassVar[str | None] = None

    @classmethod
    def sorting(cls) -> None:
        cls._invocation = invocation_id()
        stop_sorting()

    @classmethod
    def lift_after_its_invocation(cls) -> None:
        if cls._invocation not in (None, invocation_id()):
            cls._invocation = None
            resume_sorting()


class _StoppableCursor:
    """On Ctrl-C dbt interrupts its cursors, which DuckDB notices only after a function returns."""

    def __init__(self, cursor: Any) -> None:
        self._cursor = cursor

    def interrupt(self) -> None:
        _Stop.sorting()
        self._cursor.interrupt()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cursor, name)
