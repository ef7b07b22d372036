"""The weights' part of the page, as someone reads it who has not read the docs."""

import re

import duckdb
import numpy as np
import pandas as pd
import pytest

from bertsort_sql import DictionaryEncoder
from bertsort_sql.review.page import write_report
from tests.dbt_project import REPOSITORY


def page_of(query, folder, table=None):
    with duckdb.connect(folder / "shop.duckdb") as connection:
        if table is not None:
            connection.register("fitted", table)
        connection.execute(f"create table weights as {query}")
    write_report(folder / "shop.duckdb", folder / "page.html")
    return folder / "page.html"


@pytest.mark.filterwarnings("ignore:.*does not help")
@pytest.mark.parametrize(
    ("cuts", "labels", "sentence"),
    [
        (None, None, "predict the number margin."),
        (2, ["loss", "profit"], "predict whether margin is profit."),
        (3, ["low", "mid", "top"], "predict which of its 3 classes margin is."),
    ],
)
def test_it_says_what_is_predicted_and_which_ids_help(visit, tmp_path, cuts, labels, sentence):
    line = np.arange(1400)
    margin = line % 20 + np.random.default_rng(0).normal(size=len(line))
    sales = pd.DataFrame({"till": line % 7, "customer": line % 20})
    sales["margin"] = pd.qcut(margin, cuts, labels).astype(str) if cuts else margin
    fitted = DictionaryEncoder(["till", "customer"], target="margin").fit(sales)
    page = page_of("from fitted", tmp_path, fitted.table_)
    reviewer = visit(page, 320, 568)
    text = " ".join(reviewer.page.locator(".overview").inner_text().split())
    assert sentence in text
    assert "lower is better" in text
    assert re.search(r"customer Yes: it cuts the error by \d\d\.\d%\. till Not by itself\.", text)
    without, with_them = re.search(r"without the IDs (\S+).* these weights (\S+)", text).groups()
    assert float(without) > 2 * float(with_them)
    assert reviewer.width() == 320


def test_the_oldest_tables_name_their_target_too(visit, tmp_path):
    stored = REPOSITORY / "tests/stored_formats/v1/id_weights.parquet"
    text = visit(page_of(f"from '{stored}'", tmp_path)).text(".overview")
    assert "These weights predict" in text
    assert "Not measured." in text
