"""The work of `bertsort-sql encode`: fit a file's columns, then copy it with their codes."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bertsort_sql.files.encoded_columns import Maker
from bertsort_sql.files.readers.base import Batch, TableFile, unique_names
from bertsort_sql.files.seed_fit import (
    SeedJob,
    fitted_rows,
    instructions_beside,
    keep_seed,
    plan_seed,
)
from bertsort_sql.files.writers.base import Coded, Copy
from bertsort_sql.files.writers.new_columns import Kind, NewColumn, Status
from bertsort_sql.lookup import LookupRow
from bertsort_sql.lookup.request import find_name
from bertsort_sql.ordering.labels.spelling import tidy
from bertsort_sql.sources.arrow_values import Distinct, as_arrow
from bertsort_sql.support.progress import Progress, warn

_SHARING = {"share_scales": True}


class Fitted(NamedTuple):
    rows: list[LookupRow]  # of this file's columns
    keep: Callable[[], None]  # writes the seed, if there is one


def fit_file(job: SeedJob, table: TableFile, has_seed: bool, leaving: Iterable[str]) -> Fitted:
    """Scales are shared, unless the job or the seed says otherwise. Nothing is written yet.

    `leaving` are columns that the job may name for another purpose than ranks.
    """
    members = list(chain(*job.arguments.get("scales", {}).values()))
    ranked = [name for name in job.columns if not find_name(name, leaving)]
    if job.columns and not (ranked := ranked or members):
        return Fitted([], lambda: None)
    job = replace(job, columns=ranked)
    if not has_seed:
        return Fitted(fitted_rows(job, table, _SHARING, [], is_file=True), lambda: None)
    own = instructions_beside(job.seed)
    instructions = _SHARING | own if isinstance(own, dict) else own
    change = plan_seed(job, table, instructions, is_file=True)
    named = [*job.columns, *members] if job.columns else table.names
    wanted = {name.lower() for name in named}
    rows = [row for row in change.after if row.column_name.lower() in wanted]
    return Fitted(rows, lambda: keep_seed(job, change))


@dataclass
class Encoded:
    new: list[NewColumn]
    n_rows: int = 0
    unknown: Counter[str] = field(default_factory=Counter)  # by column, the rows with no rank yet


def write_encoded(table: TableFile, makers: list[Maker], copy: type[Copy], path: Path) -> Encoded:
    encoded = Encoded(_named(table, [c for m in makers for c in m.columns]))
    progress = Progress("rows encoded")
    unranked = [np.array([each.status is Status.NO_RANK for each in c.levels]) for c in encoded.new]

    def coded(batch: Batch) -> Coded:
        levels = []
        for maker in makers:
            place = maker.columns[0].place
            distinct = Distinct.of(as_arrow(batch.data.column(place)), table.names[place])
            levels += [own[distinct.places] for own in maker.levels_of(distinct)]
        for column, is_unranked, own in zip(encoded.new, unranked, levels, strict=True):
            if column.kind is Kind.CODE:
                encoded.unknown[table.names[column.place]] += int(is_unranked[own].sum())
        encoded.n_rows += batch.data.num_rows
        progress.advance(batch.data.num_rows)
        return Coded(batch, levels)

    copy(table, encoded.new).write(map(coded, table.batches()), path)
    for name, n_rows in (+encoded.unknown).items():
        warn(f"{name!r}: {n_rows:,} rows have a value with no rank, and so no code")
    return encoded


def _named(table: TableFile, new: list[NewColumn]) -> list[NewColumn]:
    """A column that the file has already keeps its name and its cells."""
    spellings = zip(table.headings, table.names, strict=True)
    stems = [own if name in (own, tidy(own)) else name for own, name in spellings]
    wanted = [stems[column.place] + column.suffix for column in new]
    names = unique_names([*table.headings, *wanted])[len(table.headings) :]
    for name, usual in zip(names, wanted, strict=True):
        if name != usual:
            warn(f"{table.path.name} already has a column {usual!r}, so the new one is {name!r}")
    return [column._replace(name=name) for column, name in zip(new, names, strict=True)]
