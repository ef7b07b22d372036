"""Finds a column that gives the target away by itself.

Rows are sorted by the column, and each is compared with the next. Where the column settles the
target, neighbours agree; where it says nothing, they differ as much as any two rows do. No row's
own target takes part in guessing it, so a column of unique values scores nothing by being unique.
"""

import numpy as np
import pandas as pd

from bertsort_sql.dictionary.rows.repeats import first_copies
from bertsort_sql.plan.facts import Facts
from bertsort_sql.plan.roles import Choice, Role
from bertsort_sql.plan.table import Table
from bertsort_sql.support.progress import warn
from bertsort_sql.support.sql_types import NUMBER_KINDS, TIME_KINDS

_GIVES_AWAY = 0.9
# With fewer expected disagreements than this, neighbours may all agree by luck.
_LEAST_EVIDENCE = 6
_LEAST_EVIDENCE_OF_ALL_ROWS = 20  # more, since a rare class has every column asked
_MOST_COUNTED_CLASSES = 100
_STRAY_COPIES = 0.002  # as a fraction of the rows


def find_giveaways(
    columns: list[Facts], target: Facts, fold_key: str | None, table: Table | None = None
) -> dict[str, Choice]:
    """With the `table`, all its rows are asked where the sample says too little."""
    found = {}
    for column in columns:
        if (fraction := _fraction_explained(column, target, table)) < _GIVES_AWAY:
            continue
        reason = f"gives the target away: it explains {fraction:.0%} of '{target.name}' alone"
        is_needed = column.name == fold_key
        found[column.name] = Choice(Role.FOLD_KEY if is_needed else Role.GIVEAWAY, reason)
        fate = "stays only as the fold key: train no model on it" if is_needed else "is left out"
        warn(f"'{column.name}' {reason}. It {fate}")
    return found


def gives_away(column: Facts, target: Facts, table: Table | None) -> bool:
    return _fraction_explained(column, target, table) >= _GIVES_AWAY


def _fraction_explained(column: Facts, target: Facts, table: Table | None) -> float:
    """From about 0 to 1, where the column alone tells the target exactly."""
    outcomes = _values(target)
    known = outcomes.notna()
    values, outcomes = _values(column)[known], outcomes[known]
    # Rows of equal value must not stay in an order that follows the target.
    shuffled = np.random.default_rng(0).permutation(len(values))
    places, _ = pd.factorize(values.iloc[shuffled], sort=True, use_na_sentinel=False)
    order = np.argsort(places, kind="stable")
    outcomes = outcomes.iloc[shuffled[order]]

    if target.kind in NUMBER_KINDS:
        ranks = outcomes.rank().to_numpy()  # so that a few huge values do not decide
        differences, usual, chance = np.diff(ranks) ** 2, 2 * ranks.var(), _disagreement(outcomes)
    else:
        classes, _ = pd.factorize(outcomes)
        differences, usual = np.diff(classes) != 0, (chance := _disagreement(outcomes))
    if column.is_called_an_id or column.kind not in (*NUMBER_KINDS, *TIME_KINDS):
        differences = differences[np.diff(places[order]) == 0]  # only equal values are neighbours
    if len(differences) * chance < _LEAST_EVIDENCE:
        if table and target.n_rows > len(target.sample):
            return float(_fixes_the_target(table, column, target))
        return float(target.n_distinct > 1 and column.sample.equals(target.sample))
    return 1 - differences.mean() / usual


def _fixes_the_target(table: Table, column: Facts, target: Facts) -> bool:
    """A sample may lack a rare class, or hold no two lines of one order."""
    value, outcome = (
        table.engine.value_text(table.columns[each.name], each.kind) for each in (column, target)
    )
    n_repeats = (column.n_rows - column.n_levels) * (target.n_filled / target.n_rows) ** 2
    chance = _disagreement(_values(target))
    if n_repeats and target.n_distinct <= _MOST_COUNTED_CLASSES:
        counts = table.select([outcome, f"count({outcome})"], "group by 1")
        chance = 1 - sum((int(n) / target.n_filled) ** 2 for _, n in counts)
    if n_repeats * chance < _LEAST_EVIDENCE_OF_ALL_ROWS:
        return False
    most_mixed = "group by 1 order by 2 desc limit 1"
    ((_, n_outcomes),) = table.select([value, f"count(distinct {outcome})"], most_mixed)
    return n_outcomes == 1


def has_copies(columns: list[Facts], target: Facts) -> bool:
    """Whether more than a stray few of the rows repeat another, as after oversampling."""
    numbered = (pd.factorize(_values(column))[0] for column in [target, *columns])
    outcomes = next(numbered)
    places = first_copies(numbered, outcomes)
    # A sample holds both of two copies much less often than it holds one.
    fewest = _STRAY_COPIES * len(places) ** 2 / target.n_rows
    return bool(np.count_nonzero(places != np.arange(len(places))) > fewest)


def _values(column: Facts) -> pd.Series:
    values = pd.Series(column.sample.to_pylist(), dtype=object)
    return pd.to_numeric(values, errors="coerce") if column.kind in NUMBER_KINDS else values


def _disagreement(outcomes: pd.Series) -> float:
    """The chance that two rows have different targets."""
    return 1 - (outcomes.value_counts(normalize=True) ** 2).sum()
