"""The lookup table as a scikit-learn transformer."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
from sklearn.utils.validation import check_is_fitted

from bertsort_sql.api.declared_order import doubt_the_alphabet
from bertsort_sql.api.encoder import Encoder, listed, stored_table
from bertsort_sql.api.frames import Frame, Output
from bertsort_sql.api.lookup_request import request_for, settings_in, source_of, warn_of_unsure
from bertsort_sql.api.progress_bar import progress_bar
from bertsort_sql.encoding.description import Feature, levels_in
from bertsort_sql.encoding.levels import UNKNOWN
from bertsort_sql.encoding.ranks import OrdinalOptions, describe_ranks, ranked_columns
from bertsort_sql.errors import DataError, SettingsError, explaining_refit
from bertsort_sql.lookup import LookupRow, fit_table, read_rows
from bertsort_sql.lookup.request import find_name
from bertsort_sql.lookup.summary import summarise
from bertsort_sql.review.notebook import orderings_html
from bertsort_sql.sources.arrow_values import Distinct, value_type
from bertsort_sql.support.progress import python_warnings, warn
from bertsort_sql.tables.arrow import typed_table
from bertsort_sql.tables.lookup import SQL_TYPES, as_arrow
from bertsort_sql.tables.seed import read_table, write_seed
from bertsort_sql.tables.seed_v2 import has_its_columns


@dataclass(repr=False, eq=False)
class BertSortEncoder(Encoder):
    """Puts a code that follows the values' meaning in the place of each ordinal column.

    `columns` names the columns; None finds the text columns that look ordinal. The other columns
    pass through. The arguments are those of the macros `orderings` and `ordinal_encode`, and the
    sort settings. A value that has no rank gets `unknown_code` and a warning, or under
    `handle_unknown='error'` an error. Columns with the same levels share one scale, unless
    `share_scales` is False. `overrides` may be the path of the file that the review page saves.

    >>> import pandas as pd
    >>> shirts = pd.DataFrame({"size": ["XL", "S", "M", "?"], "price": [30, 20, 25, 20]})
    >>> encoder = BertSortEncoder().fit(shirts)
    >>> encoder.transform(shirts)
       size  price
    0   2.0     30
    1   0.0     20
    2   1.0     25
    3   NaN     20
    """

    columns: Any = None
    _: KW_ONLY
    overrides: Mapping[Any, Any] | str | os.PathLike[str] | None = None
    reverse: Any = None
    non_answers: Mapping[Any, Any] | None = None
    hints: Mapping[Any, str] | None = None
    enum_order: Any = None
    new_values: str = "place"
    share_scales: bool = True
    scales: Mapping[str, Any] | None = None
    two_valued: bool = False
    not_scales: Any = None
    start_from: Any = None
    suffix: str = "_ord"
    replace: bool = True
    null_code: float | None = None
    unknown_code: float | None = None
    non_answer_code: float | None = None
    scale: bool = False
    handle_unknown: str = "use_encoded_value"
    method: str | None = None
    model: str | list[str] | None = None
    max_values: int | None = None
    max_value_length: int | None = None
    cache_dir: str | os.PathLike[str] | None = None
    offline: bool | None = None
    device: str | None = None
    threads: int | None = None
    chat_url: str | None = None
    chat_model: str | None = None

    _asked_for = tuple[str, ...]()  # the columns that get codes even if the fit saw no value

    @classmethod
    @python_warnings()
    def from_table(cls, table: Any, **parameters: Any) -> Self:
        """A fitted encoder from a lookup table: a frame of any kind, or the path of a seed.

        >>> fitted = BertSortEncoder().fit([["2 kg"], ["500 g"], ["10 kg"]])
        >>> BertSortEncoder.from_table(fitted.table_, scale=True).transform([["2 kg"]])
        array([[0.5]])
        """
        encoder = cls(**parameters)._adopt(cls._checked(stored_table(table)))
        if not (fitted := [each.column for each in encoder._features]):
            raise DataError("The lookup table has no ranks. Fit it on some values first.")
        for name in listed(encoder.columns):
            if isinstance(name, str) and not find_name(name, fitted):
                raise DataError(
                    f"The lookup table has no ranks for '{name}'. Fit it, or leave it out of "
                    "`columns`."
                )
        return encoder

    @python_warnings()
    def fit(self, X: Any, y: Any = None) -> Self:
        """Order each column's values, from nothing or from `start_from`. `table_` has the ranks.

        >>> encoder = BertSortEncoder().fit([["2 kg"], ["500 g"], ["10 kg"]])
        >>> encoder.table_.sort_by("rank")["value"].to_pylist()
        ['500 g', '2 kg', '10 kg']
        """
        frame = self._frame_to_fit(X, is_first=True)
        start = None if self.start_from is None else self._checked(stored_table(self.start_from))
        rows, self._types, self._asked_for = self._fitted_rows(frame, start)
        return self._adopt(as_arrow(rows), frame)

    @python_warnings()
    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Give ranks to new values. No rank that has been given moves.

        >>> encoder = BertSortEncoder().fit([["2 kg"], ["500 g"], ["10 kg"]])
        >>> encoder.partial_fit([["5 kg"]]).transform([["2 kg"], ["5 kg"], ["10 kg"]]).ravel()
        array([1. , 1.5, 2. ])
        """
        if not hasattr(self, "table_"):
            return self.fit(X)
        rows, *_ = self._fitted_rows(self._frame_to_fit(X, is_first=False), self.table_)
        return self._adopt(as_arrow(rows))

    @python_warnings()
    def transform(self, X: Any) -> Any:
        """X with its codes. Another spelling finds its level, and a missing value stays missing.

        >>> encoder = BertSortEncoder().fit([["XL"], ["S"], ["M"]])
        >>> encoder.transform([["M"], ["xl "], [None]]).ravel()
        array([ 1.,  2., nan])
        """
        frame = self._aligned(X)
        features = self._features_for(frame)
        batch = self._batch(frame, features)
        for levels, rows in batch.rows_of_values.items():
            if UNKNOWN in rows:
                self._report_unknown(levels.column, batch.distinct[levels], rows)
        return self._with_features(frame, features, batch)

    def inverse_transform(self, X: Any) -> Any:
        """Each code's label. A code that is no rank, such as a special one, gives a missing value.

        >>> BertSortEncoder().fit([["XL"], ["S"], ["M"]]).inverse_transform([[2.0], [0.0]])
        array([['XL'],
               ['S']], dtype=object)
        """
        frame = self._named(X, list(self.get_feature_names_out()))
        outputs: dict[str, Output] = {name: (name, at) for at, name in enumerate(frame.names)}
        rows = self._rows(self.table_) if self.replace else []
        for feature in self._features_for(frame):
            name = frame.name_of(feature.column if self.replace else feature.name, "holds codes")
            if self.replace:
                codes = frame.column(frame.names.index(name))
                outputs[name] = name, self._labels(feature, rows, codes)
            else:
                del outputs[name]
        return frame.rebuilt(list(outputs.values()))

    @python_warnings()
    def to_seed(self, path: str | os.PathLike[str]) -> None:
        """Write the lookup table as a dbt seed, and beside a new one the YAML that it needs.

        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as seeds:
        ...     BertSortEncoder().fit([["XL"], ["S"], ["M"]]).to_seed(f"{seeds}/ranks.csv")
        ...     BertSortEncoder.from_table(f"{seeds}/ranks.csv").transform([["XL"]])
        array([[2.]])
        """
        check_is_fitted(self)
        if Path(path).suffix != ".csv":
            raise SettingsError(f"A seed's name ends in .csv, and {path} does not.")
        write_seed(self._rows(self.table_), Path(path))

    def _fitted_rows(
        self, frame: Frame, table: pa.Table | None
    ) -> tuple[list[LookupRow], dict[str, pa.DataType], tuple[str, ...]]:
        """The next table, each column's type, and the columns that must be encoded."""
        stored = [] if table is None else self._rows(table)
        if self.handle_unknown not in ("use_encoded_value", "error"):
            raise SettingsError(
                f"handle_unknown is {self.handle_unknown!r}. Give 'use_encoded_value' or 'error'."
            )
        request = request_for(frame, self.get_params(deep=False), stored)
        wanted = [*(request.columns or frame.names), *request.scale_members()]
        arrays = {name: frame.column(frame.names.index(name)) for name in wanted}
        settings = settings_in(self.get_params(deep=False))
        with progress_bar(), explaining_refit("To refit, call fit."):
            rows, observed, *_ = fit_table(source_of(arrays, request), request, settings, stored)
        new = [row for row in rows if row not in stored]
        warn_of_unsure(new, settings)
        if self.enum_order is None:
            for name in {row.column_name for row in new} & {*request.enum_order} & {*observed}:
                doubt_the_alphabet(observed[name].declared, name, settings)
        asked = [*(request.columns or request.mentioned_columns()), *request.scale_members()]
        asked = [name for name in asked if name.lower() not in request.taken_out()]
        return rows, {name: value_type(array) for name, array in arrays.items()}, tuple(asked)

    def _report_unknown(self, name: str, distinct: Distinct, rows: np.ndarray) -> None:
        unknown = [repr(distinct.texts[at]) for at in distinct.in_use() if rows[at] == UNKNOWN]
        if not unknown:
            return
        fault = f"Column '{name}' has unknown values, such as {', '.join(unknown[:5])}"
        if self.handle_unknown == "error" or self.new_values == "fail":
            raise DataError(
                f"{fault}. Give them ranks with partial_fit, or a code with "
                "handle_unknown='use_encoded_value' and unknown_code."
            )
        n_rows = np.count_nonzero(rows[distinct.places] == UNKNOWN)
        code = "no code" if self.unknown_code is None else f"the code {self.unknown_code:g}"
        warn(
            f"{fault}, so {n_rows:,} of {len(distinct.places):,} rows get {code}. "
            "Give them ranks with partial_fit."
        )

    def _labels(self, feature: Feature, rows: list[LookupRow], given: pa.Array) -> pa.Array:
        column, (levels,) = feature.column, levels_in([feature])
        labels = {
            row.value: row.label or row.value
            for row in rows
            if row.column_name == column and row.rank is not None
        }
        by_code = {
            feature.code.at(at): labels[text]
            for at, text in enumerate(levels.texts)
            if text in labels
        }
        distinct = Distinct.of(given, column)
        found = pa.array([*map(by_code.get, distinct.values.to_pylist()), None], pa.string())
        with suppress(pa.ArrowException):  # then they stay text
            found = found.cast(getattr(self, "_types", {}).get(column, pa.string()))
        return found.take(distinct.places)

    def _features_for(self, frame: Frame) -> list[Feature]:
        """A stored table may serve several tables, so its encoder takes those that X has."""
        if not hasattr(self, "n_features_in_"):
            return [each for each in self._features if frame.find(each.column)] or self._features
        names = {name.lower() for name in self._names_in}
        return [each for each in self._features if each.column.lower() in names]

    def _describe(self, table: pa.Table) -> list[Feature]:
        rows = self._rows(table)
        fitted = ranked_columns(rows)
        if self.columns is not None:
            members = [c for own in (self.scales or {}).values() for c in listed(own)]
            named = {str(c).lower() for c in [*listed(self.columns), *members]}
            fitted = [name for name in fitted if name.lower() in named] or fitted
        columns = {name.lower(): name for name in fitted}
        for name in self._asked_for:
            columns.setdefault(name.lower(), name)
        special = (self.null_code, self.unknown_code, self.non_answer_code)
        options = OrdinalOptions(self.scale, *special)
        return describe_ranks(rows, columns.values(), self.suffix, options)

    def _in_place_of(self, name: str, features: list[Feature]) -> list[tuple[str, Feature | None]]:
        if self.replace:
            return [(name, features[0])]
        return [(name, None), *super()._in_place_of(name, features)]

    @classmethod
    def _checked(cls, table: pa.Table) -> pa.Table:
        if not {"column_name", "value", "rank"} <= set(table.column_names):
            raise DataError("That is not a lookup table: it needs column_name, value and rank.")
        if has_its_columns(table.column_names):
            return as_arrow(read_table(table.to_pylist(), "the seed"))
        return as_arrow(
            cls._rows(typed_table({n: table[n] for n in table.column_names}, SQL_TYPES))
        )

    @staticmethod
    def _rows(table: pa.Table) -> list[LookupRow]:
        return read_rows(table.to_pylist(), "The table")

    def _html(self) -> str:
        return orderings_html(type(self).__name__, summarise(self._rows(self.table_)))
