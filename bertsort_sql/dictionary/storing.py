"""Between a model in memory and the rows of its weights table."""

import json
from datetime import UTC, datetime
from typing import Self

import duckdb
import numpy as np
import pyarrow as pa
import safetensors.numpy
from pydantic import ValidationError

from bertsort_sql.dictionary.details import Details
from bertsort_sql.dictionary.id_weights import IdWeights
from bertsort_sql.dictionary.model import Metric, Model
from bertsort_sql.dictionary.seen_rows import SeenRows
from bertsort_sql.errors import BertsortError, DataError, VersionError
from bertsort_sql.support.scratch import Scratch, unique_name
from bertsort_sql.support.sql_text import literal
from bertsort_sql.tables.formats import ENCODER, UPGRADE
from bertsort_sql.tables.weights import NO_ROWS, RESTORE, open_weights

_IDS_AT_ONCE = 16_384


class StoredWeights:
    """A weights table that holds a fit."""

    def __init__(self, scratch: Scratch, view: str) -> None:
        self._scratch, self.view = scratch, view
        found = scratch.all(
            f"select details, watermark, seen_one_in from {view} where kind = 'model'"
        )
        if len(found) != 1:
            raise DataError(
                f"The weights table has {len(found)} model rows, not one. {RESTORE}",
                needs_refit=True,
            )
        try:
            self.details = Details.model_validate_json(found[0][0] or "")
        except ValidationError as error:
            raise _unreadable(error) from error
        self.watermark: str | None = found[0][1]
        self.has_seen_rows = found[0][2] is not None

    @classmethod
    def open(cls, scratch: Scratch, table: duckdb.DuckDBPyRelation) -> Self | None:
        """None for a table with no rows."""
        view = open_weights(scratch, table)
        return None if view is None else cls(scratch, view)

    def seen_rows(self) -> SeenRows:
        """Format 1 has no record. Its next run starts one, from the rows that it finds."""
        ((hashes, counts, one_in),) = self._scratch.all(
            f"select seen_hashes, seen_counts, seen_one_in from {self.view} where kind = 'model'"
        )
        return SeenRows(dict(zip(hashes or [], counts or [], strict=True)), one_in or 1)

    def can_go_on_learning(self) -> bool:
        return bool(self._scratch.all(f"from {self.view} where id_state is not null limit 1"))

    def model(self, n_ids: list[int] | None = None) -> Model:
        """The model, with room for this many IDs in each column and none of them loaded."""
        details = self.details.model_copy(deep=True)
        columns = []
        for count, centre, shrinkage in zip(
            n_ids or [0] * len(details.centres), details.centres, details.shrinkages, strict=True
        ):
            column = IdWeights.blank(count, details.settings.folds, details.task.n_outputs)
            column.centre = np.array(centre)
            column.shrinkage = np.inf if shrinkage is None else shrinkage
            columns.append(column)
        ((state,),) = self._scratch.all(
            f"select network_state from {self.view} where kind = 'model'"
        )
        return Model(
            details.settings,
            details.task,
            details.features,
            columns,
            safetensors.numpy.load(state) if state else {},
            details.validation_fold,
            details.runs,
        )

    def rows_of(self, id_column: str, model: Model, output: int) -> str:
        return f"""from {self.view} where id_column = {literal(id_column)}
            and class is not distinct from {literal(_class_of(model, output))}"""

    def load_ids(self, model: Model, id_tables: list[str]) -> None:
        """Fill the model's columns with the stored weights and online state."""
        for name, column, codes in zip(model.settings.ids, model.columns, id_tables, strict=True):
            for output in range(model.task.n_outputs):
                query = f"""
                    select code, n_rows, list_append(fold_weights, weight) as weights, id_state
                    from ({self.rows_of(name, model, output)})
                    join {codes} on text is not distinct from id"""
                for batch in self._scratch.batches(query, _IDS_AT_ONCE):
                    ids = batch["code"].to_numpy()
                    column.n_rows[ids] = batch["n_rows"].to_numpy()
                    column.weights[ids, :, output] = _unlisted(batch["weights"]) / model.task.scale
                    state = _unlisted(batch["id_state"])
                    column.moments[:, ids, output] = state[:, :2].T
                    column.tallies[:, ids, output] = state[:, 2:4].T
                    column.evidence[..., output][:, ids] = np.hsplit(state[:, 4:], 4)


def _unreadable(error: ValidationError) -> BertsortError:
    """A setting or a choice that this release lacks was written by a later one."""
    for problem in error.errors():
        if problem["type"] in ("extra_forbidden", "literal_error"):
            return VersionError(
                f"The weights table was written by a newer release: this one does not know "
                f"{problem['loc'][-1]}: {problem['input']!r}. {UPGRADE}"
            )
    return DataError(f"The weights table's details are damaged. {RESTORE}", needs_refit=True)


def earlier_name_holders(scratch: Scratch, table: duckdb.DuckDBPyRelation | None) -> list[str]:
    """All that a refit keeps of a table, which may well be one that cannot be read."""
    if table is None or not {"kind", "details"} <= set(table.columns):
        return []
    found = scratch.all(f"select details from {scratch.view(table)} where kind = 'model'")
    try:
        encoding = json.loads(found[0][0])["encoding"]
        return encoding.get("class_name_holders") or encoding["classes"]
    except (LookupError, TypeError, ValueError):
        return []


class WeightsWriter:
    """Builds a weights table in a temporary table that lasts as long as the session."""

    def __init__(self, session: duckdb.DuckDBPyConnection, run: int) -> None:
        self._session, self.table = session, unique_name()
        self._run = run
        self._now = f"timestamp {literal(datetime.now(UTC).replace(tzinfo=None).isoformat())}"
        session.execute(f"create temporary table {self.table} as {NO_ROWS}")

    def add_weights(self, model: Model, id_tables: list[str], with_state: bool) -> None:
        for name, column, codes in zip(model.settings.ids, model.columns, id_tables, strict=True):
            for start in range(0, column.n_ids, _IDS_AT_ONCE):
                ids = slice(start, min(start + _IDS_AT_ONCE, column.n_ids))
                for output in range(model.task.n_outputs):
                    self._insert(
                        _weight_rows(model, column, ids, output, with_state),
                        f"""select 'weight' as kind, {literal(name)} as id_column, text as id,
                            {literal(_class_of(model, output))} as class, given.* exclude (code),
                            if(n_rows = stored_rows, stored_at, {self._now}) as fitted_at
                        from given join {codes} as codes using (code)
                        where codes.code between {ids.start} and {ids.stop} order by code""",
                    )

    def add_metrics(self, metrics: list[Metric], stored: StoredWeights | None) -> None:
        if stored is not None:
            self._session.execute(
                f"insert into {self.table} by name from {stored.view} where kind = 'metric'"
            )
        self._insert(
            pa.Table.from_pylist(
                [metric._asdict() | {"value": float(metric.value)} for metric in metrics]
            ),
            f"select 'metric' as kind, {self._run} as run, {self._now} as fitted_at, * from given",
        )

    def add_model(
        self, model: Model, details: Details, watermark: str | None, seen: SeenRows
    ) -> None:
        row = {
            "details": details.model_dump_json(),
            "watermark": watermark,
            "network_state": safetensors.numpy.save(model.tensors) if model.tensors else None,
            "seen_hashes": list(seen.counts),
            "seen_counts": list(seen.counts.values()),
            "seen_one_in": seen.one_in,
        }
        self._insert(
            pa.Table.from_pylist([row]),
            f"select 'model' as kind, {self._run} as run, {self._now} as fitted_at, * from given",
        )

    def _insert(self, given: pa.Table, query: str) -> None:
        name = unique_name()
        self._session.register(name, given)
        self._session.execute(f"""
            insert into {self.table} by name
            with given as (from {name})
            select *, {ENCODER.version} as format_version from ({query})""")
        self._session.unregister(name)


def _class_of(model: Model, output: int) -> str | None:
    return model.task.classes[output] if model.task.kind == "multiclass" else None


def _weight_rows(
    model: Model, column: IdWeights, ids: slice, output: int, with_state: bool
) -> pa.Table:
    # Adding 0.0 turns -0.0 into 0.0.
    weights = column.weights[ids, :, output] * model.task.scale + 0.0
    rows = {
        "code": np.arange(ids.start, ids.stop),
        "n_rows": column.n_rows[ids],
        "weight": weights[:, -1],
        "fold_weights": _listed(weights[:, :-1]),
    }
    if with_state:
        parts = [column.moments[:, ids, output].T, column.tallies[:, ids, output].T]
        rows["id_state"] = _listed(np.hstack([*parts, *column.evidence[..., output][:, ids]]))
    return pa.table(rows)


def _listed(matrix: np.ndarray) -> pa.Array:
    offsets = np.arange(len(matrix) + 1, dtype=np.int32) * matrix.shape[1]
    return pa.ListArray.from_arrays(offsets, matrix.reshape(-1))


def _unlisted(lists: pa.Array) -> np.ndarray:
    return lists.flatten().to_numpy().reshape(len(lists), -1)
