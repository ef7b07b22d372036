"""Checks new rows against a saved fit, and says in words what has drifted."""

from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from bertsort_sql.api.drift.expectations import Expected, expectations
from bertsort_sql.api.drift.findings import Comparison, Finding
from bertsort_sql.api.frames import Frame
from bertsort_sql.errors import DataError
from bertsort_sql.sources.arrow_values import sql_type_of, value_type
from bertsort_sql.support.sql_types import NUMBER_KINDS, kind_of
from bertsort_sql.tables.drift import FINDING, WORDS
from bertsort_sql.tables.manifest import Role
from bertsort_sql.tables.profile import Kind, Level, Usual
from bertsort_sql.tables.saved_fit import SavedFit

_MEND = "Mend the rows at their source."
_MEND_OR_REFIT = "If that is a fault, mend the rows at their source. If not, refit on them too."
_MEND_FILE = (
    "Such a file has no types, so times must be written as 2024-01-31 09:30, and numbers as "
    "1234.5. If your own reader parses these values, save its rows as Parquet, and check those."
)
_LONGEST_VALUE = 60


class _Verdict(NamedTuple):
    finding: str = ""
    fix: str = ""
    unchecked: str = ""


def check_frame(fit: SavedFit, frame: Frame, has_types: bool = True) -> pd.DataFrame:
    """A row for each column of the fit. The rows of a CSV file or a sheet have no types."""
    rows = []
    for expected in expectations(fit):
        verdict = _verdict(expected, frame, has_types)
        rows.append((expected.column.name, bool(verdict.finding), *verdict))
    return pd.DataFrame(rows, columns=["column", "drifted", *_Verdict._fields])


def _verdict(expected: Expected, frame: Frame, has_types: bool) -> _Verdict:
    if not expected.gives_features:
        return _Verdict(unchecked="all, since it gives no feature")
    if (name := frame.find(expected.column.name)) is None:
        return _Verdict(WORDS["gone"], "Give the rows this column, or refit without it.")
    if not frame.n_rows:
        return _Verdict(WORDS["empty"], "See whether the load has failed.")
    array = frame.column(frame.names.index(name))
    if array.null_count == len(array):  # such a column may have any type
        array = pa.nulls(len(array), pa.string())
    retyped = _retyped(expected, array, has_types)
    try:
        comparison = Comparison(expected, array)
    except DataError as error:  # as `transform` would refuse it
        return _Verdict(retyped or str(error), _MEND)
    findings = comparison.findings()
    found = [_in_words(expected, each, frame.n_rows) for each in findings]
    if retyped:
        return _Verdict("; ".join([retyped, *found]), "Make it a column of numbers again.")
    fix = _MEND_OR_REFIT if found else ""
    if not has_types and any(each.level.kind is Kind.UNREADABLE for each in findings):
        fix = _MEND_FILE
    return _Verdict("; ".join(found), fix, _unchecked(expected, comparison))


def _retyped(expected: Expected, array: pa.Array, has_types: bool) -> str:
    """Only a number passes as it is. Any other column counts by its values, in whatever type."""
    column, now = expected.column, kind_of(sql_type_of(value_type(array)))
    held_numbers = column.role is Role.NUMBER and kind_of(column.sql_type) in NUMBER_KINDS
    if not (has_types and held_numbers) or array.null_count == len(array):
        return ""
    return "" if now in (*NUMBER_KINDS, "boolean") else WORDS["type"].format(values=now)


def _unchecked(expected: Expected, comparison: Comparison) -> str:
    if not expected.is_profiled:
        return f"{'' if expected.n_rows else 'NULLs and '}shifts, since the fit has no profile"
    aspects = {"shifts": Kind.LEVEL, "new values": Kind.NEW}
    if hidden := [name for name, kind in aspects.items() if not comparison.could_show(kind)]:
        return f"{' and '.join(hidden)}, since as few of the fit's own rows varied as much"
    return ""


def _in_words(expected: Expected, finding: Finding, batch_rows: int) -> str:
    level, usual = finding.level, finding.usual
    subject = WORDS[_wording_of(expected, level, usual)].format(
        values=", ".join(map(_shown, finding.values)),
        role=expected.column.role.value,
        low=f"{usual.low or 0:g}",
        high=f"{usual.high or 0:g}",
    )
    return FINDING.format(
        subject=subject,
        n_rows=f"{finding.n_rows:,}",
        batch_rows=f"{batch_rows:,}",
        now=_percent(finding.n_rows / batch_rows),
        then=_percent(usual.n_rows / max(expected.n_rows, 1)),
    )


def _wording_of(expected: Expected, level: Level, usual: Usual) -> str:
    role = expected.column.role
    if level.kind is not Kind.LEVEL or role not in (Role.NUMBER, Role.TIME):
        return level.kind.value
    if role is Role.TIME:
        return "time"
    lows = [each.low for each in expected.levels.values() if each.low is not None]
    return {min(lows): "least", max(lows): "greatest"}.get(usual.low or 0.0, "number")


def _shown(value: str) -> str:
    return "'" + "".join(it if it.isprintable() else "?" for it in value[:_LONGEST_VALUE]) + "'"


def _percent(fraction: float) -> str:
    return f"{100 * fraction:.3g}%"
