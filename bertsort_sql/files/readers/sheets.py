"""The cells of an xlsx workbook. This drives openpyxl's parser, since its read-only mode knows no
merged cells, and refuses a whole workbook for a fault in a font or a fill."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import Element, SubElement, fromstring, iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import escape, range_boundaries
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import ARC_STYLE, REL_NS, SHARED_STRINGS, SHEET_MAIN_NS

from bertsort_sql.errors import DataError
from bertsort_sql.files.readers.arrays import plain
from bertsort_sql.files.readers.number_formats import showing

MOST_CELLS = 50_000_000  # in the rectangle from A1 to a sheet's last row and column
# Real sheets unpack to 10 or 20 times their size. The ratio counts only past the harmless size.
MOST_BYTES, _MOST_UNPACKING, _HARMLESS_BYTES = 2**31, 200, 2**26
_STRICT = b"http://purl.oclc.org/ooxml/"
_ROW, _SHARED, _MERGE, _VALUE, _FORMULA, _INLINE, _TEXT, _RUN = (
    f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("row", "si", "mergeCell", "v", "f", "is", "t", "r")
)


class Sheets:
    def __init__(self, file: IO[bytes], path: Path) -> None:
        reader = ExcelReader(file, keep_links=False)
        self._path, self._zip = path, reader.archive
        limit = min(MOST_BYTES, max(_HARMLESS_BYTES, _MOST_UNPACKING * path.stat().st_size))
        if sum(part.file_size for part in self._zip.infolist()) > limit:
            raise self._too_large(f"unpacks to more than {limit / 2**20:,.0f} MiB")
        if _STRICT in self._zip.read("xl/workbook.xml"):
            self._zip.open = partial(_open_strict, self._zip.open)
        reader.read_manifest()
        reader.read_workbook()
        found = [pair for pair in reader.parser.find_sheets() if pair[1].Type.endswith("worksheet")]
        self.parts = {sheet.name: link.target for sheet, link in found}
        self.shown = [sheet.name for sheet, _ in found if sheet.state == "visible"]
        texts = reader.package.find(SHARED_STRINGS)
        self._texts = list(map(_text, self._nodes(texts.PartName[1:], _SHARED))) if texts else []
        has_styles = ARC_STYLE in reader.valid_files
        styles = fromstring(self._zip.read(ARC_STYLE) if has_styles else "<none/>")
        own = {it.get("numFmtId"): it.get("formatCode") for it in styles.iterfind("{*}numFmts/*")}
        used = (style.get("numFmtId", "0") for style in styles.iterfind("{*}cellXfs/*"))
        formats = (own.get(number) or BUILTIN_FORMATS.get(int(number), "") for number in used)
        self._showings = {at: showing(code, reader.wb.epoch) for at, code in enumerate(formats)}

    def rows(self, name: str) -> Iterator[list[Any]]:
        """From the first to the last that is filled. The facts below hold once all are read."""
        self.merged: list[tuple[int, int, int, int]] = []  # left, top, right and bottom, from 1
        self.has_formulas = self.lacks_results = False
        parser = WorkSheetParser(None, self._texts, data_only=True)
        height = width = n_characters = 0
        for row in self._nodes(self.parts[name], _ROW, _MERGE):
            if row.tag == _MERGE:
                self.merged.append(range_boundaries(row.attrib["ref"]))
                number, cells = self.merged[-1][3], list[Any]()
            else:
                number, cells = self._cells(row, parser)
                if not cells:
                    continue
                if number <= height:
                    raise ValueError(f"its row {number} is out of order")
            width = max(width, len(cells))
            if number * width > MOST_CELLS:
                place = f"row {number:,} and column {width:,}"
                raise self._too_large(f"reaches {place}, past the limit of {MOST_CELLS:,} cells")
            n_characters += sum([len(cell) for cell in cells if type(cell) is str])
            if n_characters > MOST_BYTES:  # cells can share one long text
                raise self._too_large(f"has more than {MOST_BYTES / 2**20:,.0f} MiB of text")
            while height < number:
                height += 1
                yield cells if height == number else []

    def _cells(self, row: Element, parser: WorkSheetParser) -> tuple[int, list[Any]]:
        for node in row.findall("*[@t='inlineStr']") if list(row.iter(_INLINE)) else ():
            node.set("t", "str")  # the parser is slow on these, and leaves their escapes
            SubElement(node, _VALUE).text = "".join(map(_text, node.findall(_INLINE)))
        for node in row if list(row.iter(_FORMULA)) else ():
            if (formula := node.findtext(_FORMULA)) is not None:
                self.has_formulas = True
                if not node.findtext(_VALUE) and node.get("t") != "str":  # a result of no text
                    self.lacks_results, node[:] = True, []
                    node.set("t", "str")
                    SubElement(node, _VALUE).text = f"={formula}"
        (number, parsed), cells = parser.parse_row(row), list[Any]()
        parser.row_dimensions.clear()
        for found in parsed:
            if (cell := found["value"]) is not None and cell != "":
                if found["data_type"] == "n":
                    cell, show = plain(float(cell)), self._showings.get(found["style_id"] or 0)
                    cell = show(cell) if show else cell
                cells += [None] * (found["column"] - len(cells))
                cells[found["column"] - 1] = cell
        return number, cells

    def _nodes(self, part: str, *tags: str) -> Iterator[Element]:
        with self._zip.open(part) as file:
            for _, node in iterparse(file):
                if node.tag in tags:
                    yield node
                    node.clear()

    def _too_large(self, excess: str) -> DataError:
        return DataError(f"{self._path} {excess}. Delete any stray cell, or save the sheet as CSV.")


def _open_strict(open_part: Any, *arguments: Any) -> BytesIO:
    """Excel's "Strict Open XML" differs in its namespaces, which openpyxl does not know."""
    with open_part(*arguments) as file:
        xml = file.read().replace(_STRICT + b"spreadsheetml/main", SHEET_MAIN_NS.encode())
    return BytesIO(xml.replace(_STRICT + b"officeDocument/relationships", REL_NS.encode()))


def _text(node: Element) -> str:
    text = "".join(part.findtext(_TEXT, "") for part in (node, *node.findall(_RUN)))
    return escape.unescape(text) if "_x" in text else text
