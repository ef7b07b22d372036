"""A table with its ordinal columns encoded in each of five ways. The macros make three of them."""

import tempfile
from dataclasses import dataclass
from functools import cache

import duckdb
import pandas as pd
import torch
import transformers
from sklearn.decomposition import PCA

from benchmarks.bert_sort_paper.data import PaperData
from bertsort_sql.ordering.readable import readable
from tests.dbt_project import DbtProject

ENCODINGS = ["raw", "embedding with PCA", "alphabetical", "ours", "authors"]
_SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_ROW_NAMES = {"audiology": ["c69"], "bridges": ["c0"]}


@dataclass(frozen=True)
class Task:
    features: dict[str, pd.DataFrame]  # by encoding; what is not a number is a category
    target: pd.Series


def encode_tasks(data: PaperData, names: list[str]) -> dict[str, Task]:
    """Each table's last column is its target."""
    tables = {name: data.table(name).drop(columns=_ROW_NAMES.get(name, [])) for name in names}
    orders = {
        name: {c: row for c, row in data.ordinal_columns(name).items() if c != table.columns[-1]}
        for name, table in tables.items()
    }
    with tempfile.TemporaryDirectory() as folder:
        project = DbtProject(folder)
        del project.env["BERTSORT_CACHE_DIR"]  # the user's own cache makes this resumable
        project.write_profile(plugin={})
        for name, table in tables.items():
            table.reset_index(names="row").to_parquet(project.folder / f"{name}.parquet")
            project.write_models(**_models(name, orders[name]))
        project.dbt("run")
        with duckdb.connect(project.database) as warehouse:
            return {name: _task(warehouse, name, tables[name], orders[name]) for name in names}


def _models(name: str, orders: dict[str, dict]) -> dict[str, str]:
    overrides = {
        "alphabetical": {column: sorted(row["values"]) for column, row in orders.items()},
        "ours": {},
        "authors": {column: row["values"] for column, row in orders.items()},
    }
    models = {name: f"{{{{ config(materialized='table') }}}} from '{name}.parquet'"}
    for encoding, given in overrides.items():
        shared, lookup = f"ref('{name}'), {list(orders)}", f"{name}_{encoding}_lookup"
        # As in the paper, no encoding gives "?" and its kin a place on the scale.
        unranked = {column: orders[column]["unranked"] for column in given}
        arguments = f"{shared}, overrides={given}, non_answers={unranked}"
        models[lookup] = f"{{{{ bertsort_sql.orderings({arguments}) }}}}"
        models[f"{name}_{encoding}"] = (
            f"{{{{ bertsort_sql.ordinal_encode({shared}, lookup=ref('{lookup}')) }}}}"
        )
    return models


def _task(
    warehouse: duckdb.DuckDBPyConnection, name: str, table: pd.DataFrame, orders: dict[str, dict]
) -> Task:
    raw = table.iloc[:, :-1].apply(_typed)
    embedded = {c: table[c].map(_first_component(row["values"])) for c, row in orders.items()}
    features = {"raw": raw, "embedding with PCA": raw.assign(**embedded)}
    for encoding in ("alphabetical", "ours", "authors"):
        coded = warehouse.sql(f'from {name}_{encoding} order by "row"').df()
        features[encoding] = raw.assign(**{column: coded[f"{column}_ord"] for column in orders})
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
