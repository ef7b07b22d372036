"""What all the estimators share: the columns of the fit, the query, and what a notebook shows."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from bertsort_sql.api.frames import Frame
from bertsort_sql.encoding.batch import Batch
from bertsort_sql.encoding.description import Feature, cells_in, levels_in
from bertsort_sql.encoding.sql.dialect import SqlDialect
from bertsort_sql.encoding.sql.query import encoding_query
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.lookup.request import find_name
from bertsort_sql.support.progress import python_warnings

FITTED_ON = "this encoder was fitted on"


class Transformer(TransformerMixin, BaseEstimator, ABC):
    _features: list[Feature]  # what the fit does to a row. It is not pickled.
    # The input's names at the fit. After `from_table`, those of the last input.
    _names_in: list[str]
    _was_named: bool

    @abstractmethod
    def _html(self) -> str: ...

    def _consumed_columns(self) -> list[str]:
        """Those that are not in the output, and that later rows may lack."""
        return []

    @python_warnings()
    def to_sql(self, relation: str = "input_rows", dialect: str = "duckdb") -> str:
        """One query that adds the codes of `transform` to `relation`, and needs nothing else.

        >>> import duckdb, pandas as pd
        >>> from bertsort_sql import BertSortEncoder
        >>> encoder = BertSortEncoder().fit(pd.DataFrame({"size": ["XL", "S", "M"]}))
        >>> shirts = duckdb.connect().execute("create table shirts as select 'M' as size")
        >>> shirts.sql(encoder.to_sql("shirts")).fetchall()
        [('M', 1.0)]
        """
        check_is_fitted(self)
        return encoding_query(self._features, SqlDialect(dialect), relation)

    def _note_input(self, names: list[str], is_named: bool, has_text_labels: bool) -> None:
        self.n_features_in_, self._names_in, self._was_named = len(names), names, is_named
        self.__dict__.pop("feature_names_in_", None)
        if has_text_labels:
            self.feature_names_in_ = np.array(names, dtype=object)

    def _input_names(self, input_features: Sequence[str] | None) -> tuple[list[str], list[str]]:
        """As the caller of `get_feature_names_out` has them, and as the fit did."""
        check_is_fitted(self)
        given = self._names_in if input_features is None else list(map(str, input_features))
        own = self._names_in if hasattr(self, "n_features_in_") else given
        if hasattr(self, "feature_names_in_") and given != own:
            raise SettingsError("input_features is not equal to feature_names_in_.")
        if len(given) != len(own):
            raise SettingsError(f"input_features should have length equal to {len(own)}.")
        return given, own

    def _frame_to_fit(self, table: Any, is_first: bool) -> Frame:
        frame = Frame.of(table) if is_first else self._named(table, self._names_in)
        if not frame.n_rows or not frame.names:
            raise DataError(f"X has no {'columns' if frame.n_rows else 'rows'} to fit on.")
        return frame

    def _named(self, table: Any, expected: list[str]) -> Frame:
        """The table as a frame. Without names on both sides, columns go by their position."""
        frame = Frame.of(table)
        if not (frame.is_named and self._was_named):
            rest = [name for name in expected if not find_name(name, self._consumed_columns())]
            if len(frame.names) not in (len(expected), len(rest)):
                raise DataError(
                    f"X has {len(frame.names)} features, but {type(self).__name__} is expecting "
                    f"{len(expected)} features as input."
                )
            frame.rename(expected if len(frame.names) == len(expected) else rest)
        return frame

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = tags.input_tags.allow_nan = True
        return tags

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        if not hasattr(self, "_features"):
            return super()._repr_mimebundle_(**options)
        return {"text/plain": repr(self), "text/html": self._html()}

    def _repr_html_(self) -> str:
        return self._html() if hasattr(self, "_features") else super()._repr_html_()


def batch_of(
    frame: Frame,
    features: list[Feature],
    folds: np.ndarray | None = None,
    takes_any_spelling: bool = False,
) -> Batch:
    def column(name: str) -> pa.Array:
        return frame.column(frame.position(name, FITTED_ON))

    columns = {levels: column(levels.column) for levels in levels_in(features)}
    cells = {own: column(own.column) for own in cells_in(features)}
    return Batch(columns, folds, takes_any_spelling, cells)
