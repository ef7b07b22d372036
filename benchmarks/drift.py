"""How often `check` speaks on ordinary nights, and how often it catches a planted fault."""

import argparse
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.dictionary.tables import Table
from benchmarks.tables import print_table
from bertsort_sql import TableEncoder

SIZES = [1, 30, 1000, 10_000]
SOME_FAULTY = 6  # of each kind of night, those that get each fault


class Nights(NamedTuple):
    name: str
    encoder: TableEncoder
    batches: list[pd.DataFrame]


def fitted(table: Table, rows: pd.DataFrame, time: str | None) -> tuple[TableEncoder, list[str]]:
    """The roles are given, so that no language model has a say."""
    task = table.task
    roles = dict.fromkeys(task["ids"], "id") | dict.fromkeys(task["numeric"], "number")
    roles |= dict.fromkeys(task["nominal"], "flags") | ({time: "time"} if time else {})
    if time and "month" in roles:  # as flags, each later month would rightly be a new level
        roles["month"] = "number"
    encoder = TableEncoder(roles, time=time or False, weights={"crosses": []})
    return encoder.fit(rows[list(roles)], rows[task["target"]]), list(roles)


def random_nights(table: Table, count: int) -> Iterator[Nights]:
    trains = table.rows["split"] == "train"
    encoder, columns = fitted(table, table.rows[trains], None)
    rest = table.rows.loc[~trains, columns]
    for size in sorted({min(size, len(rest)) for size in SIZES}):
        batches = [rest.sample(size, random_state=seed) for seed in range(count)]
        yield Nights(f"{table.name}, {size:,} at random", encoder, batches)


def later_nights(table: Table, count: int) -> Iterator[Nights]:
    """The fit has the first two thirds of the days."""
    time = table.task["time"]
    rows = table.rows.sort_values([time, "row_id"])
    days = rows[time].dt.floor("D")
    is_fitted = days < days.unique()[days.nunique() * 2 // 3]
    encoder, columns = fitted(table, rows[is_fitted], time)
    rest = rows.loc[~is_fitted, columns]
    by_day = [own for _, own in rest.groupby(days)]
    yield Nights(f"{table.name}, the next 30 days", encoder, by_day[:30])
    yield Nights(f"{table.name}, the days after those", encoder, by_day[30:])
    weeks = [pd.concat(by_day[start : start + 7]) for start in range(0, len(by_day) - 6, 7)]
    yield Nights(f"{table.name}, 7 days at a time", encoder, weeks)
    starts = np.linspace(0, len(rest) - 30, count).astype(int)
    runs = [rest[start : start + 30] for start in starts]
    yield Nights(f"{table.name}, 30 rows in a row", encoder, runs)


def some(cells: pd.Series, fraction: float) -> np.ndarray:
    """At least one."""
    return np.random.default_rng(0).permutation(len(cells)) < max(1, fraction * len(cells))


def reformatted(cells: pd.Series, fraction: float) -> pd.Series:
    return cells.astype(str).mask(some(cells, fraction), "N-" + cells.astype(str))


def vanished(cells: pd.Series) -> pd.Series:
    commonest, second = [*cells.value_counts().index, None][:2]
    return cells if second is None else cells.replace(commonest, second)


def doubled(cells: pd.Series) -> pd.Series:
    """The commonest level that has under a third of the rows takes as many more."""
    fractions = cells.value_counts(normalize=True)
    if (rarer := fractions[fractions < 1 / 3]).empty:
        return cells
    fraction = rarer.iloc[0] / (1 - rarer.iloc[0])
    return cells.mask(some(cells, fraction), rarer.index[0])


FAULTS: dict[str, tuple[str, Callable[[pd.Series], pd.Series]]] = {
    "one NULL": ("number", lambda cells: cells.mask(some(cells, 0))),
    "numbers times 100": ("number", lambda cells: cells * 100),
    "all IDs in a new format": ("id", lambda cells: reformatted(cells, 1)),
    "a fifth of them": ("id", lambda cells: reformatted(cells, 0.2)),
    "other IDs of the old form": ("id", lambda cells: cells.astype(str) + "0000000"),
    "one new level": ("flags", lambda cells: reformatted(cells, 0)),
    "the commonest level gone": ("flags", vanished),
    "a fraction doubled": ("flags", doubled),
}


def false_alarms(nights: Nights) -> list[object]:
    reports = [nights.encoder.check(batch) for batch in nights.batches]
    named = Counter(name for each in reports for name in each["column"][each["drifted"]])
    n_alarms = sum(each["drifted"].any() for each in reports)
    return [len(reports), n_alarms, ", ".join(f"{name} {n}" for name, n in named.most_common())]


def catches(nights: Nights) -> Iterator[str]:
    """Each fault goes into every column of its role. One that was named without it is left out."""
    batches = nights.batches[:: max(1, len(nights.batches) // SOME_FAULTY)][:SOME_FAULTY]

    def drifted(batch: pd.DataFrame) -> pd.Series:
        return nights.encoder.check(batch).set_index("column")["drifted"]

    were_named = list(map(drifted, batches))
    roles = nights.encoder.plan_.set_index("column")["role"]
    for role, plant in FAULTS.values():
        caught = []
        for batch, was_named in zip(batches, were_named, strict=True):
            names = [it for it, own in roles.items() if own == role and not was_named[it]]
            planted = {name: plant(batch[name]) for name in names}
            changed = [name for name, cells in planted.items() if not cells.equals(batch[name])]
            caught += drifted(batch.assign(**planted))[changed].tolist()
        yield f"{np.mean(caught):.0%}" if caught else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds tasks.json and a Parquet file a table")
    parser.add_argument("--at-random", nargs="*", default=["flights", "insteval", "randhie"])
    parser.add_argument("--by-day", nargs="*", default=["retail", "flights"])
    parser.add_argument("--batches", type=int, default=50)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    alarms, caught = [], []
    for make, names in ((later_nights, arguments.by_day), (random_nights, arguments.at_random)):
        for table in (Table.load(arguments.folder, name) for name in names):
            for nights in make(table, arguments.batches):
                alarms.append([nights.name, *false_alarms(nights)])
                caught.append([nights.name, *catches(nights)])
    print_table("Ordinary nights", ["rows", "batches", "with an alarm", "in"], alarms)
    print_table("Planted faults that were caught", ["rows", *FAULTS], caught)


if __name__ == "__main__":
    main()
