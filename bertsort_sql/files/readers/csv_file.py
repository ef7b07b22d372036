"""A CSV file's rows of cells.

The csv module splits them. DuckDB's reader drops blank lines and, by the shape of the rest, titles
or short lines, and numbers none; a copy that keeps every row cannot be made from that. Its sniffer
takes the separator from a title or a remark, so here the one that fits the most lines wins.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path

from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.files.readers.base import Line, Role
from bertsort_sql.files.readers.grid import SAMPLED_LINES, GridFile
from bertsort_sql.files.readers.options import LONGEST_LINE, READ_FORMATS, ReadOptions
from bertsort_sql.files.readers.text_lines import choose_encoding, text_lines

_DELIMITERS = ",;\t|"
_reader = partial(csv.reader, strict=True)
_NO_DELIMITER = "\x1f"  # for a file of one column
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.I)  # which tells Excel the delimiter
_MARKUP = re.compile(r'%PDF|\s*(\{\s*["}]|\[\s*[\[{"\]]|\[\s*\n|<(\?xml|!doc|html|table))', re.I)


class CsvFile(GridFile):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        csv.field_size_limit(LONGEST_LINE)
        self.encoding = choose_encoding(path, options.encoding)
        self._text_lines = partial(text_lines, path, self.encoding, not options.encoding)
        start = list(islice(self._text_lines(), SAMPLED_LINES))
        if not options.delimiter and _MARKUP.match("".join(start[:3])):
            raise DataError(f"{path} looks like JSON or a document. Give {READ_FORMATS}.")
        declared = _DECLARATION.fullmatch("".join(start[:1]))
        self._n_skipped = int(bool(declared))
        given = options.delimiter or (declared[1] if declared else _best_delimiter(start, path))
        self.delimiter = given.replace("\\t", "\t")
        if len(self.delimiter) != 1 or self.delimiter in '"\r\n':
            raise SettingsError(f"--delimiter is {given!r}. Give one character, or \\t.")
        # Spaces are part of a cell, unless each name has one, or they stand before a quote.
        kept, skipped = (list(_rows(start, self.delimiter, skips)) for skips in (False, True))
        names = max(kept[:20], key=len, default=[])
        is_spaced = {name[:1] for name in names[1:]} == {" "}
        cells = zip(chain(*kept), chain(*skipped), strict=False)
        has_late_quote = any(one.lstrip(" ") != other.lstrip(" ") for one, other in cells)
        self._skips_spaces = (is_spaced or has_late_quote) and self.delimiter != " "
        super().__init__(path, options)

    @property
    def is_plain(self) -> bool:
        """Whether any loader would read it alike. Known once its columns have been read."""
        is_usual = (self.delimiter, self.encoding) == (",", "utf-8-sig")
        has_own_names = [(row.number, row.texts) for row in self._header.rows] == [(1, self.names)]
        is_untidy = self._skips_spaces or self._is_padded or self._asides
        return is_usual and has_own_names and not is_untidy

    def _lines(self) -> Iterator[Line]:
        lines, number = islice(self._text_lines(), self._n_skipped, None), 1 + self._n_skipped
        reader = _reader(lines, delimiter=self.delimiter, skipinitialspace=self._skips_spaces)
        try:
            for cells in reader:
                is_fence = len(cells) == 1 and re.fullmatch(r"```\w*", cells[0])
                yield Line(number, cells, cells, Role.ASIDE if is_fence else Role.DATA)
                number = reader.line_num + 1 + self._n_skipped
        except csv.Error as error:
            fault = f"Line {number} of {self.path} is not valid CSV ({error})."
            raise DataError(f"{fault} Close its quotes, and double those in a value.") from None


def _best_delimiter(lines: list[str], path: Path) -> str:
    def regularity(delimiter: str) -> tuple[int, int]:
        """How many lines it cuts into the same number of fields, and that number."""
        widths = Counter(map(len, _rows(lines, delimiter, skips_spaces=True)))
        return max(((n, width) for width, n in widths.items() if width > 1), default=(0, 0))

    best, second, *_ = sorted(_DELIMITERS, key=regularity, reverse=True)
    n_cut, filled = regularity(best)[0], [line for line in lines if line.strip()]
    if 0 < n_cut < max(2, len(filled) / 4) and best not in filled[0]:
        return _NO_DELIMITER
    if n_cut and regularity(best) == regularity(second):
        raise DataError(f"{path} can be split at {best!r} or at {second!r}. Give --delimiter.")
    return best


def _rows(lines: list[str], delimiter: str, skips_spaces: bool = False) -> Iterator[list[str]]:
    with suppress(csv.Error):  # under a wrong delimiter, quotes close in mid-field
        yield from _reader(lines, delimiter=delimiter, skipinitialspace=skips_spaces)
