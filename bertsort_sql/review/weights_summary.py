"""What the report shows of a weights table. The IDs stay in the database; only figures leave."""

import json
from collections import defaultdict
from dataclasses import dataclass

import duckdb

from bertsort_sql.dictionary.learn.task import Kind
from bertsort_sql.review.charts import Curves, Histogram
from bertsort_sql.tables.formats import ENCODER
from bertsort_sql.tables.weights import block_name

_BINS = 31
_EXTREMES = 5
_MEANINGS = {
    ("weight", False): "what the ID adds to the target",
    ("count", False): "how many rows the ID has had",
    ("spread", False): "how widely its rows scatter",
    ("affinity", True): "what the two IDs' vectors expect of a pair, seen or not",
    ("weight", True): "what the very pair adds beyond that",
    ("count", True): "how many rows the pair has had",
}


@dataclass(frozen=True)
class Target:
    name: str
    kind: Kind
    classes: list[str]  # of two, a weight speaks of the second


@dataclass(frozen=True)
class Block:
    """One feature, and whether it earned its place. Gains are fractions of the held-out loss."""

    name: str
    meaning: str
    gain: float  # never below 0
    missed: float | None  # the least gain, if it fell short


@dataclass(frozen=True)
class Distribution:
    id_column: str
    class_name: str | None
    n_ids: int
    histogram: Histogram
    highest: list[dict[str, object]]  # id, weight and n_rows
    lowest: list[dict[str, object]]

    @property
    def is_switched_off(self) -> bool:
        return self.highest[0]["weight"] == self.lowest[0]["weight"] == 0


@dataclass(frozen=True)
class WeightsSummary:
    name: str
    run: int | None
    target: Target | None  # None in a table with no rows
    distributions: list[Distribution]
    curves: dict[str, Curves]  # by what was being fitted
    comparison: list[tuple[str, float]]
    blocks: list[Block]

    def gains_by_column(self) -> dict[str, float | None]:
        """The fraction of the loss that each ID column's weights remove, the most first. It is 0
        where they are switched off, and None where the fit did not measure it."""
        measured = {block.name: block.gain for block in self.blocks}
        in_use = {each.id_column for each in self.distributions if not each.is_switched_off}
        gains = {
            name: measured.get(block_name("weight", name)) if name in in_use else 0
            for name in (each.id_column for each in self.distributions)
        }
        return dict(sorted(gains.items(), key=lambda pair: -(pair[1] or 0)))


def summarise_weights(
    connection: duckdb.DuckDBPyConnection, table: str, name: str
) -> WeightsSummary:
    """`table` is SQL already, and `name` is how people know it."""
    ((version, run),) = connection.execute(
        f"select max(format_version), max(run) from {table}"
    ).fetchall()
    ENCODER.check(version, name)
    # A run that learned from few rows may have no curve of its own: show the latest that has.
    figures = connection.execute(f"""
        select metric, subject, step, value
        from {table}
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
    distributions, blocks = _distributions(connection, table), _blocks(connection, table, run)
    target = _target(connection, table)
    return WeightsSummary(name, run, target, distributions, curves, comparison, blocks)


def _target(connection: duckdb.DuckDBPyConnection, table: str) -> Target | None:
    found = connection.execute(f"select details from {table} where kind = 'model'").fetchall()
    if not found:
        return None
    details = json.loads(found[0][0])
    task = details["task"]
    return Target(details["encoding"]["target"], task["kind"], task["classes"])


def _blocks(connection: duckdb.DuckDBPyConnection, table: str, run: int | None) -> list[Block]:
    found = connection.execute(
        f"""select subject, max(value) filter (metric = 'gain') as gain,
            max(value) filter (metric = 'least_gain')
        from {table} where metric in ('gain', 'least_gain') and run = ?
        group by subject order by gain desc, subject""",
        [run],
    ).fetchall()
    names = connection.execute(f"select distinct id_column from {table}").fetchall()
    blocks = []
    for name, gain, missed in found:
        kind, _, owner = name.partition(" of ")
        blocks.append(Block(name, _MEANINGS[kind, (owner,) not in names], max(gain, 0), missed))
    return blocks


def _distributions(connection: duckdb.DuckDBPyConnection, table: str) -> list[Distribution]:
    entry = "{'id': id, 'weight': weight, 'n_rows': n_rows}"
    found = connection.execute(f"""
        with weights as (
            select id_column, class, id, weight, n_rows from {table} where kind = 'weight'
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
