"""CSV in UTF-8, with each cell's own text."""

import codecs
import csv
from collections.abc import Iterable
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple, TextIO

from bertsort_sql.files.writers.base import Coded, Copy, texts_of


class _WithLineFeeds(NamedTuple):
    """The csv module quotes a cell's carriage return only if its lines end in one."""

    file: TextIO

    def write(self, line: str) -> None:
        self.file.write(f"{line[:-2]}\n")


class CsvCopy(Copy):
    delimiter = ","

    def write(self, batches: Iterable[Coded], path: Path) -> None:
        # Excel needs the byte-order mark to know UTF-8, so a file that had one keeps it.
        with self.table.path.open("rb") as source:
            has_bom = source.read(3) == codecs.BOM_UTF8
        with path.open("w", encoding="utf-8-sig" if has_bom else "utf-8", newline="") as file:
            writer = csv.writer(_WithLineFeeds(file), delimiter=self.delimiter)
            writer.writerows(self.rows(batches, attrgetter("texts"), texts_of))


class TsvCopy(CsvCopy):
    delimiter = "\t"
