"""What every kind of file offers: its columns, their distinct values, and its rows in batches."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from bertsort_sql.lookup import Observed, Scan


class Role(Enum):
    DATA = auto()
    NAMES = auto()
    ASIDE = auto()  # a title, a further header row, a total, a blank line


@dataclass(slots=True)
class Line:
    """A row of a CSV file or a sheet."""

    number: int
    texts: list[str]
    cells: list[Any]  # the same, with the types that a workbook gives them
    role: Role = Role.DATA
    has_merged_cells: bool = False  # across columns

    @property
    def filled(self) -> list[str]:
        return [text.strip() for text in self.texts if text.strip()]

    @property
    def reach(self) -> int:
        """The number of its last filled column."""
        return max((at for at, text in enumerate(self.texts, 1) if text.strip()), default=0)


class Batch(NamedTuple):
    data: pa.RecordBatch  # the rows of data, as a fit sees them
    lines: list[Line] | None = None  # of a CSV file or a sheet: those rows, and all between them


class TableFile(ABC):
    names: list[str]  # none is empty, and no two are alike
    headings: list[str]  # each name as the file spells it, where the file has it
    has_line_of_names = False  # among the `lines`
    n_rows: int | None = None  # of data, once that is known

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.stem

    @abstractmethod
    def column_types(self, limits: Scan) -> dict[str, str]:
        """Some files are read here, once, so no later scan may ask for more than `limits`."""

    @abstractmethod
    def observe(self, scans: Mapping[str, Scan]) -> dict[str, Observed]: ...

    @abstractmethod
    def batches(self) -> Iterator[Batch]:
        """All of the file, in order: at least one batch, and each of the same types."""

    def typed(self, batch: Batch) -> pa.RecordBatch:
        """The rows of data, with the file's own types."""
        return batch.data


def add_distinct(values: set[str], texts: Iterable[str], limits: Scan) -> None:
    """Stops soon after the limit on values, and one character past that on their length."""
    if len(values) <= limits.max_values:
        distinct = (text[: limits.max_value_length + 1] for text in dict.fromkeys(texts) if text)
        values.update(islice(distinct, 4 * limits.max_values + 1))


def unique_names(names: list[str]) -> list[str]:
    """A later `size` becomes `size_2`. SQL ignores the case of a name, so this does too."""
    taken, repeats, unique = {name.lower() for name in names}, Counter[str](), []
    for name in names:
        repeats[name.lower()] += 1
        if repeats[name.lower()] > 1:
            while f"{name}_{repeats[name.lower()]}".lower() in taken:
                repeats[name.lower()] += 1
            name = f"{name}_{repeats[name.lower()]}"
            taken.add(name.lower())
        unique.append(name)
    return unique
