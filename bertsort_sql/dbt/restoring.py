"""Puts a saved fit's tables back into a dbt target, and its seeds into the project: all or none."""

from contextlib import ExitStack
from typing import NamedTuple

import duckdb
import pyarrow as pa

from bertsort_sql.dbt.fitted_nodes import FittedNodes, reachable
from bertsort_sql.dbt.saving import ranks_in
from bertsort_sql.dbt.session import DbtOptions, DbtSession, DbtTable
from bertsort_sql.dbt.warehouse import replacement, transferring
from bertsort_sql.encoding.ranks import ranked_columns
from bertsort_sql.encoding.whole_table import fitted_columns
from bertsort_sql.errors import DataError, SettingsError, did_you_mean
from bertsort_sql.files.seed_fit import instructions_in
from bertsort_sql.sources.transfer import Transfer
from bertsort_sql.sources.warehouse_tables import pull_query, replace_together
from bertsort_sql.support.files import replacing
from bertsort_sql.support.progress import warn
from bertsort_sql.tables.kinds import TableKind, kind_of_table
from bertsort_sql.tables.lookup import read_rows
from bertsort_sql.tables.saved_fit import SavedFit
from bertsort_sql.tables.seed import as_loaded, files_of, read_seed
from bertsort_sql.tables.seed_v2 import COLUMNS

_FAILURE = (
    "Nothing was restored, and the tables are as they were: {}\n"
    "Check that the target may write there."
)


class Restored(NamedTuple):
    selectors: list[str]  # dbt's, for every table
    not_to_run: list[str]  # the models among them
    not_frozen: list[str]
    incremental: list[str]  # the models that keep rows which another fit may have encoded


def restore_fit(fit: SavedFit, options: DbtOptions) -> Restored:
    options.require_project()
    dbt = DbtSession(options)
    nodes = FittedNodes(dbt)
    places = nodes.places(fit.tables)
    for name, table in fit.tables.items():
        _check_place(name, table, places.get(name), nodes)
    others = [name for name in nodes.declared() if name not in fit.tables]
    if others and len(fit.manifest.plans) != 1:
        warn(f"the saved fit has nothing for {', '.join(others)}, which will stay as it is")

    # The seeds' drafts take their places once the warehouse has all of the tables.
    with ExitStack() as drafts:
        tables = {}
        for name, table in fit.tables.items():
            if not nodes.is_seed(name):
                tables[name] = table
            elif loaded := _draft_seed(drafts, dbt, nodes, name, table, places[name]):
                tables[name] = loaded
        for name in (name for name in tables if places[name].types is None):
            dbt.create_schema_for(name)
        with transferring(dbt, _FAILURE) as (transfer, session):
            for name in (it for it in tables if places[it].types and not nodes.is_seed(it)):
                _check_columns(name, tables[name], _columns_in(transfer, session, places[name]))
            changes = [replacement(places[n], session.from_arrow(t)) for n, t in tables.items()]
            replace_together(transfer, session, changes)

    later = reachable(fit.tables, nodes.children)
    return Restored(
        selectors=list(map(dbt.selector_of, fit.tables)),
        not_to_run=[name for name in fit.tables if nodes.code_of(name) and not nodes.is_seed(name)],
        not_frozen=list(filter(nodes.refits_at_each_run, fit.tables)),
        incremental=sorted(name for name in later if nodes.materialization(name) == "incremental"),
    )


def _check_place(name: str, saved: pa.Table, place: DbtTable | None, nodes: FittedNodes) -> None:
    if place is None:
        raise SettingsError(
            f"Nothing was restored: the fit has the table '{name}', and the project has no fitted "
            f"table of that name.{did_you_mean(name, nodes.declared())} Restore a fit that "
            "`bertsort-sql save` took from this project, with the models as they were then."
        )
    kind, types = kind_of_table(saved.column_names), place.types
    own = TableKind.ORDERINGS if nodes.is_seed(name) else kind_of_table(types) if types else kind
    if own is not kind:
        raise SettingsError(
            f"Nothing was restored: {name} holds {own or 'other rows'} in the project, and {kind} "
            "in the saved fit. Put its model back as it was, and run it."
        )
    if types and not place.is_table:
        raise DataError(f"Nothing was restored: {place.sql} is a view. Drop it first.")


def _columns_in(
    transfer: Transfer, session: duckdb.DuckDBPyConnection, place: DbtTable
) -> list[str]:
    is_lookup = kind_of_table(place.types or []) is TableKind.ORDERINGS
    names = "column_name" if is_lookup else "id_column"
    query = f"select distinct {names} from {place.sql} where {names} is not null"
    return [name for (name,) in pull_query(transfer, session, query, {names: "VARCHAR"}).fetchall()]


def _check_columns(name: str, saved: pa.Table, present: list[str]) -> None:
    """A table of the same name may be another project's."""
    fitted = fitted_columns(saved)
    if present and fitted and not {*map(str.lower, present)} & {*map(str.lower, fitted)}:
        raise DataError(
            f"Nothing was restored: {name} is fitted on {', '.join(sorted(present))}, and the "
            f"saved fit's is on {', '.join(fitted)}. If it is the right file, empty {name} first."
        )


def _draft_seed(
    drafts: ExitStack,
    dbt: DbtSession,
    nodes: FittedNodes,
    name: str,
    saved: pa.Table,
    place: DbtTable,
) -> pa.Table | None:
    """Gives what dbt would load. A seed with other columns than `fit` writes is left to dbt."""
    path, rows = nodes.seed_path(name), read_rows(saved.to_pylist(), name)
    present = read_seed(path)
    _check_columns(name, saved, ranked_columns(present))
    loaded = [column.lower() for column in place.types or COLUMNS]
    if not set(nodes.seed_header(name)) == set(loaded) == set(COLUMNS):
        if ranks_in(present) == ranks_in(rows):
            return None
        raise DataError(
            f"Nothing was restored: {path} has other ranks than the saved fit, and it or its "
            "table lacks the columns that `fit` writes. Take the file from version control, and "
            "load it with `dbt seed --full-refresh`. Then run this again."
        )
    asked = instructions_in(dbt.meta_of(name), path).get("escape_apostrophes")
    apostrophes = bool(asked or place.is_in_spark_session)
    for file, content in files_of(rows, path, apostrophes).items():
        draft = drafts.enter_context(replacing(file, like=path))
        draft.write_text(content, encoding="utf-8", newline="")
    return as_loaded(rows, apostrophes)
