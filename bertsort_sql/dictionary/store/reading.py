"""A stored weights table, read back into a model. writing.py writes it."""

import json
from collections.abc import Iterator
from typing import Self

import duckdb
import numpy as np
import pyarrow as pa
import safetensors.numpy
from pydantic import ValidationError

from bertsort_sql.dictionary.learn.crosses import Cross
from bertsort_sql.dictionary.learn.id_weights import IdWeights
from bertsort_sql.dictionary.learn.model import Model
from bertsort_sql.dictionary.rows.numbering import Numbering, rows_of_cross
from bertsort_sql.dictionary.store.details import Details
from bertsort_sql.dictionary.store.seen_rows import SeenRows
from bertsort_sql.errors import BertsortError, DataError, VersionError
from bertsort_sql.support.scratch import Scratch
from bertsort_sql.support.sql_text import literal
from bertsort_sql.tables.formats import UPGRADE
from bertsort_sql.tables.weights import RESTORE, block_name, open_weights

IDS_AT_ONCE = 16_384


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
        blocks = details.blocks | {
            block_name("weight", name): shrinkage is not None
            for name, shrinkage in zip(details.settings.ids, details.shrinkages, strict=True)
        }
        return Model(
            details.settings,
            details.task,
            details.features,
            columns,
            safetensors.numpy.load(state) if state else {},
            details.validation_fold,
            details.runs,
            timeline=details.timeline,
            usual_weight=details.usual_weight,
            blocks=blocks,
            has_blocks=details.encoding.has_blocks,
            scales_counts=details.began_in_format > 2,
        )

    def load_ids(self, model: Model, numbering: Numbering) -> None:
        """Fill the model's columns and crosses with the stored values and online state."""
        settings = model.settings
        for output in range(model.task.n_outputs):
            of_class = f"class is not distinct from {literal(class_of(model, output))}"
            for name, column, codes in zip(settings.ids, model.columns, numbering.ids, strict=True):
                rows = self._coded(f"id_column = {literal(name)} and {of_class}", codes)
                _load_weights(model, column, output, rows)
            for names, cross, codes, summary in zip(
                settings.crosses,
                model.crosses,
                numbering.pairs,
                self.details.encoding.crosses,
                strict=True,
            ):
                chosen = f"{rows_of_cross('pair', *names)} and {of_class}"
                same = "other_text is not distinct from other_id"
                _load_pairs(cross, output, self._coded(chosen, codes, same))
                for side, position in enumerate(cross.columns):
                    if not output:
                        cross.vectors[side] = np.zeros(
                            (*cross.vectors[side].shape[:3], summary.size)
                        )
                    chosen = (
                        f"{rows_of_cross('vector', names[side], names[1 - side])} and {of_class}"
                    )
                    for batch in self._coded(chosen, numbering.ids[position]):
                        ids, steps = batch["code"].to_numpy(), batch["step"].to_numpy()
                        numbers = _unlisted(batch["weights"]) / np.sqrt(model.task.scale)
                        cross.vectors[side][ids, :, output, steps - 1] = numbers

    def _coded(self, chosen: str, codes: str, same: str = "true") -> Iterator[pa.RecordBatch]:
        query = f"""
            select code, stored.n_rows, target_total, step, id_state,
                list_append(fold_weights, weight) as weights
            from (from {self.view} where {chosen}) as stored
            join {codes} on text is not distinct from id and {same}"""
        return self._scratch.batches(query, IDS_AT_ONCE)


def _load_weights(
    model: Model, column: IdWeights, output: int, batches: Iterator[pa.RecordBatch]
) -> None:
    for batch in batches:
        ids, state = batch["code"].to_numpy(), _unlisted(batch["id_state"])
        column.n_rows[ids] = batch["n_rows"].to_numpy()
        column.totals[ids] = batch["target_total"].to_numpy(zero_copy_only=False)
        column.weights[ids, :, output] = _unlisted(batch["weights"]) / model.task.scale
        column.moments[:, ids, output] = state[:, :2].T
        column.tallies[:, ids, output] = state[:, 2:4].T
        by_copy = np.hsplit(state[:, 4:], 6 if model.has_blocks else 4)
        column.evidence[..., output][:, ids] = by_copy[:4]
        if model.has_blocks:
            column.counts[ids], column.squares[ids] = by_copy[4:]


def _load_pairs(cross: Cross, output: int, batches: Iterator[pa.RecordBatch]) -> None:
    for batch in batches:
        ids, by_copy = batch["code"].to_numpy(), np.hsplit(_unlisted(batch["id_state"]), 5)
        cross.evidence[..., output][:, ids], cross.counts[ids] = by_copy[:4], by_copy[4]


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


def class_of(model: Model, output: int) -> str | None:
    return model.task.classes[output] if model.task.kind == "multiclass" else None


def _unlisted(lists: pa.Array) -> np.ndarray:
    return lists.flatten().to_numpy().reshape(len(lists), -1)
