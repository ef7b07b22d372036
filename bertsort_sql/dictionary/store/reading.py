"""A stored weights table, read back into a model. writing.py writes it."""

import json
from collections.abc import Iterator
from typing import Self

import duckdb
import numpy as np
import pyarrow as pa
import safetensors.numpy
from pydantic import ValidationError

from bertsort_sql.dictionary.learn.crosses import Cross, PairIndex
from bertsort_sql.dictionary.learn.id_weights import IdWeights
from bertsort_sql.dictionary.learn.model import Model
from bertsort_sql.dictionary.rows.columns import matrix
from bertsort_sql.dictionary.rows.numbering import rows_of_cross
from bertsort_sql.dictionary.store.details import Details
from bertsort_sql.dictionary.store.seen_rows import SeenRows
from bertsort_sql.errors import BertsortError, DataError, VersionError
from bertsort_sql.support.scratch import Scratch
from bertsort_sql.support.sql_text import literal
from bertsort_sql.tables.formats import UPGRADE
from bertsort_sql.tables.weights import RESTORE, block_name, open_weights

_IDS_AT_ONCE = 16_384


class StoredWeights:
    """A weights table that holds a fit."""

    def __init__(self, scratch: Scratch, view: str) -> None:
        self._scratch, self.view = scratch, view
        found = scratch.all(f"""select details, watermark, seen_one_in, network_state
            from {view} where kind = 'model'""")
        if len(found) != 1:
            raise DataError(
                f"The weights table has {len(found)} model rows, not one. {RESTORE}",
                needs_refit=True,
            )
        ((details, self.watermark, one_in, self._network_state),) = found
        self.has_seen_rows = one_in is not None
        try:
            self.details = Details.model_validate_json(details or "")
        except ValidationError as error:
            raise _unreadable(error) from error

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

    def metrics(self) -> pa.Table:
        return self._scratch.session.sql(f"""
            select run, fitted_at, metric, value, subject, step
            from {self.view} where kind = 'metric'""").to_arrow_table()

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
        blocks = details.blocks | {
            block_name("weight", name): shrinkage is not None
            for name, shrinkage in zip(details.settings.ids, details.shrinkages, strict=True)
        }
        return Model(
            details.settings,
            details.task,
            details.features,
            columns,
            safetensors.numpy.load(self._network_state) if self._network_state else {},
            details.validation_fold,
            details.runs,
            timeline=details.timeline,
            usual_weight=details.usual_weight,
            blocks=blocks,
            has_blocks=details.encoding.has_blocks,
            has_count_factors=details.began_in_format > 2,
        )

    def load_ids(self, model: Model, id_tables: list[str]) -> None:
        """Fill the model's columns and crosses with the stored values and online state."""
        for name, column, codes in zip(model.settings.ids, model.columns, id_tables, strict=True):
            self._load_weights(model, column, f"id_column = {literal(name)}", codes)
        for summary, cross in zip(self.details.encoding.crosses, model.crosses, strict=True):
            names, tables = summary.columns, [id_tables[each] for each in cross.columns]
            self._load_pairs(model, cross, rows_of_cross("pair", *names), tables)
            cross.vectors = [np.zeros((*each.shape[:3], summary.size)) for each in cross.vectors]
            for side, vectors in enumerate(cross.vectors):
                chosen = rows_of_cross("vector", names[side], names[1 - side])
                for output, batch in self._coded(model, chosen, tables[side]):
                    ids, steps = batch["code"].to_numpy(), batch["step"].to_numpy()
                    numbers = _unlisted(batch["weights"]) / np.sqrt(model.task.unit)
                    vectors[ids, :, output, steps - 1] = numbers

    def _load_weights(self, model: Model, column: IdWeights, chosen: str, codes: str) -> None:
        for output, batch in self._coded(model, chosen, codes):
            ids, state = batch["code"].to_numpy(), _unlisted(batch["id_state"])
            column.n_rows[ids] = batch["n_rows"].to_numpy()
            column.totals[ids] = batch["target_total"].to_numpy(zero_copy_only=False)
            column.weights[ids, :, output] = _unlisted(batch["weights"]) / model.task.unit
            column.moments[:, ids, output] = state[:, :2].T
            column.tallies[:, ids, output] = state[:, 2:4].T
            by_copy = np.hsplit(state[:, 4:], 6 if model.has_blocks else 4)
            column.evidence[..., output][:, ids] = by_copy[:4]
            if model.has_blocks:
                column.counts[ids], column.squares[ids] = by_copy[4:]

    def _load_pairs(self, model: Model, cross: Cross, chosen: str, tables: list[str]) -> None:
        index = PairIndex(cross)
        for output, batch in self._coded(model, chosen, *tables):
            pairs = index.of(matrix(batch, ["code", "other_code"], np.int32))
            by_copy = np.hsplit(_unlisted(batch["id_state"]), 5)
            cross.evidence[..., output][:, pairs], cross.counts[pairs] = by_copy[:4], by_copy[4]

    def _coded(
        self, model: Model, chosen: str, codes: str, other_codes: str | None = None
    ) -> Iterator[tuple[int, pa.RecordBatch]]:
        """Each output's `chosen` rows, with the codes that their IDs have today."""
        joins = f"join (select text, code from {codes}) on text is not distinct from id"
        if other_codes:
            joins += f""" join (select text as other_text, code as other_code from {other_codes})
                on other_text is not distinct from other_id"""
        for output, label in enumerate(model.task.output_classes):
            query = f"""from (
                select id, other_id, n_rows, target_total, step, id_state,
                    list_append(fold_weights, weight) as weights
                from {self.view} where {chosen} and class is not distinct from {literal(label)}
            ) {joins}"""
            for batch in self._scratch.batches(query, _IDS_AT_ONCE):
                yield output, batch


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


def _unlisted(lists: pa.Array) -> np.ndarray:
    return lists.flatten().to_numpy().reshape(len(lists), -1)
