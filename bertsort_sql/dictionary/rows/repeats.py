"""Finds the rows that are copies of one row, as after oversampling, where the user names no key.

In different folds, copies would show each other their target. But rows can be equal by chance, and
folds that went by such rows' targets would leak them too. So equal rows count as copies only where
the folds need not go by the target, or where the target is too particular to recur.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

_FEWEST_CELLS = 200  # in the distinct rows
_FEWEST_TARGETS = 100
# Of the disagreement that chance would give, the most that equal rows may show.
_MOST_DISAGREEMENT = 0.2


def first_copies(columns: Iterable[np.ndarray], target: np.ndarray) -> np.ndarray:
    """For each row, the place of the earliest that it is a copy of, or else its own.

    `columns` and `target` hold a number for each row, which is equal where the values are.
    """
    own = np.arange(len(target))
    alike, n_columns = np.zeros_like(own), 0
    for column in columns:
        alike, n_columns = _first_of_each(alike, column), n_columns + 1
        if (alike == own).all():
            return own

    same_target, repeats = _first_of_each(np.zeros_like(own), target), alike != own
    by_chance = 1 - np.bincount(same_target)[same_target[alike[repeats]]] / len(own)
    disagreements = np.count_nonzero(same_target[alike] != same_target)
    # Rows with one ID and nothing else are not copies of each other, however well they agree.
    is_particular = n_columns > 1 and n_columns * np.count_nonzero(~repeats) >= _FEWEST_CELLS
    if is_particular and disagreements <= _MOST_DISAGREEMENT * by_chance.sum():
        return alike

    if np.count_nonzero(same_target == own) < _FEWEST_TARGETS:
        return own
    recurs = np.isin(same_target, same_target[alike[same_target] != alike])
    return np.where(recurs, own, same_target)


def _first_of_each(places: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each row, the earliest that has both its place and its value."""
    groups, _ = pd.factorize(places * len(places) + pd.factorize(values)[0])
    return np.unique(groups, return_index=True)[1][groups]
