"""A user's table of any kind: its columns in, and the same kind out."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import duckdb
import narwhals as nw
import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.utils import check_array

from bertsort_sql.errors import DataError, SettingsError, did_you_mean
from bertsort_sql.lookup.request import find_name
from bertsort_sql.sources.arrow_values import as_arrow
from bertsort_sql.support.progress import warn

# A column of a result: its name, and the input's column at a position or new values.
# Among new numbers, NaN is a missing value.
Output = tuple[str, int | np.ndarray | pa.Array]


class Frame(ABC):
    labels: list[Hashable]  # how the user refers to the columns
    names: list[str]
    n_rows: int
    is_named = True

    @staticmethod
    def of(table: Any) -> "Frame":
        table = _from_dicts(table)
        if isinstance(table, pd.DataFrame):
            frame: Frame = _PandasFrame(table)
        elif isinstance(table, pa.RecordBatch):
            frame = _NarwhalsFrame(pa.table(table))
        elif isinstance(table, duckdb.DuckDBPyRelation):
            frame = _NarwhalsFrame(_fetched(table))
        elif nw.dependencies.is_into_dataframe(table):
            frame = _NarwhalsFrame(table)
        elif nw.dependencies.is_polars_lazyframe(table):
            raise DataError("X is a LazyFrame. Call .collect() on it first.")
        else:
            return _ArrayFrame(table)
        if len(set(frame.names)) < len(frame.names):
            ((name, _),) = Counter(frame.names).most_common(1)
            raise DataError(f"X has two columns named '{name}'. Rename one.")
        return frame

    @property
    def has_text_labels(self) -> bool:
        return all(isinstance(label, str) for label in self.labels)

    def position(self, column: Hashable, role: str) -> int:
        """`role` says where the column was named."""
        if column in self.labels:
            return self.labels.index(column)
        if name := (str(column) if str(column) in self.names else self.find(str(column))):
            return self.names.index(name)
        raise SettingsError(
            f"X has no column {column!r}, which {role}.{did_you_mean(str(column), self.names)} "
            f"Its columns are: {', '.join(self.names)}."
        )

    def name_of(self, column: Hashable, role: str) -> str:
        return self.names[self.position(column, role)]

    def find(self, name: str) -> str | None:
        """A warehouse's table may spell a name in another case."""
        return name if name in self.names else find_name(name, self.names)

    def rename(self, names: list[str]) -> None:
        self.names = names
        if self.is_named:
            self.labels = list(names)

    def beside(self, values: Any, name: str) -> pa.Array:
        """What is given with the frame, one value for each row, as `y` is."""
        is_column = isinstance(values, pd.Series | pa.Array | pa.ChunkedArray | list | tuple)
        if not (is_column or hasattr(values, "to_arrow")):
            values = np.asarray(values)
        if len(getattr(values, "shape", [0])) != 1:
            if np.ndim(values) != 2 or np.shape(values)[1] != 1:
                raise DataError(f"{name} should be a 1d array, and has shape {np.shape(values)}.")
            values = np.asarray(values)[:, 0]
        if len(values) != self.n_rows:
            raise DataError(
                f"X has {self.n_rows} rows and {name} has {len(values)}: "
                "inconsistent numbers of samples."
            )
        return as_arrow(values)

    def repeated_labels(self) -> list[pa.Array]:
        """The rows' own labels, if some are repeated, as they are on rows drawn twice."""
        return []

    def telling_labels(self) -> dict[str, bool]:
        """By name, the rows' own labels that may be times or groups, and whether they are times."""
        return {}

    @abstractmethod
    def column(self, position: int) -> pa.Array: ...

    @abstractmethod
    def rebuilt(self, outputs: Sequence[Output]) -> Any: ...


def _from_dicts(table: Any) -> Any:
    """A dict of columns, a dict that is one row, or a list of rows. Anything else stays."""
    if isinstance(table, Mapping) and not hasattr(table, "shape"):  # a sparse matrix may be a dict
        are_columns = all(map(pd.api.types.is_list_like, table.values()))
        table = dict(table) if are_columns else [table]
    elif not (isinstance(table, list) and table and all(isinstance(r, Mapping) for r in table)):
        return table
    elif uneven := set().union(*(row.keys() ^ table[0].keys() for row in table)):
        raise DataError(f"Some rows of X lack {uneven.pop()!r}. Give None for a missing value.")
    return pd.DataFrame(table, dtype=object)  # or one None would make floats of long IDs


def _fetched(relation: duckdb.DuckDBPyRelation) -> pa.Table:
    """On its way to Arrow an ENUM would forget that it has an order, and a UHUGEINT overflow."""
    kinds = [kind.id for kind in relation.types]
    columns = [
        f"#{place}::varchar" if kind == "uhugeint" else f"#{place}"
        for place, kind in enumerate(kinds, 1)
    ]
    table = relation.project(", ".join(columns)).to_arrow_table()
    arrays = [
        each.cast(pa.dictionary(each.type.index_type, each.type.value_type, ordered=True))
        if kind == "enum"
        else each
        for each, kind in zip(table.columns, kinds, strict=True)
    ]
    return pa.table(arrays, relation.columns)


class _PandasFrame(Frame):
    """Apart from narwhals, for the sake of any index, any labels and a quick single row."""

    def __init__(self, table: pd.DataFrame) -> None:
        self._table, self.n_rows = table, len(table)
        self.labels = self._keys = table.columns.tolist()
        self.names = list(map(str, self.labels))

    def column(self, position: int) -> pa.Array:
        return as_arrow(self._series(position))

    def beside(self, values: Any, name: str) -> pa.Array:
        found, own = super().beside(values, name), self._table.index
        labels = values.index if isinstance(values, pd.Series | pd.DataFrame) else own
        if not labels.equals(own) and own.is_unique and own.to_flat_index().isin(labels).all():
            warn(
                f"{name} has X's index in another order, and is matched to X by position. If its "
                f"labels are right, pass {name}.loc[X.index]"
            )
        return found

    def repeated_labels(self) -> list[pa.Array]:
        index = self._table.index
        return [] if index.is_unique else [pa.array(index.factorize()[0])]

    def telling_labels(self) -> dict[str, bool]:
        found, index = {}, self._table.index
        for level in map(index.get_level_values, range(index.nlevels)):
            are_times = level.inferred_type in ("datetime64", "datetime", "date", "period")
            if are_times or (level.name not in (None, *self._keys) and not level.is_unique):
                found[str(level.name or "index")] = are_times
        return found

    def rebuilt(self, outputs: Sequence[Output]) -> pd.DataFrame:
        # scikit-learn refuses a frame whose labels are partly text.
        own = dict(zip(self.names, self.labels, strict=True))
        keeps_labels = all(name in own for name, _ in outputs)
        columns = {own[n] if keeps_labels else n: self._values(values) for n, values in outputs}
        return pd.DataFrame(columns, index=self._table.index, copy=False)

    def _series(self, position: int) -> pd.Series:
        return self._table[self._keys[position]]

    def _values(self, values: int | np.ndarray | pa.Array) -> Any:
        if isinstance(values, int):
            return self._series(values).copy()
        return values if isinstance(values, np.ndarray) else values.to_pandas().array


class _NarwhalsFrame(Frame):
    def __init__(self, table: Any) -> None:
        self._table = nw.from_native(table, eager_only=True)
        self.names, self.n_rows = self._table.columns, len(self._table)
        self.labels, self._keys = list(self.names), self.names

    def column(self, position: int) -> pa.Array:
        return as_arrow(self._table.get_column(self._keys[position]).to_native())

    def rebuilt(self, outputs: Sequence[Output]) -> Any:
        backend = self._table.implementation
        new = {
            name: pa.array(values, from_pandas=True) if isinstance(values, np.ndarray) else values
            for name, values in outputs
            if not isinstance(values, int)
        }
        added = nw.from_arrow(pa.table(new), backend=backend) if new else self._table
        columns = {
            name: self._table.get_column(self._keys[values])
            if isinstance(values, int)
            else added.get_column(name)
            for name, values in outputs
        }
        natives = {name: column.to_native() for name, column in columns.items()}
        return nw.from_dict(natives, backend=backend).to_native()


class _ArrayFrame(Frame):
    is_named = False

    def __init__(self, table: Any) -> None:
        # Left to itself, NumPy would turn the numbers of a mixed list into text.
        is_mixed = isinstance(table, list | tuple) and np.asarray(table).dtype.kind == "U"
        self._table = check_array(
            table, dtype=object if is_mixed else None, ensure_all_finite=False, ensure_min_samples=0
        )
        self.n_rows, width = self._table.shape
        self.labels = list(range(width))
        self.names = [f"x{position}" for position in range(width)]

    def column(self, position: int) -> pa.Array:
        return as_arrow(self._table[:, position])

    def rebuilt(self, outputs: Sequence[Output]) -> np.ndarray:
        columns = [
            self._table[:, values] if isinstance(values, int) else np.asarray(values)
            for _, values in outputs
        ]
        are_numbers = all(column.dtype.kind in "biuf" for column in columns)
        return np.column_stack(columns if are_numbers else [c.astype(object) for c in columns])
