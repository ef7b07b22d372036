"""Times `transform` beside scikit-learn's: `python -m benchmarks.transform_speed`."""

import statistics
import time

import numpy as np
import pandas as pd
from sklearn.preprocessing import OrdinalEncoder, TargetEncoder

from benchmarks.tables import print_table
from bertsort_sql import BertSortEncoder, DictionaryEncoder

N_ROWS, N_COLUMNS, N_IDS = 1_000_000, 3, 50_000
SIZES = np.array(["XS", "S", "M", "L", "XL"], dtype=object)


def seconds(encoders: list, rows: pd.DataFrame, turns: int) -> list[float]:
    """The median CPU time of each. They take turns, so that a busy machine slows both."""
    times: list[list[float]] = [[] for _ in encoders]
    for _ in range(turns):
        for encoder, own in zip(encoders, times, strict=True):
            started = time.process_time()
            encoder.transform(rows)
            own.append(time.process_time() - started)
    return [statistics.median(own) for own in times]


def main() -> None:
    rng = np.random.default_rng(0)
    names = [f"c{n}" for n in range(N_COLUMNS)]
    sizes = pd.DataFrame({name: rng.choice(SIZES, N_ROWS) for name in names})
    numbers = pd.DataFrame({name: rng.integers(N_IDS, size=N_ROWS) for name in names})
    target = np.sin(numbers).sum(axis=1) + rng.normal(size=N_ROWS)
    ordinal = BertSortEncoder(), OrdinalEncoder()
    by_id = DictionaryEncoder(), TargetEncoder()
    cases = {
        "sizes, OrdinalEncoder": (sizes, ordinal),
        "sizes as Python objects, OrdinalEncoder": (sizes.astype(object), ordinal),
        "text IDs, TargetEncoder": ("id" + numbers.astype(str), by_id),
        "integer IDs, TargetEncoder": (numbers, by_id),
    }
    lines = []
    for name, (rows, encoders) in cases.items():
        fitted = [encoder.fit(rows, target) for encoder in encoders]
        line = [name]
        for given, turns in [(rows, 5), (rows[:1], 200)]:
            ours, theirs = seconds(fitted, given, turns)
            line += [f"{1000 * ours:.3g}", f"{1000 * theirs:.3g}", f"{ours / theirs:.2f}"]
        lines.append(line)
    header = ["values, rival", "ours", "theirs", "ratio", "one row: ours", "theirs", "ratio"]
    print_table(f"CPU milliseconds for {N_ROWS:,} rows of {N_COLUMNS} columns", header, lines)


if __name__ == "__main__":
    main()
