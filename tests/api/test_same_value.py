"""A value finds its level whatever its type, its kind of frame and the way to its code."""

import os
import random
import uuid
from datetime import date, datetime, timedelta
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from bertsort_sql import BertSortEncoder, BertsortError, DictionaryEncoder, score_dictionary
from bertsort_sql.encoding.sql.case import case_expressions
from bertsort_sql.encoding.sql.dialect import SqlDialect
from bertsort_sql.encoding.sql.joined import levels_table
from bertsort_sql.encoding.sql.query import encoding_query
from bertsort_sql.sources.embedded_duckdb import connect
from tests.api.shop import SPELLINGS

pytestmark = pytest.mark.filterwarnings("ignore::bertsort_sql.BertsortWarning")


def each(convert, values):
    return [None if value is None else convert(value) for value in values]


def in_pandas(dtype, convert=lambda value: value):
    return lambda values: pd.DataFrame({"x": pd.Series(each(convert, values), dtype=dtype)})


def in_polars(dtype, convert=lambda value: value):
    return lambda values: pl.DataFrame({"x": pl.Series(each(convert, values), dtype=dtype)})


def in_arrow(kind, convert=lambda value: value, then=lambda array: array):
    return lambda values: pa.table({"x": then(pa.array(each(convert, values), kind))})


def in_duckdb(kind):
    texts = in_arrow(pa.string(), str)
    return lambda values: duckdb.from_arrow(texts(values)).project(f"x::{kind} as x")


def views_in_a_dictionary(texts):
    encoded = texts.dictionary_encode()
    return pa.DictionaryArray.from_arrays(
        encoded.indices, encoded.dictionary.cast(pa.string_view())
    )


def midnight(day):
    return datetime(day.year, day.month, day.day)


AS_TEXT = [
    *(in_pandas(dtype, str) for dtype in (object, "string", "string[pyarrow]", "category")),
    *(in_polars(dtype, str) for dtype in (pl.String, pl.Categorical)),
    *(in_arrow(kind, str) for kind in (pa.large_string(), pa.string_view())),
    in_arrow(pa.string(), str, views_in_a_dictionary),
    in_duckdb("varchar"),
]
# Values, and the forms in which a column of them may come.
FAMILIES = {
    "whole numbers": (
        range(-50, 10**6),
        [
            *(in_pandas(dtype) for dtype in ("Int64", "Float32", float, object, "category")),
            *(
                in_pandas(object, convert)
                for convert in (Decimal, "{:.1f}".format, "{:.2f}".format)
            ),
            *(in_polars(dtype) for dtype in (pl.Int32, pl.Int128)),
            *(in_arrow(kind, Decimal) for kind in (pa.decimal128(20, 4), pa.decimal256(76, 38))),
            *(in_duckdb(kind) for kind in ("hugeint", "double", "decimal(18, 3)")),
            *AS_TEXT,
        ],
    ),
    "long numbers": (
        range(2**100, 2**100 + 9),
        [
            *(in_pandas(object), in_polars(pl.Int128), in_arrow(pa.decimal128(38, 0), Decimal)),
            *(in_duckdb("hugeint"), in_duckdb("uhugeint"), *AS_TEXT),
        ],
    ),
    "booleans": (
        [False, True],
        [
            *(in_pandas(dtype) for dtype in ("boolean", object, float, "Int8", "category")),
            *(in_pandas(object, lambda flag: str(float(flag))), in_polars(pl.Boolean)),
            *(in_arrow(pa.float32(), float), in_duckdb("boolean"), *AS_TEXT),
        ],
    ),
    "days": (
        [date(2023, 1, 1) + timedelta(n) for n in range(999)],
        [
            *(in_pandas(dtype) for dtype in (object, "datetime64[ns]", "datetime64[s, UTC]")),
            *(in_pandas(object, lambda day: midnight(day).isoformat()), in_polars(pl.Date)),
            *(in_polars(pl.Datetime("ms"), midnight), in_arrow(pa.date64())),
            *(in_duckdb("date"), in_duckdb("timestamp"), *AS_TEXT),
            in_pandas(object, "{} 00:00:00.000".format),
        ],
    ),
    "UUIDs": (
        [uuid.UUID(int=n * 2**120 + 0xABC) for n in range(99)],
        [
            *(in_pandas(object), in_polars(pl.Object), in_duckdb("uuid")),
            *(in_arrow(pa.uuid(), lambda value: value.bytes), *AS_TEXT),
        ],
    ),
}


def column(frame, name):
    values = frame[name].to_pylist() if isinstance(frame, pa.Table) else frame[name].to_list()
    return [None if pd.isna(value) else value for value in values]


def as_duckdb_reads(frame):
    """None for the few types that it does not take from a frame."""
    if isinstance(frame, pl.DataFrame):
        return None if frame["x"].dtype in (pl.Object, pl.Int128) else frame.to_arrow()
    if isinstance(frame, pd.DataFrame):
        is_long = frame["x"].dtype == object and isinstance(frame["x"][0], int)
        return None if is_long else pa.Table.from_pandas(frame)
    if isinstance(frame, duckdb.DuckDBPyRelation):
        return frame.to_arrow_table()
    return None if pa.types.is_decimal256(frame["x"].type) else frame


def in_sql(encoder, rows, name):
    """What `to_sql`, a query that joins a levels file, and a bare CASE each give."""
    features, dialect = encoder._features, SqlDialect("duckdb")
    queries = [
        encoder.to_sql("given"),
        encoding_query(features, dialect, "given", dialect.table("levels")),
        f"select n, {case_expressions(features, dialect)} as {name} from given",
    ]
    with connect() as connection:
        connection.register("given", rows.append_column("n", pa.array(range(len(rows)))))
        connection.register("levels", levels_table(features))
        return [
            [code for (code,) in connection.sql(f"select {name} from ({q}) order by n").fetchall()]
            for q in queries
        ]


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", range(int(os.environ.get("BERTSORT_VALUE_SEEDS", 2))))
def test_a_value_has_one_code_in_every_form(family, seed):
    (values, forms), rng = FAMILIES[family], random.Random(f"{family} {seed}")
    low, high, *unseen = rng.sample(values, min(3, len(values)))
    fitted = rng.choice(forms)([low, high] * 50)
    weights = DictionaryEncoder(["x"], shrinkage=0).fit(fitted, np.tile([1, 5], 50))
    texts = weights._features[0].code.table.texts
    ranks = BertSortEncoder("x", overrides={"x": texts}, replace=False, unknown_code=-9).fit(fitted)
    of_low, of_high = column(ranks.transform(fitted), "x_ord")[:2]
    assert {of_low, of_high} == {0, 1}
    expected = [
        (weights, "x_weight", pytest.approx([2, -2, 0] + [0] * len(unseen), abs=0.01)),
        (ranks, "x_ord", [of_high, of_low, None] + [-9] * len(unseen)),
    ]
    frames = [form([high, low, None, *unseen]) for form in forms]
    read = [rows for rows in map(as_duckdb_reads, frames) if rows is not None]
    by_duckdbs_type = {str(duckdb.from_arrow(rows).types): rows for rows in read}
    for encoder, name, codes in expected:
        for frame in frames:
            assert column(encoder.transform(frame), name) == codes, (frame, name)
        for rows in by_duckdbs_type.values():
            assert in_sql(encoder, rows, name) == [codes] * 3, (rows, name)


PIECES = [*"aAÉé15-–_ .<|’'\u00a0", "very", " to ", "0", "true", "--"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)


@given(st.lists(TEXTS, min_size=2, max_size=5, unique=True), st.lists(TEXTS, max_size=20))
@settings(max_examples=25, phases=[Phase.generate])
def test_any_spelling_gets_the_same_code_in_python_and_in_sql(levels, others):
    table = {"column_name": "x", "value": levels, "rank": [None, *range(len(levels) - 1)]}
    encoder = BertSortEncoder.from_table(pd.DataFrame(table), replace=False, unknown_code=-9)
    respelled = [f" {level.upper()}".replace("_", " ") for level in levels]
    rows = pa.table({"x": [*levels, *respelled, *others]})
    codes = column(encoder.transform(rows), "x_ord")
    assert codes[: len(levels)] == table["rank"]
    assert in_sql(encoder, rows, "x_ord") == [codes] * 3


@pytest.mark.parametrize("name", SPELLINGS)
def test_what_counts_as_a_spelling(name):
    levels, others = SPELLINGS[name]
    encoder = BertSortEncoder(overrides={"x": levels}, replace=False).fit(pa.table({"x": levels}))
    rows = pa.table({"x": list(others)})
    assert column(encoder.transform(rows), "x_ord") == list(others.values())
    assert in_sql(encoder, rows, "x_ord") == [list(others.values())] * 3


def weights_for(ids, **arguments):
    rows = pa.table({"x": ids * 50})
    return DictionaryEncoder(["x"], shrinkage=0, **arguments).fit(rows, np.tile([1, 5], 50))


def test_ids_that_a_fit_told_apart_stay_apart():
    encoder, rows = weights_for(["250", "250.0"]), pa.table({"x": ["250.0", "250", "250.00"]})
    expected = pytest.approx([2, -2, 0], abs=0.01)
    assert column(encoder.transform(rows), "x_weight") == expected
    assert in_sql(encoder, rows, "x_weight") == [expected] * 3
    assert column(weights_for([1, 7]).transform(pa.table({"x": [True]})), "x_weight") == [0]


def test_values_of_several_types_in_one_column():
    flags = pd.DataFrame({"x": pd.Series([True, 1, 0.0, False], dtype=object)})
    assert weights_for([False, True]).transform(flags).round()["x_weight"].eq([2, 2, -2, -2]).all()
    days = [date(2024, 1, 1), date(2024, 1, 2)]
    mixed = pd.DataFrame({"x": [days[0], datetime(2024, 1, 2), datetime(2024, 1, 2, 9)]})
    assert weights_for(days).transform(mixed).round()["x_weight"].tolist() == [-2, 2, 0]


def test_scoring_finds_an_id_in_another_type():
    session, weights = duckdb.connect(), weights_for([False, True]).table_
    scored = score_dictionary(session, pa.table({"x": [1.0, 0.0]}), weights)
    assert scored.project("round(prediction)").fetchall() == [(5,), (1,)]


@pytest.mark.parametrize("kind", ["uhugeint", "varchar"])
def test_scoring_keeps_every_digit_of_an_id(kind):
    low, high = str(2**127), str(2**127 + 1)
    session, weights = duckdb.connect(), weights_for([low, high]).table_
    rows = session.sql(f"select unnest(['{high}', '{low}'])::{kind} as x")
    scored = score_dictionary(session, rows, weights)
    assert scored.project("round(prediction)").fetchall() == [(5,), (1,)]


@pytest.mark.parametrize(("first", "kind"), [(10**17, pa.float64()), (2**25, pa.float32())])
def test_a_rounded_id_is_refused(first, kind):
    encoder = weights_for([first, first + 1])
    rounded = pa.table({"x": pa.array([float(first + 1), None], kind)})
    with pytest.raises(BertsortError, match="'x' holds floats too large"):
        encoder.transform(rounded)
    with pytest.raises(BertsortError, match="'x' holds floats too large"):
        score_dictionary(duckdb.connect(), rounded, encoder.table_)
    with pytest.raises(duckdb.Error, match="'x' holds floats too large"):
        in_sql(encoder, rounded, "x_weight")
    # Among short IDs it has no neighbour.
    assert column(weights_for([1, 2]).transform(rounded), "x_weight") == [0, 0]
    among_texts = pd.DataFrame({"x": [float(10**17 + 1), "none"]})
    assert column(encoder.transform(among_texts), "x_weight") == [0, 0]


@pytest.mark.parametrize(
    ("first", "later"),
    [([False, True], [0, 1]), (["0", "1"], ["false", "TRUE"]), (["5 °C", "9 °C"], ["5°C", "9°C"])],
)
def test_a_later_fit_keeps_the_code_that_a_value_already_got(first, later):
    encoder = BertSortEncoder("x", model="small").fit(pd.DataFrame({"x": first}))
    rows = pd.DataFrame({"x": later})
    before = encoder.transform(rows)
    assert before.notna().all(axis=None)
    assert encoder.partial_fit(rows).transform(rows).equals(before)
