"""The peak memory of `bertsort-sql init`, on made-up files of 1,000 columns.

python -m benchmarks.init_memory [ROWS...]

No column needs a language model: rules order the scales, and the rest are IDs and numbers.
"""

import csv
import os
import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

N_COLUMNS = 1000
ROWS = (2000,)
# By a column's name, how to draw one of its values.
KINDS = {
    "size{}": lambda random: random.choice(["S", "M", "L", "XL"]),
    "load{}": lambda random: f"{random.randint(1, 5)} kg",
    "shop{}_id": lambda random: random.randrange(100),
    "price{}": lambda random: round(random.uniform(0, 1000), 2),
}


def write_table(path: Path, n_rows: int) -> None:
    random = Random(0)
    draws = {
        name.format(n): draw for n in range(N_COLUMNS // len(KINDS)) for name, draw in KINDS.items()
    }
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(draws)
        rows.writerows([draw(random) for draw in draws.values()] for _ in range(n_rows))


def init(source: Path) -> str:
    """Peak MiB, and seconds of CPU."""
    command = [Path(sys.executable).with_name("bertsort-sql"), "init", source.name]
    process = subprocess.Popen(
        [*command, "--target-column=price0"],
        cwd=source.parent,
        env=os.environ | {"BERTSORT_CACHE_DIR": str(source.parent / "cache")},
        stdout=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("init failed.")
    return f"{usage.ru_maxrss / 1024:.0f} | {usage.ru_utime + usage.ru_stime:.0f}"


def main() -> None:
    print("| rows | peak MiB | CPU-seconds |\n|---|---|---|")
    for n_rows in map(int, sys.argv[1:] or ROWS):
        with TemporaryDirectory() as folder:
            write_table(source := Path(folder, "wide.csv"), n_rows)
            print(f"| {n_rows:,} | {init(source)} |", flush=True)


if __name__ == "__main__":
    main()
