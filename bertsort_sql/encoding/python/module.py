"""The exported module: a copy of `runtime.py`, and then the fit as data."""

import json
import re
import zlib
from collections.abc import Sequence
from importlib.resources import files
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from bertsort_sql import __version__
from bertsort_sql.dialects.base import EXACT_NUMBER
from bertsort_sql.encoding.cell_parts import TIME_TEXT, UNREADABLE_TIME, UTC_ZONES
from bertsort_sql.encoding.cells import Boxes, Cells, Moments, Part
from bertsort_sql.encoding.description import (
    PAIR_BASE,
    Code,
    Feature,
    Pairs,
    Term,
    codes_by_table,
    parts_by_cells,
)
from bertsort_sql.encoding.levels import DOUBTS, MISSING, UNKNOWN, WORDS_FOR_NOTHING, Levels
from bertsort_sql.lookup.level_key import LevelKey
from bertsort_sql.lookup.same_value import EDGE, EXACT_DOUBLE, EXACT_SINGLE, LONGEST_ID, ROUNDED_IDS

# How the two files start, and so how a later export knows that it may replace them.
MODULE_TITLE = "# Written by bertsort-sql"
DATA_TITLE = b"bertsort-sql data\0\n"  # the NUL keeps git from changing its line breaks

_ENDING = '''

_ENCODER = Encoder.{call}
COLUMNS, FEATURES = _ENCODER.columns, _ENCODER.features


def transform(row: Mapping[Any, Any]) -> dict[str, float]:
    """The features of a new row, in the order of `FEATURES`. A missing one is NaN."""
    return _ENCODER.transform(row)
'''
_LINE_LENGTH = 80

Facts = dict[str, Any]


class ModuleWithData(NamedTuple):
    source: str
    data_name: str
    data: bytes


def whole_module(features: list[Feature]) -> str:
    fit = _Fit(features)
    text = json.dumps(fit.facts | {"numbers": fit.numbers.tolist()})
    lines = (text[at : at + _LINE_LENGTH] for at in range(0, len(text), _LINE_LENGTH))
    return _source("from_text(\n" + "".join(f"    {line!a}\n" for line in lines) + ")")


def module_with_data(features: list[Feature], stem: str) -> ModuleWithData:
    """The data file is named for its content, so it never replaces that of a module in use."""
    fit = _Fit(features)
    data = DATA_TITLE + json.dumps(fit.facts).encode() + b"\n" + fit.numbers.tobytes()
    checksum = zlib.crc32(data)
    name = f"{stem}.{checksum:08x}.bin"
    return ModuleWithData(_source(f"from_file({name!a}, 0x{checksum:08X})"), name, data)


def _source(call: str) -> str:
    runtime = files("bertsort_sql.encoding.python").joinpath("runtime.py").read_text("utf-8")
    title = f"{MODULE_TITLE} {__version__}. The next export replaces any edit.\n"
    return title + runtime + _ENDING.format(call=call)


class _Fit:
    """What the runtime's `Encoder` takes: facts for JSON, and every table's rows of numbers."""

    def __init__(self, features: list[Feature]) -> None:
        self._blocks = [np.empty(0)]
        parts, codes = parts_by_cells(features), codes_by_table(features)
        levels = {table: own for table, own in codes.items() if isinstance(table, Levels)}
        pairs = {table: own for table, own in codes.items() if isinstance(table, Pairs)}
        groups: list[Sequence[Term]] = [*parts.values(), *levels.values(), *pairs.values()]
        self._places = {term: place for place, term in enumerate(chain(*groups))}
        readings = [_of_cells(cells, own) for cells, own in parts.items()]
        readings += [self._of_levels(table, own) for table, own in levels.items()]
        self.facts = {
            "columns": list(dict.fromkeys(name for each in features for name in each.columns)),
            "features": {
                each.name: [[self._places[term] for term in product] for product in each.formula]
                for each in features
            },
            "readings": readings,
            "pairs": [self._of_pairs(table, own) for table, own in pairs.items()],
        }
        self.numbers = np.concatenate(self._blocks).astype("<f8")

    def _of_levels(self, levels: Levels, codes: list[Code]) -> Facts:
        n_rows = len(codes[0].values)
        return {
            "column": levels.column,
            **(_of_ids(levels) if levels.is_id else _of_scale(levels)),
            "key": _of_key(levels.key),
            "by_key": levels.rows_by_key,
            "missing": n_rows + MISSING,
            "unknown": n_rows + UNKNOWN,
            **self._stored([code.values for code in codes]),
        }

    def _of_pairs(self, pairs: Pairs, codes: list[Code]) -> Facts:
        # A smaller base than PAIR_BASE, so that a double holds each number exactly.
        base, (first, second) = len(pairs.second.values), np.divmod(pairs.numbers, PAIR_BASE)
        numbers = np.append(first * base + second, UNKNOWN)
        return {
            "first": self._places[pairs.first],
            "second": self._places[pairs.second],
            "base": base,
            "unknown": len(numbers) + UNKNOWN,
            **self._stored([numbers, *(code.values for code in codes)]),
        }

    def _stored(self, columns: list[np.ndarray]) -> Facts:
        start = sum(map(len, self._blocks))
        self._blocks.append(np.column_stack(columns).ravel())
        return {"start": start, "width": len(columns)}


def _of_cells(cells: Cells, parts: list[Part]) -> Facts:
    facts = {"column": cells.column, "parts": [part.name for part in parts]}
    if isinstance(cells, Moments):
        zone = "UTC" if cells.zone in UTC_ZONES else cells.zone
        texts = {"time_text": TIME_TEXT, "advice": UNREADABLE_TIME}
        return {**facts, "kind": "moments", "zone": zone, **texts}
    if isinstance(cells, Boxes):
        return {**facts, "kind": "boxes", "key": _of_key(cells.key)}
    return {**facts, "kind": "numbers"}


def _of_ids(levels: Levels) -> Facts:
    """No two IDs have one key, so they need no other way to be found."""
    return {
        "kind": "ids",
        "has_long_ids": levels.has_long_ids,
        "exact_single": EXACT_SINGLE,
        "exact_double": EXACT_DOUBLE,
        "longest_id": LONGEST_ID,
        "rounded_ids": ROUNDED_IDS,
        "words_for_nothing": WORDS_FOR_NOTHING,
        "padded_lengths": levels.padded_lengths,
        "keeps_nan_apart": levels.keeps_nan_apart,
        "doubts": DOUBTS,
    }


def _of_scale(levels: Levels) -> Facts:
    moments = levels.rows_as_a_fit_would("TIMESTAMP").items()
    return {
        "kind": "scale",
        "by_text": levels.rows_by_text,
        "exact_number": EXACT_NUMBER,
        "by_number": {repr(number + 0.0): row for number, row in levels.rows_by_number.items()},
        "by_moment": {key: row for key, row in moments if re.fullmatch(TIME_TEXT, key)},
    }


def _of_key(key: LevelKey) -> Facts:
    return {**key._asdict(), "edge": EDGE}
