"""What the macros read of a table, beyond the features of new rows.

A dbt project's models may give the macros any arguments. So between two of its fits, more counts.
"""

import json
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import safetensors.numpy

from bertsort_sql.api.changes.findings import TOLERANCE, Uncounted
from bertsort_sql.api.changes.subjects import Piece
from bertsort_sql.encoding.ids import stored_fit
from bertsort_sql.tables.kinds import TableKind
from bertsort_sql.tables.weights import FIGURES

_KEYS = ("kind", "id", "class", "subject", "other_id", "step", "known_at")
_BY_FOLD = ("fold_means", *(by_fold for _, by_fold in FIGURES.values()))
_OF_FEATURES = ("weight", "level", "prior", "pair", "vector")  # kinds of row
_OF_TRAINED_ROWS = ("target", "fold_key", "folds_by", "filter", "watermark_column")


def have_vectors_moved(old: Piece, new: Piece) -> bool:
    return len(old.columns) == 2 and _differ(old.rows("vector"), new.rows("vector"), "weight")


def changes_in_a_column(old: Piece, new: Piece) -> Iterator[Uncounted]:
    """Or in a cross."""
    are_of_dbt = _is_of_dbt(old) and _is_of_dbt(new)
    if old.kind is TableKind.ORDERINGS:
        if are_of_dbt and _scale(old) != _scale(new):
            yield Uncounted.SCALE
        return
    rows = old.rows(*_OF_FEATURES), new.rows(*_OF_FEATURES)
    if old.kind is TableKind.HISTORY and _differ(*rows, "n_rows", "total"):
        yield Uncounted.HISTORY
    elif old.kind is TableKind.COUNTS and are_of_dbt and _counts(old) != _counts(new):
        yield Uncounted.COUNTS
    elif _differ(*rows, *_BY_FOLD):
        yield Uncounted.OUT_OF_FOLD
    elif are_of_dbt and _differ(*rows, "id_state"):
        yield Uncounted.STATE


def changes_in_a_table(old: Piece, new: Piece) -> Iterator[Uncounted]:
    if old.kind not in (TableKind.WEIGHTS, TableKind.MEANS):
        return
    if _spans(old.table) != _spans(new.table):
        yield Uncounted.SPANS
    if _is_of_dbt(old) and _is_of_dbt(new):
        if _trained_rows(old.table) != _trained_rows(new.table):
            yield Uncounted.TRAINED_ROWS
        if not _are_alike(_network(old.table), _network(new.table)):
            yield Uncounted.NETWORK


def _is_of_dbt(piece: Piece) -> bool:
    """TableEncoder counts its rows, and names each table for its kind."""
    manifest = piece.fit.manifest
    return bool(manifest.plans) or manifest.n_rows is None or piece.table_name != piece.kind


def _scale(piece: Piece) -> set[tuple]:
    is_own = pc.utf8_lower(pc.field("column_name")) == piece.columns[0].lower()
    rows = piece.table.filter(is_own & pc.field("rank").is_valid()).to_pylist()
    return {tuple(map(row.get, ("rank", "label", "scale_min", "scale_max"))) for row in rows}


def _counts(piece: Piece) -> dict:
    """Flags go by the levels as they were first counted."""
    settled = stored_fit(piece.table).get("flag_levels", {}).get(piece.columns[0].lower())
    if settled and piece.gives_flags:
        return {(level,): n_rows for level, n_rows in settled}
    return piece.counts


def _spans(table: pa.Table) -> set[tuple]:
    """With the latest time learned, after which no row is a training row."""
    spans = table.filter(pc.field("kind") == "span").to_pylist()
    latest = _model_row(table).get("last_seen")
    return {(span["step"], span["value"], span["span_end"], latest) for span in spans}


def _trained_rows(table: pa.Table) -> list[object]:
    row, fit = _model_row(table), stored_fit(table)
    seen = dict(zip(row.get("seen_hashes") or [], row.get("seen_counts") or [], strict=True))
    return [seen, row.get("watermark"), *map(fit.get, _OF_TRAINED_ROWS)]


def _network(table: pa.Table) -> list[object]:
    row = _model_row(table)
    details, state = json.loads(row["details"]), row.get("network_state")
    tensors = safetensors.numpy.load(state) if state else {}
    return [
        details.get("task"),
        details.get("features"),
        {n: t.tolist() for n, t in tensors.items()},
    ]


def _model_row(table: pa.Table) -> dict[str, Any]:
    return table.filter(pc.field("kind") == "model").to_pylist()[0]


def _are_alike(old: Any, new: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(_are_alike(old[key], new[key]) for key in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_are_alike, old, new))
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return old == new


def _differ(old: pa.Table, new: pa.Table, *figures: str) -> bool:
    """In any order of rows. A number that a table lacks is as good as 0."""
    for figure in figures:
        signed = [
            (rows, sign) for rows, sign in ((old, -1), (new, 1)) if figure in rows.column_names
        ]
        if not signed:
            continue
        both = pa.concat_tables(_numbers(rows, figure, sign) for rows, sign in signed)
        gaps = both.group_by([*_KEYS, "place"]).aggregate([("number", "sum")])["number_sum"]
        widest, largest = (np.abs(it.to_numpy()).max(initial=0) for it in (gaps, both["number"]))
        if widest > TOLERANCE * largest:
            return True
    return False


def _numbers(rows: pa.Table, figure: str, sign: int) -> pa.Table:
    """A row for each number of a stored column, which may hold lists."""
    numbers, owners = rows[figure].combine_chunks(), np.arange(len(rows))
    if isinstance(numbers, pa.ListArray | pa.LargeListArray):
        numbers, owners = numbers.flatten(), numbers.value_parent_indices().to_numpy()
    keys = {
        key: rows[key].cast(pa.string()) if key in rows.column_names else pa.nulls(len(rows), "str")
        for key in _KEYS
    }
    keys["subject"] = pc.utf8_lower(keys["subject"])
    cells = {key: texts.take(owners) for key, texts in keys.items()}
    cells["place"] = np.arange(len(owners)) - np.searchsorted(owners, owners)
    return pa.table(cells | {"number": sign * np.nan_to_num(np.array(numbers, float))})
