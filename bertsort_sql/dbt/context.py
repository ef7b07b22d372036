"""What dbt does not hand to Python code: its log, its flags, its variables and the model's name.

On DuckDB that code runs inside dbt's process, where it can ask. These are not public interfaces of
dbt, so all use of them is here.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from bertsort_sql.errors import VersionError, explaining_refit
from bertsort_sql.support.console import warnings_to

REFIT_RULE = Path(__file__).with_name("wants_refit.sql").read_text(encoding="utf-8")


@contextmanager
def _private_interface() -> Iterator[None]:
    try:
        yield
    except (ImportError, AttributeError, LookupError) as error:
        raise VersionError(
            f"This dbt does not give bertsort_sql what it needs ({error!r}). Run the model with "
            "dbt-core 1.10 to 1.12 and dbt-duckdb, or upgrade bertsort-sql."
        ) from error


def log_warning(message: str, model: str | None = None) -> None:
    """As the macro `_warn` does. Under --warn-error it raises."""
    with _private_interface():
        from dbt.events.types import JinjaLogWarning
        from dbt_common.events.functions import warn_or_error

    is_named = not model or message.startswith((f"{model}: ", f"{model} "))
    named = message if is_named else f"{model}: {message}"
    warn_or_error(JinjaLogWarning(msg=f"bertsort_sql: {named}"))


@contextmanager
def speaking_for(model: str) -> Iterator[None]:
    """Warnings go to dbt's log, and errors say how this model is refitted."""
    how = f"To refit, run dbt with --vars '{{bertsort_refit: [{model}]}}'."
    with warnings_to(partial(log_warning, model=model)), explaining_refit(how):
        yield


def is_in_a_model() -> bool:
    """Whether dbt is running a model in this thread. dbt need not be installed."""
    return "dbt_common" in sys.modules and bool(_node_info())


def model_name() -> str:
    with _private_interface():
        return _node_info()["node_name"]


def invocation_id() -> str:
    with _private_interface():
        from dbt_common.invocation import get_invocation_id

        return get_invocation_id()


def is_empty_run() -> bool:
    return _has_flag("EMPTY")


def is_sample_run() -> bool:
    return _has_flag("SAMPLE")


def _has_flag(name: str) -> bool:
    with _private_interface():
        from dbt.flags import get_flags

        return bool(getattr(get_flags(), name, False))


def package_folder(adapter_type: str, name: str) -> Path | None:
    """That of the project that dbt loaded last, or of one of its packages, if it has that one."""
    with _private_interface():
        from dbt.adapters.factory import get_adapter_by_type

        adapter: Any = get_adapter_by_type(adapter_type)
        package = adapter.config.load_dependencies().get(name)
        return Path(package.project_root) if package else None


@contextmanager
def connection_manager(adapter_type: str) -> Iterator[Any]:
    """The adapter's, connected to the target of the last command that dbt ran in this process."""
    with _private_interface():
        from dbt.adapters.factory import get_adapter_by_type

        adapter: Any = get_adapter_by_type(adapter_type)
        connection = adapter.connection_named("bertsort_sql")
    try:
        with connection:
            yield adapter.connections
    finally:
        adapter.cleanup_connections()


class _Answer(BaseException):
    """Carries a `return` out of the template, past dbt's handlers of errors."""

    @classmethod
    def give(cls, value: object) -> None:
        raise cls(value)


def wants_refit() -> bool:
    """Runs the macros' own rule, which needs no macro package, in the running model's context."""
    with _private_interface():
        from dbt.adapters.factory import get_adapter_by_type
        from dbt.clients.jinja import get_rendered
        from dbt.context.providers import generate_runtime_model_context

        adapter: Any = get_adapter_by_type("duckdb")
        manifest = adapter.get_macro_resolver()
        model = manifest.nodes[_node_info()["unique_id"]]
        context = generate_runtime_model_context(model, adapter.config, manifest)
        try:
            get_rendered(REFIT_RULE, context | {"return": _Answer.give}, model)
        except _Answer as answer:
            return bool(answer.args[0])
        raise LookupError("the rule gave no answer")


def _node_info() -> dict[str, Any]:
    from dbt_common.events.contextvars import get_node_info

    return get_node_info()
