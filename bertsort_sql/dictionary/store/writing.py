"""A model in memory, as the rows of its weights table. reading.py reads them back."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import safetensors.numpy

from bertsort_sql.dictionary.learn.crosses import Cross
from bertsort_sql.dictionary.learn.id_weights import IdWeights
from bertsort_sql.dictionary.learn.model import Metric, Model
from bertsort_sql.dictionary.rows.numbering import Numbering
from bertsort_sql.dictionary.store.details import Details
from bertsort_sql.dictionary.store.seen_rows import SeenRows
from bertsort_sql.dictionary.time.spans import LATEST
from bertsort_sql.dictionary.time.timing import encoding_spans, expiry
from bertsort_sql.tables.formats import ENCODER
from bertsort_sql.tables.weights import ARROW_SCHEMA, FIGURES, block_name

_IDS_AT_ONCE = 16_384


class WeightsTable:
    """Built in batches, which have their constant columns in common: most cells are NULL."""

    def __init__(self, model: Model) -> None:
        self._model, self._idle_since = model, expiry(model)
        self._now = datetime.now(UTC).replace(tzinfo=None)
        self._batches: list[pa.RecordBatch] = []
        self._repeated = cache(lambda value, kind, n: pa.repeat(pa.scalar(value, kind), n))

    def as_arrow(self) -> pa.Table:
        return pa.Table.from_batches(self._batches, ARROW_SCHEMA)

    def add_features(self, numbering: Numbering) -> list[Metric]:
        """Returns how many IDs of each column have expired."""
        model, settings, expired = self._model, self._model.settings, []
        ids = list(map(numbering.fetch_ids, range(len(settings.ids))))
        # In one piece, which `take` would otherwise make for every batch.
        texts = [each["text"].cast(pa.large_string()).combine_chunks() for each in ids]
        kept = list(map(self._unexpired, ids))
        for at, (name, column) in enumerate(zip(settings.ids, model.columns, strict=True)):
            self._add_weights(name, column, kept[at], texts[at], ids[at])
            if settings.expire_after:
                expired.append(Metric("expired", column.n_ids - len(kept[at]), name))
        for cross in model.crosses:
            names, pairs = model.names_of(cross), numbering.pairs(cross.columns)
            self._add_pairs(names, cross, pairs, [texts[at] for at in cross.columns])
            for side, at in enumerate(cross.columns if cross.size else ()):
                own, other = names[side], names[1 - side]
                self._add_vectors(own, other, cross.vectors[side], kept[at], texts[at])
        return expired

    def add_metrics(self, metrics: list[Metric], earlier: pa.Table | None) -> None:
        for batch in earlier.to_batches() if earlier else []:
            self._add("metric", len(batch), **{name: batch[name] for name in batch.schema.names})
        columns = dict(zip(Metric._fields, map(list, zip(*metrics, strict=True)), strict=True))
        columns["value"] = list(map(float, columns["value"]))
        self._add("metric", len(metrics), run=self._model.runs, **columns)

    def add_model(self, details: Details, watermark: str | None, seen: SeenRows) -> None:
        model = self._model
        self._add(
            "model",
            1,
            run=model.runs,
            details=details.model_dump_json(by_alias=True),
            watermark=watermark,
            # By these a view can tell that it was written for other folds.
            subject=f"{details.encoding.folds_by} {details.encoding.fold_key.lower()}",
            step=details.settings.folds,
            last_seen=model.timeline.latest if model.timeline else None,
            network_state=safetensors.numpy.save(model.tensors) if model.tensors else None,
            seen_hashes=[list(seen.counts)],
            seen_counts=[list(seen.counts.values())],
            seen_one_in=seen.one_in,
        )
        spans = encoding_spans(model)
        bounds = pairwise([*(span.start for span in spans), LATEST])
        for span, (start, end) in zip(spans, bounds, strict=True):
            self._add("span", 1, run=model.runs, step=span.fold, value=start, span_end=end)

    def _add_weights(
        self, name: str, column: IdWeights, kept: np.ndarray, texts: pa.Array, listed: pa.Table
    ) -> None:
        model, factors = self._model, self._model.count_factors(column.counts)
        listed = listed.drop_columns("text").combine_chunks()
        for ids, output, cells in self._parts(kept):
            own = listed.take(ids).to_batches()[0]
            is_unchanged = pc.equal(own["stored_rows"], column.n_rows[ids]).fill_null(False)
            cells |= {"id": texts.take(ids), "n_rows": column.n_rows[ids]}
            cells["last_seen"] = own["last_seen"]
            cells["fitted_at"] = pc.if_else(is_unchanged, own["stored_at"], self._now)
            if model.task.is_a_number:
                cells["target_total"] = pa.array(column.totals[ids], from_pandas=True)
            cells |= _figure("weight", column.weights[ids, :, output] * model.task.unit)
            if model.blocks.get(block_name("count", name)):
                cells |= _figure("count", column.counts[ids] * factors)
            if model.blocks.get(block_name("spread", name)):
                cells |= _figure("spread", column.spreads(ids, slice(None)))
            if model.keeps_state:
                state = [column.moments[:, ids, output].T, column.tallies[:, ids, output].T]
                state += list(column.evidence[..., output][:, ids])
                state += [column.counts[ids], column.squares[ids]] if model.has_blocks else []
                cells["id_state"] = _listed(np.hstack(state))
            self._add("weight", len(ids), id_column=name, **cells)

    def _add_pairs(
        self, names: tuple[str, str], cross: Cross, pairs: pa.Table, texts: list[pa.Array]
    ) -> None:
        model, factors = self._model, self._model.count_factors(cross.counts)
        has_weights, has_counts = (model.blocks[block_name(e, *names)] for e in ("weight", "count"))
        if not (has_weights or has_counts or model.keeps_state):
            return
        listed = pairs.select(["last_seen", "n_rows"]).combine_chunks().to_batches()[0]
        for ids, output, cells in self._parts(self._unexpired(pairs)):
            cells |= {name: listed[name].take(ids) for name in listed.schema.names}
            cells["id"], cells["other_id"] = map(pc.take, texts, cross.ids[ids].T)
            if has_weights:
                cells |= _figure("weight", cross.weights[ids, :, output] * model.task.unit)
            if has_counts:
                cells |= _figure("count", cross.counts[ids] * factors)
            if model.keeps_state:
                state = [each[ids, :, output] for each in cross.evidence]
                cells["id_state"] = _listed(np.hstack([*state, cross.counts[ids]]))
            self._add("pair", len(ids), subject=names[0], other_column=names[1], **cells)

    def _add_vectors(
        self, name: str, other: str, vectors: np.ndarray, kept: np.ndarray, texts: pa.Array
    ) -> None:
        size, unit = vectors.shape[-1], np.sqrt(self._model.task.unit)
        for ids, output, cells in self._parts(kept):
            numbers = vectors[ids, :, output].swapaxes(1, 2) * unit
            cells |= _figure("weight", numbers.reshape(-1, numbers.shape[-1]))
            cells["id"] = texts.take(ids.repeat(size))
            cells["step"] = np.tile(np.arange(1, size + 1), len(ids))
            self._add("vector", len(ids) * size, subject=name, other_column=other, **cells)

    def _unexpired(self, listed: pa.Table) -> np.ndarray:
        if self._idle_since is None:
            return np.arange(len(listed))
        return np.flatnonzero(listed["last_seen"].to_numpy() > self._idle_since)

    def _parts(self, kept: np.ndarray) -> Iterator[tuple[np.ndarray, int, dict[str, Any]]]:
        """Some IDs, an output, and the cells that name that output."""
        for start in range(0, len(kept), _IDS_AT_ONCE):
            for output, label in enumerate(self._model.task.output_classes):
                yield kept[start : start + _IDS_AT_ONCE], output, {"class": label}

    def _add(self, kind: str, n_rows: int, /, **cells: Any) -> None:
        """A cell is a list or an array, or else one value for all the rows."""
        cells = {"kind": kind, "fitted_at": self._now, "format_version": ENCODER.version} | cells

        def column(field: pa.Field) -> pa.Array:
            given = cells.get(field.name)
            if isinstance(given, pa.Array):
                return given.cast(field.type)
            if isinstance(given, list | np.ndarray):
                return pa.array(given, field.type)
            return self._repeated(given, field.type, n_rows)

        self._batches.append(pa.record_batch(list(map(column, ARROW_SCHEMA)), ARROW_SCHEMA))


def _figure(figure: str, values: np.ndarray) -> dict[str, Any]:
    """(IDs, copies) values, as the figure's two columns."""
    full, by_fold = FIGURES[figure]
    # Adding zero turns -0.0 into 0.0.
    return {full: values[:, -1] + 0.0, by_fold: _listed(values[:, :-1] + 0.0)}


def _listed(matrix: np.ndarray) -> pa.Array:
    offsets = np.arange(len(matrix) + 1, dtype=np.int32) * matrix.shape[1]
    return pa.ListArray.from_arrays(offsets, matrix.reshape(-1))
