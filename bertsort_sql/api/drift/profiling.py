"""Makes the profile of a fit's rows, as the macro `table_profile` does."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from bertsort_sql.api.drift.tallies import Tally, tally
from bertsort_sql.sources.arrow_values import decoded
from bertsort_sql.tables.manifest import FEATURE_ROLES, FittedColumn, Role
from bertsort_sql.tables.profile import (
    SORTED_FRACTION,
    SPAN_COUNTS,
    Kind,
    Level,
    Profile,
    ProfileSummary,
    TickBoxes,
    Usual,
)

_FINEST = SPAN_COUNTS[-1]


def profile_of(
    columns: Sequence[FittedColumn],
    arrays: Mapping[str, pa.Array],
    time: str | None,
    order_by: str | None,
) -> Profile:
    """The rows came in the order of `time`, else of `order_by`, else as they stand."""
    columns = [column for column in columns if column.role in FEATURE_ROLES]
    n_rows = len(next(iter(arrays.values())))
    n_earlier = np.arange(n_rows)
    if ordering := time or order_by:
        n_earlier = pc.rank(decoded(arrays[ordering]), tiebreaker="min").to_numpy().astype(int) - 1
    spans = n_earlier * _FINEST // n_rows
    summary = ProfileSummary(
        columns=[column.name for column in columns],
        roles={column.name: column.role for column in columns},
        tick_boxes={
            column.name: TickBoxes(choices=column.choices, joints=column.joints)
            for column in columns
            if column.role is Role.TICK_BOXES
        },
        texts=[it.name for it in columns if it.role is Role.NUMBER and it.sql_type == "VARCHAR"],
    )
    levels = {
        column.name: _levels_of(column.role, tally(column, arrays[column.name], None), spans, time)
        for column in columns
    }
    return Profile(summary, n_rows, levels)


def _levels_of(role: Role, found: Tally, spans: np.ndarray, time: str | None) -> dict[Level, Usual]:
    found = found.merged(lambda level: level if level.kind is Kind.LEVEL else Level(level.kind))
    levels, shape = found.levels, (len(found.levels), _FINEST)
    cells = (np.ones(len(found.rows)), (found.places, spans[found.rows]))
    counts = sparse.coo_array(cells, shape).tocsr()  # by level and span
    is_value = np.array([level.kind is Kind.LEVEL for level in levels])
    if role in (Role.ID, Role.FLAGS):
        is_new = is_value & _is_new_when_held_out(role, counts, is_value, has_clock=bool(time))
        counts = sparse.vstack([counts, sparse.csr_array(is_new[None] * 1.0) @ counts]).tocsr()
        levels, is_value = [*levels, Level(Kind.NEW)], np.append(is_value, False)

    span_rows = sparse.csr_array(np.bincount(spans, minlength=_FINEST)[None] * 1.0)
    clusterings = np.column_stack(
        [_clusterings(_in_spans(counts, n), _in_spans(span_rows, n)) for n in SPAN_COUNTS]
    )
    if role is Role.ID:  # one ID has too few rows to show how large a burst can be
        clusterings[is_value] = clusterings[is_value].max(axis=0, initial=1)
    lows, highs = _ranges(found)
    return {
        level: Usual(int(n_rows), lows.get(place), highs.get(place), own)
        for place, (level, n_rows, own) in enumerate(
            zip(levels, counts.sum(axis=1), clusterings.tolist(), strict=True)
        )
        if n_rows
    }


def _is_new_when_held_out(
    role: Role, counts: sparse.csr_array, is_value: np.ndarray, has_clock: bool
) -> np.ndarray:
    """For each level, whether the other spans lack it."""
    held_out = _in_spans(counts, SPAN_COUNTS[0] if role is Role.ID else _FINEST)
    is_alone, totals = np.diff(held_out.indptr) == 1, counts.sum(axis=1)
    is_sorted = totals[is_alone & is_value].sum() > SORTED_FRACTION * totals[is_value].sum()
    return totals == 1 if is_sorted and not has_clock else is_alone


def _in_spans(counts: sparse.csr_array, n_spans: int) -> sparse.csr_array:
    finest = np.arange(_FINEST)
    return counts @ sparse.csr_array((np.ones(_FINEST), (finest, finest * n_spans // _FINEST)))


def _clusterings(counts: sparse.csr_array, span_rows: sparse.csr_array) -> np.ndarray:
    """Each level's chi-square over the spans, by its degrees of freedom."""
    sizes, totals = span_rows.toarray()[0], counts.sum(axis=1)
    fractions = totals / sizes.sum()
    between = counts.power(2) @ (1 / np.maximum(sizes, 1)) - totals * fractions
    by_chance = fractions * (1 - fractions) * (np.count_nonzero(sizes) - 1)
    ratios = np.divide(between, by_chance, out=np.ones(len(totals)), where=by_chance > 0)
    return np.maximum(ratios, 1)


def _ranges(found: Tally) -> tuple[dict[int, float], dict[int, float]]:
    """By the level's place, its least and its greatest amount."""
    if found.amounts is None:
        return {}, {}
    amounts = pd.Series(found.amounts).groupby(found.places)
    return amounts.min().dropna().to_dict(), amounts.max().dropna().to_dict()
