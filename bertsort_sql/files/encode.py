"""The work of `bertsort-sql encode`: fit a file's columns, then copy it with their codes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import numpy as np

from bertsort_sql.files.encoded_columns import Maker
from bertsort_sql.files.fit import SHARING, FitOptions, fit_values
from bertsort_sql.files.readers.base import Batch, TableFile, unique_names
from bertsort_sql.files.seed_fit import SeedChange, by_plain_names, instructions_beside, plan_seed
from bertsort_sql.files.writers.base import Coded, Copy
from bertsort_sql.files.writers.new_columns import Kind, NewColumn, Status
from bertsort_sql.lookup import LookupRow
from bertsort_sql.lookup.request import find_name
from bertsort_sql.ordering.labels.spelling import tidy
from bertsort_sql.sources.arrow_values import Distinct, as_arrow
from bertsort_sql.support.progress import Progress, warn


@dataclass(frozen=True)
class FileFit:
    rows: list[LookupRow]  # for this file's columns, by the seed's names
    change: SeedChange | None = None
    originals: Mapping[str, str] = field(default_factory=dict)  # the file's names, by the seed's

    def name_in_file(self, name: str) -> str:
        return self.originals.get(name, name)

    def rows_by_file_names(self) -> list[LookupRow]:
        return [row.but(column_name=self.name_in_file(row.column_name)) for row in self.rows]


def fit_file(
    table: TableFile, options: FitOptions, seed: Path | None, leaving: Iterable[str]
) -> FileFit:
    """Nothing is written yet.

    `leaving` are columns that the options may name for another purpose than ranks.
    """
    ranked = [name for name in options.columns if not find_name(name, leaving)]
    if options.columns and not (ranked := ranked or _scale_members(options)):
        return FileFit([])
    options = replace(options, columns=ranked)
    if seed is None:
        return FileFit(fit_values(table, options, SHARING).rows)
    instructions = SHARING | instructions_beside(seed)
    values, options = by_plain_names(table, options, instructions)
    change = plan_seed(seed, values, options, instructions, is_file=True)
    named = [*options.columns, *_scale_members(options)]
    wanted = {name.lower() for name in (named if ranked else map(values.new_name, table.names))}
    rows = [row for row in change.after if row.column_name.lower() in wanted]
    return FileFit(rows, change, values.originals)


def _scale_members(options: FitOptions) -> list[str]:
    return list(chain(*options.arguments.get("scales", {}).values()))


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
