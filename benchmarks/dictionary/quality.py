"""Test loss of gradient boosting on ID weights from `dbt run`, against scikit-learn's encoder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import numpy as np

from benchmarks.dictionary.harness import Results, argument_parser, weights_project
from benchmarks.dictionary.tables import Table
from benchmarks.tables import print_table
from bertsort_sql.support.sql_text import identifier
from tests.dbt_project import DbtProject

TABLES = ("retail", "retail_by_time", "insteval", "flights", "randhie")
ONLINE_RUNS = 10


def dictionary_encoding(table: Table, n_runs: int = 1, **changes: Any) -> np.ndarray:
    """Every row's weights, after the training rows have arrived in `n_runs` spans of time."""
    with weights_project(table.settings(**changes)) as project:
        project.write_models(encoded=encoding_model(table))
        with duckdb.connect(project.database) as connection:
            connection.from_df(table.rows).create("everything")
        for run in range(1, n_runs + 1):
            arrived = "true"
            if run < n_runs:
                time = identifier(table.task["time"])
                arrived = (
                    f"{time} <= (select quantile_disc({time}, {run / n_runs}) from everything)"
                )
            project.query(f"create or replace table arrived as from everything where {arrived}")
            project.dbt("run")
        return read_encoded(project)


def encoding_model(table: Table) -> str:
    return (
        "{{ bertsort_sql.dictionary_encode(source('raw', 'everything'), "
        f"{table.task['ids']}, weights=ref('weights'), fold_key='row_id') }}}}"
    )


def read_encoded(project: DbtProject) -> np.ndarray:
    return np.array(project.query("select columns('_weight') from encoded order by row_id"))


def losses(table: Table, encode: Callable[[Table, int], np.ndarray], n_seeds: int) -> list[float]:
    draws = enumerate(map(table.for_seed, range(n_seeds)))
    return [draw.downstream_losses(encode(draw, seed), seed)["test"] for seed, draw in draws]


def no_encoding(table: Table, _seed: int) -> np.ndarray:
    return np.empty((len(table.rows), 0))


def dictionary_losses(table: Table, n_seeds: int, **changes: Any) -> list[float]:
    return losses(
        table, lambda draw, seed: dictionary_encoding(draw, seed=seed, **changes), n_seeds
    )


def against(found: list[float], baseline: list[float]) -> str:
    changes = np.array(found) / baseline - 1
    spread = f" ({changes.min():+.1%} to {changes.max():+.1%})" if len(found) > 1 else ""
    return f"{np.mean(found):.4g}, {changes.mean():+.1%}{spread}"


def main() -> None:
    parser = argument_parser("quality", __doc__)
    parser.add_argument("folder", type=Path, help="holds tasks.json and a Parquet file a table")
    parser.add_argument("--tables", nargs="+", default=TABLES)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    results, n_seeds = Results(arguments.results), arguments.seeds

    rows = []
    for name in arguments.tables:
        table = Table.load(arguments.folder, name)
        measures = {
            "no ID": partial(losses, table, no_encoding, n_seeds),
            "TargetEncoder": partial(losses, table, Table.target_encoding, n_seeds),
            "dictionary": partial(dictionary_losses, table, n_seeds),
            "no network": partial(dictionary_losses, table, n_seeds, network=False),
        }
        if name == "retail":
            online = {"n_runs": ONLINE_RUNS, "watermark": table.task["time"]}
            measures["online"] = partial(dictionary_losses, table, 1, **online)
        found = {key: results.get(f"{name}, {key}, {n_seeds}", do) for key, do in measures.items()}
        baseline = found["TargetEncoder"]
        rows.append(
            [
                name,
                f"{np.mean(found['no ID']):.4g}",
                f"{np.mean(baseline):.4g}",
                against(found["dictionary"], baseline),
                against(found["no network"], baseline),
                against(found["online"], found["dictionary"][:1]) if "online" in found else "",
            ]
        )
    header = ["table", "no ID", "TargetEncoder", "dictionary", "`network: false`"]
    print_table("Test loss", [*header, f"{ONLINE_RUNS} runs, against one"], rows)


if __name__ == "__main__":
    main()
