"""The CPU time of `DictionaryEncoder` on retail's IDs, against scikit-learn's `TargetEncoder`."""

import argparse
import time
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.preprocessing import TargetEncoder

from benchmarks.dictionary.tables import Table
from benchmarks.tables import print_table
from bertsort_sql import DictionaryEncoder


def cpu_seconds(encoder: Any, table: Table) -> tuple[float, float]:
    """To encode the training rows; and to do that and then transform every row."""
    ids, trains = table.rows[table.task["ids"]], table.rows["split"] == "train"
    training, target = ids[trains], table.rows[table.task["target"]][trains]
    started = time.process_time()
    encoder.fit_transform(training, target)
    fitted = time.process_time()
    encoder.transform(ids)
    return fitted - started, time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds tasks.json and retail.parquet")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    table = Table.load(arguments.folder, "retail")
    ids = table.task["ids"]
    encoders = {
        "TargetEncoder": TargetEncoder(target_type="continuous"),
        "IDs alone": DictionaryEncoder(ids),
        "a cross and every feature": DictionaryEncoder(ids, crosses=[ids], features="all"),
        "the same, found by `auto`": DictionaryEncoder(ids, crosses="auto", features="all"),
    }
    # In turns, so that a busy moment slows them all.
    turns = [
        [cpu_seconds(clone(each), table) for each in encoders.values()]
        for _ in range(arguments.repeats)
    ]
    least = dict(zip(encoders, np.min(turns, axis=0), strict=True))
    print_table(
        f"CPU-seconds on retail, the least of {arguments.repeats}, and their ratios",
        ["encoder", "`fit_transform`", "then `transform` of every row"],
        [
            [name, *map("{:.2f} ({:.1f})".format, own, own / least["TargetEncoder"])]
            for name, own in least.items()
        ],
    )


if __name__ == "__main__":
    main()
