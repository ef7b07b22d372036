"""Which rows train and which are held out, by what the plan found: time, groups or a split."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bertsort_sql.api.frame_plan import joint_groups
from bertsort_sql.api.frames import Frame
from bertsort_sql.dialects import DUCKDB
from bertsort_sql.dictionary.rows.repeats import rows_copied
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.time.clock import is_moment, length_of, time_number
from bertsort_sql.dictionary.time.timing import check_durations
from bertsort_sql.errors import DataError
from bertsort_sql.plan import Plan
from bertsort_sql.sources.arrow_values import Distinct, decoded
from bertsort_sql.sources.embedded_duckdb import connect, select

_PARTS = 5  # of the table, one is held out. The training rows then make as many folds.
_FEWEST_TRAINING, _FEWEST_HELD_OUT = 60, 15
_MOST_SPANS, _FEWEST_SPANS = 20, 4


class Holdout(NamedTuple):
    """Each array has a cell for each row of the table."""

    how: str
    is_seen: np.ndarray  # by the encoder, which gets the targets of training rows only
    is_training: np.ndarray
    is_held_out: np.ndarray
    folds: np.ndarray  # of the training rows. In time, they are in order.
    is_stopping: np.ndarray  # the training rows that say how long a model should learn
    clusters: np.ndarray  # held-out rows that may err together have one number

    def describe(self) -> str:
        n_training, n_held_out = self.is_training.sum(), self.is_held_out.sum()
        text = f"Held out {self.how}: {n_held_out:,} rows, with {n_training:,} to train on."
        if n_others := len(self.folds) - n_training - n_held_out:
            text += f" {n_others:,} others are not used."
        return text


def hold_out(
    frame: Frame,
    plan: Plan,
    arrays: dict[str, pa.Array],
    counts: np.ndarray,
    label_delay: object,
    rng: np.random.Generator,
) -> Holdout:
    """`counts` says which rows have a target and a weight."""
    # The table's own key says nothing of which rows belong together.
    key = plan.folds.key if plan.folds.key != plan.key else None
    if group := key or plan.folds.group:
        _, texts, groups = Distinct.of(arrays[group], group, as_ids=True)
        counts = counts & (groups < len(texts))  # a row with no group may be of any
    elif plan.folds.joint:
        groups = joint_groups(plan, arrays)
    elif plan.folds.time:
        groups = np.arange(frame.n_rows)  # copies of a row have its time
    else:
        others = [arrays[name] for name in frame.names if name != plan.target]
        groups = rows_copied(others + frame.repeated_labels(), arrays[plan.target or ""])
    draws = rng.random(int(groups.max()) + 1)[groups]

    time, split = plan.folds.time, plan.split
    ways = [f"by the time '{time}'"] if time else []
    if group:
        ways.append(f"by the group '{group}'" if group in frame.names else "by group")
    elif plan.folds.joint:
        ways.append(f"by {plan.folds.in_words} together")
    is_seen = ~_is_last(_parts(draws, counts))
    if split:
        is_given = pc.equal(decoded(arrays[split.column]), split.training_value)
        trains = np.asarray(is_given.fill_null(False))
        if ways or not (counts & ~trains).any():  # test rows often come with no target
            ways = [*(ways or ["at random"]), f"not by the split '{split.column}'"]
        else:
            ways, is_seen = [f"by the split '{split.column}'"], trains

    how, is_training = " and ".join(ways) or "at random", counts & is_seen
    if time:
        found = _by_time(how, *_times(arrays[time], time, label_delay), groups, draws, counts)
    else:
        folds = _parts(draws, is_training)
        found = Holdout(
            how, is_seen, is_training, counts & ~is_seen, folds, _is_last(folds), groups
        )
    _check_sizes(found, groups)
    return found


def shuffled_folds(holdout: Holdout, classes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """As scikit-learn draws them: by row, with each class spread evenly."""
    rows, folds = rng.permutation(np.flatnonzero(holdout.is_training)), holdout.folds.copy()
    folds[rows[np.argsort(classes[rows], kind="stable")]] = np.arange(len(rows)) % _PARTS
    return folds


def _by_time(
    how: str,
    times: np.ndarray,
    delay: float,
    groups: np.ndarray,
    draws: np.ndarray,
    counts: np.ndarray,
) -> Holdout:
    counts = counts & ~np.isnan(times)  # a row with no time may be of the future
    start = times[_is_last(_parts(times, counts))].min(initial=np.inf)
    is_seen, is_held_out = times < start, counts & (times >= start)
    is_training = counts & is_seen
    ends = pd.Series(times).groupby(groups).transform("max").to_numpy()
    if delay:  # a group's outcome is known that long after its last row
        is_training &= ends + delay <= start
    else:  # a group with rows on both sides keeps those of one
        is_held_out &= ~(np.isin(groups, groups[is_training]) & (draws < 0.5))
        is_training &= ~np.isin(groups, groups[is_held_out])
    spans = _parts(ends, is_held_out, _MOST_SPANS)
    clusters = spans if len(np.unique(spans[is_held_out])) >= _FEWEST_SPANS else groups
    # From all through the time. The latest rows alone would stop a model that follows a trend.
    earlier = _parts(ends, is_training, _MOST_SPANS)
    is_stopping = np.isin(earlier, np.unique(earlier[is_training])[1::_PARTS])
    folds = _parts(ends, is_training)
    return Holdout(how, is_seen, is_training, is_held_out, folds, is_stopping, clusters)


def _times(array: pa.Array, name: str, label_delay: object) -> tuple[np.ndarray, float]:
    """Each row's time and the delay, as a fit of weights reads them."""
    distinct = Distinct.of(array, name, as_ids=True)
    with connect() as connection:
        texts = pa.array([*distinct.texts, None], pa.string())
        numbers = select(connection, time_number(DUCKDB, "text"), text=texts)
    times = numbers.to_numpy(zero_copy_only=False)
    if unread := [distinct.texts[at] for at in distinct.in_use() if np.isnan(times[at])]:
        raise DataError(
            f"'{name}' holds {unread[0]!r}, which is neither a number nor an ISO 8601 time. Cast "
            "it to a date or a timestamp."
        )
    given = {"target": "(y)", "ids": ["(id)"], "time": name, "label_delay": label_delay}
    settings = DictionarySettings.parse(given, "arguments")
    check_durations(settings, is_calendar := any(map(is_moment, distinct.texts[:1])))
    return times[distinct.places], length_of(settings.label_delay or 0, is_calendar)


def _parts(keys: np.ndarray, among: np.ndarray, n_parts: int = _PARTS) -> np.ndarray:
    """Of about equal size, in the order of the keys, with equal keys together. Else -1."""
    ranks = pd.Series(np.where(among, keys, np.nan)).rank() - 0.5
    return (ranks * n_parts // ranks.count()).fillna(-1).to_numpy(int)


def _is_last(parts: np.ndarray) -> np.ndarray:
    return parts == max(parts.max(), 0)


def _check_sizes(found: Holdout, groups: np.ndarray) -> None:
    training, held_out = found.is_training, found.is_held_out
    if training.sum() < _FEWEST_TRAINING or held_out.sum() < _FEWEST_HELD_OUT:
        raise DataError(
            f"There are too few rows to evaluate. {found.describe()} That needs at least "
            f"{_FEWEST_HELD_OUT} and {_FEWEST_TRAINING}. Give more rows with a target and any "
            "time or group, or a shorter label_delay if you gave one."
        )
    n_folds, n_clusters = len(set(found.folds[training])), len(set(found.clusters[held_out]))
    if min(n_folds, n_clusters) < 2 or len(set(groups[training])) < _PARTS:
        raise DataError(
            f"There are too few distinct groups or times to hold rows out {found.how}. Give at "
            "least ten of about equal size, or hold rows out by something else."
        )
