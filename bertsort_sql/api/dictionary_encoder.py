"""The dictionary embedding as a scikit-learn transformer."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from itertools import chain
from typing import Any, Self

import duckdb
import numpy as np
import pyarrow as pa

from bertsort_sql.api.encoder import TableEncoder, stored_table
from bertsort_sql.api.frames import Frame
from bertsort_sql.api.id_batches import FittedIds
from bertsort_sql.api.progress_bar import progress_bar
from bertsort_sql.api.training_table import BesideX, TrainingTable, details_of
from bertsort_sql.dictionary.store.reading import StoredWeights
from bertsort_sql.encoding.fitted import Encoding
from bertsort_sql.encoding.python.codes import Codes, code_table
from bertsort_sql.encoding.python.joint_codes import JointCodes
from bertsort_sql.encoding.sql.features import check_features, read_features
from bertsort_sql.errors import DataError, explaining_refit
from bertsort_sql.review.notebook import weights_html
from bertsort_sql.sources.duckdb_rows import train_on_duckdb
from bertsort_sql.support.progress import python_warnings
from bertsort_sql.support.scratch import Scratch
from bertsort_sql.tables.arrow import typed_table
from bertsort_sql.tables.weights import SCHEMA


class DictionaryEncoder(TableEncoder):
    """Replaces each ID column with its learned weight, `<column>_weight`, or one for each class.

    `fit_transform` gives out-of-fold weights, so no row sees its own target. `transform` gives the
    full ones, and is for new rows. The other columns pass through, but for the target.
    `features="all"` adds each ID's count and spread in its place too, and what IDs say together
    after the last of `ids`.

    `ids=None` takes every column that has no other role and no fractions. The target is `y`, or the
    column of X that `target` names. Rows with one value of `groups`, or of the column `fold_key`,
    never see each other's targets. Nor do copies of one row.
    The other arguments are the settings of a weights table, and None leaves one at its default.

    >>> import numpy as np, pandas as pd
    >>> sales = pd.DataFrame({"customer": ["ann", "bob"] * 200})
    >>> margin = np.tile([1.0, 5.0], 200)
    >>> encoder = DictionaryEncoder(ids=["customer"])
    >>> encoder.fit_transform(sales, margin).columns.tolist()
    ['customer_weight']
    >>> encoder.transform(pd.DataFrame({"customer": ["bob", "eve"]})).round(1)
       customer_weight
    0              2.0
    1              0.0
    """

    def __init__(
        self,
        ids: Any = None,
        numeric: Any = None,
        nominal: Any = None,
        *,
        target: str | None = None,
        fold_key: Any = None,
        suffix: str = "_weight",
        features: str = "weight",
        where: str | None = None,
        watermark: Any = None,
        freeze: bool | None = None,
        time: Any = None,
        look_ahead: bool | None = None,
        warn_of_bursts: bool | None = None,
        crosses: Sequence[Sequence[Any]] | None = None,
        vector_size: int | None = None,
        row_weight: Any = None,
        half_life: float | str | timedelta | None = None,
        expire_after: float | str | timedelta | None = None,
        least_gain: float | None = None,
        max_memory_gb: float | None = None,
        task: str | None = None,
        folds: int | None = None,
        shrinkage: float | Mapping[Any, float] | None = None,
        seed: int | None = None,
        preset: str | None = None,
        network: bool | None = None,
        hidden: Sequence[int] | None = None,
        placement: str | None = None,
        init: str | None = None,
        epochs: int | None = None,
        patience: int | None = None,
        batch_size: int | None = None,
        learning_rate: float | None = None,
        dictionary_learning_rate: float | None = None,
        weight_decay: float | None = None,
        network_rows: int | None = None,
        max_levels: int | None = None,
    ) -> None:
        self.ids, self.numeric, self.nominal = ids, numeric, nominal
        self.target, self.fold_key, self.suffix = target, fold_key, suffix
        self.where, self.watermark, self.freeze = where, watermark, freeze
        self.features, self.crosses, self.vector_size = features, crosses, vector_size
        self.time, self.look_ahead, self.warn_of_bursts = time, look_ahead, warn_of_bursts
        self.row_weight, self.half_life, self.expire_after = row_weight, half_life, expire_after
        self.least_gain, self.max_memory_gb = least_gain, max_memory_gb
        self.task, self.folds, self.shrinkage, self.seed = task, folds, shrinkage, seed
        self.preset, self.network, self.hidden = preset, network, hidden
        self.placement, self.init, self.max_levels = placement, init, max_levels
        self.epochs, self.patience, self.batch_size = epochs, patience, batch_size
        self.learning_rate, self.dictionary_learning_rate = learning_rate, dictionary_learning_rate
        self.weight_decay, self.network_rows = weight_decay, network_rows

    @classmethod
    @python_warnings()
    def from_table(cls, table: Any, **parameters: Any) -> Self:
        """A fitted encoder from a weights table: a frame of any kind, or a Parquet file's path.

        It has the table's own settings, so it can go on learning where that table could.

        >>> fitted = DictionaryEncoder().fit([["ann"], ["bob"]] * 200, [1.0, 5.0] * 200)
        >>> DictionaryEncoder.from_table(fitted.table_).transform([["bob"]]).round(1)
        array([[2.]])
        """
        checked = cls._checked(stored_table(table))
        with duckdb.connect() as session, Scratch(session) as scratch:
            stored = StoredWeights(scratch, scratch.view(session.from_arrow(checked)))
        own = stored.details.settings.model_dump()
        own["look_ahead"] = own["look_ahead"] if own["time"] else None
        return cls(**own | parameters)._adopt(checked)

    @python_warnings()
    def fit(self, X: Any, y: Any = None, groups: Any = None, sample_weight: Any = None) -> Self:
        frame = self._frame_to_fit(X, is_first=True)
        training = self._training_table(frame, BesideX(y, groups, sample_weight))
        self._adopt(self._trained(training), frame)
        self._gave_out_of_fold = False
        return self

    @python_warnings()
    def partial_fit(
        self, X: Any, y: Any = None, groups: Any = None, sample_weight: Any = None
    ) -> Self:
        """Learn from more rows: all of them, or with a `watermark` those that are past it.

        >>> encoder = DictionaryEncoder().fit([["ann"], ["bob"]] * 200, [1.0, 5.0] * 200)
        >>> encoder.partial_fit([["eve"]] * 400, [9.0] * 400).transform([["eve"]]).round()
        array([[3.]])
        """
        if not hasattr(self, "table_"):
            return self.fit(X, y, groups, sample_weight)
        frame = self._frame_to_fit(X, is_first=False)
        training = self._training_table(frame, BesideX(y, groups, sample_weight), self.table_)
        return self._adopt(self._trained(training))

    @python_warnings()
    def transform(self, X: Any) -> Any:
        frame = self._aligned(X)
        rows = [_rows_of(frame, codes) for codes in self._codes.values()]
        self._fitted_ids.warn_of_unseen(rows)
        # Whoever has the out-of-fold values may go on to score the same rows.
        if not getattr(self, "_gave_out_of_fold", False):
            self._fitted_ids.warn_of_training_rows(rows)
        outputs = self._full_outputs(rows)
        return self._encoded(frame, lambda _, codes: outputs[codes.encoding.column])

    @python_warnings()
    def fit_transform(
        self, X: Any, y: Any = None, groups: Any = None, sample_weight: Any = None
    ) -> Any:
        frame = self._frame_to_fit(X, is_first=True)
        training = self._training_table(frame, BesideX(y, groups, sample_weight))
        # Asked before and after, in case `where` does not pick the same rows twice.
        trained = training.trained()
        self._adopt(self._trained(training), frame)
        self._gave_out_of_fold = True
        if not np.array_equal(trained, training.trained()):
            trained = np.ones_like(trained)
        folds = training.folds(self.table_, trained)

        rows = [_rows_of(frame, codes) for codes in self._codes.values()]
        outputs = self._full_outputs(rows)
        with duckdb.connect() as session:
            session.register("fitted", self.table_)
            for fold in np.unique(folds[folds >= 0]):
                copy = read_features(session, "fitted", [], self.suffix, self.features, fold)
                tables, joint = list(map(code_table, copy)), JointCodes(copy[-1].joint)
                found = _outputs(copy, tables, joint, [each[folds == fold] for each in rows])
                for whole, part in zip(
                    chain(*outputs.values()), chain(*found.values()), strict=True
                ):
                    whole[folds == fold] = part
        return self._encoded(frame, lambda _, codes: outputs[codes.encoding.column])

    def _full_outputs(self, rows: list[np.ndarray]) -> dict[str, list[np.ndarray]]:
        codes = self._codes.values()
        tables = [each.table for each in codes]
        return _outputs([each.encoding for each in codes], tables, self._joint_codes, rows)

    def _training_table(
        self, frame: Frame, beside: BesideX, previous: pa.Table | None = None
    ) -> TrainingTable:
        given = {name: value for name, value in self.get_params().items() if value is not None}
        del given["suffix"], given["features"]
        check_features(self.features)
        return TrainingTable(frame, beside, given, previous)

    def _trained(self, training: TrainingTable) -> pa.Table:
        with duckdb.connect() as session, progress_bar(), explaining_refit("To refit, call fit."):
            previous = None if training.previous is None else session.from_arrow(training.previous)
            rows, name = session.from_arrow(training.rows), type(self).__name__
            weights = train_on_duckdb(
                session, rows, training.settings, previous, name=name, in_batches=True
            )
            return _in_format(weights.to_arrow_table())

    def _encodings(self, connection: duckdb.DuckDBPyConnection, table: str) -> list[Encoding]:
        return read_features(connection, table, [], self.suffix, self.features)

    def _replacements(self, name: str, codes: Codes) -> list[str]:
        encoding = codes.encoding
        own = [name + each.removeprefix(encoding.column) for each in encoding.outputs]
        return own + list(encoding.joint.outputs if encoding.joint else [])

    def _consumed_columns(self) -> list[str]:
        return [self._stored_settings["target"]] if self._fit_version > 1 else []

    def _optional_columns(self) -> list[str]:
        roles = ("target", "fold_key", "time", "watermark", "row_weight")
        return list(filter(None, map(self._stored_settings.get, roles)))

    def _adopt(self, table: pa.Table, frame: Frame | None = None) -> Self:
        super()._adopt(table, frame)
        self._joint_codes = JointCodes(list(self._codes.values())[-1].encoding.joint)
        self._stored_settings = details_of(table)["settings"]
        self._fitted_ids = FittedIds(table, [each.encoding for each in self._codes.values()])
        return self

    def __getstate__(self) -> dict[str, Any]:
        derived = ("_joint_codes", "_fitted_ids", "_stored_settings")
        return {name: each for name, each in super().__getstate__().items() if name not in derived}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An earlier release had fewer arguments."""
        super().__setstate__(vars(DictionaryEncoder()) | state)

    @classmethod
    def _checked(cls, table: pa.Table) -> pa.Table:
        if not {"id_column", "id", "weight"} <= set(table.column_names):
            raise DataError("That is not a weights table: it needs id_column, id and weight.")
        with duckdb.connect() as session, Scratch(session) as scratch:
            stored = StoredWeights.open(scratch, session.from_arrow(_in_format(table)))
            if stored is None:
                raise DataError("The weights table is empty. Fit it on some rows first.")
            return _in_format(session.sql(f"from {stored.view}").to_arrow_table())

    def _html(self) -> str:
        return weights_html(type(self).__name__, self.table_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def _outputs(
    encodings: list[Encoding], tables: list[np.ndarray], joint: JointCodes, rows: list[np.ndarray]
) -> dict[str, list[np.ndarray]]:
    """By ID column, the values that stand in its place."""
    outputs = {
        encoding.column: [table[places, at] for at in range(len(encoding.outputs))]
        for encoding, table, places in zip(encodings, tables, rows, strict=True)
    }
    outputs[encodings[-1].column] += joint.outputs(tables, rows)
    return outputs


def _rows_of(frame: Frame, codes: Codes) -> np.ndarray:
    position = frame.position(codes.encoding.column, "this encoder was fitted on")
    return codes.rows_of_ids(frame.column(position), frame.names[position])


def _in_format(table: pa.Table) -> pa.Table:
    return typed_table({name: table[name] for name in table.column_names}, SCHEMA)
