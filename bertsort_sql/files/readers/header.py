"""Finds the names in the first lines of a CSV file or a sheet, and where the data starts.

A line is left out only on proof. Where it may be a header or a row, the user is asked.
"""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.files.readers.base import Line
from bertsort_sql.files.readers.cells import is_gap, kind_of
from bertsort_sql.files.readers.options import ReadOptions
from bertsort_sql.ordering.labels.spelling import tidy
from bertsort_sql.support.progress import warn

# What SurveyMonkey writes under a question that has one column.
_FILLERS = {"Response", "Open-Ended Response"}
# Qualtrics' own columns, and what its second row calls them.
_RESTATED = {(it.replace(" ", ""), it) for it in ("Start Date", "End Date", "Recorded Date")}
_RESTATED |= {("ResponseId", "Response ID"), ("V1", "ResponseID")}
# Four words alone may be a name, such as "Ana de la Cruz", so they must stand apart as well.
MARKED_REMARK = re.compile(r": |^[*#©]|( \S+){3}\.$")
_SENTENCE = re.compile(rf"{MARKED_REMARK.pattern}|\S( \S+){{3}}")


class Header(NamedTuple):
    titles: list[Line]
    rows: list[Line]  # none if the file has no header
    body: list[Line]  # the rest of the sample

    def headings(self) -> list[str]:
        """Each column's name, or ''. A question that spans columns is joined to each one's part."""
        if not self.rows:
            return [""] * len(self.body[0].texts)
        own = [text.strip() if tidy(text) else "" for text in self.rows[0].texts]
        parts = [text.strip() for text in self.rows[1].texts] if len(self.rows) > 1 else []
        headings, question = [], ""
        for place, heading in enumerate(own):
            question = heading or question
            part = "".join(parts[place : place + 1])
            spans = not heading or own[place + 1 : place + 2] == [""]
            if spans and part and part not in _FILLERS:
                heading = f"{question}: {part}" if question else part
            headings.append(heading)
        return headings

    def unlike_data(self) -> list[list[str]]:
        """The rows that are a header again further down. A row that ticks every box is not one."""
        texts = [row.texts for row in self.rows]
        data = [line for line in self.body if line.texts not in texts]
        return [r for r in texts if any(t and t not in _column(at, data) for at, t in enumerate(r))]

    def may_be_remark(self, line: Line) -> bool:
        """Whether it has a sentence alone, in a first column where the rows have none."""
        if len(line.filled) > 1 or not _SENTENCE.search(line.filled[0]):
            return False
        rows = [row for row in self.body if len(row.filled) > 1]
        is_first = rows and not any(any(_column(at, rows)) for at in range(line.reach - 1))
        return bool(is_first) and not any(map(_SENTENCE.search, _column(line.reach - 1, rows)))


def find_header(sample: list[Line], options: ReadOptions, path: Path) -> Header:
    """`sample` has no blank lines."""
    if not sample:
        raise DataError(f"{path} is empty. Export it again.")
    if options.header_line == 0 and options.header_rows:
        raise SettingsError("--header-line 0 says there is no header. Leave out --header-rows.")
    if options.header_line == 0:
        return Header([], [], sample)
    numbers = [line.number for line in sample]
    if options.header_line and options.header_line not in numbers:
        raise SettingsError(f"Line {options.header_line} of {path} holds no column names.")
    start = numbers.index(options.header_line) if options.header_line else _count_titles(sample)
    first, *below = sample[start:]
    is_open = not (options.header_line or options.header_rows)
    if is_open and start and _may_be_first_row(sample[:start], first, below):
        raise DataError(
            f"Line {first.number} of {path} looks like data, and is wider than the line above. "
            "Give --header-line with the line of names, or 0 for none; or give --delimiter."
        )
    if is_open and 2 * _count_like_data(first, below) > len(first.filled):
        warn(f"line {first.number} looks like data, not names (else give --header-line)")
        return Header(sample[:start], [], sample[start:])
    end = start + (options.header_rows or _count_rows(first, below, path))
    return Header(sample[:start], sample[start:end], sample[end:])


def _column(place: int, lines: list[Line]) -> list[str]:
    return [line.texts[place].strip() for line in lines if place < len(line.texts)]


def _count_titles(sample: list[Line]) -> int:
    """A title ends before the table does."""
    widths = Counter(len(line.texts) for line in sample)
    usual_width = max(widths, key=lambda width: (widths[width], width))
    usual = [line for line in sample if len(line.texts) == usual_width]
    fullest, reach = max(len(line.filled) for line in usual), max(line.reach for line in usual)
    widest = next(at for at, line in enumerate(sample) if line.reach >= reach)
    for at, line in enumerate(sample[:widest]):
        if _has_parts_below(line, sample[at + 1], sample[at + 2 :]):
            return at
        if 2 * len(line.filled) > fullest:  # a header whose last names are empty, or "Shop;North"
            names, *below = sample[widest:]
            is_ragged = widest > 1 and all(len(it.texts) < reach for it in sample[:widest])
            is_apart = names.number - sample[widest - 1].number > 1
            has_proof = is_ragged or is_apart or _count_words_above_numbers(names, below)
            return widest if has_proof and not _count_like_data(names, below) else at
    return widest


def _may_be_first_row(above: list[Line], line: Line, below: list[Line]) -> bool:
    """Whether what seems a title may be the names: of one column, or of the first few."""
    if line.number > above[-1].number + 1 or above[0].texts[0].startswith("#"):
        return False
    if n_alike := _count_like_data(line, below):
        return 2 * n_alike > len(line.filled) or not _count_words_above_numbers(line, below)
    is_all_new = all(len({*_column(at, below)}) == len(below) for at in range(len(line.texts)))
    may_be_names = len(above) == 1 and len(above[0].filled) > 1
    return may_be_names and is_all_new and not _count_words_above_numbers(line, below)


def _count_like_data(line: Line, below: list[Line]) -> int:
    """Its cells that recur below them, or are numbers (not years) above numbers."""
    others = [other for other in below if other.texts != line.texts or len(line.texts) == 1]
    others = others[1:] if others and _is_qualtrics(line, others[0]) else others
    count = 0
    for place, cell in enumerate(map(str.strip, line.texts)):
        cells = _column(place, others)
        is_figure = kind_of([cell]) and kind_of([cell, *cells])
        is_tick = set(cells) == {cell, ""}  # a ticked box holds its column's name
        is_year = re.fullmatch(r"(19|20)\d\d", cell)
        count += bool((is_figure and not is_year) or (cell and cell in cells and not is_tick))
    return count


def _count_words_above_numbers(line: Line, below: list[Line]) -> int:
    words = (at for at, it in enumerate(line.texts) if not (is_gap(it) or re.match(r"\W*\d", it)))
    return sum(kind_of(_column(at, below)) == "numbers" for at in words)


def _count_rows(names: Line, below: list[Line], path: Path) -> int:
    for count, line in enumerate(below[:2], start=2):
        if any(text.startswith('{"ImportId"') for text in line.texts):  # Qualtrics
            return count
    if not below:
        return 1
    second, *rest = below
    if _has_parts_below(names, second, rest) or _is_qualtrics(names, second):
        return 2
    if _count_like_data(second, rest):
        return 1
    n_words = _count_words_above_numbers(second, rest[:-1])  # the last may be a total
    if n_words and names.has_merged_cells:
        return 2
    is_mostly_words = n_words and 3 * n_words >= 2 * sum(not is_gap(it) for it in second.texts)
    if is_mostly_words or _FILLERS.issuperset(second.filled):
        raise DataError(
            f"Line {second.number} of {path} may be a row of data, or a second header such as "
            "units. Give --header-rows 1 if it is data, or --header-rows 2; or give --header-line."
        )
    columns = [_column(at, rest) for at, text in enumerate(second.texts) if text.strip()]
    if n_words or sum(4 * len(set(cells)) < len(cells) for cells in columns) > 1:
        warn(f"line {second.number} is read as data. If it is a header too, give --header-rows 2")
    return 1


def _has_parts_below(names: Line, second: Line, rest: list[Line]) -> bool:
    """SurveyMonkey: under each question stand its parts or a filler, and under an ID nothing."""
    if len(names.texts) != len(second.texts):
        return False
    # An export that was appended to another repeats both rows.
    rest = [line for line in rest if line.texts not in (names.texts, second.texts)]
    parts = {place: text.strip() for place, text in enumerate(second.texts) if text.strip()}
    answers = {place: set(_column(place, rest)) - {""} for place in parts}
    n_fillers = sum(part in _FILLERS - answers[place] for place, part in parts.items())
    # The option of a checkbox question is also its one answer. Any other part that recurs is data.
    recurs = any(part in answers[at] and answers[at] != {part} for at, part in parts.items())
    if recurs and n_fillers < 2:
        return False
    n_unnamed = sum(bool(place and not names.texts[place].strip()) for place in parts)
    if not (names.texts[0] and 0 not in parts and rest and all(_column(0, rest))):
        return n_fillers > 1 or bool(n_fillers and n_unnamed)
    is_known = names.texts[0].replace(" ", "") == "RespondentID"
    is_merged = bool(n_unnamed) and names.has_merged_cells
    return bool(n_fillers) or is_known or (len(names.filled) > 1 and (n_unnamed > 1 or is_merged))


def _is_qualtrics(names: Line, second: Line) -> bool:
    return not _RESTATED.isdisjoint(zip(names.texts, second.texts, strict=False))
