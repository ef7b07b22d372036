"""A whole table as a scikit-learn transformer."""

import io
import os
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from bertsort_sql.api.drift.checking import check_frame
from bertsort_sql.api.frames import Frame
from bertsort_sql.api.id_batches import FittedIds
from bertsort_sql.api.table_arguments import TableArguments, portable
from bertsort_sql.api.table_fit import fit_frame
from bertsort_sql.api.training_table import BesideX
from bertsort_sql.api.transformer import Transformer, batch_of
from bertsort_sql.encoding.batch import Batch
from bertsort_sql.encoding.description import Feature, levels_in
from bertsort_sql.encoding.ids import IdTable
from bertsort_sql.encoding.levels import UNKNOWN
from bertsort_sql.encoding.whole_table import describe_fit, describe_saved, names_by_column
from bertsort_sql.errors import DataError
from bertsort_sql.review.notebook import plan_html
from bertsort_sql.support.progress import python_warnings, warn
from bertsort_sql.tables.formats import MAX_GB
from bertsort_sql.tables.kinds import TableKind
from bertsort_sql.tables.manifest import Role
from bertsort_sql.tables.saved_fit import SavedFit, read_fit


@dataclass(repr=False, eq=False)
class TableEncoder(Transformer):
    """Turns a whole table into numbers, and says in `plan_` what it did with each column and why.

    Scales get codes. Few levels, and tick boxes, get flags. IDs get weights, which need a target.
    Dates give their calendar parts, and numbers pass. Keys, free text and columns that give the
    target away are left out. Call `fit_transform` on training rows, and `transform` on new ones.

    `roles` overrules the plan for some columns, with 'scale', 'flags', 'tick_boxes', 'id',
    'number', 'boolean', 'time' or 'left_out'. The target is `y`, or the column `target`.
    Rows with one value of `groups`, or of the column `fold_key`, never see each other's targets.
    A training row sees only rows that are earlier by the column `time`: None looks for one, and
    False says that there is none. `label_delay` is how long after that a target is known.
    `orderings` holds BertSortEncoder's arguments for a fit, and `weights` DictionaryEncoder's.

    >>> n = np.arange(600)
    >>> sales = pd.DataFrame({"sale_id": n, "customer_id": n % 50, "price": n % 7})
    >>> sales["size"] = np.array(["S", "M", "XL"])[n % 3]
    >>> encoder = TableEncoder()
    >>> encoder.fit_transform(sales, n % 50 / 25 + np.sin(n)).columns.tolist()
    ['customer_id_weight', 'customer_id_count', 'customer_id_spread', 'price', 'size_ord']
    >>> encoder.plan_[["column", "role"]]
            column    role
    0      sale_id     key
    1  customer_id      id
    2        price  number
    3         size   scale
    """

    roles: Mapping[Any, str] | None = None
    _: KW_ONLY
    target: Any = None
    fold_key: Any = None
    time: Any = None
    label_delay: float | str | timedelta | None = None
    orderings: Mapping[str, Any] | None = None
    weights: Mapping[str, Any] | None = None

    _gave_out_of_fold = False

    @python_warnings()
    def fit(self, X: Any, y: Any = None, groups: Any = None, sample_weight: Any = None) -> Self:
        """Plan and fit from nothing. Without a target, IDs get no weights.

        >>> encoder = TableEncoder().fit(pd.DataFrame({"size": ["XL", "S", "M"]}))
        >>> encoder.plan_["reason"].tolist()
        ['S < M < XL']
        """
        self._fit(X, BesideX(y, groups, sample_weight))
        return self

    @python_warnings()
    def fit_transform(
        self, X: Any, y: Any = None, groups: Any = None, sample_weight: Any = None
    ) -> Any:
        """Fit, and give each training row the features that were learned without its fold.

        >>> TableEncoder().fit_transform(pd.DataFrame({"till_id": [1, 2, 1]}))
           till_id_is_1  till_id_is_2  till_id_other
        0           1.0           0.0            0.0
        1           0.0           1.0            0.0
        2           1.0           0.0            0.0
        """
        frame, folds = self._fit(X, BesideX(y, groups, sample_weight))
        self._gave_out_of_fold = True
        return self._encoded(frame, describe_fit(self.fit_, with_folds=True), folds)

    @python_warnings()
    def transform(self, X: Any) -> Any:
        """The features of new rows, always the same columns. X needs only those that give some.

        >>> encoder = TableEncoder().fit(pd.DataFrame({"sold": ["2024-01-31", "2024-02-29"]}))
        >>> encoder.transform(pd.DataFrame({"sold": pd.to_datetime(["2025-12-24"])}))
           sold_year  sold_month  sold_day  sold_weekday
        0     2025.0        12.0      24.0           3.0
        """
        check_is_fitted(self)
        return self._encoded(self._named(X, self._names_in), self._features)

    def check(self, X: Any) -> pd.DataFrame:
        """A row for each column: whether it has `drifted` in these new rows, how, and the fix.

        >>> encoder = TableEncoder().fit(pd.DataFrame({"size": ["S", "M", "XL"] * 9}))
        >>> report = encoder.check(pd.DataFrame({"size": ["S", "m", "M", "XXL"]}))
        >>> report.loc[report["drifted"], "finding"].tolist()
        ["new values, such as 'XXL', in 1 of 4 rows (25%), against 0% at the fit"]
        """
        check_is_fitted(self)
        return check_frame(self.fit_, self._named(X, self._names_in))

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> np.ndarray:
        """The names of the columns that `transform` gives.

        >>> TableEncoder().fit([["XL"], ["S"], ["M"]]).get_feature_names_out(["size"]).tolist()
        ['size_ord']
        """
        given, own = self._input_names(input_features)
        shown = dict(zip(own, given, strict=True))
        return np.array([it.name_beside(shown[it.column]) for it in self._features], dtype=object)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fit as one zip file, with no pickle. If that fails, an earlier file stays.

        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     TableEncoder().fit([["XL"], ["S"], ["M"]]).save(f"{folder}/fit.zip")
        ...     TableEncoder.load(f"{folder}/fit.zip").transform([["M"]])
        array([[1.]])
        """
        check_is_fitted(self)
        self.fit_.save(Path(path))

    @classmethod
    @python_warnings()
    def load(cls, path: str | os.PathLike[str], max_gb: float = MAX_GB) -> Self:
        """The encoder that `save` wrote. Tables that would take more than `max_gb` are refused."""
        fit = read_fit(Path(path), max_gb)
        manifest, encoder = fit.manifest, cls(**portable(fit.manifest.arguments))
        names = [column.name for column in manifest.columns]
        encoder._note_input(names, manifest.has_names, manifest.has_names)
        encoder._adopt(fit, describe_saved(fit, str(path)))
        return encoder

    @property
    def plan_(self) -> pd.DataFrame:
        """A row for each column of X: its `role`, the `reason` for it, and its `features`."""
        check_is_fitted(self)
        names = names_by_column(self._features)
        rows = [(c.name, c.role.value, c.reason, names[c.name]) for c in self.fit_.manifest.columns]
        return pd.DataFrame(rows, columns=["column", "role", "reason", "features"])

    def _fit(self, table: Any, beside: BesideX) -> tuple[Frame, np.ndarray | None]:
        frame = self._frame_to_fit(table, is_first=True)
        fit, folds = fit_frame(frame, beside, TableArguments.of(frame, self.get_params()))
        if not (features := describe_fit(fit)):
            reasons = ", ".join(f"'{it.name}' ({it.reason})" for it in fit.manifest.columns[:10])
            raise DataError(
                f"No column of X gives a feature: {reasons}. Give one a role in `roles`."
            )
        fit.manifest.features = [feature.name for feature in features]
        self._note_input(frame.names, frame.is_named, frame.has_text_labels)
        self._adopt(fit, features)
        self._gave_out_of_fold = False
        return frame, folds

    def _adopt(self, fit: SavedFit, features: list[Feature]) -> None:
        self.fit_, self._features = fit, features
        self._fitted_ids = [
            FittedIds(IdTable(table), levels_in(f for f in features if f.table == name))
            for name, table in fit.of_kind(TableKind.WEIGHTS, TableKind.MEANS).items()
        ]

    def _encoded(
        self, frame: Frame, features: list[Feature], folds: np.ndarray | None = None
    ) -> Any:
        fit = self.fit_
        tables = [*fit.of_kind(TableKind.WEIGHTS, TableKind.MEANS), *fit.manifest.frequencies]
        ids = batch_of(frame, [each for each in features if each.table in tables], folds)
        rest = batch_of(frame, [each for each in features if each.table not in tables])
        _warn_of_new_values(rest)
        for fitted in self._fitted_ids if folds is None else []:
            fitted.warn_about(ids, self._gave_out_of_fold)
        return frame.rebuilt(
            [(it.name, (ids if it.table in tables else rest).values(it.formula)) for it in features]
        )

    def _consumed_columns(self) -> list[str]:
        return self.fit_.manifest.having(Role.TARGET)

    def _html(self) -> str:
        return plan_html(type(self).__name__, self.fit_.manifest, names_by_column(self._features))

    def __getstate__(self) -> dict[str, Any]:
        """The fit goes as `save` writes it, so that every later release reads it."""
        derived = ("_features", "_fitted_ids")
        state = {name: it for name, it in super().__getstate__().items() if name not in derived}
        return state | ({"fit_": self.fit_.as_bytes()} if "fit_" in state else {})

    @python_warnings()
    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(vars(type(self)()) | state)  # an earlier release had fewer arguments
        if "fit_" in state:
            fit = read_fit(io.BytesIO(state["fit_"]), max_gb=np.inf)
            self._adopt(fit, describe_fit(fit))


def _warn_of_new_values(batch: Batch) -> None:
    for levels, rows in batch.rows_of_values.items():
        distinct = batch.distinct[levels]
        in_use = distinct.in_use() if UNKNOWN in rows else []
        if new := [repr(distinct.texts[at]) for at in in_use if rows[at] == UNKNOWN]:
            n_rows = np.count_nonzero(batch.rows(levels) == UNKNOWN)
            warn(
                f"'{levels.column}' has values that the fit lacks, such as {', '.join(new[:5])}, "
                f"in {n_rows:,} of {len(distinct.places):,} rows. Among flags they count as "
                "'other', and else as missing. To take them in, fit again."
            )
