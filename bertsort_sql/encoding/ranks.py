"""What a lookup table does to a row, as `ordinal_encode` has it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bertsort_sql.encoding.description import Code, Feature
from bertsort_sql.encoding.levels import Levels
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.tables.lookup import UNRANKED, LookupRow

RANK_SUFFIX = "_ord"


class OrdinalOptions(NamedTuple):
    """The arguments of `ordinal_encode` that change a code."""

    scale: bool = False
    null_code: float | None = None
    unknown_code: float | None = None
    non_answer_code: float | None = None

    def special_codes(self) -> dict[str, float]:
        """Those that are given, by the argument's name."""
        given = self._asdict().items()
        return {name: code for name, code in given if name != "scale" and code is not None}


def ranked_columns(rows: Iterable[LookupRow]) -> list[str]:
    return sorted({row.column_name for row in rows if row.value is not None})


def describe_ranks(
    rows: Iterable[LookupRow],
    columns: Iterable[str],
    suffix: str = RANK_SUFFIX,
    options: OrdinalOptions = OrdinalOptions(),  # noqa: B008
) -> list[Feature]:
    """A feature for each of `columns`. In one that `rows` lack, every value is unknown."""
    codes: dict[str, dict[str, float | None]] = defaultdict(dict)
    for row in rows:
        if row.value is not None and row.method != UNRANKED:
            own = codes[row.column_name.lower()]
            found = (own.get(row.value), _scaled(row) if options.scale else row.rank)
            # A table that was edited by hand may have a value twice.
            own[row.value] = max((code for code in found if code is not None), default=None)
    return [
        Feature.of(column + suffix, _code(column, codes[column.lower()], options))
        for column in columns
    ]


def _scaled(row: LookupRow) -> float | None:
    if row.rank is None:
        return None
    if row.scale_min is None or row.scale_max is None:
        raise DataError(
            f"The lookup table lacks the scale_min or scale_max of '{row.column_name}', so its "
            "codes cannot run from 0 to 1. Fill them in, or refit."
        )
    return (row.rank - row.scale_min) / (row.scale_max - row.scale_min or 1)


def _code(column: str, codes: dict[str, float | None], options: OrdinalOptions) -> Code:
    for option, code in options.special_codes().items():
        if code in codes.values():
            raise SettingsError(
                f"{option}={code:g} collides with a rank of column '{column}'. "
                "Choose a code far outside the ranks, such as -999."
            )
    texts = sorted(codes, key=lambda text: (codes[text] is None, codes[text], text))
    ranks = [codes[text] for text in texts]
    values = [options.non_answer_code if rank is None else rank for rank in ranks]
    values += [options.null_code, options.unknown_code]
    return Code(Levels(column, texts, ranks), np.array(values, float))
