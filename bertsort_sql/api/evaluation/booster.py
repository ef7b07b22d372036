"""The model that judges a set of features, and how far two of its losses truly differ."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import stats
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from bertsort_sql.api.evaluation.holdout import Holdout
from bertsort_sql.dictionary.learn.task import FLAGS
from bertsort_sql.errors import DataError
from bertsort_sql.review.evaluation import Gain, some_of
from bertsort_sql.sources.arrow_values import Distinct, decoded, sql_type_of

_MOST_ROUNDS, _RATE = 300, 0.1
_STRIDE = 2  # rounds for each of the trial's, which learns that much faster to save time
_MOST_ROWS, _MOST_CELLS, _ROWS_AT_ANY_WIDTH = 100_000, 10_000_000, 5_000
_ROWS_OF_OVERHEAD = 50_000  # a tree searches each feature's bins, however few rows it has
_CONFIDENCE = 0.99
_NUDGED_FITS = 3

Features = Mapping[str, np.ndarray]  # each has a cell for each row of the table


class Target(NamedTuple):
    values: np.ndarray  # numbers, or the numbers of classes. NaN is missing.
    classes: list[str]  # none for amounts

    @classmethod
    def of(cls, array: pa.Array, name: str, task: str) -> Self:
        """As for a fit of weights, numbers other than 0 and 1 are amounts unless `task` says."""
        array = decoded(array)
        is_number = sql_type_of(array.type) in ("BIGINT", "DOUBLE", "DECIMAL")
        if task == "auto" and is_number:
            labels = sorted(Distinct.of(array, name, as_ids=True).texts)
            task = "binary" if labels in FLAGS else "regression"
        if task != "regression":
            places, classes = pd.factorize(array.to_pandas(), sort=True)
            return cls(np.where(places < 0, np.nan, places), [*map(str, classes)])
        values = pd.to_numeric(array.to_pandas(), errors="coerce").to_numpy(float, na_value=np.nan)
        if np.isfinite(values).sum() < len(array) - array.null_count:
            raise DataError(f"The target '{name}' must hold finite numbers. Make the others NULL.")
        return cls(values, [])

    def outputs(self, rows: np.ndarray) -> list[np.ndarray]:
        """What has a mean: the number, the later of two classes, or each class of these rows."""
        if not self.classes:
            return [self.values]
        classes = np.unique(self.values[rows])
        return [1.0 * (self.values == each) for each in classes[int(len(classes) == 2) :]]


class Booster:
    """Every fit has the same settings and rows. A trial on some of them finds when to stop."""

    def __init__(
        self,
        target: Target,
        weights: np.ndarray,
        holdout: Holdout,
        n_features: int,
        rng: np.random.Generator,
    ) -> None:
        """`n_features` sets how many rows it can afford."""
        width = n_features * len(target.outputs(holdout.is_training))
        most = int(np.clip(_MOST_CELLS // width, _ROWS_AT_ANY_WIDTH, _MOST_ROWS))

        def sample(is_among: np.ndarray, size: int) -> np.ndarray:
            return np.sort(rng.permutation(np.flatnonzero(is_among))[:size])

        y = target.values
        self.learning = sample(holdout.is_training, most)
        self._is_sampled = len(self.learning) < holdout.is_training.sum()
        self.held_out = sample(holdout.is_held_out, most)
        stops = holdout.is_stopping[self.learning]
        self._trial, self._stopping = self.learning[~stops], self.learning[stops]
        if target.classes:
            self._stopping = self._stopping[np.isin(y[self._stopping], y[self._trial])]
        check_sides(holdout, y[self._trial], y[self.held_out], can_stop=bool(len(self._stopping)))
        self.work = (len(self.learning) + _ROWS_OF_OVERHEAD) * width  # of a fit, roughly
        self._target, self._weights = target, weights / weights[self.learning].mean()
        self._clusters = pd.factorize(holdout.clusters[self.held_out])[0]

    def describe(self) -> str:
        sample = f", on a sample of {len(self.learning):,} rows" if self._is_sampled else ""
        if not (classes := self._target.classes):
            return f"The loss is the mean squared error of gradient boosting{sample}."
        return (
            f"The loss is the log loss of gradient boosting{sample}. The target has "
            f"{len(classes):,} classes: {some_of(classes)}."
        )

    def losses(self, features: Features) -> np.ndarray:
        """Of each held-out row, times its weight."""
        return self.fit(features)({})

    def fit(
        self, features: Features, nudge: np.ndarray | float = 1.0
    ) -> Callable[[Features], np.ndarray]:
        """Gives `losses`, where some features have other values in the held-out rows.

        The training rows' weights are multiplied by `nudge`.
        """
        names = [name for name, values in features.items() if _varies(values[self.learning])]

        def matrix(rows: np.ndarray) -> np.ndarray:
            return np.column_stack([features[name][rows] for name in names] or [rows * 0])

        predict, held_out = self._predictor(matrix, nudge * self._weights), matrix(self.held_out)

        def losses(changed: Features) -> np.ndarray:
            x = held_out.copy()
            for place, name in enumerate(names):
                if name in changed:
                    x[:, place] = changed[name]
            return self._losses_of(predict(x))

        return losses

    def mean(self, losses: np.ndarray) -> float:
        return float(losses.sum() / self._weights[self.held_out].sum())

    def gain(self, losses: np.ndarray, without: np.ndarray, luck: float) -> Gain:
        """The fraction of `without` that is gone. Its noise takes each cluster as one draw."""
        total = without.sum()
        ratio = losses.sum() / total
        errors = np.bincount(self._clusters, losses - ratio * without) / total
        deviation = np.sqrt(len(errors)) * errors.std(ddof=1)
        reach = stats.t.ppf((1 + _CONFIDENCE) / 2, len(errors) - 1)
        return Gain(float(1 - ratio), float(np.hypot(reach * deviation, ratio * luck)))

    def luck(self, features: Features, losses: np.ndarray, rng: np.random.Generator) -> float:
        """The fraction by which these `losses` move when the same fit is nudged a little."""
        nudges = (rng.uniform(0.7, 1.3, len(self._weights)) for _ in range(_NUDGED_FITS))
        totals = [losses.sum(), *(self.fit(features, each)({}).sum() for each in nudges)]
        return stats.norm.ppf((1 + _CONFIDENCE) / 2) * stats.variation(totals, ddof=1)

    def _predictor(
        self, matrix: Callable[[np.ndarray], np.ndarray], weights: np.ndarray
    ) -> Callable[[np.ndarray], np.ndarray]:
        """Learns from all the rows, for the rounds that did best in the trial: perhaps none."""
        (y, classes), rows, stopping = self._target, self.learning, self._stopping
        new_model = partial(
            HistGradientBoostingClassifier if classes else HistGradientBoostingRegressor,
            # Large trees would learn a small table by heart, and make every gain noisy.
            max_leaf_nodes=int(np.clip(np.sqrt(len(rows)) / 5, 4, 31)),
            min_samples_leaf=int(np.clip(len(rows) // 20, 5, 20)),
            l2_regularization=1.0,  # or a rare class's leaves run wild
            random_state=0,
        )
        is_weighted = np.ptp(weights[rows]) > 0  # weights slow the fit
        unit = 1.0 if classes else y[rows].std()  # the model's tolerances are absolute

        def data(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
            return matrix(rows), y[rows] / unit, weights[rows] if is_weighted else None

        trial = new_model(
            learning_rate=_RATE * _STRIDE,
            max_iter=_MOST_ROUNDS // _STRIDE,
            early_stopping=True,
            n_iter_no_change=5,
        ).fit(
            *data(self._trial),
            X_val=matrix(stopping),
            y_val=y[stopping] / unit,
            sample_weight_val=weights[stopping],
        )
        model: Any = (DummyClassifier if classes else DummyRegressor)()
        if n_rounds := _STRIDE * int(trial.validation_score_.argmax()):
            model = new_model(learning_rate=_RATE, max_iter=n_rounds, early_stopping=False)
        model.fit(*data(rows))
        return model.predict_proba if classes else lambda x: unit * model.predict(x)

    def _losses_of(self, predicted: np.ndarray) -> np.ndarray:
        y, weights = self._target.values[self.held_out], self._weights[self.held_out]
        if not self._target.classes:
            return weights * (predicted - y) ** 2
        is_true = y[:, None] == np.unique(self._target.values[self.learning])
        # A class that no training row has is as unlikely as one such row.
        return -weights * np.log(np.maximum((predicted * is_true).sum(1), 1 / len(self.learning)))


def check_sides(holdout: Holdout, *targets: np.ndarray, can_stop: bool = True) -> None:
    if not (can_stop and all(map(_varies, targets))):
        raise DataError(
            f"Held out {holdout.how}, the target does not vary enough on both sides to evaluate. "
            "Give more rows, above all of its rarer values."
        )


def _varies(values: np.ndarray) -> bool:
    return not (np.isnan(values).all() or (values == values[0]).all())
