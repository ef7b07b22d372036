"""What the report shows of a weights table. The IDs stay in the database; only figures leave."""

from collections import defaultdict
from dataclasses import dataclass

import duckdb

from bertsort_sql.readers.database import Table
from bertsort_sql.report.charts import Curves, Histogram
from bertsort_sql.tables.formats import ENCODER

WEIGHTS_COLUMNS = {"id_column", "id", "weight", "n_rows", "kind", "metric", "format_version"}
_BINS = 31
_EXTREMES = 5


@dataclass(frozen=True)
class Distribution:
    id_column: str
    class_name: str | None
    n_ids: int
    histogram: Histogram
    highest: list[dict[str, object]]  # id, weight and n_rows
    lowest: list[dict[str, object]]


@dataclass(frozen=True)
class WeightsSummary:
    table: Table
    run: int | None
    distributions: list[Distribution]
    curves: dict[str, Curves]  # by what was being fitted
    comparison: list[tuple[str, float]]


def summarise_weights(connection: duckdb.DuckDBPyConnection, table: Table) -> WeightsSummary:
    ((version, run),) = connection.execute(
        f"select max(format_version), max(run) from {table.sql}"
    ).fetchall()
    ENCODER.check(version, str(table))
    # A run that learned from few rows may have no curve of its own: show the latest that has.
    figures = connection.execute(f"""
        select metric, subject, step, value
        from {table.sql}
        where metric in ('train_loss', 'validation_loss', 'comparison_loss') and isfinite(value)
        qualify run = max(run) over (partition by metric = 'comparison_loss', subject)
        order by step, metric, value desc
    """).fetchall()
    lines: dict[str, dict[str, list[tuple[int, float]]]] = defaultdict(lambda: defaultdict(list))
    comparison = []
    for metric, subject, step, value in figures:
        if metric == "comparison_loss":
            comparison.append((subject, value))
        else:
            lines[subject][metric].append((step, value))
    curves = {subject: Curves.of(own) for subject, own in sorted(lines.items())}
    return WeightsSummary(table, run, _distributions(connection, table), curves, comparison)


def _distributions(connection: duckdb.DuckDBPyConnection, table: Table) -> list[Distribution]:
    entry = "{'id': id, 'weight': weight, 'n_rows': n_rows}"
    found = connection.execute(f"""
        with weights as (
            select id_column, class, id, weight, n_rows from {table.sql} where kind = 'weight'
        ),
        bounds as (
            select
                id_column,
                class,
                min(weight) - if(min(weight) = max(weight), 0.5, 0) as low,
                max(weight) + if(min(weight) = max(weight), 0.5, 0) as high
            from weights
            group by all
        )
        select
            weights.id_column, weights.class, low, high,
            histogram(least(floor((weight - low) / (high - low) * {_BINS}), {_BINS - 1})::integer),
            max_by({entry}, weight, {_EXTREMES}),
            min_by({entry}, weight, {_EXTREMES})
        from weights
        join bounds on bounds.id_column = weights.id_column
            and bounds.class is not distinct from weights.class
        group by all
        order by 1, 2
    """).fetchall()
    return [
        Distribution(
            id_column,
            class_name,
            sum(counts.values()),
            Histogram.of(low, high, [counts.get(position, 0) for position in range(_BINS)]),
            highest,
            lowest,
        )
        for id_column, class_name, low, high, counts, highest, lowest in found
    ]
