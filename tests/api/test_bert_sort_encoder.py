import pickle

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from bertsort_sql import (
    BertSortEncoder,
    BertsortError,
    BertsortWarning,
    DictionaryEncoder,
    categorical,
    rank,
    sort,
)
from bertsort_sql.sources.arrow_values import as_arrow
from tests.api.shop import CODES, KINDS, as_pandas, shop

LOADS = pd.DataFrame({"load": ["2 kg", "500 g", "10 kg", "?", None]})


def codes(encoder, *values):
    found = encoder.transform(pd.DataFrame({"load": values}))["load"]
    return [None if np.isnan(code) else code for code in found]


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_a_frame_comes_back_as_the_same_kind_with_codes_in_place(kind):
    rows, _ = shop()
    rows.loc[3, "size"] = None
    encoder, given = BertSortEncoder("size"), kind(rows)
    encoded = encoder.fit_transform(given)
    assert type(encoded) is type(given)
    expected = rows.assign(size=rows["size"].map(CODES))
    pd.testing.assert_frame_equal(as_pandas(encoded), expected, check_dtype=False)
    restored = as_pandas(encoder.inverse_transform(encoded))
    assert restored["size"].fillna("").tolist() == rows["size"].fillna("").tolist()


def test_polars_gets_null_and_not_nan():
    assert BertSortEncoder().fit_transform(pl.from_pandas(LOADS))["load"].null_count() == 2


@pytest.mark.parametrize("dtype", [object, "string", "string[pyarrow]", "category"])
def test_any_index_label_and_text_type(dtype):
    rows = pd.DataFrame({7: LOADS["load"].astype(dtype), 0: pd.array([1, 2, None, 4, 5])})
    rows.index = list("aabba")
    before = rows.copy()
    encoded = BertSortEncoder(non_answer_code=-9, null_code=-8).fit_transform(rows)
    encoded.iloc[0, 1] = 1
    expected = before.copy()
    expected[7] = [1.0, 0, 2, -9, -8]
    pd.testing.assert_frame_equal(encoded, expected)
    pd.testing.assert_frame_equal(rows, before)


def test_arrays_go_by_position():
    encoder = BertSortEncoder([1]).fit(np.array([["a", "XL"], ["b", "S"], ["c", "M"]]))
    assert encoder.transform([["z", "M"]]).tolist() == [["z", 1]]
    assert encoder.get_feature_names_out().tolist() == ["x0", "x1"]


def test_a_number_keeps_its_code_and_its_type_comes_back():
    encoder = BertSortEncoder("load").fit(pd.DataFrame({"load": [10, 2, 1]}))
    assert codes(encoder, 2.0, np.nan, 10.0, 3.0) == [1, None, 2, None]
    assert encoder.inverse_transform(pd.DataFrame({"load": [2.0]}))["load"].tolist() == [10]


def test_a_new_spelling_is_encoded_and_an_unknown_value_goes_as_asked():
    assert codes(BertSortEncoder().fit(LOADS), " 10 KG", "5 kg") == [2, None]
    assert codes(BertSortEncoder(unknown_code=-9).fit(LOADS), "5 kg", "?") == [-9, None]
    for strict in ({"handle_unknown": "error"}, {"new_values": "fail"}):
        with pytest.raises(ValueError, match="'load' has unknown values, such as '5 kg'"):
            codes(BertSortEncoder(**strict).fit(LOADS), "5 kg")


def test_the_macros_arguments_apply():
    encoder = BertSortEncoder(reverse="load", scale=True, non_answers={"load": ("10 kg",)})
    assert codes(encoder.fit(LOADS), "500 g", "2 kg", "10 kg") == [1, 0, None]
    beside = BertSortEncoder(
        replace=False, overrides={"load": np.array(["10 kg", "2 kg", "500 g"])}
    )
    encoded = beside.fit_transform(LOADS[:3])
    assert encoded["load_ord"].tolist() == [1, 2, 0]
    assert beside.inverse_transform(encoded).equals(LOADS[:3])


def test_an_order_that_someone_declared_is_kept():
    declared = pd.Categorical(["b", "c"], ["c", "a", "b"], ordered=True)
    encoder = BertSortEncoder().fit(pd.DataFrame({"load": declared}))
    assert codes(encoder, "c", "a", "b") == [0, 1, 2]
    bins = pd.DataFrame({"load": pd.cut([5, 50, 15], [0, 9, 20, 100])})
    assert BertSortEncoder().fit_transform(bins)["load"].tolist() == [0, 2, 1]


DECLARING = {
    "pandas": lambda cells, order: pd.DataFrame({"load": pd.Categorical(cells, order, True)}),
    "polars": lambda cells, order: pl.DataFrame({"load": pl.Series(cells, dtype=pl.Enum(order))}),
    "arrow": lambda cells, order: pa.table(DECLARING["pandas"](cells, order)),
    "arrow in pandas": lambda *given: DECLARING["arrow"](*given).to_pandas(
        types_mapper=pd.ArrowDtype
    ),
    "duckdb": lambda cells, order: duckdb.sql(
        f"select unnest({cells})::enum{tuple(order)} as load"
    ),
}


@pytest.mark.filterwarnings("error::bertsort_sql.BertsortWarning")
@pytest.mark.parametrize("kind", DECLARING.values(), ids=DECLARING)
@pytest.mark.parametrize("order", [["9 kg", "2 kg", "4 kg", "n/a"], ["1 t", "2 kg", "3 g", "n/a"]])
def test_a_declared_order_holds_in_every_kind_of_frame(kind, order):
    frame = kind([order[2], order[0], order[3]], order)
    encoded = as_pandas(BertSortEncoder().fit_transform(frame))
    np.testing.assert_equal(encoded["load"].to_numpy(), [2, 0, np.nan])
    series = frame if isinstance(frame, duckdb.DuckDBPyRelation) else frame["load"]
    assert rank(series).ranks == {order[0]: 0, order[2]: 2, "n/a": None}
    assert sort(series) == [order[0], order[2], "n/a"]
    assert as_arrow(categorical(series)).dictionary.to_pylist() == order[:3]


def test_an_alphabetical_order_against_the_meaning_is_kept_with_a_warning():
    frame = pd.DataFrame({"load": pd.Categorical(["10 kg", "2 kg", "30 kg"], ordered=True)})
    with pytest.warns(BertsortWarning, match="'load' keeps its declared.*2 kg < 10 kg < 30 kg"):
        assert BertSortEncoder().fit_transform(frame)["load"].tolist() == [0, 1, 2]


def test_a_search_passes_over_an_enum_of_many_ids():
    frame = DECLARING["polars"](ids := [f"c{n}" for n in range(300)], ids)
    assert BertSortEncoder().fit_transform(frame).equals(frame)


def test_a_value_with_no_rank_is_named():
    with pytest.warns(BertsortWarning, match="'load'.*'5 kg', so 2 of 4 rows get no code"):
        codes(BertSortEncoder().fit(LOADS), "5 kg", "5 kg", "?", None)


@pytest.mark.parametrize("arguments", [{"columns": "load"}, {"reverse": "load"}])
def test_a_named_column_that_was_empty_at_the_fit_gives_numbers(arguments):
    encoder = pickle.loads(pickle.dumps(BertSortEncoder(**arguments).fit(LOADS[4:])))
    with pytest.warns(BertsortWarning, match="'2 kg'"):
        assert codes(encoder, "2 kg") == [None]
    assert '"load_ord"' in encoder.to_sql()
    assert codes(encoder.partial_fit(LOADS), "2 kg") == [1]


@pytest.mark.parametrize("encoder", [BertSortEncoder("size"), DictionaryEncoder("customer")])
def test_transform_wants_the_columns_of_the_fit(encoder):
    rows, margin = shop()
    encoder.fit(rows, margin)
    with pytest.raises(BertsortError, match=r"no column 'price'.*Did you mean 'prize'"):
        encoder.transform(rows.rename(columns={"price": "prize"}))
    with pytest.raises(BertsortError, match="did not have at the fit: 'stock'"):
        encoder.transform(pl.from_pandas(rows.assign(stock=1)))


def test_partial_fit_moves_no_rank_even_in_an_encoder_from_a_table():
    table = BertSortEncoder(reverse="load").fit(LOADS).table_
    encoder = BertSortEncoder.from_table(table).partial_fit(pd.DataFrame({"load": ["5 kg"]}))
    assert codes(encoder, "10 kg", "5 kg", "2 kg", "500 g") == [0, 0.5, 1, 2]


def test_columns_in_another_order_come_out_in_the_fits():
    rows, _ = shop()
    encoder = BertSortEncoder("size").set_output(transform="pandas").fit(rows)
    assert encoder.transform(rows.iloc[:, ::-1]).equals(encoder.transform(rows))


def test_an_unsure_order_draws_a_warning():
    days = pd.DataFrame({"load": ["03/04/2024", "04/03/2024", "01/02/2024"]})
    with pytest.warns(BertsortWarning, match="check the order of 'load'"):
        BertSortEncoder("load").fit(days)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: BertSortEncoder("lod").fit(LOADS), "no column 'lod'.*Did you mean 'load'"),
        (lambda: BertSortEncoder().fit(LOADS[:0]), "X has no rows"),
        (lambda: BertSortEncoder().fit(LOADS[["load", "load"]]), "two columns named 'load'"),
        (lambda: BertSortEncoder().fit(pl.LazyFrame({"a": [1]})), "collect"),
        (lambda: BertSortEncoder(null_code=0).fit(LOADS), "null_code=0 collides"),
        (lambda: BertSortEncoder(enum_order="load").fit(LOADS), "not a categorical"),
        (lambda: BertSortEncoder().fit(LOADS).transform(LOADS.add_prefix("x")), "no column 'load'"),
        (lambda: BertSortEncoder.from_table(LOADS), "not a lookup table"),
        (
            lambda: BertSortEncoder.from_table(BertSortEncoder().fit(LOADS).table_, columns="size"),
            "no ranks for 'size'",
        ),
    ],
)
def test_a_mistake_is_a_value_error_in_pythons_terms(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_every_declared_level_is_a_step_whatever_its_spelling_or_chunk():
    steps = ["mW", "W", "kW", "MW"]
    chunks = [
        pa.DictionaryArray.from_arrays([0, 1], ["mW", "MW"], ordered=True),
        pa.DictionaryArray.from_arrays([1, 2], steps, ordered=True),
    ]
    found = BertSortEncoder().fit_transform(pa.table({"unit": pa.chunked_array(chunks)}))
    assert found["unit"].to_pylist() == [0, 3, 1, 2]
