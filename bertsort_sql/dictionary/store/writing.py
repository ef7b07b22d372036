"""A model in memory, as the rows of its weights table. storing.py reads them back."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import safetensors.numpy

from bertsort_sql.dictionary.learn.crosses import Cross
from bertsort_sql.dictionary.learn.id_weights import IdWeights
from bertsort_sql.dictionary.learn.model import Metric, Model
from bertsort_sql.dictionary.rows.numbering import Numbering
from bertsort_sql.dictionary.store.details import Details
from bertsort_sql.dictionary.store.reading import IDS_AT_ONCE, StoredWeights, class_of
from bertsort_sql.dictionary.store.seen_rows import SeenRows
from bertsort_sql.dictionary.time.spans import LATEST
from bertsort_sql.dictionary.time.timing import encoding_spans, expiry
from bertsort_sql.support.scratch import give_back_memory, unique_name
from bertsort_sql.support.sql_text import literal
from bertsort_sql.tables.formats import ENCODER
from bertsort_sql.tables.weights import FIGURES, SCHEMA, block_name


class WeightsWriter:
    """Builds a weights table in temporary tables that last as long as the session.

    Each kind of row has a table with its own columns alone, since a NULL in memory is not free.
    """

    def __init__(self, session: duckdb.DuckDBPyConnection, model: Model) -> None:
        self._session, self._model = session, model
        self._tables: dict[tuple[str, ...], str] = {}
        self._now = f"timestamp {literal(datetime.now(UTC).replace(tzinfo=None).isoformat())}"
        idle_since = expiry(model)
        self._is_kept = "true" if idle_since is None else f"codes.last_seen > {idle_since:.17e}"

    def finish(self) -> str:
        """The name of a view of the whole table."""
        parts = [
            "select "
            + ", ".join(
                name if name in own else f"null::{SCHEMA[name]} as {name}" for name in SCHEMA
            )
            + f" from {table}"
            for own, table in self._tables.items()
        ]
        view = unique_name()
        self._session.execute(f"create temporary view {view} as {' union all '.join(parts)}")
        return view

    def add_features(self, numbering: Numbering) -> list[Metric]:
        """Returns how many IDs of each column have expired."""
        model, expired = self._model, []
        for name, column, codes in zip(
            model.settings.ids, model.columns, numbering.ids, strict=True
        ):
            self._add_weights(name, column, codes)
            if model.settings.expire_after:
                query = f"select count(*) from {codes} as codes where not {self._is_kept}"
                expired.append(Metric("expired", self._session.sql(query).fetchall()[0][0], name))
        for names, cross, codes in zip(
            model.settings.crosses, model.crosses, numbering.pairs, strict=True
        ):
            self._add_pairs(names, cross, codes)
            for side, position in enumerate(cross.columns if cross.size else ()):
                self._add_vectors(
                    names[side], names[1 - side], cross.vectors[side], numbering.ids[position]
                )
        return expired

    def add_metrics(self, metrics: list[Metric], stored: StoredWeights | None) -> None:
        if stored is not None:
            own = "kind, run, fitted_at, metric, value, subject, step"
            self._add_rows(f"select {own} from {stored.view} where kind = 'metric'")
        self._add_to_run("metric", [m._asdict() | {"value": float(m.value)} for m in metrics])

    def add_model(self, details: Details, watermark: str | None, seen: SeenRows) -> None:
        tensors, timeline = self._model.tensors, self._model.timeline
        row = {
            "details": details.model_dump_json(),
            "watermark": watermark,
            # By these a view can tell that it was written for other folds.
            "subject": f"{details.encoding.folds_by} {details.encoding.fold_key.lower()}",
            "step": details.settings.folds,
            "last_seen": timeline.latest if timeline else None,
            "network_state": safetensors.numpy.save(tensors) if tensors else None,
            "seen_hashes": list(seen.counts),
            "seen_counts": list(seen.counts.values()),
            "seen_one_in": seen.one_in,
        }
        self._add_to_run("model", [row])
        if spans := encoding_spans(self._model):
            bounds = pairwise([*(span.start for span in spans), LATEST])
            rows = [
                {"step": span.fold, "value": start, "span_end": end}
                for span, (start, end) in zip(spans, bounds, strict=True)
            ]
            self._add_to_run("span", rows)

    def _add_weights(self, name: str, column: IdWeights, codes: str) -> None:
        model, scales = self._model, self._model.count_scales(column.counts)
        for ids, output in self._parts(column.n_ids):
            rows = {"n_rows": column.n_rows[ids]}
            if model.task.is_a_number:
                rows["target_total"] = pa.array(column.totals[ids], from_pandas=True)
            rows |= _copies("weight", column.weights[ids, :, output] * model.task.scale)
            if model.blocks.get(block_name("count", name)):
                rows |= _copies("count", column.counts[ids] * scales)
            if model.blocks.get(block_name("spread", name)):
                rows |= _copies("spread", column.spreads(ids, slice(None)))
            if model.keeps_state:
                state = [column.moments[:, ids, output].T, column.tallies[:, ids, output].T]
                state += list(column.evidence[..., output][:, ids])
                state += [column.counts[ids], column.squares[ids]] if model.has_blocks else []
                rows["id_state"] = _listed(np.hstack(state))
            own = f"""'weight' as kind, {literal(name)} as id_column, codes.last_seen,
                if(n_rows = stored_rows, stored_at, {self._now}) as fitted_at"""
            self._add_coded(rows, ids, output, codes, own)

    def _add_pairs(self, names: tuple[str, str], cross: Cross, codes: str) -> None:
        model, scales = self._model, self._model.count_scales(cross.counts)
        has_weights, has_counts = (model.blocks[block_name(e, *names)] for e in ("weight", "count"))
        is_needed = has_weights or has_counts or model.keeps_state
        for ids, output in self._parts(len(cross.ids) if is_needed else 0):
            rows: dict[str, Any] = {}
            if has_weights:
                rows |= _copies("weight", cross.weights[ids, :, output] * model.task.scale)
            if has_counts:
                rows |= _copies("count", cross.counts[ids] * scales)
            if model.keeps_state:
                state = [*cross.evidence[..., output][:, ids], cross.counts[ids]]
                rows["id_state"] = _listed(np.hstack(state))
            own = f"{self._of_cross('pair', *names)}, other_text as other_id, n_rows, last_seen"
            self._add_coded(rows, ids, output, codes, own)

    def _add_vectors(self, name: str, other: str, vectors: np.ndarray, codes: str) -> None:
        size, unit = vectors.shape[-1], np.sqrt(self._model.task.scale)
        for ids, output in self._parts(len(vectors)):
            numbers = vectors[ids, :, output].swapaxes(1, 2) * unit
            rows = _copies("weight", numbers.reshape(-1, numbers.shape[-1]))
            rows["step"] = np.tile(np.arange(1, size + 1), len(numbers))
            self._add_coded(rows, ids, output, codes, self._of_cross("vector", name, other), size)

    def _of_cross(self, kind: str, name: str, other: str) -> str:
        return f"""'{kind}' as kind, {literal(name)} as subject, {literal(other)} as other_column,
            {self._now} as fitted_at"""

    def _parts(self, n_ids: int) -> Iterator[tuple[slice, int]]:
        for start in range(0, n_ids, IDS_AT_ONCE):
            if start and start % (16 * IDS_AT_ONCE) == 0:
                give_back_memory()
            for output in range(self._model.task.n_outputs):
                yield slice(start, min(start + IDS_AT_ONCE, n_ids)), output

    def _add_coded(
        self, rows: Mapping[str, Any], ids: slice, output: int, codes: str, own: str, each: int = 1
    ) -> None:
        """`rows` has `each` rows for each of `ids`. `own` gives the other columns, as SQL."""
        self._insert(
            pa.table({**rows, "code": np.arange(ids.start, ids.stop).repeat(each)}),
            f"""select {own}, text as id, {literal(class_of(self._model, output))} as class,
                given.* exclude (code)
            from given join {codes} as codes using (code)
            where codes.code between {ids.start} and {ids.stop} and {self._is_kept}
            order by code{", step" if "step" in rows else ""}""",
        )

    def _add_to_run(self, kind: str, rows: list[dict[str, Any]]) -> None:
        own = f"'{kind}' as kind, {self._model.runs} as run, {self._now} as fitted_at"
        self._insert(pa.Table.from_pylist(rows), f"select {own}, * from given")

    def _insert(self, given: pa.Table, query: str) -> None:
        name = unique_name()
        self._session.register(name, given)
        self._add_rows(f"with given as (from {name}) {query}")
        self._session.unregister(name)

    def _add_rows(self, query: str) -> None:
        query = f"select *, {ENCODER.version} as format_version from ({query})"
        own = tuple(self._session.sql(query).columns)
        if own not in self._tables:
            self._tables[own] = unique_name()
            typed = ", ".join(f"{name} {SCHEMA[name]}" for name in own)
            self._session.execute(f"create temporary table {self._tables[own]} ({typed})")
        self._session.execute(f"insert into {self._tables[own]} {query}")


def _copies(figure: str, values: np.ndarray) -> dict[str, Any]:
    """(IDs, copies) values, as the figure's two columns."""
    (full, by_fold), values = FIGURES[figure], values + 0.0  # which turns -0.0 into 0.0
    return {full: values[:, -1], by_fold: _listed(values[:, :-1])}


def _listed(matrix: np.ndarray) -> pa.Array:
    offsets = np.arange(len(matrix) + 1, dtype=np.int32) * matrix.shape[1]
    return pa.ListArray.from_arrays(offsets, matrix.reshape(-1))
