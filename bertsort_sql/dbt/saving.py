"""Takes a dbt project's fitted tables out of its target, as a saved fit."""

import duckdb
import pyarrow as pa

from bertsort_sql.dbt.fitted_nodes import FittedNodes, reachable
from bertsort_sql.dbt.project_manifest import inputs_among, manifest_of
from bertsort_sql.dbt.session import DbtOptions, DbtSession, DbtTable
from bertsort_sql.dbt.warehouse import as_read, transferring
from bertsort_sql.encoding.whole_table import describe_fit, why_no_features
from bertsort_sql.errors import DataError
from bertsort_sql.sources.transfer import Transfer
from bertsort_sql.sources.warehouse_tables import pull_fitted, pull_rows
from bertsort_sql.support.progress import warn
from bertsort_sql.tables.formats import ENCODER
from bertsort_sql.tables.kinds import TableKind, kind_of_table
from bertsort_sql.tables.lookup import LookupRow, as_arrow, read_rows
from bertsort_sql.tables.saved_fit import SavedFit
from bertsort_sql.tables.seed import read_seed, read_table


def take_fit(options: DbtOptions, model: str | None) -> SavedFit:
    """Of the whole project, or only what `model` is built from."""
    options.require_project()
    dbt = DbtSession(options)
    nodes = FittedNodes(dbt)
    names = set(dbt.nodes()) if model is None else _behind(dbt, nodes, model)
    fitted = nodes.find(names)
    for name, table in fitted.items():
        if not (nodes.is_seed(name) or kind_of_table(table.types or [])):
            fault = "does not exist" if table.types is None else "is no fitted table"
            raise DataError(
                f"{name} {fault} in this target, so the fit is not whole. Build or train it "
                "first, or choose another --target."
            )
    if not fitted and not inputs_among(dbt, names):
        raise DataError(
            f"No fitted table is {f'behind {model}' if model else 'in this project'}. Write one "
            "with `bertsort-sql init`, or choose another --project-dir."
        )
    with transferring(dbt) as (transfer, session):
        tables = {
            name: _seed(transfer, session, nodes, name, table)
            if nodes.is_seed(name)
            else _stored(transfer, session, name, table)
            for name, table in fitted.items()
        }
    fit = SavedFit(manifest_of(dbt, nodes, names, tables), tables)
    if not why_no_features(fit):
        fit.manifest.features = [feature.name for feature in describe_fit(fit)]
    return fit


def ranks_in(rows: list[LookupRow]) -> set[tuple[str, str, float | None]]:
    return {(row.column_name, row.value, row.rank) for row in rows if row.value is not None}


def _behind(dbt: DbtSession, nodes: FittedNodes, model: str) -> set[str]:
    upstream = reachable([dbt.name_of(model)], nodes.parents)
    # A profile is made of the input, but no features are made of it.
    return upstream.union(*map(nodes.children, inputs_among(dbt, upstream)))


def _seed(
    transfer: Transfer,
    session: duckdb.DuckDBPyConnection,
    nodes: FittedNodes,
    name: str,
    table: DbtTable,
) -> pa.Table:
    """Its file, since that is what the next build loads."""
    rows = read_seed(path := nodes.seed_path(name))
    if table.types is not None:
        loaded = pull_rows(transfer, session, as_read(table)).to_arrow_table().to_pylist()
        if ranks_in(read_table(loaded, name)) != ranks_in(rows):
            warn(f"{path} has changed since dbt loaded it. The saved fit has the file's ranks")
    return as_arrow(rows)


def _stored(
    transfer: Transfer, session: duckdb.DuckDBPyConnection, name: str, table: DbtTable
) -> pa.Table:
    pulled = pull_fitted(transfer, session, as_read(table))
    if kind_of_table(pulled.columns) is TableKind.ORDERINGS:
        return as_arrow(read_rows(pulled.to_arrow_table().to_pylist(), name))
    ((version, n_fits),) = pulled.aggregate("max(format_version), count(details)").fetchall()
    ENCODER.check(version, name)
    if not n_fits:
        raise DataError(f"{name} holds no fit yet. Run its model on some rows first.")
    return pulled.order("all").to_arrow_table()  # so that one fit always gives one file
