"""Arat's (2022) comparison of three encodings under one network, on a sample of `retail`."""

from functools import partial
from pathlib import Path
from typing import Any

import duckdb
from matplotlib import rc_context
from matplotlib.figure import Figure

from benchmarks.dictionary.harness import Results, argument_parser
from benchmarks.dictionary.tables import Table
from benchmarks.tables import print_table
from bertsort_sql.dialects import DUCKDB
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.sources.duckdb_rows import train_on_duckdb

# The trainer validates on fold 0, so four folds give the paper's split of three to one.
FOLDS = 4


def sample(table: Table, n_ids: int, rows_an_id: int) -> duckdb.DuckDBPyConnection:
    """Like the paper's data, it has no ID that is missing from training."""
    session = duckdb.connect()
    session.from_df(table.rows).create("retail")
    session.execute(f"""
        create table sample as
        with products as (
            select stock_code from retail group by 1 having count(*) >= {rows_an_id}
            order by md5(stock_code) limit {n_ids}
        ),
        chosen as (
            select *, {DUCKDB.hash_bucket(DUCKDB.id_text("row_id"), FOLDS)} > 0 as trains
            from retail semi join products using (stock_code)
            qualify row_number() over (partition by stock_code order by sha1(row_id::text))
                <= {rows_an_id}
        )
        select *, 1 as no_id,
            avg(log_quantity) filter (trains) over (partition by stock_code) as target_mean
        from chosen""")
    return session


def arms(table: Table, n_ids: int, epochs: int) -> dict[str, dict[str, Any]]:
    """All go through the package's trainer. The baselines give it a dictionary of one entry."""
    ours = table.settings(ids=["stock_code"], folds=FOLDS, where=None)
    paper = ours | {"preset": "paper", "epochs": epochs}
    baseline = paper | {"ids": ["no_id"], "init": "zero"}
    return {
        "one-hot": baseline | {"nominal": [*ours["nominal"], "stock_code"], "max_levels": n_ids},
        "mean target encoding": baseline | {"numeric": [*ours["numeric"], "target_mean"]},
        "dictionary as a bias": paper,
        "dictionary as an input": paper | {"placement": "input"},
        "the package's defaults": ours,
    }


def measure(session: duckdb.DuckDBPyConnection, settings: dict[str, Any]) -> dict[str, list[float]]:
    weights = train_on_duckdb(session, session.table("sample"), DictionarySettings.parse(settings))
    found = weights.filter("kind = 'metric' and subject is distinct from 'weights'").aggregate(
        "if(metric = 'comparison_loss', subject, metric), list(value order by step)", "1"
    )
    return dict(found.fetchall())


def plot(curves: dict[str, dict[str, list[float]]], path: Path) -> None:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for panel, split in zip(panels, ("train", "validation"), strict=True):
        for name, found in curves.items():
            losses = found[f"{split}_loss"][1:]
            panel.plot(range(1, len(losses) + 1), losses, label=name)
        panel.set(title=split, xlabel="epoch")
        panel.xaxis.get_major_locator().set_params(integer=True)
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("mean squared error")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}):
        figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argument_parser("reproduction", __doc__)
    parser.add_argument("folder", type=Path, help="holds tasks.json and retail.parquet")
    parser.add_argument("--ids", type=int, default=500)
    parser.add_argument("--rows-an-id", type=int, default=48)
    parser.add_argument("--epochs", type=int, default=20)
    parser.add_argument("--plot", type=Path, default=Path("docs/results/dictionary-curves.svg"))
    arguments = parser.parse_args()

    table, results = Table.load(arguments.folder, "retail"), Results(arguments.results)
    session = sample(table, arguments.ids, arguments.rows_an_id)
    size = f"{arguments.ids} IDs of {arguments.rows_an_id} rows, {arguments.epochs} epochs"
    curves = {
        name: results.get(f"{name}, {size}", partial(measure, session, settings))
        for name, settings in arms(table, arguments.ids, arguments.epochs).items()
    }
    plot(curves, arguments.plot)
    header = ["encoding", "parameters", "CPU-seconds an epoch", "last training loss"]
    print_table(
        f"Retail, {size}",
        [*header, "best validation loss", "at epoch", "last validation loss"],
        [
            [
                name,
                f"{found['parameters'][0]:,.0f}",
                f"{sum(found['epoch_seconds']) / len(found['epoch_seconds']):.2f}",
                f"{found['train_loss'][-1]:.3f}",
                f"{min(found['validation_loss']):.3f}",
                f"{found['best_epoch'][0]:.0f}",
                f"{found['validation_loss'][-1]:.3f}",
            ]
            for name, found in curves.items()
        ],
    )


if __name__ == "__main__":
    main()
