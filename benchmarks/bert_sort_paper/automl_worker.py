"""Fits one AutoML tool on each job in a folder: `python automl_worker.py TOOL FOLDER`.

These tools pin their own pandas and scikit-learn, so this runs in an environment of their own and
imports nothing of the project. Budgets count models, which a busy machine does not change.
"""

import atexit
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import pandas as pd

os.environ.update(DO_NOT_TRACK="1", AWS_EC2_METADATA_DISABLED="true")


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

    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    # With a list of its members, H2O does not call out to the network for others.
    members = Path(tempfile.mkdtemp(), "members")
    members.write_text(f"127.0.0.1:{port}\n")
    jar = Path(h2o.__file__).parent / "backend/bin/h2o.jar"
    java = ["java", "-Xmx2g", "-Dsys.ai.h2o.telemetry.disabled=true", "-jar", jar, "-nthreads", "1"]
    place = ["-ip", "127.0.0.1", "-web_ip", "127.0.0.1", "-port", str(port), "-flatfile", members]
    server = subprocess.Popen([*java, *place], stdout=subprocess.DEVNULL, cwd=members.parent)
    atexit.register(server.terminate)
    while h2o.connection() is None and server.poll() is None:
        time.sleep(5)
        with suppress(h2o.exceptions.H2OConnectionError):
            h2o.connect(ip="127.0.0.1", port=port, verbose=False)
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

    pd.set_option("future.infer_string", False)  # MLJAR does not know pandas 3's text type
    train, test = (
        rows.astype({name: object for name, kind in rows.dtypes.items() if kind.kind not in "if"})
        for rows in (train, test)
    )
    algorithms = ["Linear", "Decision Tree", "LightGBM"]
    task = "binary" if train["target"].nunique() == 2 else "multiclass"
    search = AutoML(
        scratch,
        ml_task=f"{task}_classification",
        algorithms=algorithms,
        explain_level=0,
        n_jobs=1,
        verbose=0,
    )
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
