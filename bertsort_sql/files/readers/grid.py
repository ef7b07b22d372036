"""A table among rows of cells, as people save it: under titles, and above totals and remarks."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice, pairwise, takewhile
from pathlib import Path

import pyarrow as pa

from bertsort_sql.errors import DataError
from bertsort_sql.files.readers.arrays import TEXT
from bertsort_sql.files.readers.base import Batch, Line, Role, TableFile, add_distinct, unique_names
from bertsort_sql.files.readers.cells import is_gap, is_sum, kind_of
from bertsort_sql.files.readers.header import MARKED_REMARK, find_header
from bertsort_sql.files.readers.options import ReadOptions, check_width
from bertsort_sql.lookup import Observed, Scan
from bertsort_sql.ordering.labels.non_answers import is_formula_error
from bertsort_sql.ordering.labels.spelling import tidy
from bertsort_sql.support.progress import warn

SAMPLED_LINES = 200
# Each batch costs some time for each column, so a wide table must not have fewer lines in one.
_BYTES_A_COLUMN, _FEWEST_COLUMNS = 2**12, 1000
_BYTES_A_CELL = 64  # besides its text
_MOST_WARNINGS = 10
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum:?", re.IGNORECASE)


class GridFile(TableFile):
    _is_padded = False  # whether a line has been made to fit

    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__(path)
        self._asides: set[int] = set()  # numbers of lines
        self._warn = cache(warn)  # once, however often the file is read
        sample = []
        n_lines = SAMPLED_LINES + (options.header_line or 0) + (options.header_rows or 0)
        for line in islice(filter(_may_be_data, self._lines()), n_lines):
            check_width(len(line.texts), path)
            sample.append(line)
        self._header = header = find_header(sample, options, path)
        self._header_texts, self.has_line_of_names = header.unlike_data(), bool(header.rows)
        self._first_line = header.rows[-1].number + 1 if header.rows else header.body[0].number
        for line in header.titles if options.header_line is None else []:
            self._set_aside(line, "a title (else give --header-line)")
        for line in header.rows[1:] if options.header_rows is None else []:
            self._set_aside(line, "part of the header (else give --header-rows 1)")

        given = header.headings()
        # A separator at the end of a line adds a column, which other lines may lack.
        self._least_width = Line(0, given, given).reach or len(given)
        self.names = unique_names([tidy(name) or f"column{at}" for at, name in enumerate(given)])
        pairs = zip(given, self.names, strict=True)
        self.headings = [heading if tidy(heading) == name else name for heading, name in pairs]
        size = sum(len(text) + _BYTES_A_CELL for line in sample for text in line.texts)
        room = _BYTES_A_COLUMN * max(len(self.names), _FEWEST_COLUMNS)
        self._lines_at_once = max(16, room * len(sample) // size)

    @abstractmethod
    def _lines(self) -> Iterator[Line]:
        """Every line, blank ones too."""

    def column_types(self, limits: Scan) -> dict[str, str]:
        self._values, self.n_rows = {name: set[str]() for name in self.names}, 0
        for columns in map(self._columns, self._some_lines()):
            self.n_rows += len(columns[0])
            for values, texts in zip(self._values.values(), columns, strict=True):
                add_distinct(values, texts, limits)
        return {
            name: kind_of(values) or "VARCHAR"
            for place, (name, values) in enumerate(self._values.items())
            if values or place < self._least_width
        }

    def observe(self, scans: Mapping[str, Scan]) -> dict[str, Observed]:
        found = {name: sorted(self._values[name]) for name in scans}
        return {n: Observed(it, missing=[*filter(is_formula_error, it)]) for n, it in found.items()}

    def batches(self) -> Iterator[Batch]:
        for lines in self._some_lines():
            arrays = [pa.array([t or None for t in texts], TEXT) for texts in self._columns(lines)]
            yield Batch(pa.record_batch(arrays, self.names), lines)

    def _some_lines(self) -> Iterator[list[Line]]:
        lines, size = self._lines(), self._lines_at_once
        held = list(islice(lines, size))
        while len(following := list(islice(lines, size))) == size:
            yield list(map(self._placed, held))
            held = following
        self._set_footer_aside(held + following)
        yield list(map(self._placed, held + following))

    def _columns(self, lines: list[Line]) -> list[tuple[str, ...]]:
        rows = [line.texts for line in lines if line.role is Role.DATA]
        return list(zip(*rows, strict=True)) or [()] * len(self.names)

    def _placed(self, line: Line) -> Line:
        """With its role and, if it is data, one cell for each name."""
        rows, width, found = self._header.rows, len(self.names), len(line.texts)
        if line.number < self._first_line or line.role is Role.ASIDE:
            line.role = Role.NAMES if rows and line.number == rows[0].number else Role.ASIDE
        elif width > 1 and line.texts in self._header_texts:
            self._set_aside(line, "the header again")
            line.role = Role.NAMES if line.texts == rows[0].texts else Role.ASIDE
        elif found == width:
            pass
        elif (found >= self._least_width or width == 1) and line.reach <= width:
            line.texts = line.cells = (line.texts + [""] * width)[:width]
            self._is_padded = True
        elif not line.filled:
            line.role = Role.ASIDE
        else:
            raise DataError(
                f"Line {line.number} of {self.path} has {found} fields, and the table has {width} "
                "columns. Complete or delete the line, put quotes round values that hold the "
                "separator, or give --delimiter or --header-line."
            )
        return line

    def _set_footer_aside(self, lines: list[Line]) -> None:
        """The remarks that end the file, if they stand apart from the rows, and a total."""
        filled = [line for line in lines if _may_be_data(line) and line.number >= self._first_line]
        remarks = list(takewhile(self._header.may_be_remark, reversed(filled)))[::-1]
        last = filled[: len(filled) - len(remarks)][-1:]
        if is_apart := bool(last) and self._is_total(last[0]):
            self._set_aside(last[0], "a total")
        for above, line in pairwise(last + remarks):
            is_short = len(line.texts) < self._least_width and MARKED_REMARK.search(line.filled[0])
            is_apart |= line.number > above.number + 1 or bool(is_short)
            if is_apart:
                self._set_aside(line, "a remark")

    def _is_total(self, line: Line) -> bool:
        """Whether it is called a total, as no row above is, and each of its figures is the sum."""
        label, *figures = [cell for cell in line.filled if not is_gap(cell)] or [""]
        if not (_TOTAL.fullmatch(label) and kind_of(set(figures) - {label}) == "numbers"):
            return False
        above = {at: Counter[str]() for at, text in enumerate(line.texts) if kind_of([text])}
        for row in takewhile(lambda row: row.number < line.number, self._lines()):
            if self._placed(row).role is Role.DATA:
                if row.filled[:1] == [label]:
                    return False
                for at, cells in above.items():
                    cells.update(row.texts[at : at + 1])
        if not (are_sums := all(is_sum(line.texts[at], cells) for at, cells in above.items())):
            self._warn(f"line {line.number} is read as a row: it is not the sum of those above")
        return are_sums

    def _set_aside(self, line: Line, reason: str) -> None:
        line.role = Role.ASIDE
        self._asides.add(line.number)
        said = f"line {line.number} is read as {reason}: {', '.join(line.filled)[:60]!r}"
        self._warn(said if len(self._asides) <= _MOST_WARNINGS else "more lines are not data")


def _may_be_data(line: Line) -> bool:
    return line.role is Role.DATA and any(map(str.strip, line.texts))
