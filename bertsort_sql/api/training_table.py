"""X and what is given beside it, as the table and the settings that weights are trained on."""

import json
from collections.abc import Mapping
from itertools import chain
from typing import Any, NamedTuple

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bertsort_sql.api import column_clues as clues
from bertsort_sql.api.encoder import listed
from bertsort_sql.api.frames import Frame
from bertsort_sql.api.progress_bar import progress_bar
from bertsort_sql.dialects import DUCKDB
from bertsort_sql.dictionary.learn.id_weights import SHRINKAGES
from bertsort_sql.dictionary.rows.repeats import rows_copied, warn_of_shared_outcomes
from bertsort_sql.dictionary.rows.source import bad_condition
from bertsort_sql.dictionary.run import train
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.time.clock import time_number
from bertsort_sql.dictionary.time.spans import EARLIEST, Span, folds_of
from bertsort_sql.encoding.batch import refuse_rounded_ids
from bertsort_sql.errors import DataError, SettingsError, explaining_refit
from bertsort_sql.sources.arrow_values import decoded, sql_type_of
from bertsort_sql.sources.duckdb_rows import DuckDbSource
from bertsort_sql.support.progress import warn
from bertsort_sql.support.sql_text import identifier

# What the stored settings call a target, a fold key or a row weight that is no column.
_Y, _GROUPS, _ROW_NUMBER, _SAMPLE_WEIGHT = "(y)", "(groups)", "(row number)", "(sample weight)"


class BesideX(NamedTuple):
    y: Any
    groups: Any
    sample_weight: Any


class TrainingTable:
    def __init__(
        self,
        frame: Frame,
        beside: BesideX,
        given: Mapping[str, Any],
        previous: pa.Table | None,
        caller: str = "DictionaryEncoder",
    ) -> None:
        """`given` has the settings that were set on `caller`. `previous` is a table to build on."""
        if frame.n_rows == 1 and previous is None:
            raise DataError("X has only 1 sample, and folds need more.")
        self._frame, self._previous, self._caller = frame, previous, caller
        self._details = details_of(previous)
        self._columns: dict[str, pa.Array] = {}
        # A grid search hands over NumPy's numbers.
        settings = {name: v.item() if isinstance(v, np.generic) else v for name, v in given.items()}
        for role in ("numeric", "nominal", "ids"):
            settings[role] = [self._take(column, role) for column in listed(given.get(role))]
        for role in ("watermark", "time"):
            if role in given:
                settings[role] = self._take(given[role], role)
        if time := settings.get("time"):
            self._columns[time] = _without_empty_texts(decoded(self._columns[time]))
        if isinstance(given.get("shrinkage"), Mapping):
            by_column = given["shrinkage"].items()
            settings["shrinkage"] = {self._take(c, "shrinkage"): value for c, value in by_column}
        settings["target"] = self._add_target(beside.y, given.get("target"))
        settings["row_weight"] = self._add_row_weight(beside.sample_weight, given.get("row_weight"))
        roles = {*self._columns, str(given.get("fold_key"))}
        if "time" not in given or "fold_key" in given or beside.groups is not None:
            key = given.get("fold_key")
            settings["fold_key"] = self._add_fold_key(beside.groups, key, settings["target"])
        if "ids" not in given:
            found = self._earlier("ids") or self._ids_among(roles)
            settings["ids"] = [self._take(name, "ids") for name in found]
        if isinstance(given.get("crosses"), list | tuple):
            settings["crosses"] = list(map(self._take_pair, given["crosses"]))
        # `where` may read any column, and bursts show in any that holds times.
        seeks_bursts = previous is None and "time" not in given
        for position, name in enumerate(frame.names):
            if "where" in given or (seeks_bursts and clues.holds_times(frame.column(position))):
                self._take(name, "where")
        if not settings["ids"]:
            raise SettingsError(
                "X has no column left to be an ID: numbers with fractions are taken for "
                "measurements. Name one in `ids`."
            )
        if beside.groups is None and given.get("fold_key") in (None, _ROW_NUMBER):
            self._check_own_folds(settings)
        self.settings = DictionarySettings.parse(settings, f"arguments of {caller}")
        for name in self.settings.ids:
            refuse_rounded_ids(self._columns[name], name)
        self.rows = pa.table({name: decoded(array) for name, array in self._columns.items()})

    def fit(self) -> pa.Table:
        """The weights table that follows the previous one."""
        with duckdb.connect() as session:
            return self._fit(session)

    def fit_with_folds(self) -> tuple[pa.Table, np.ndarray]:
        """That table, and each row's fold in it, or -1 for a row that gets the full values."""
        settings = self.settings
        with duckdb.connect() as session:
            rows = session.from_arrow(self.rows)
            trained, table = self._trained(rows), self._fit(session)
            # A `where` that picks other rows each time may have trained on any.
            trained |= not np.array_equal(trained, self._trained(rows))
            keys = rows.project(f"{DUCKDB.id_text(identifier(settings.fold_column))} as text")
            if not settings.time:
                folds = _select(keys, DUCKDB.hash_bucket("text", settings.folds))
                return table, np.where(trained, folds, -1)
            stored = table.filter(pc.field("kind") == "span").sort_by("value").to_pylist()
            spans = [Span(start=row["value"], fold=row["step"], n_rows=0) for row in stored]
            times = _select(keys, f"coalesce({time_number(DUCKDB, 'text')}, {EARLIEST})")
        if settings.is_past_only:  # The full values would show an earlier row its future.
            trained |= times <= details_of(table)["timeline"]["latest"]
        return table, np.where(trained, folds_of(spans, times), -1)

    def _fit(self, session: duckdb.DuckDBPyConnection) -> pa.Table:
        with progress_bar(), explaining_refit("To refit, call fit."):
            table = train(
                session,
                lambda scratch, _: DuckDbSource(session.from_arrow(self.rows), scratch),
                self.settings,
                None if self._previous is None else session.from_arrow(self._previous),
                name=self._caller,
                in_batches=True,
            )
        return self._previous if table is None else table

    def _trained(self, rows: duckdb.DuckDBPyRelation) -> np.ndarray:
        """Whether each row takes part in the fit."""
        has_target, where = self.rows[self.settings.target].is_valid(), self.settings.where
        try:
            is_chosen = _select(rows, f"coalesce(true and ({where}\n), false)") if where else True
        except duckdb.Error as error:
            raise bad_condition(where, str(error).splitlines()[0]) from None
        return has_target.to_numpy() & is_chosen

    def _check_own_folds(self, settings: dict[str, Any]) -> None:
        ids = {name: self._columns[name] for name in settings["ids"]}
        folds = self._columns[settings.get("time") or _ROW_NUMBER]
        if any(pa.types.is_nested(each.type) for each in (*ids.values(), folds)):
            return  # and is refused later
        warn_of_shared_outcomes(ids, self._columns[settings["target"]], folds)
        first, *others = ids.values()
        if (
            _ROW_NUMBER in self._columns
            and not others
            and len(pc.unique(folds)) == len(pc.unique(first)) < len(first)
        ):
            # Each ID fixes its target. Training rows can be shown none, and new rows the whole.
            settings.setdefault("shrinkage", float(SHRINKAGES[-1]))

    def _take(self, column: Any, role: str) -> str:
        position = self._frame.position(column, f"is named in {role}")
        name = self._frame.names[position]
        if name not in self._columns:
            self._columns[name] = self._frame.column(position)
        return name

    def _ids_among(self, roles: set[str]) -> list[str]:
        """The columns with no role that may be IDs."""
        frame = self._frame
        free = {name: at for at, name in enumerate(frame.names) if name not in roles}
        found = [
            name for name, at in free.items() if not clues.holds_measurements(frame.column(at))
        ]
        if free and not (found or frame.is_named):  # scikit-learn's own checks pass such arrays
            warn("Every column of X holds fractions, and is taken for an ID. Name them in `ids`.")
            return list(free)
        return found

    def _take_pair(self, cross: Any) -> Any:
        """What is no pair is left for the settings to refuse."""
        is_list = isinstance(cross, list | tuple)
        return [self._take(column, "crosses") for column in cross] if is_list else cross

    def _add_target(self, y: Any, name: str | None) -> str:
        if y is None and name is None:
            raise SettingsError(
                "DictionaryEncoder requires y to be passed, but the target y is None. "
                "Pass it, or name a column of X as `target`."
            )
        if y is None:
            return self._take(name, "target")
        name = name or self._earlier("target")
        target, frame = decoded(self._frame.beside(y, "y")), self._frame
        candidates = {
            own: frame.column(at)
            for at, own in enumerate(frame.names if frame.is_named and frame.names[1:] else [])
            if own not in self._columns and (not name or own == frame.find(str(name)))
        }
        if own := clues.target_among(candidates, target, name or getattr(y, "name", None)):
            self._columns[own] = target
            return own
        return self._add_beside_x(y, "y", name, _Y)

    def _add_row_weight(self, sample_weight: Any, column: Any) -> str | None:
        earlier = self._earlier("row_weight")
        if sample_weight is not None:
            return self._add_beside_x(
                sample_weight, "sample_weight", column or earlier, _SAMPLE_WEIGHT
            )
        if column not in (None, _SAMPLE_WEIGHT):
            return self._take(column, "row_weight")
        if earlier:
            raise SettingsError("The earlier rows had weights, so pass `sample_weight` again.")
        return None

    def _add_fold_key(self, groups: Any, column: Any, target: str) -> str:
        earlier = self._earlier("fold_key")
        if groups is not None:
            return self._add_beside_x(groups, "groups", column or earlier, _GROUPS)
        if column not in (None, _ROW_NUMBER):
            return self._take(column, "fold_key")
        if earlier not in (None, _ROW_NUMBER):
            raise SettingsError("The earlier rows had groups, so pass `groups` for these too.")
        frame = self._frame
        others = (frame.column(at) for at, name in enumerate(frame.names) if name != target)
        places = rows_copied(chain(others, frame.repeated_labels()), self._columns[target])
        self._columns[_ROW_NUMBER] = pa.array(self._details.get("next_row", 0) + places)
        return _ROW_NUMBER

    def _earlier(self, setting: str) -> Any:
        return self._details.get("settings", {}).get(setting)

    def _add_beside_x(self, values: Any, role: str, given_name: Any, no_name: str) -> str:
        """A series' own name tells the warehouse which of its columns this was."""
        array, own = decoded(self._frame.beside(values, role)), getattr(values, "name", None)
        name = str(given_name or (own if isinstance(own, str) and own else no_name))
        if column := self._frame.find(name):
            if decoded(self._frame.column(self._frame.names.index(column))).equals(array):
                return self._take(column, role)
            if given_name:
                raise SettingsError(f"{role} differs from the column '{name}' of X. Pass only one.")
            name = no_name
        self._columns[name] = array
        return name


def _without_empty_texts(times: pa.Array) -> pa.Array:
    """An empty text is a missing time, as it is for the calendar's parts."""
    is_text = sql_type_of(times.type) == "VARCHAR"
    return pc.if_else(pc.equal(times, ""), None, times) if is_text else times


def _select(rows: duckdb.DuckDBPyRelation, expression: str) -> np.ndarray:
    return rows.project(expression).to_arrow_table()[0].to_numpy()


def details_of(table: pa.Table | None) -> dict[str, Any]:
    if table is None:
        return {}
    (details,) = table["details"].drop_null().to_pylist()
    counts = table.filter(pc.field("metric").isin(["rows_trained", "rows_skipped"]))["value"]
    return json.loads(details) | {"next_row": int(pc.sum(counts).as_py() or 0)}
