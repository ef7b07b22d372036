"""A column as SPSS and Stata hold one: numbers or texts, with labels and missing codes."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from bertsort_sql.files.readers.arrays import plain, text_of
from bertsort_sql.files.writers.base import texts_of
from bertsort_sql.files.writers.new_columns import Kind, NewColumn, Status

_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]*)(?:[.][0-9]+)?(?:e-[0-9]+)?")
_LARGEST = 8e307  # Stata's missing values are the doubles above


@dataclass
class Variable:
    name: str  # in full. The file may need a plainer one.
    label: str
    cells: np.ndarray  # doubles with NaN for an empty cell, or else texts
    value_labels: dict[Any, str] = field(default_factory=dict)
    # For each reason why there is no answer, its label and its rows. The format picks their codes.
    non_answers: list[tuple[str, np.ndarray]] = field(default_factory=list)
    missing: list[Any] = field(default_factory=list)  # SPSS's ranges of missing codes
    letters: dict[str, np.ndarray] = field(default_factory=dict)  # the rows of Stata's .a to .z
    format: str | None = None
    measure: str | None = None
    width: int | None = None

    @property
    def is_text(self) -> bool:
        return self.cells.dtype == object


def as_texts(array: pa.Array) -> np.ndarray:
    return np.array([text or "" for text in texts_of(array)], object)


def numbers_in(texts: np.ndarray) -> np.ndarray | None:
    """None unless each text can be had back from its number, as 007 and 1.10 beside 1.1 cannot."""
    filled = set(texts) - {""}
    if not (filled and all(map(_DECIMAL.fullmatch, filled))):
        return None
    numbers = {text: float(text) for text in filled}
    places = len(next(iter(filled)).partition(".")[2])
    is_exact = any(
        all(write(number) == text for text, number in numbers.items())
        for write in (repr, lambda n: text_of(plain(n)), lambda n: f"{n:.{places}f}")
    )
    if not is_exact or max(map(abs, numbers.values())) > 2**53:
        return None
    return np.array([numbers.get(text, np.nan) for text in texts])


def exact_doubles(array: pa.Array) -> np.ndarray | None:
    """Of numbers or booleans. None if a double would change one."""
    if pa.types.is_decimal(array.type):
        is_empty = array.null_count == len(array)
        return np.full(len(array), np.nan) if is_empty else numbers_in(as_texts(array))
    if pa.types.is_floating(array.type) and array.type != pa.float64():
        array = pa.array(texts_of(array), pa.string())  # so that a 32-bit 0.1 stays 0.1
    try:
        doubles = array.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    return None if (np.abs(doubles) > _LARGEST).any() else doubles


def of_new_column(column: NewColumn, full_name: str, levels: np.ndarray) -> Variable:
    """`full_name` is that of the column from which it is made."""
    detail = {Kind.CODE: "", Kind.SORT_KEY: " (sort key)", Kind.FLAG: f": {column.choice}"}
    numbered = [level for level in column.levels if level.number is not None]
    return Variable(
        column.name,
        full_name + detail[column.kind],
        np.array([level.number for level in column.levels], float)[levels],
        {level.number: level.label or f"({level.status})" for level in numbered},
        [
            (level.label or f"({Status.EMPTY})", levels == at)
            for at, level in enumerate(column.levels)
            if level.status is Status.NON_ANSWER and level.number is None
        ],
        measure="nominal" if column.kind is Kind.FLAG else "ordinal",
    )


def of_labelled_file(name: str, cells: list[Any], about: Any) -> Variable:
    labels = dict(about.variable_value_labels.get(name, {}))
    letters = {}
    if about.readstat_variable_types[name] == "string":
        values = np.array([cell or "" for cell in cells], object)
    else:
        given = np.array(cells, object)
        found = {code for code in {*cells, *labels} if isinstance(code, str)}
        letters = {letter: given == letter for letter in sorted(found)}
        values = np.array([None if cell in found else cell for cell in cells], float)
    return Variable(
        name,
        about.column_names_to_labels.get(name) or "",
        values,
        labels,
        missing=about.missing_ranges.get(name, []),
        letters=letters,
        format=about.original_variable_types[name],
        measure=about.variable_measure.get(name),
        width=about.variable_display_width.get(name),
    )
