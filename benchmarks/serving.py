"""What the exported module costs, beside the estimators: `python -m benchmarks.serving FOLDER`.

Each load is in a fresh process, which has no bytecode of the module.
"""

import argparse
import json
import pickle
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow.parquet as pq

from benchmarks.dictionary.tables import Table
from benchmarks.tables import print_table
from bertsort_sql import TableEncoder

N_ROWS = 200
MODULE, FROM_TABLE, LOAD = "the module", "DictionaryEncoder.from_table", "TableEncoder.load"
# By way: its imports, how it gets its `transform`, and what that takes for a `row`.
WAYS = {
    MODULE: (
        "import bisect, datetime, decimal, json, math, re, struct, warnings, zlib",
        "from features import transform",
        "row",
    ),
    FROM_TABLE: (
        "import pandas; from bertsort_sql import DictionaryEncoder",
        "transform = DictionaryEncoder.from_table('weights.parquet').transform",
        "pandas.DataFrame([row])",
    ),
    LOAD: (
        "import pandas; from bertsort_sql import TableEncoder",
        "transform = TableEncoder.load('fit.zip').transform",
        "pandas.DataFrame([row])",
    ),
}
# `ru_maxrss` would start from the parent's peak, so memory is read from Linux's own account.
PROGRAM = """
from time import process_time
started = process_time()
{}
imported = process_time()
{}
loaded = process_time()
import pickle
rows = [{} for row in pickle.load(open("rows.pickle", "rb"))]
transform(rows[0])
ready = process_time()
for row in rows:
    transform(row)
a_row = (process_time() - ready) / len(rows)
(peak,) = (line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM"))
print([1e3 * (loaded - imported), 1e3 * (loaded - started), 1e3 * a_row, int(peak) / 1024])
"""
HEADER = ["", "load, ms", "load with imports, ms", "a row, ms", "peak MiB"]


def write_files(table: Table, folder: Path) -> None:
    task, trains = table.task, table.rows["split"] == "train"
    rows = table.rows[task["ids"] + task["numeric"] + task["nominal"]]
    encoder = TableEncoder().fit(rows[trains], table.rows[task["target"]][trains])
    encoder.save(folder / "fit.zip")
    pq.write_table(encoder.fit_.tables["weights"], folder / "weights.parquet")
    new = rows[~trains].sample(N_ROWS, random_state=0).to_dict("records")
    (folder / "rows.pickle").write_bytes(pickle.dumps(new))
    export = ["export", "fit.zip", "--format=python", "--output=features.py"]
    subprocess.run(
        [Path(sys.executable).with_name("bertsort-sql"), *export], cwd=folder, check=True
    )


def measured(way: str, folder: Path) -> list[float]:
    command = [sys.executable, "-B", "-c", PROGRAM.format(*WAYS[way])]
    return json.loads(subprocess.check_output(command, cwd=folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds tasks.json and a Parquet file a table")
    parser.add_argument("--table", default="retail")
    parser.add_argument("--turns", type=int, default=5)
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        write_files(Table.load(arguments.folder, arguments.table), folder := Path(name))
        n_bytes = sum(path.stat().st_size for path in folder.glob("features.*"))
        # They take turns, so that a busy machine slows them all.
        turns = [{way: measured(way, folder) for way in WAYS} for _ in range(arguments.turns)]
    medians = {
        way: list(map(statistics.median, zip(*(turn[way] for turn in turns), strict=True)))
        for way in WAYS
    }
    lines = [[way, *(f"{each:.4g}" for each in own)] for way, own in medians.items()]
    for way in (FROM_TABLE, LOAD):
        pairs = zip(medians[MODULE], medians[way], strict=True)
        lines.append([f"{MODULE} against {way}", *(f"1/{b / a:.0f}" for a, b in pairs)])
    print_table(f"Median CPU time. The module's files have {n_bytes / 1e6:.1f} MB", HEADER, lines)


if __name__ == "__main__":
    main()
