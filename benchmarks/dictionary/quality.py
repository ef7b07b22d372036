"""Test loss of gradient boosting on ID features from `dbt run`, against its rivals."""

import multiprocessing
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import numpy as np

from benchmarks.dictionary.harness import (
    Results,
    argument_parser,
    measured_run,
    peak_mb,
    weights_project,
)
from benchmarks.dictionary.rivals import catboost_loss
from benchmarks.dictionary.tables import Table
from benchmarks.tables import print_table
from bertsort_sql.support.sql_text import identifier
from tests.dbt_project import DbtProject

TABLES = ("retail", "retail_by_time", "insteval", "flights", "randhie")
ONLINE_RUNS = 10
BASELINE = "TargetEncoder"
# A loss, and the CPU time and the peak memory of the encoding.
Figures = dict[str, float]


def dictionary(
    table: Table, seed: int, features: str = "weight", n_runs: int = 1, **changes: Any
) -> Figures:
    """The training rows arrive in `n_runs` spans of time. The costs are the last run's."""
    changes = (table.best_settings() if features == "all" else {}) | changes
    changes |= {"watermark": table.task["time"]} if n_runs > 1 else {}
    settings = table.settings(seed=seed, **changes)
    with weights_project(settings) as project:
        key = settings.get("time", "row_id")
        project.write_models(encoded=encoding_model(table, key, features))
        with duckdb.connect(project.database) as connection:
            connection.from_df(table.rows).create("everything")
        for run in range(1, n_runs + 1):
            arrived = "true"
            if run < n_runs:
                at = identifier(table.task["time"])
                arrived = f"{at} <= (select quantile_disc({at}, {run / n_runs}) from everything)"
            project.query(f"create or replace table arrived as from everything where {arrived}")
            costs = measured_run(project)
        encoded = read_encoded(project, table)
    return costs | {"loss": table.downstream_losses(encoded, seed)["test"]}


def encoding_model(table: Table, fold_key: str = "row_id", features: str = "weight") -> str:
    return (
        "{{ config(materialized='table') }}"
        f"{{{{ bertsort_sql.dictionary_encode(source('raw', 'everything'), {table.task['ids']}, "
        f"weights=ref('weights'), fold_key='{fold_key}', features='{features}') }}}}"
    )


def read_encoded(project: DbtProject, table: Table) -> np.ndarray:
    given = ", ".join(map(identifier, table.rows))
    return np.array(project.query(f"select * exclude ({given}) from encoded order by row_id"))


def _costs_since(started: float) -> Figures:
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return {"cpu_seconds": time.process_time() - started, "peak_mb": peak_mb(usage)}


def no_id(table: Table, seed: int) -> Figures:
    return {"loss": table.downstream_losses(np.empty((len(table.rows), 0)), seed)["test"]}


def target_encoder(table: Table, seed: int, at_its_best: bool = False) -> Figures:
    started = time.process_time()
    encoded = table.target_encoding(seed, at_its_best)
    return _costs_since(started) | {"loss": table.downstream_losses(encoded, seed)["test"]}


def catboost(table: Table, seed: int) -> Figures:
    """It is its own booster, so its costs include the tuning and the model."""
    started = time.process_time()
    return {"loss": catboost_loss(table, seed)} | _costs_since(started)


METHODS: dict[str, Callable[[Table, int], Figures]] = {
    BASELINE: target_encoder,
    "no_id": no_id,
    "TargetEncoder_best": partial(target_encoder, at_its_best=True),
    "CatBoost": catboost,
    "weight": dictionary,
    "all": partial(dictionary, features="all"),
    "no_network": partial(dictionary, features="all", network=False),
    "auto": partial(dictionary, features="all", crosses="auto", network=False, drop_redundant=True),
    "look_ahead": partial(dictionary, features="all", look_ahead=True),
    "online": partial(dictionary, features="all", n_runs=ONLINE_RUNS),
}


def _measure(folder: Path, name: str, method: str, seed: int) -> Figures:
    return METHODS[method](Table.load(folder, name).for_seed(seed), seed)


def measure(*arguments: Any) -> Figures:
    """In a process of its own, so that the peak memory is this method's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, *arguments).result()


def cells(found: list[Figures], baseline: list[Figures]) -> list[str]:
    losses = np.array([each["loss"] for each in found])
    changes = losses / [each["loss"] for each in baseline] - 1
    spread = f" ({changes.min():+.1%} to {changes.max():+.1%})" if len(found) > 1 else ""
    costs = [
        f"{np.mean([each[cost] for each in found]):,.0f}" if cost in found[0] else ""
        for cost in ("cpu_seconds", "peak_mb")
    ]
    return [f"{losses.mean():.4g}", f"{changes.mean():+.1%}{spread}", *costs]


def main() -> None:
    parser = argument_parser("quality", __doc__)
    parser.add_argument("folder", type=Path, help="holds tasks.json and a Parquet file a table")
    parser.add_argument("--tables", nargs="+", default=TABLES)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS)[:6])
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    results, rows = Results(arguments.results), []
    for name in arguments.tables:
        found = {
            method: [
                results.get(
                    f"{name}, {method}, seed {seed}",
                    partial(measure, arguments.folder, name, method, seed),
                )
                for seed in range(arguments.seeds)
            ]
            for method in dict.fromkeys([BASELINE, *arguments.methods])
        }
        rows += [[name, method, *cells(own, found[BASELINE])] for method, own in found.items()]
    header = ["table", "method", "test loss", f"against {BASELINE}", "CPU-seconds", "peak MB"]
    print_table("Test loss", header, rows)


if __name__ == "__main__":
    main()
