"""What a saved fit expects of each column: all that its profile says, or what its tables know."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from bertsort_sql.encoding.ids import stored_fit
from bertsort_sql.encoding.levels import Levels
from bertsort_sql.encoding.ranks import describe_ranks, ranked_columns
from bertsort_sql.errors import DataError
from bertsort_sql.support.sql_types import kind_of
from bertsort_sql.tables.kinds import TableKind
from bertsort_sql.tables.lookup import read_rows
from bertsort_sql.tables.manifest import FEATURE_ROLES, FittedColumn, Role
from bertsort_sql.tables.profile import Kind, Level, Usual, read_profile
from bertsort_sql.tables.saved_fit import SavedFit, refusing_damage

_COUNTING = (TableKind.COUNTS, TableKind.HISTORY, TableKind.MEANS, TableKind.WEIGHTS)


class Expected(NamedTuple):
    column: FittedColumn
    levels: dict[Level, Usual]
    n_rows: int  # 0 where the fit has not counted them
    is_profiled: bool
    ranks: Levels | None = None  # of a scale

    @property
    def gives_features(self) -> bool:
        return self.column.role in FEATURE_ROLES


def expectations(fit: SavedFit) -> list[Expected]:
    """One for each column, in the table's order."""
    if len(fit.manifest.plans) > 1:
        raise DataError(
            f"This fit is of several tables: {', '.join(fit.manifest.plans)}. Save one table's "
            "fit, with `bertsort-sql save --select MODEL`."
        )
    with refusing_damage("The fit"):
        return _from_tables(fit)


def _from_tables(fit: SavedFit) -> list[Expected]:
    found = {it.name.lower(): Expected(it, {}, 0, False) for it in fit.manifest.columns}
    for table in fit.of_kind(*_COUNTING).values():
        for name, counts in _counts_in(table):
            if name in found:
                found[name] = _from_counts(found[name].column, counts)
    for table in fit.of_kind(TableKind.PROFILE).values():
        found |= _from_profile(table, {name: it.column for name, it in found.items()})
    for table in fit.of_kind(TableKind.ORDERINGS).values():
        rows = read_rows(table.to_pylist(), "The lookup table")
        for feature in describe_ranks(rows, ranked_columns(rows)):
            own, ranks = found.get(name := feature.column.lower()), feature.code.table
            if own and own.column.role is Role.SCALE and isinstance(ranks, Levels):
                found[name] = own._replace(ranks=ranks)
    return list(found.values())


def _counts_in(table: pa.Table) -> Iterator[tuple[str, Counter[str | None]]]:
    fit = stored_fit(table)
    if classes := fit.get("classes"):  # each has all the rows
        table = table.filter(pc.equal(table["class"], classes[0]))
    for name in map(str.lower, fit["columns"]):
        own = table.filter(pc.equal(pc.utf8_lower(table["id_column"]), name))
        counts = Counter[str | None]()
        for text, n_rows in zip(own["id"].to_pylist(), own["n_rows"].to_pylist(), strict=True):
            counts[text] += int(n_rows or 0)
        yield name, counts


def _from_counts(column: FittedColumn, counts: Counter[str | None]) -> Expected:
    levels = {
        Level(Kind.MISSING if text is None else Kind.LEVEL, text): Usual(n_rows)
        for text, n_rows in counts.items()
    }
    seen_once = sum(n_rows == 1 for text, n_rows in counts.items() if text is not None)
    return Expected(column, levels | {Level(Kind.NEW): Usual(seen_once)}, counts.total(), False)


def _from_profile(table: pa.Table, listed: dict[str, FittedColumn]) -> dict[str, Expected]:
    """A project's profile may have columns that no other table speaks of, as its numbers are."""
    profile, found = read_profile(table), {}
    for name, role in profile.summary.roles.items():
        blank = FittedColumn(name=name, role=role, reason="", sql_type="")
        column = listed.get(name.lower(), blank)
        if role is Role.SCALE and column.role is Role.UNUSABLE:  # since, a person has said so
            continue
        column = column.model_copy(update={"role": role})
        if boxes := profile.summary.tick_boxes.get(name):
            column.choices, column.joints = boxes.choices, boxes.joints
        if role is Role.NUMBER:  # the manifest has a project's types as they were when it was saved
            column.sql_type = "VARCHAR" if name in profile.summary.texts else "DOUBLE"
        elif role is Role.TIME and kind_of(column.sql_type) == "zoned":
            column.zone = column.zone or "UTC"
        found[name.lower()] = Expected(column, profile.levels[name], profile.n_rows, True)
    return found
