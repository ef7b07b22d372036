"""A file with no types, as the reader that a fit had, such as pandas, would have read it."""

import re

import pyarrow as pa

from bertsort_sql.api.drift.expectations import Expected
from bertsort_sql.encoding.levels import WORDS_FOR_NOTHING
from bertsort_sql.sources.arrow_values import Distinct, as_arrow, sql_type_of
from bertsort_sql.support.sql_types import NUMBER_KINDS, kind_of
from bertsort_sql.tables.profile import Kind, Level

_NUMBER = re.compile(r"[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?")
_BOOLEANS = {"yes": "true", "t": "true", "no": "false", "f": "false"}


def as_at_the_fit(cells: pa.ChunkedArray, expected: Expected, allows_commas: bool) -> pa.Array:
    """Of a column that our own reader left as text. A cell that fits no reading stays as it is.

    With `allows_commas`, a comma may be a decimal mark.
    """
    if sql_type_of((array := as_arrow(cells)).type) != "VARCHAR":
        return array
    distinct = Distinct.of(array, expected.column.name)
    texts, kind = distinct.texts, kind_of(expected.column.sql_type)
    if kind in NUMBER_KINDS:
        mark = "," if allows_commas and _has_decimal_commas(texts) else "."
        texts = [_number_text(text, mark) for text in texts]
    elif kind == "boolean":
        texts = [_BOOLEANS.get(text.lower(), text) for text in texts]

    known = {level.id.lower() for level in expected.levels if level.id is not None}
    if Level(Kind.MISSING) in expected.levels:
        gaps = {word for word in WORDS_FOR_NOTHING if word.lower() not in known}
        read = [*(None if text in gaps else text for text in texts), None]
    else:  # Arrow's reader takes an empty cell for text
        read = [*texts, "" if "" in known else None]
    return pa.array(read, pa.string()).take(distinct.places)


def _has_decimal_commas(texts: list[str]) -> bool:
    """Only if one of them could not stand between thousands."""
    has_points = any("." in text for text in texts)
    return not has_points and any(re.search(",(?![0-9]{3}(?![0-9]))", text) for text in texts)


def _number_text(text: str, mark: str) -> str:
    """As a column of numbers would give it. A whole one keeps all its digits.

    >>> [_number_text(text, ",") for text in ("01119", " +4", "1,50", "1E+03", "N/A")]
    ['1119', '4', '1.5', '1000.0', 'N/A']
    """
    if not _NUMBER.fullmatch(number := text.strip().replace(mark, ".")):
        return text
    return str(int(number) if re.fullmatch("[-+]?[0-9]{1,38}", number) else float(number))
