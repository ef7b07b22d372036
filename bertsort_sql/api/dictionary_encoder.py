"""The dictionary embedding as a scikit-learn transformer."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import timedelta
from typing import Any, Literal, Self

import duckdb
import pyarrow as pa

from bertsort_sql.api.encoder import Encoder, stored_table
from bertsort_sql.api.frames import Frame
from bertsort_sql.api.id_batches import FittedIds
from bertsort_sql.api.training_table import BesideX, TrainingTable, details_of
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.store.reading import StoredWeights
from bertsort_sql.encoding.description import Feature, levels_in
from bertsort_sql.encoding.ids import IdTable, check_features
from bertsort_sql.errors import DataError
from bertsort_sql.review.notebook import weights_html
from bertsort_sql.support.progress import python_warnings
from bertsort_sql.support.scratch import Scratch
from bertsort_sql.tables.arrow import typed_table
from bertsort_sql.tables.weights import ARROW_SCHEMA, SCHEMA


@dataclass(repr=False, eq=False)
class DictionaryEncoder(Encoder):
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

    ids: Any = None
    numeric: Any = None
    nominal: Any = None
    _: KW_ONLY
    target: str | None = None
    fold_key: Any = None
    suffix: str = "_weight"
    features: str = "weight"
    where: str | None = None
    warn_of_null_targets: bool | None = None
    watermark: Any = None
    freeze: bool | None = None
    time: Any = None
    look_ahead: bool | None = None
    label_delay: float | str | timedelta | None = None
    warn_of_bursts: bool | None = None
    crosses: Sequence[Sequence[Any]] | Literal["auto"] | None = None
    vector_size: int | None = None
    row_weight: Any = None
    half_life: float | str | timedelta | None = None
    expire_after: float | str | timedelta | None = None
    least_gain: float | None = None
    drop_redundant: bool | None = None
    max_memory_gb: float | None = None
    task: str | None = None
    folds: int | None = None
    shrinkage: float | Mapping[Any, float] | None = None
    seed: int | None = None
    preset: str | None = None
    network: bool | None = None
    hidden: Sequence[int] | None = None
    placement: str | None = None
    init: str | None = None
    epochs: int | None = None
    patience: int | None = None
    batch_size: int | None = None
    learning_rate: float | None = None
    dictionary_learning_rate: float | None = None
    weight_decay: float | None = None
    network_rows: int | None = None
    max_levels: int | None = None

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
        own = DictionarySettings.model_validate(details_of(checked)["settings"]).model_dump()
        own["look_ahead"] = own["look_ahead"] if own["time"] else None
        return cls(**own | parameters)._adopt(checked)

    @python_warnings()
    def fit(self, X: Any, y: Any = None, groups: Any = None, sample_weight: Any = None) -> Self:
        """Learn the weights from nothing. They are kept in `table_`, as a warehouse stores them.

        >>> table = DictionaryEncoder().fit([["ann"], ["bob"]] * 200, [1.0, 5.0] * 200).table_
        >>> table.to_pandas().query("kind == 'weight'")[["id", "weight"]].round(1)
            id  weight
        0  ann    -2.0
        1  bob     2.0
        """
        frame = self._frame_to_fit(X, is_first=True)
        training = self._training_table(frame, BesideX(y, groups, sample_weight))
        self._adopt(training.fit(), frame)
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
        return self._adopt(training.fit())

    @python_warnings()
    def transform(self, X: Any) -> Any:
        """The features of new rows, from all that has been learned. An unseen ID's are 0.

        >>> encoder = DictionaryEncoder().fit([["ann"], ["bob"]] * 200, [1.0, 5.0] * 200)
        >>> encoder.transform([["bob"], ["eve"]]).round(1).tolist()
        [[2.0], [0.0]]
        """
        frame = self._aligned(X)
        batch = self._batch(frame, self._features)
        self._fitted_ids.warn_about(batch, getattr(self, "_gave_out_of_fold", False))
        return self._with_features(frame, self._features, batch)

    @python_warnings()
    def fit_transform(
        self, X: Any, y: Any = None, groups: Any = None, sample_weight: Any = None
    ) -> Any:
        """Fit, and give each training row the features that were learned without its fold.

        Only its own target tells of eve, so her training row gets nothing:

        >>> rows, margin = [["eve"], *[["ann"], ["bob"]] * 200], [9.0, *[1.0, 5.0] * 200]
        >>> encoder = DictionaryEncoder(shrinkage=1)
        >>> encoder.fit_transform(rows, margin)[0].tolist()
        [0.0]
        >>> encoder.transform([["eve"]]).round().tolist()
        [[4.0]]
        """
        frame = self._frame_to_fit(X, is_first=True)
        training = self._training_table(frame, BesideX(y, groups, sample_weight))
        table, folds = training.fit_with_folds()
        self._adopt(table, frame)
        self._gave_out_of_fold = True
        features = IdTable(table, with_folds=True).describe((), self.suffix, self.features)
        return self._with_features(frame, features, self._batch(frame, features, folds))

    def _training_table(
        self, frame: Frame, beside: BesideX, previous: pa.Table | None = None
    ) -> TrainingTable:
        given = {name: value for name, value in self.get_params().items() if value is not None}
        del given["suffix"], given["features"]
        check_features(self.features)
        return TrainingTable(frame, beside, given, previous)

    def _describe(self, table: pa.Table) -> list[Feature]:
        return IdTable(table).describe((), self.suffix, self.features)

    def _consumed_columns(self) -> list[str]:
        return [self._stored_settings["target"]] if self._fit_version > 1 else []

    def _optional_columns(self) -> list[str]:
        roles = ("target", "fold_key", "time", "watermark", "row_weight")
        return list(filter(None, map(self._stored_settings.get, roles)))

    def _adopt(self, table: pa.Table, frame: Frame | None = None) -> Self:
        super()._adopt(table, frame)
        self._stored_settings = details_of(table)["settings"]
        self._fitted_ids = FittedIds(IdTable(table), levels_in(self._features))
        return self

    def __getstate__(self) -> dict[str, Any]:
        derived = ("_fitted_ids", "_stored_settings")
        return {name: each for name, each in super().__getstate__().items() if name not in derived}

    @classmethod
    def _checked(cls, table: pa.Table) -> pa.Table:
        if not {"id_column", "id", "weight"} <= set(table.column_names):
            raise DataError("That is not a weights table: it needs id_column, id and weight.")
        typed = typed_table({name: table[name] for name in table.column_names}, SCHEMA)
        with duckdb.connect() as session, Scratch(session) as scratch:
            stored = StoredWeights.open(scratch, session.from_arrow(typed))
            if stored is None:
                raise DataError("The weights table is empty. Fit it on some rows first.")
            return session.sql(f"from {stored.view}").to_arrow_table().cast(ARROW_SCHEMA)

    def _html(self) -> str:
        return weights_html(type(self).__name__, self.table_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
