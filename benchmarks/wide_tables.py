"""How the CPU time of `bertsort-sql encode` grows with a CSV file's columns.

    python -m benchmarks.wide_tables [--columns 1000] [--own-scales]

The second file has ten times the columns. Rules order every value, so no model runs.
"""

import argparse
import csv
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.tables import print_table

N_ROWS = 100
# As in a survey, most columns have one of a few scales.
ANSWERS = [["S", "M", "L", "XL"], ["500 g", "2 kg", "10 kg"], ["0-5", "6-10", "11+"], ["1", "2"]]


def write_table(path: Path, n_columns: int, has_own_scales: bool) -> None:
    answers = [
        [f"{3 * at + step} kg" for step in (1, 2, 3)] if has_own_scales else ANSWERS[at % 4]
        for at in range(n_columns)
    ]
    with path.open("w", newline="") as file:
        rows = ([own[row % len(own)] for own in answers] for row in range(N_ROWS))
        csv.writer(file).writerows([[f"q{at}" for at in range(n_columns)], *rows])


def cpu_seconds(n_columns: int, has_own_scales: bool) -> float:
    """Of the whole command, with an empty cache."""
    with TemporaryDirectory() as folder:
        write_table(Path(folder, "in.csv"), n_columns, has_own_scales)
        command = [Path(sys.executable).with_name("bertsort-sql"), "encode", "in.csv", "-oout.csv"]
        variables = os.environ | {"BERTSORT_CACHE_DIR": folder, "BERTSORT_QUIET": "1"}
        before = os.times()
        subprocess.run(command, cwd=folder, env=variables, check=True, stdout=subprocess.DEVNULL)
        after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--columns", type=int, default=1000)
    parser.add_argument("--own-scales", action="store_true", help="no two columns share a scale")
    arguments = parser.parse_args()
    sizes = [4, arguments.columns, 10 * arguments.columns]  # the first shows the cost of starting
    start, narrow, wide = (
        min(cpu_seconds(n_columns, arguments.own_scales) for _ in range(n_runs))
        for n_columns, n_runs in zip(sizes, (3, 3, 1), strict=True)
    )
    header = [*(f"{n:,} columns" for n in sizes), "ratio", "ratio without the start"]
    figures = [start, narrow, wide, wide / narrow, (wide - start) / (narrow - start)]
    print_table("CPU-seconds of encode", header, [[f"{figure:.1f}" for figure in figures]])


if __name__ == "__main__":
    main()
