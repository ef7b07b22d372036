"""A table with its ordinal columns encoded in each of five ways. BertSortEncoder makes three."""

from dataclasses import dataclass
from functools import cache

import pandas as pd
import torch
import transformers
from sklearn.decomposition import PCA

from benchmarks.bert_sort_paper.data import PaperData
from bertsort_sql import BertSortEncoder
from bertsort_sql.ordering.labels.readable import readable

ENCODINGS = ["raw", "embedding with PCA", "alphabetical", "ours", "authors"]
_SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_ROW_NAMES = {"audiology": ["c69"], "bridges": ["c0"]}


@dataclass(frozen=True)
class Task:
    features: dict[str, pd.DataFrame]  # by encoding; what is not a number is a category
    target: pd.Series


def encode_tasks(data: PaperData, names: list[str]) -> dict[str, Task]:
    return {name: _task(data, name) for name in names}


def _task(data: PaperData, name: str) -> Task:
    """The table's last column is its target."""
    table = data.table(name).drop(columns=_ROW_NAMES.get(name, []))
    orders = {c: row for c, row in data.ordinal_columns(name).items() if c != table.columns[-1]}
    raw = table.iloc[:, :-1].apply(_typed)
    embedded = {c: table[c].map(_first_component(row["values"])) for c, row in orders.items()}
    features = {"raw": raw, "embedding with PCA": raw.assign(**embedded)}
    overrides = {
        "alphabetical": {column: sorted(row["values"]) for column, row in orders.items()},
        "ours": {},
        "authors": {column: row["values"] for column, row in orders.items()},
    }
    for encoding, given in overrides.items():
        # As in the paper, no encoding gives "?" and its kin a place on the scale.
        unranked = {column: orders[column]["unranked"] for column in given}
        encoder = BertSortEncoder(list(orders), overrides=given, non_answers=unranked)
        features[encoding] = raw.assign(**encoder.fit_transform(table[list(orders)]))
    return Task(features, table.iloc[:, -1].str.strip())


def _typed(column: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(column, errors="coerce")
    return numbers if (numbers.notna() | (column == "?")).all() else column.astype("category")


@torch.inference_mode()
def _first_component(values: list[str]) -> dict[str, float]:
    tokenizer, network = _sentence_model()
    vectors = [
        network(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0)
        for text in readable(values)
    ]
    return dict(zip(values, PCA(1).fit_transform(torch.stack(vectors))[:, 0], strict=True))


@cache
def _sentence_model() -> tuple:
    loaders = transformers.AutoTokenizer, transformers.AutoModel
    return tuple(loader.from_pretrained(_SENTENCE_MODEL) for loader in loaders)
