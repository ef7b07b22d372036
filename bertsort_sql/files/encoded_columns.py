"""What `encode` makes of a column: codes, sort keys, or a flag for each box that it ticks."""

from itertools import chain
from typing import Protocol

import numpy as np

from bertsort_sql.encoding.batch import find_levels
from bertsort_sql.encoding.description import levels_in
from bertsort_sql.encoding.levels import Levels
from bertsort_sql.encoding.ranks import RANK_SUFFIX, describe_ranks
from bertsort_sql.files.readers.base import TableFile
from bertsort_sql.files.writers.new_columns import Kind, Level, NewColumn, Status
from bertsort_sql.lookup import LookupRow
from bertsort_sql.lookup.labels import labels_of
from bertsort_sql.lookup.request import find_name
from bertsort_sql.lookup.search import search_limits
from bertsort_sql.lookup.summary import ColumnSummary, summarise
from bertsort_sql.lookup.tick_boxes import choices_ticked
from bertsort_sql.ordering import SortSettings, spelling_key
from bertsort_sql.sources.arrow_values import Distinct, as_arrow, sql_type_of, value_type
from bertsort_sql.support.progress import warn

UNRANKED_KEY, EMPTY_KEY = 999_998, 999_999  # as in the macro ordinal_labels
# In one column's distinct cells, while looking for tick boxes. IDs and essays would fill memory.
_MOST_CHARACTERS = 5_000_000


class Maker(Protocol):
    columns: list[NewColumn]  # all made from one column

    def levels_of(self, distinct: Distinct) -> list[np.ndarray]:
        """For each new column, the level of each distinct value, and then of an empty cell."""


class Ranks:
    def __init__(
        self, place: int, fitted: Levels, summary: ColumnSummary, has_sort_key: bool
    ) -> None:
        self._fitted, status = fitted, {True: Status.CONFIDENT, False: Status.UNSURE}
        steps = {
            step.rank: Level(step.rank, step.label.strip(), status[step.is_confident])
            for step in summary.steps
        }
        spellings = sorted((text.strip() for text in summary.non_answers), reverse=True)
        labels = {text.lower(): text for text in spellings}
        non_answers = {key: Level(None, labels[key], Status.NON_ANSWER) for key in sorted(labels)}
        answers = [*steps.values(), *non_answers.values()]
        rest = [Level(None, "", Status.NO_RANK), Level(None, "", Status.EMPTY)]

        places = {key: at for at, key in enumerate([*steps, *non_answers])}
        values = zip(fitted.texts, fitted.ranks or [], strict=True)
        known = [places[text.strip().lower() if rank is None else rank] for text, rank in values]
        self._levels = np.array([*known, len(answers) + 1, len(answers)])  # by row of `fitted`

        self.columns = [NewColumn(Kind.CODE, place, RANK_SUFFIX, answers + rest)]
        if has_sort_key:
            keys = [*range(1, len(answers) + 1), UNRANKED_KEY, EMPTY_KEY]
            levels = [it._replace(number=key) for key, it in zip(keys, answers + rest, strict=True)]
            self.columns.append(NewColumn(Kind.SORT_KEY, place, "_sort", levels))

    def levels_of(self, distinct: Distinct) -> list[np.ndarray]:
        return [self._levels[find_levels(self._fitted, distinct)]] * len(self.columns)


def ranked_columns(table: TableFile, rows: list[LookupRow], has_sort_keys: bool) -> list[Maker]:
    """`rows` are the lookup table's rows for the columns to encode."""
    fitted = {each.name.lower(): each for each in summarise(rows) if not each.is_passed_over}
    places = {name: at for at, name in enumerate(table.names) if name.lower() in fitted}
    return [
        Ranks(places[each.column], each, fitted[each.column.lower()], has_sort_keys)
        for each in levels_in(describe_ranks(rows, places))
    ]


class Flags:
    def __init__(self, place: int, ticks: dict[str, list[str]]) -> None:
        keys = {text: spelling_key(text) for text in set(chain(*ticks.values()))}
        numbers = {key: at for at, key in enumerate(sorted(set(keys.values())))}
        self._ticks = {cell: [numbers[keys[text]] for text in own] for cell, own in ticks.items()}
        labels = labels_of({text: numbers[key] for text, key in keys.items()})
        levels = [Level(n, s.value, s) for n, s in enumerate([Status.NOT_TICKED, Status.TICKED])]
        self.columns = [
            NewColumn(Kind.FLAG, place, f"_has_{labels[at]}", levels, labels[at])
            for at in numbers.values()
        ]

    def levels_of(self, distinct: Distinct) -> list[np.ndarray]:
        flags = np.zeros((len(self.columns), len(distinct.texts) + 1), np.int8)
        for at, cell in enumerate(distinct.texts):
            flags[self._ticks[cell], at] = 1
        return list(flags)


def ticked_columns(table: TableFile, named: list[str], settings: SortSettings) -> dict[str, Maker]:
    """By name, the columns that join choices: among those `named`, or else among all."""
    places = [at for at, name in enumerate(table.names) if not named or find_name(name, named)]
    most_choices, found = search_limits(settings).max_values, dict[str, Maker]()
    for place, cells in _distinct_texts(table, places).items():
        name = table.names[place]
        if not (ticks := choices_ticked(cells)):
            continue
        if sum(map(len, cells)) > _MOST_CHARACTERS:
            warn(f"{name!r} gets no flags: it has too many different cells to be tick boxes")
        elif (n_choices := len((flags := Flags(place, ticks)).columns)) > most_choices:
            warn(f"{name!r} gets no flags: it has {n_choices:,} choices (else raise --max-values)")
        else:
            found[name] = flags
    if not found:
        warn("--tick-boxes found no column to give flags to")
    return found


def _distinct_texts(table: TableFile, places: list[int]) -> dict[int, set[str]]:
    """A search stops at a few dozen values, and eight boxes can be ticked in 255 ways."""
    found: dict[int, set[str]] = {place: set() for place in places}
    sizes = dict.fromkeys(places, 0)
    for batch in table.batches():
        for place, cells in found.items():
            array = batch.data.column(place)
            is_text = sql_type_of(value_type(as_arrow(array[:0]))) == "VARCHAR"
            if is_text and sizes[place] <= _MOST_CHARACTERS:
                new = set(Distinct.of(as_arrow(array), table.names[place]).texts) - cells
                sizes[place] += sum(map(len, new))
                cells |= new
    return found
