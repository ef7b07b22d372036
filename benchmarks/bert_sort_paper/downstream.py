"""Whether an encoding helps a model. Scores are kept on disk, so a run is resumable."""

import warnings

import joblib
import pandas as pd
from sklearn import discriminant_analysis, ensemble, linear_model, naive_bayes, neighbors, svm, tree
from sklearn.base import BaseEstimator, clone
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

from benchmarks import RESULTS
from benchmarks.bert_sort_paper.data import PaperData
from benchmarks.bert_sort_paper.encodings import ENCODINGS, encode_tasks
from benchmarks.tables import print_table
from bertsort_sql.support.progress import report

SEEDS = (108, 180, 234, 309)
CLASSIFICATION_TABLES = "audiology bank bridges car labor nursery post_operative".split()
# A budget in trials gives the same result on any machine, which one in seconds does not.
_FLAML_TRIALS = 20
_CLASSIFIERS = [
    ensemble.AdaBoostClassifier(random_state=0),
    tree.DecisionTreeClassifier(random_state=0),
    ensemble.ExtraTreesClassifier(random_state=0),
    naive_bayes.GaussianNB(),
    ensemble.HistGradientBoostingClassifier(random_state=0),
    neighbors.KNeighborsClassifier(),
    discriminant_analysis.LinearDiscriminantAnalysis(),
    linear_model.LogisticRegression(max_iter=1000),
    MLPClassifier(random_state=0),
    ensemble.RandomForestClassifier(random_state=0),
    svm.SVC(),
]
_memory = joblib.Memory(RESULTS / "bert_sort_paper", verbose=0)


@_memory.cache
def _score(
    model: BaseEstimator | None, features: pd.DataFrame, target: pd.Series, seed: int
) -> dict[str, float]:
    """On the paper's split of 75% and 25%. With no model given, FLAML searches for one."""
    train, test, known, hidden = train_test_split(features, target, random_state=seed)
    with warnings.catch_warnings(action="ignore"):
        fitted = model.fit(train, known) if model is not None else _search(train, known, seed)
        predicted = fitted.predict(test)
    macro_f1 = f1_score(hidden, predicted, average="macro")
    return {"F1": macro_f1, "accuracy": accuracy_score(hidden, predicted)}


def _search(features: pd.DataFrame, target: pd.Series, seed: int) -> BaseEstimator:
    from flaml import AutoML

    search = AutoML(task="classification", metric="macro_f1", seed=seed, n_jobs=1, verbose=0)
    search.fit(features, target, max_iter=_FLAML_TRIALS, eval_method="holdout", split_ratio=0.25)
    return search


def _print_means(title: str, scores: pd.DataFrame, measure: str) -> pd.DataFrame:
    means = scores.pivot_table(measure, index="row", columns="encoding")[ENCODINGS]
    means.loc["mean"] = means.mean()
    rows = [[name, *(f"{cell:.3f}" for cell in cells)] for name, cells in means.iterrows()]
    print_table(f"{title}: {measure}, mean of {len(SEEDS)} splits", ["", *ENCODINGS], rows)
    return means


def figure_10(data: PaperData) -> None:
    """Car Evaluation under eleven classifiers."""
    car, scores = encode_tasks(data, ["car"])["car"], []
    for model in _CLASSIFIERS:
        name = type(model).__name__.removesuffix("Classifier")
        report(f"fitting {name}")
        scores += [
            {"row": name, "encoding": encoding}
            | _score(clone(model), pd.get_dummies(features), car.target, seed)
            for encoding, features in car.features.items()
            for seed in SEEDS
        ]
    means = _print_means("Figure 10", pd.DataFrame(scores), "F1")
    axes = means[::-1].plot.barh(figsize=(7, 7), width=0.8, xlabel="macro F1", ylabel="")
    axes.legend(title=None, loc="lower center", bbox_to_anchor=(0.4, 1), ncols=5, frameon=False)
    axes.figure.savefig(RESULTS / "car-evaluation.png", dpi=90, bbox_inches="tight")
    report(f"drew {RESULTS / 'car-evaluation.png'}")


def tables_5_and_6(data: PaperData) -> None:
    """FLAML on the seven classification tables."""
    scores = []
    for name, task in encode_tasks(data, CLASSIFICATION_TABLES).items():
        for encoding, features in task.features.items():
            report(f"searching on {name}, {encoding}")
            scores += [
                {"row": name, "encoding": encoding} | _score(None, features, task.target, seed)
                for seed in SEEDS
            ]
    for measure in ("F1", "accuracy"):
        _print_means("Tables 5 and 6", pd.DataFrame(scores), measure)
