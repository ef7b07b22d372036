"""What the estimators of one fitted table share: its stored format, and columns that pass."""

import os
from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from sklearn.utils.validation import check_is_fitted

from bertsort_sql.api.frames import Frame, Output
from bertsort_sql.api.transformer import FITTED_ON, Transformer, batch_of
from bertsort_sql.encoding.batch import Batch
from bertsort_sql.encoding.description import Feature
from bertsort_sql.errors import DataError, SettingsError, VersionError, did_you_mean
from bertsort_sql.lookup.request import find_name
from bertsort_sql.support.progress import python_warnings
from bertsort_sql.tables.lookup import as_arrow
from bertsort_sql.tables.seed import read_seed

# 1: it took any spelling that a fit would merge, and passed a target column through.
STATE_VERSION = 2


class Encoder(Transformer):
    table_: pa.Table
    # Of the pickled state, as it was at the fit: a saved estimator behaves as it did until then.
    _fit_version = STATE_VERSION

    @abstractmethod
    def _describe(self, table: pa.Table) -> list[Feature]: ...

    @classmethod
    @abstractmethod
    def _checked(cls, table: pa.Table) -> pa.Table:
        """A stored table of any version, in the newest format."""

    def _in_place_of(self, name: str, features: list[Feature]) -> list[tuple[str, Feature | None]]:
        """The outputs for an encoded column, as X spells it. None is the column itself."""
        return [(each.name_beside(name), each) for each in features]

    def _optional_columns(self) -> list[str]:
        """Those that pass through, but that later rows may lack."""
        return []

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> np.ndarray:
        """The names of the columns that `transform` gives.

        >>> from bertsort_sql import BertSortEncoder
        >>> encoder = BertSortEncoder(replace=False).fit([["XL"], ["S"], ["M"]])
        >>> encoder.get_feature_names_out(["size"]).tolist()
        ['size', 'size_ord']
        """
        given, own = self._input_names(input_features)
        names, consumed, by_column = [], self._consumed_columns(), _by_column(self._features)
        for shown, name in zip(given, own, strict=True):
            if fitted := find_name(name, by_column):
                names += [each for each, _ in self._in_place_of(shown, by_column[fitted])]
            elif not find_name(name, consumed):
                names.append(shown)
        return np.array(names, dtype=object)

    def _adopt(self, table: pa.Table, frame: Frame | None = None) -> Self:
        """Become fitted, in one step. `frame` is the input of a first fit."""
        self.table_, self._features = table, self._describe(table)
        if frame is not None:
            self._fit_version = STATE_VERSION
            self._note_input(frame.names, frame.is_named, frame.has_text_labels)
        elif not hasattr(self, "_names_in"):
            self._names_in, self._was_named = list(_by_column(self._features)), True
        return self

    def _aligned(self, table: Any) -> Frame:
        """Rows to transform. They need the fit's columns, lest the next step's shift."""
        check_is_fitted(self)
        frame = self._named(table, self._names_in)
        if frame.names == self._names_in or not hasattr(self, "n_features_in_"):
            return frame
        spared = [*self._consumed_columns(), *self._optional_columns()]
        found = {name: frame.find(name) for name in self._names_in}
        extra = [name for name in frame.names if name not in found.values()]
        for name, own in found.items():
            if own is None and not find_name(name, spared):
                raise DataError(
                    f"X has no column {name!r}, which it had at the fit."
                    f"{did_you_mean(name, extra)} Pass the columns that were fitted on."
                )
        if extra:
            raise DataError(
                f"X has columns that it did not have at the fit: {', '.join(map(repr, extra))}. "
                "Leave them out, or fit again."
            )
        return frame

    def _batch(
        self, frame: Frame, features: list[Feature], folds: np.ndarray | None = None
    ) -> Batch:
        return batch_of(frame, features, folds, takes_any_spelling=self._fit_version == 1)

    def _with_features(self, frame: Frame, features: list[Feature], batch: Batch) -> Any:
        """The same kind of frame, with the features in the place of their columns."""
        by_position = {
            frame.position(column, FITTED_ON): own for column, own in _by_column(features).items()
        }
        outputs: list[Output] = []
        consumed = self._consumed_columns()
        for position in self._order(frame):
            name = frame.names[position]
            if position in by_position:
                outputs += [
                    (shown, batch.values(feature.formula) if feature else position)
                    for shown, feature in self._in_place_of(name, by_position[position])
                ]
            elif not find_name(name, consumed):
                outputs.append((name, position))
        ((name, count),) = Counter(name for name, _ in outputs).most_common(1)
        if count > 1:
            raise SettingsError(f"X already has a column '{name}'. Pass another suffix.")
        return frame.rebuilt(outputs)

    def _order(self, frame: Frame) -> Sequence[int]:
        """Columns come out in the order of the fit, since the next step may go by position."""
        if not hasattr(self, "n_features_in_"):
            self._names_in = frame.names
        elif frame.names != self._names_in:
            return [frame.names.index(name) for name in map(frame.find, self._names_in) if name]
        return range(len(frame.names))

    def __getstate__(self) -> dict[str, Any]:
        """The table goes as Parquet, so a later release reads it as it would a stored one."""
        state = super().__getstate__() | {"_state_version": STATE_VERSION}
        state.pop("_features", None)
        if "table_" in state:
            file = pa.BufferOutputStream()
            pq.write_table(state["table_"], file, compression="zstd", use_dictionary=False)
            state["table_"] = file.getvalue().to_pybytes()
        return state

    @python_warnings()
    def __setstate__(self, state: dict[str, Any]) -> None:
        if (version := state.pop("_state_version", 1)) > STATE_VERSION:
            raise VersionError(
                f"This {type(self).__name__} was saved by a later release of bertsort-sql. "
                "Upgrade the package."
            )
        defaults = vars(type(self)())  # an earlier release had fewer arguments
        super().__setstate__(defaults | {"_fit_version": version} | state)
        if "table_" in state:
            self._adopt(self._checked(pq.read_table(pa.BufferReader(state["table_"]))))


def _by_column(features: list[Feature]) -> dict[str, list[Feature]]:
    found = defaultdict(list)
    for feature in features:
        found[feature.column].append(feature)
    return found


def stored_table(table: Any) -> pa.Table:
    """A fitted table from a frame of any kind, a DuckDB relation, a seed or a Parquet file."""
    if isinstance(table, str | os.PathLike):
        is_seed = Path(table).suffix.lower() == ".csv"
        return as_arrow(read_seed(Path(table))) if is_seed else pq.read_table(table)
    if isinstance(table, pd.DataFrame):
        table = pa.Table.from_pandas(table, preserve_index=False)
    elif hasattr(table, "to_arrow"):
        table = table.to_arrow()
    elif not hasattr(table, "__arrow_c_stream__"):
        raise DataError(
            f"A fitted table cannot be a {type(table).__name__}. Pass a pandas, polars or Arrow "
            "table, or the path of a seed or a Parquet file."
        )
    table = pa.table(table)
    return table.rename_columns([name.lower() for name in table.column_names])


def listed(given: Any) -> list[Any]:
    """Lets a user write 'size' for ['size']."""
    if given is None:
        return []
    if isinstance(given, str | int):
        return [given]
    return given.tolist() if hasattr(given, "tolist") else list(given)
