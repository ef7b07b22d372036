"""Finds the rows that are copies of one row, as after oversampling, where the user names no key.

In different folds, copies would show each other their target. But rows can be equal by chance, and
folds that went by such rows' targets would leak them too. So equal rows count as copies only where
the folds need not go by the target, or where the target is too particular to recur.

The macro `_warn_about_copied_rows` asks the same of a warehouse's rows, with these constants.
"""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa

from bertsort_sql.support.progress import report, warn

FEWEST_CELLS = 200  # in the distinct rows
FEWEST_TARGETS = 100
# Of the disagreement that chance would give, the most that equal rows may show.
MOST_DISAGREEMENT = 0.2
_MANY_ROWS = 0.1  # as a fraction


def first_copies(columns: Iterable[np.ndarray], target: np.ndarray) -> np.ndarray:
    """For each row, the place of the earliest that it is a copy of, or else its own.

    `columns` and `target` hold a number for each row, which is equal where the values are.
    """
    own = np.arange(len(target))
    alike, n_columns = np.zeros_like(own), 0
    for column in columns:
        alike, n_columns = first_alike([alike, column]), n_columns + 1
        if (alike == own).all():
            return own

    same_target, repeats = _first_of_each(target), alike != own
    by_chance = 1 - np.bincount(same_target)[same_target[alike[repeats]]] / len(own)
    disagreements = np.count_nonzero(same_target[alike] != same_target)
    # Rows with one ID and nothing else are not copies of each other, however well they agree.
    is_particular = n_columns > 1 and n_columns * np.count_nonzero(~repeats) >= FEWEST_CELLS
    if is_particular and disagreements <= MOST_DISAGREEMENT * by_chance.sum():
        return alike
    return _by_particular_target(alike, same_target)


def first_alike(columns: Iterable[np.ndarray]) -> np.ndarray:
    """For each row, the place of the earliest that agrees with it in all these numbers."""
    alike, *others = columns
    for column in others:
        alike = _first_of_each(alike.astype(np.int64) * len(alike) + pd.factorize(column)[0])
    return alike if others else _first_of_each(alike)


def rows_copied(columns: Iterable[pa.Array], target: pa.Array) -> np.ndarray:
    """`first_copies`, for all the columns of a frame but its target."""
    places = first_copies(_all_but_keys(columns), _numbered(target))
    if n_copies := np.count_nonzero(places != np.arange(len(places))):
        report(
            f"{n_copies:,} rows repeat an earlier one, and share its fold. If they are separate "
            "events, pass groups=range(len(X))."
        )
    return places


def warn_of_shared_outcomes(ids: Mapping[str, pa.Array], target: pa.Array, keys: pa.Array) -> None:
    """Rows that differ elsewhere may share an outcome, or an ID's outcome may really recur."""
    same_target = _first_of_each(_numbered(target))
    for name, array in ids.items():
        places = _by_particular_target(_numbered(array), same_target)
        if np.mean(places != np.arange(len(places))) <= _MANY_ROWS:
            continue
        numbers = _numbered(keys)
        if (fraction := np.mean(numbers[places] != numbers)) > _MANY_ROWS:
            warn(
                f"{fraction:.0%} of the rows have the '{name}' and the very target of an earlier "
                "row. If such rows share one outcome, they show it to each other: pass `groups`. "
                "If they are separate events, pass groups=range(len(X))."
            )


def _by_particular_target(alike: np.ndarray, same_target: np.ndarray) -> np.ndarray:
    """The earliest row with each one's target, where only rows that are `alike` have it."""
    own = np.arange(len(alike))
    if np.count_nonzero(same_target == own) < FEWEST_TARGETS:
        return own
    recurs = np.isin(same_target, same_target[alike[same_target] != alike])
    return np.where(recurs, own, same_target)


def _first_of_each(values: np.ndarray) -> np.ndarray:
    """For each row, the earliest that has its value."""
    groups, distinct = pd.factorize(values, use_na_sentinel=False)
    firsts = np.full(len(distinct), len(groups))
    np.minimum.at(firsts, groups, np.arange(len(groups)))
    return firsts[groups]


def _all_but_keys(columns: Iterable[pa.Array]) -> Iterator[np.ndarray]:
    """Copies are often numbered anew."""
    for array in columns:
        if not pa.types.is_nested(kind := array.type):
            places = _numbered(array)
            may_be_key = pa.types.is_integer(kind) or kind in (pa.string(), pa.large_string())
            if not (may_be_key and places.max() == len(places) - 1):
                yield places


def _numbered(array: pa.Array) -> np.ndarray:
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    return array.dictionary_encode(null_encoding="encode").indices.to_numpy()
