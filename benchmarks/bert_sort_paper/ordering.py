"""The experiments that only sort. The sort cache makes each one resumable."""

from statistics import fmean

import pandas as pd

from benchmarks.bert_sort_paper.data import PaperData
from benchmarks.ordering.answers import ALPHABETICAL, Answer, answer_all
from benchmarks.ordering.scales import Scale
from benchmarks.tables import print_table
from bertsort_sql.ordering import Sorter, SortSettings

_MODELS = [
    "distilbert/distilbert-base-uncased",
    "FacebookAI/roberta-large",
    "FacebookAI/xlm-roberta-large",
    "google-bert/bert-base-uncased",
]
_PUNCTUATION = [(separator, ending) for ending in (".", "") for separator in (", ", " ", ",")]
_MOST_VALUES_FOR_PUNCTUATION = 4
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_MANY_LANGUAGES = ["FacebookAI/xlm-roberta-base", "google-bert/bert-base-multilingual-cased"]
# Table 14's published orders, each with the models that stand in for the authors'.
_EXAMPLES = [
    (["Jan", "Feb", "Mar", "May"], "default"),
    (["Hot", "Boiling Hot", "Lava Hot"], "default"),
    (["Two", "Four", "Six", "Eight", "Twelve"], "default"),
    (["Low", "Medium", "High"], "default"),
    (["Red", "Green", "Blue"], "default"),
    (["Melanoma", "Leukemia", "Cancer"], ["default", "google-bert/bert-base-uncased"]),
    (["貧しい", "良い", "優れた"], _MANY_LANGUAGES),
    (["Normal", "Buena", "Muy Buena"], _MANY_LANGUAGES),
    (["优秀", "好", "差"], _MANY_LANGUAGES),
]


def _means(answers: list[Answer]) -> str:
    return f"{fmean(a.ord_acc for a in answers):.3f}, {fmean(a.acc for a in answers):.3f}"


def table_4(data: PaperData) -> None:
    """Ord_Acc and Acc of each model on the 42 features."""

    def published(model: str) -> str:
        scores = zip(*(row["published"][model] for row in data.rows()), strict=True)
        return ", ".join(f"{fmean(column):.3f}" for column in scores)

    labels = data.features()
    rows = [
        [ALPHABETICAL, published(ALPHABETICAL), *2 * [_means(answer_all(labels, ALPHABETICAL))]]
    ]
    for model in _MODELS:
        name = model.split("/")[1]
        means = [_means(answer_all(labels, method, model=model)) for method in ("paper", "auto")]
        rows.append([name, published(name), *means])
    header = ["model", "published", "'paper'", "'auto'"]
    print_table("Table 4: Ord_Acc, Acc; either direction counts", header, rows)


def table_1(data: PaperData) -> None:
    """Detection over every column of the tables."""
    columns = [
        (set(values), column in data.ordinal_columns(name))
        for name in data.table_names()
        for column, values in data.table(name).items()
    ]
    rows = []
    for method in ("paper", "auto"):
        sorter = Sorter(SortSettings(method=method))
        calls = [(_is_detected(sorter, values), is_ordinal) for values, is_ordinal in columns]
        hits, false, missed = map(calls.count, [(True, True), (True, False), (False, True)])
        rows.append([method, hits, missed, false, f"{2 * hits / (2 * hits + false + missed):.3f}"])
    header = ["method", "found", "missed", "false alarms", "F1"]
    print_table(f"Table 1: detection over {len(columns)} columns", header, rows)


def _is_detected(sorter: Sorter, values: set[str]) -> bool:
    """The paper asks only about columns of 3 to 20 values that are not just numbers."""
    answers = pd.Series(sorted(values - {"?"}))
    is_numeric = pd.to_numeric(answers, errors="coerce").notna().all()
    return 3 <= len(values) <= 20 and not is_numeric and sorter.order(values).is_ordinal


def table_13(data: PaperData) -> None:
    """The punctuation of the masked sentence."""
    short = [s for s in data.features() if len(s.values) <= _MOST_VALUES_FOR_PUNCTUATION]
    rows = [
        [f"`{sep!r}`", f"`{end!r}`", _means(answer_all(short, "paper", separator=sep, ending=end))]
        for sep, end in _PUNCTUATION
    ]
    rows.append([ALPHABETICAL, "", _means(answer_all(short, ALPHABETICAL))])
    print_table(
        f"Table 13, on {len(short)} features", ["separator", "ending", "Ord_Acc, Acc"], rows
    )


def figure_11(_data: PaperData) -> None:
    """ζ on the twelve months."""
    months = Scale("the months", _MONTHS, directed=False)
    rows = []
    for zeta in range(2, 6):
        [answer] = answer_all([months], "paper", zeta=zeta)
        rows.append([zeta, " ".join(answer.ordering.ranks), f"{answer.ord_acc:.3f}"])
    print_table("Figure 11", ["ζ", "order", "Ord_Acc"], rows)


def table_14(_data: PaperData) -> None:
    """Examples from several domains and languages."""
    sorter, rows = Sorter(), []
    for values, model in _EXAMPLES:
        paper, auto = sorter.order(values, "paper", model), sorter.order(values)
        chosen = str(paper.model).split("/")[1] if paper.score else "none scores"
        verdict = "" if auto.is_ordinal else " (not a scale)"
        orders = [" < ".join(order) for order in (values, paper.ranks, auto.ranks)]
        rows.append([orders[0], orders[1], chosen, orders[2] + verdict])
    print_table("Table 14", ["published", "'paper'", "its model", "'auto'"], rows)
