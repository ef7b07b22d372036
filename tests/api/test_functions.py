"""sort, rank and categorical. Rules read every set."""

import doctest
import importlib

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import bertsort_sql
from bertsort_sql import BertsortWarning, categorical, rank, sort
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.errors import DataError
from bertsort_sql.lookup import FitRequest

SIZES = ["XL", None, "S", "m", "M", "?"]


@pytest.mark.parametrize("module", ["lookup.fit", "sql.functions"])
def test_the_examples_of_the_core_hold(module):
    failed, tried = doctest.testmod(importlib.import_module(f"bertsort_sql.{module}"))
    assert (failed, tried > 0) == (0, True)


def test_the_encoders_take_every_setting_and_argument():
    ranks, weights = bertsort_sql.BertSortEncoder(), bertsort_sql.DictionaryEncoder()
    assert FitRequest.model_fields.keys() <= ranks.get_params().keys()
    assert DictionarySettings.model_fields.keys() <= weights.get_params().keys()


@pytest.mark.parametrize("kind", [list, iter, pd.Series, pl.Series, pa.array, np.array])
def test_any_column_sorts_without_its_missing_values(kind):
    assert sort(kind(SIZES)) == ["S", "M", "m", "XL", "?"]


def test_values_come_back_as_they_were_given():
    assert [repr(value) for value in sort([10, 9.5, float("nan"), 2])] == ["2", "9.5", "10"]
    assert rank(pd.Series([10, 2], dtype="Int8")).ranks == {2: 0, 10: 1}
    assert sort([]) == []


def test_a_categorical_keeps_its_rows_index_and_name():
    found = categorical(pd.Series(SIZES, [7] * 6, "category", "size"))
    expected = pd.Categorical(["XL", None, "S", "M", "M", None], ["S", "M", "XL"], ordered=True)
    pd.testing.assert_series_equal(found, pd.Series(expected, [7] * 6, name="size"))


def test_polars_gets_an_enum_and_arrow_an_ordered_dictionary():
    found = categorical(pl.Series("size", SIZES))
    assert (found.name, found.dtype) == ("size", pl.Enum(["S", "M", "XL"]))
    assert found.to_list() == categorical(pa.array(SIZES)).to_pylist()
    assert found.to_list() == ["XL", None, "S", "M", "M", None]


@pytest.mark.filterwarnings("error")
def test_an_unsure_sort_warns_once_at_the_callers_line(caplog):
    with pytest.warns(BertsortWarning, match="check this order") as caught:
        sort(["03/04/2024", "04/03/2024", "01/02/2024"])
    sort(["10 kg", "2 kg"])
    assert [each.filename for each in caught] == [__file__]
    assert "check this order" not in caplog.text


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sort("high"), "values of one column"),
        (lambda: sort(pd.DataFrame({"a": [1]})), "values of one column"),
        (lambda: sort([[1], [2]]), "holds lists"),
        (lambda: sort(["a"], modle="small"), "did you mean 'model'"),
        (lambda: bertsort_sql.train_dictionary(None, None, None, {}), "use bertsort_sql.Dict"),
    ],
)
def test_a_mistake_is_a_value_error_that_names_the_fix(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    "values",
    [
        ["Jan", "Feb\ud800"],
        [1, "Feb\ud800"],
        np.array(["Jan", "Feb\ud800"]),
        pd.Series(["Jan", "Feb\ud800"], dtype=object),
        pd.Series(pd.Categorical.from_codes([0, 1], pd.Index(["Jan", "Feb\ud800"], dtype=object))),
    ],
)
def test_a_lone_surrogate_is_a_clear_error(values):
    with pytest.raises(DataError, match=r"'Feb\\ud800' is not valid text"):
        sort(values)
