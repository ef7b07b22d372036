"""Fits one AutoML tool on each job in a folder: `python automl_worker.py TOOL FOLDER`.

These tools pin their own pandas and scikit-learn, so this runs in an environment of their own and
imports nothing of the project. Budgets count models, which a busy machine does not change.
"""

import os
import sys
import tempfile
from functools import cache
from pathlib import Path

import pandas as pd

os.environ.update(DO_NOT_TRACK="1", H2O_DISABLE_TELEMETRY="1", AWS_EC2_METADATA_DISABLED="true")


def autogluon(train: pd.DataFrame, test: pd.DataFrame, scratch: str) -> list[str]:
    from autogluon.tabular import TabularPredictor

    predictor = TabularPredictor(
        "target", eval_metric="f1_macro", path=scratch, verbosity=0,
        learner_kwargs={"label_count_threshold": 2},
    )  # fmt: skip
    models = {"GBM": {"num_boost_round": 100}, "RF": {"n_estimators": 100}, "KNN": {}, "LR": {}}
    return list(predictor.fit(train, hyperparameters=models, num_cpus=1).predict(test))


@cache
def _h2o_server() -> None:
    import h2o

    server = h2o.backend.H2OLocalServer.start(nthreads=1, bind_to_localhost=True, verbose=False)
    h2o.connect(server=server, verbose=False)
    h2o.no_progress()


def h2o_automl(train: pd.DataFrame, test: pd.DataFrame, scratch: str) -> list[str]:
    import h2o
    from h2o.automl import H2OAutoML

    _h2o_server()
    h2o.remove_all()
    types = {name: "numeric" if kind.kind in "if" else "enum" for name, kind in test.dtypes.items()}
    known = h2o.H2OFrame(train, column_types=types | {"target": "enum"})
    search = H2OAutoML(max_models=3, nfolds=0, seed=0, include_algos=["GLM", "DRF", "GBM"])
    search.train(y="target", training_frame=known)
    predicted = search.predict(h2o.H2OFrame(test, column_types=types))
    return list(predicted.as_data_frame()["predict"])


def mljar(train: pd.DataFrame, test: pd.DataFrame, scratch: str) -> list[str]:
    from supervised.automl import AutoML

    algorithms = ["Linear", "Decision Tree", "LightGBM"]
    search = AutoML(scratch, algorithms=algorithms, explain_level=0, n_jobs=1, verbose=0)
    return list(search.fit(train.drop(columns="target"), train["target"]).predict(test))


TOOLS = {"AutoGluon": autogluon, "H2O": h2o_automl, "MLJAR": mljar}

if __name__ == "__main__":
    tool, folder = sys.argv[1:]
    for job in sorted(Path(folder).glob("*.parquet")):
        if not (result := job.with_suffix(f".{tool}.csv")).exists():
            rows = pd.read_parquet(job)
            is_test = rows.pop("is_test")
            with tempfile.TemporaryDirectory() as scratch:
                test = rows[is_test].drop(columns="target")
                predicted = TOOLS[tool](rows[~is_test].reset_index(drop=True), test, scratch)
            pd.Series(predicted).to_csv(result, index=False)
