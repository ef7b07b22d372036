"""What fitted tables do to a row, as plain data: a list of features.

A value finds a row among its column's `Levels`, and two IDs find one among a cross's `Pairs`. A
`Code` has a number for each such row. A `Part` is a number that needs no table, such as a date's
month. A `Feature` is a sum of products of these terms. The features of several tables can stand in
one list.

A writer says how to get each kind of term. `evaluate` does the arithmetic for all of them.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from bertsort_sql.encoding.cells import Cells, Part
from bertsort_sql.encoding.levels import Levels

PAIR_BASE = 2**32


@dataclass(frozen=True, eq=False)
class Code:
    table: "Levels | Pairs"
    values: np.ndarray  # by the table's row. NaN is no code.
    # For training rows: the values, and then a column of those fitted without each fold.
    copies: np.ndarray | None = None

    def at(self, row: int) -> float | None:
        return None if math.isnan(value := float(self.values[row])) else value


@dataclass(frozen=True, eq=False)
class Pairs:
    """A code has a row for each pair, and then one for any other pair: UNKNOWN."""

    name: str
    # These number the IDs, since no joiner would keep all pairs of texts apart.
    first: Code
    second: Code
    numbers: np.ndarray  # in rising order: first * PAIR_BASE + second


Term = Code | Part
Formula = list[tuple[Term, ...]]  # a sum of products


class Feature(NamedTuple):
    name: str
    column: str  # it stands in this one's place. Of several columns, that is the last.
    formula: Formula
    is_passed: bool = False  # it is its column, as a number, under the same name
    table: str = ""  # in a saved fit, the name of the one that gives it
    made_from: tuple[str, ...] = ()  # the columns of a sum or a cross

    @classmethod
    def of(cls, name: str, code: Code) -> "Feature":
        """One column's code, as it is."""
        assert isinstance(code.table, Levels)
        return cls(name, code.table.column, [(code,)])

    def name_beside(self, column: str) -> str:
        """Its name where its column is called `column`."""
        return column + self.name[len(self.column) :] if self.is_of_one_column else self.name

    @property
    def is_of_one_column(self) -> bool:
        """Whether it is a single term, of no cross. Then its name starts with its column's."""
        if list(map(len, self.formula)) != [1]:
            return False
        return isinstance(self.formula[0][0], Part) or isinstance(self.code.table, Levels)

    @property
    def code(self) -> Code:
        """Of a feature that has only one."""
        ((code,),) = self.formula
        assert isinstance(code, Code)
        return code

    @property
    def columns(self) -> list[str]:
        """All that it is made from."""
        return list(self.made_from) or [self.column]


def evaluate(
    formula: Formula, value_of: Callable[[Term], Any], zero: Any, add: Callable = operator.add
) -> Any:
    """In a writer's own terms, such as arrays or SQL. Each adds in one order, and so rounds alike.

    >>> sizes = Levels("size", ["S", "M"], ranks=[0, 3])
    >>> rank = Code(sizes, np.array([0, 3, np.nan, np.nan]))
    >>> evaluate([(rank, rank), (rank,)], lambda code: code.at(sizes.rows_by_text["M"]), zero=0)
    12.0
    """
    products = [reduce(operator.mul, map(value_of, product)) for product in formula]
    return reduce(add, products) if products else zero


def codes_by_table(features: Iterable[Feature]) -> dict[Levels | Pairs, list[Code]]:
    """All that the features look up, in the order of first use. Pairs follow their IDs' levels."""
    found: dict[Levels | Pairs, list[Code]] = {}
    for code in (term for term in _terms(features) if isinstance(term, Code)):
        keys = [code.table.first, code.table.second] if isinstance(code.table, Pairs) else []
        for needed in [*keys, code]:
            if needed not in found.setdefault(needed.table, []):
                found[needed.table].append(needed)
    return found


def levels_in(features: Iterable[Feature]) -> list[Levels]:
    return [table for table in codes_by_table(features) if isinstance(table, Levels)]


def count_codes(features: Iterable[Feature]) -> int:
    """The numbers that an export has to hold. A pair has those of its two IDs too."""
    return sum(
        len(table.texts) * len(codes)
        if isinstance(table, Levels)
        else len(table.numbers) * (2 + len(codes))
        for table, codes in codes_by_table(features).items()
    )


def parts_by_cells(features: Iterable[Feature]) -> dict[Cells, list[Part]]:
    found: dict[Cells, list[Part]] = {}
    for part in dict.fromkeys(term for term in _terms(features) if isinstance(term, Part)):
        found.setdefault(part.cells, []).append(part)
    return found


def cells_in(features: Iterable[Feature]) -> list[Cells]:
    return list(parts_by_cells(features))


def _terms(features: Iterable[Feature]) -> Iterator[Term]:
    return (term for each in features for product in each.formula for term in product)
