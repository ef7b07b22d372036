"""The benchmark tables, and the downstream model that judges an encoding of their IDs."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.model_selection import KFold, PredefinedSplit
from sklearn.preprocessing import TargetEncoder

SPLITS = ("train", "valid", "test")


@dataclass(frozen=True)
class Table:
    name: str
    rows: pd.DataFrame  # in order of row_id, with a `split` column
    task: dict[str, Any]  # its entry in tasks.json

    @classmethod
    def load(cls, folder: Path, name: str) -> Self:
        """`name` is a key of tasks.json, or one followed by `_by_time` or `_resplit`."""
        source = name.removesuffix("_by_time").removesuffix("_resplit")
        task = json.loads((folder / "tasks.json").read_text())[source]
        rows = pd.read_parquet(folder / f"{source}.parquet")
        table = cls(name, rows.sort_values("row_id", ignore_index=True), task)
        return table._split_by_time() if table.is_by_time else table

    def for_seed(self, seed: int) -> Self:
        """A `_resplit` table has another random split for each seed, in the same fractions."""
        if not self.name.endswith("_resplit"):
            return self
        # A stream of its own: the given split may have been drawn with one of these seeds.
        splits = np.random.default_rng([seed, len(self.rows)]).permutation(self.rows["split"])
        return replace(self, rows=self.rows.assign(split=splits))

    def settings(self, **changes: Any) -> dict[str, Any]:
        """The default settings of `train_dictionary` for this table."""
        roles = {key: self.task[key] for key in ("target", "ids", "numeric", "nominal")}
        return {**roles, "fold_key": "row_id", "where": "split = 'train'", **changes}

    def best_settings(self) -> dict[str, Any]:
        """What a user adds for this table: its two IDs crossed, and `time` on a split by time."""
        ids = self.task["ids"]
        crosses = {"crosses": [ids]} if len(ids) == 2 else {}
        return crosses | ({"time": self.task["time"], "fold_key": None} if self.is_by_time else {})

    @property
    def is_by_time(self) -> bool:
        return self.name.endswith("_by_time")

    def target_encoding(self, seed: int, at_its_best: bool = False) -> np.ndarray:
        """scikit-learn's TargetEncoder: cross-fitted on training rows, in full on the others.

        `at_its_best`, it has the pair as a column, and folds by time on a split by time.
        """
        kind = "continuous" if self.task["task"] == "regression" else "auto"
        ids, trains = self.rows[self.task["ids"]], (self.rows["split"] == "train").to_numpy()
        folds = KFold(5, shuffle=True, random_state=seed)
        if at_its_best and ids.shape[1] == 2:
            ids = ids.assign(pair=ids.groupby(list(ids), dropna=False).ngroup())
        if at_its_best and self.is_by_time:
            places = self.rows[self.task["time"]][trains].rank(pct=True)
            folds = PredefinedSplit(np.minimum(places * 5 // 1, 4))
        encoder = TargetEncoder(target_type=kind, cv=folds)
        crossed = encoder.fit_transform(ids[trains], self.rows[self.task["target"]][trains])
        encoded = encoder.transform(ids)
        encoded[trains] = crossed
        return encoded

    def downstream_losses(self, encoded: np.ndarray, seed: int) -> dict[str, float]:
        """Valid and test loss of gradient boosting on the side features and `encoded`."""
        features = self.rows[self.task["numeric"] + self.task["nominal"]].astype(
            dict.fromkeys(self.task["nominal"], "category")
        )
        features = features.join(pd.DataFrame(encoded).add_prefix("encoded_"))
        x = {split: features[self.rows["split"] == split] for split in SPLITS}
        y = {split: self.rows.loc[x[split].index, self.task["target"]] for split in SPLITS}

        is_regression = self.task["task"] == "regression"
        booster = HistGradientBoostingRegressor if is_regression else HistGradientBoostingClassifier
        model = booster(max_iter=1000, early_stopping=True, random_state=seed)
        model.fit(x["train"], y["train"], X_val=x["valid"], y_val=y["valid"])
        loss, predict = (
            (mean_squared_error, model.predict)
            if is_regression
            else (log_loss, model.predict_proba)
        )
        return {split: float(loss(y[split], predict(x[split]))) for split in ("valid", "test")}

    def _split_by_time(self) -> Self:
        """The same fractions, with the earliest rows for training and the latest for testing."""
        sizes = self.rows["split"].value_counts()[list(SPLITS)]
        in_time = self.rows.sort_values([self.task["time"], "row_id"]).index
        splits = pd.Series(np.repeat(SPLITS, sizes), index=in_time)
        return replace(self, rows=self.rows.assign(split=splits))
