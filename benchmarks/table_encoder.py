"""Test loss of gradient boosting on TableEncoder's default features, against its rivals."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import RESULTS
from benchmarks.dictionary import quality
from benchmarks.dictionary.harness import Results, argument_parser
from benchmarks.dictionary.quality import BASELINE, Figures
from benchmarks.dictionary.tables import Table
from benchmarks.tables import print_table
from bertsort_sql import TableEncoder


def whole_table(encoder: Any, table: Table, seed: int) -> Figures:
    """The model gets nothing but the encoder's output. Only a split by time has the time."""
    task, trains = table.task, (table.rows["split"] == "train").to_numpy()
    columns = task["ids"] + task["numeric"] + task["nominal"] + [task["time"]] * table.is_by_time
    rows = table.rows[list(dict.fromkeys(columns))]
    started = time.process_time()
    of_training = encoder.fit_transform(rows[trains], table.rows[task["target"]][trains])
    of_others = encoder.transform(rows[~trains])
    seconds = time.process_time() - started

    encoded = np.empty((len(rows), of_training.shape[1]))
    encoded[trains], encoded[~trains] = of_training, of_others
    bare = replace(table, task=task | {"numeric": [], "nominal": []})
    return {"loss": bare.downstream_losses(encoded, seed)["test"], "cpu_seconds": seconds}


def table_encoder(table: Table, seed: int) -> Figures:
    encoder = TableEncoder(time=table.task["time"] if table.is_by_time else None)
    return whole_table(encoder, table, seed)


def skrub(table: Table, seed: int) -> Figures:
    from skrub import StringEncoder, TableVectorizer

    of_ids = StringEncoder(random_state=seed)  # its default, but for the seed
    return whole_table(TableVectorizer(high_cardinality=of_ids), table, seed)


METHODS: dict[str, Callable[[Table, int], Figures]] = {
    BASELINE: quality.target_encoder,
    "TableEncoder": table_encoder,
    "skrub": skrub,
    "CatBoost": quality.catboost,
}


def main() -> None:
    parser = argument_parser("", __doc__)
    parser.set_defaults(results=RESULTS / "table_encoder.json")
    parser.add_argument("folder", type=Path, help="holds tasks.json and a Parquet file a table")
    parser.add_argument("--tables", nargs="+", default=quality.TABLES)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    results, seed, rows = Results(arguments.results), arguments.seed, []
    for name in arguments.tables:
        table = Table.load(arguments.folder, name).for_seed(seed)
        found = {
            each: results.get(f"{name}, {each}, seed {seed}", partial(METHODS[each], table, seed))
            for each in dict.fromkeys([BASELINE, *arguments.methods])
        }
        for method, own in found.items():
            loss, seconds = (own[it] / found[BASELINE][it] for it in ("loss", "cpu_seconds"))
            rows.append([name, method, f"{own['loss']:.4g}", f"{loss - 1:+.1%}", f"{seconds:.1f}"])
    header = ["table", "method", "test loss", f"against {BASELINE}", "times its CPU time"]
    print_table("Test loss", header, rows)


if __name__ == "__main__":
    main()
