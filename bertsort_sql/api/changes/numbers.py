"""The features that two fits give the same values, and the rows in which those differ."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from bertsort_sql.api.changes.findings import TOLERANCE, KnownIds, Moves, Prior, Ranks
from bertsort_sql.api.changes.subjects import Columns, Ids, Piece, Subject, features_of
from bertsort_sql.api.frames import Frame
from bertsort_sql.api.transformer import batch_of
from bertsort_sql.encoding.description import Code, Feature, levels_in
from bertsort_sql.encoding.levels import MISSING, UNKNOWN

_MOST_NAMED = 3


class Touched(NamedTuple):
    n_rows: int
    of_rows: int


def rank_changes(old: Piece, new: Piece) -> Iterator[Ranks]:
    """A new spelling that the old fit would have found anyway is no change."""
    both = levels_in([*old.features, *new.features])
    texts = list(dict.fromkeys(text for levels in both for text in levels.texts))
    frame = Frame.of(pa.table({old.columns[0]: pa.array(texts, pa.string())}))
    own, found = [], []
    for piece, levels in zip((old, new), both, strict=True):
        ranks, rows = levels.ranks or [], batch_of(frame, piece.features).rows(levels)
        own.append(dict(zip(levels.texts, ranks, strict=True)))
        found.append({t: ranks[row] for t, row in zip(texts, rows, strict=True) if row != UNKNOWN})
    before, after = found
    lost, added = [t for t in before if t not in after], [t for t in after if t not in before]
    moved = [(t, rank, after[t]) for t, rank in before.items() if after.get(t, rank) != rank]
    if lost or added or moved:
        yield Ranks(own[0], own[1], lost, added, moved)


def code_changes(old: Piece, new: Piece) -> Iterator[KnownIds | Moves | Prior]:
    """Of the features that are one stored number. The others are sums and products of such."""
    ids = list(old.counts | new.counts)
    frame, later = _frame_of(old.columns, ids), features_of({new.kind: new})
    batches = batch_of(frame, old.features), batch_of(frame, new.features)
    found: list[Moves | Prior] = []
    # It goes unsaid that a flag which comes or goes moves the last, that of any other level.
    for feature in old.features[: -1 if old.gives_flags and old.names != new.names else None]:
        twin = later.get(feature.name.lower())
        if twin is None or not (_is_one_code(feature) and _is_one_code(twin)):
            continue
        before, after = batches[0].values(feature.formula), batches[1].values(twin.formula)
        if (moved := _differ(before, after, feature)).any():
            gaps = np.where(moved, np.abs(after - before), 0)
            places = np.argsort(-gaps, kind="stable")[: min(_MOST_NAMED, moved.sum())]
            largest = [(ids[at], before[at], after[at]) for at in places]
            deviation = before[: len(old.counts)].std() if old.counts else 0.0
            found.append(
                Moves(twin.name, len(ids), moved.sum(), gaps[moved].mean(), deviation, largest)
            )
        priors = feature.code.values[UNKNOWN], twin.code.values[UNKNOWN]
        if _differ(*priors, feature):
            found.append(Prior(twin.name, *priors))
    lost, added = [it for it in old.counts if it not in new.counts], ids[len(old.counts) :]
    if found and (lost or added):  # which need not change a number
        yield KnownIds(lost, added)
    yield from found


def touches_every_row(subject: Subject) -> bool:
    """A feature that comes or goes does. But a flag that a fit lacks is as good as 0."""
    return any(
        feature.name.lower() not in other
        for side, other in (
            (subject.old, features_of(subject.new)),
            (subject.new, features_of(subject.old)),
        )
        for piece in side.values()
        if not piece.gives_flags
        for feature in piece.features
    )


def touched_rows(subject: Subject, frames: Sequence[Frame]) -> np.ndarray:
    """`frames` are the same rows, as the old fit and the new one read them."""
    touched = np.full(frames[0].n_rows, touches_every_row(subject))
    if touched.all():
        return touched
    sides = features_of(subject.old), features_of(subject.new)
    batches = [
        batch_of(frame, list(side.values())) for frame, side in zip(frames, sides, strict=True)
    ]
    for name, feature in (sides[0] | sides[1]).items():
        before, after = (
            batch.values(side[name].formula) if name in side else np.zeros(len(touched))
            for batch, side in zip(batches, sides, strict=True)
        )
        touched |= _differ(before, after, feature)
    return touched


def known_rows(subject: Subject, frames: Sequence[Frame]) -> Touched:
    """Of one column's rows that have a value to look up, those whose value either fit has."""
    places = [np.full(frames[0].n_rows, MISSING)]
    for frame, side in zip(frames, (subject.old, subject.new), strict=True):
        features = list(features_of(side).values())
        places += map(batch_of(frame, features).rows, levels_in(features))
    best = np.max(places, axis=0)
    return Touched(int((best > UNKNOWN).sum()), int((best > MISSING).sum()))


def estimated_rows(subject: Subject) -> Touched | None:
    """Among the rows that the old fit counted. A lookup table counts none."""
    counts = next((piece.counts for piece in subject.old.values() if piece.counts), None)
    # A table keeps a cell's text, from which its parts need not follow.
    if not counts or None in subject.old | subject.new:
        return None
    n_rows = np.array(list(counts.values()))
    touched = touched_rows(subject, [_frame_of(subject.columns, list(counts))] * 2)
    return Touched(int(n_rows[touched].sum()), int(n_rows.sum()))


def _frame_of(columns: Columns, ids: list[Ids]) -> Frame:
    arrays = [pa.array([each[at] for each in ids], pa.string()) for at in range(len(columns))]
    return Frame.of(pa.table(arrays, list(columns)))


def _is_one_code(feature: Feature) -> bool:
    return list(map(len, feature.formula)) == [1]


def _differ(before: np.ndarray, after: np.ndarray, feature: Feature) -> np.ndarray:
    codes = (term for product in feature.formula for term in product if isinstance(term, Code))
    largest = max((np.abs(np.nan_to_num(code.values)).max() for code in codes), default=0.0)
    return ~np.isclose(before, after, rtol=0, atol=TOLERANCE * largest, equal_nan=True)
