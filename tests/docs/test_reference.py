"""The reference is current, and lacks nothing."""

import re

import numpy as np
import pandas as pd
import pytest
import yaml

from bertsort_sql import DictionaryEncoder
from scripts.write_reference import macro_parameters, pages
from tests.dbt_project import REPOSITORY
from tests.docs.reader import DOCS

MACROS = {
    macro["name"].removeprefix("test_"): macro
    for file in REPOSITORY.glob("macros/*.yml")
    for macro in yaml.safe_load(file.read_text(encoding="utf-8"))["macros"]
}


def test_the_generated_parts_are_current_and_every_row_has_a_meaning():
    for path, content in pages().items():
        assert path.read_text("utf-8") == content, "run `python -m scripts.write_reference`"
        assert re.findall(r"^\| `.*\|  \|$", content, re.MULTILINE) == [], path.name


@pytest.mark.parametrize("name", sorted(path.stem for path in REPOSITORY.glob("macros/*.sql")))
def test_a_macro_and_each_of_its_arguments_is_described(name):
    described = [argument["name"] for argument in MACROS[name]["arguments"]]
    assert described == [parameter.partition("=")[0] for parameter in macro_parameters(name)]


def test_every_metric_is_documented():
    n = np.arange(2000)
    rows = pd.DataFrame({"day": n // 100, "buyer": n % 20, "item": n % 7, "price": n % 3})
    ids = ["buyer", "item"]
    encoder = DictionaryEncoder(
        ids, ["price"], crosses=[ids], watermark="day", expire_after=5, epochs=1
    )
    table = encoder.fit(rows, n % 20 * (n % 7) + np.sin(n)).table_
    metrics = set(table["metric"].drop_null().to_pylist())
    assert {"best_epoch", "pairs"} <= metrics
    page = (DOCS / "reference/formats.md").read_text(encoding="utf-8")
    assert metrics - set(re.findall(r"`(\w+)`", page)) == set()
