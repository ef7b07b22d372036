"""The paper's three other AutoML tools. `BERTSORT_AUTOML_PYTHON` names a Python that has them."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split

from benchmarks import RESULTS
from benchmarks.bert_sort_paper import automl_worker
from benchmarks.bert_sort_paper.data import PaperData
from benchmarks.bert_sort_paper.downstream import CLASSIFICATION_TABLES, SEEDS
from benchmarks.bert_sort_paper.encodings import encode_tasks
from benchmarks.tables import print_table

_ENCODINGS = ["raw", "alphabetical", "ours", "authors"]
_FOLDER = RESULTS / "automl"


def _job(features: pd.DataFrame, target: pd.Series, seed: int) -> Path:
    """Named by its content, so equal encodings are fitted once and a run is resumable."""
    _, test = train_test_split(features.index, random_state=seed)
    # A prefix keeps a tool from reading a class as a number.
    rows = features.assign(target="class " + target, is_test=features.index.isin(test))
    path = _FOLDER / f"{hashlib.sha256(rows.to_csv().encode()).hexdigest()[:16]}.parquet"
    rows.to_parquet(path)
    return path


def _score(job: Path, tool: str) -> float:
    actual = pd.read_parquet(job).query("is_test")["target"]
    return f1_score(actual, pd.read_csv(job.with_suffix(f".{tool}.csv"))["0"], average="macro")


def other_tools(data: PaperData) -> None:
    """On the first of the paper's four splits."""
    _FOLDER.mkdir(parents=True, exist_ok=True)
    jobs = {
        name: [_job(task.features[encoding], task.target, SEEDS[0]) for encoding in _ENCODINGS]
        for name, task in encode_tasks(data, CLASSIFICATION_TABLES).items()
    }
    python = os.environ.get("BERTSORT_AUTOML_PYTHON", sys.executable)
    for tool in automl_worker.TOOLS:
        subprocess.run([python, "-P", automl_worker.__file__, tool, _FOLDER], check=True)
        scores = pd.DataFrame({n: [_score(job, tool) for job in own] for n, own in jobs.items()}).T
        scores.loc["mean"] = scores.mean()
        rows = [[name, *(f"{cell:.3f}" for cell in cells)] for name, cells in scores.iterrows()]
        print_table(f"{tool}: macro F1", ["", *_ENCODINGS], rows)
