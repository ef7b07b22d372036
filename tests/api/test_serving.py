"""A fitted encoder on its way elsewhere: to a file, to SQL, and to the screen."""

import io
import subprocess
import sys
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import duckdb
import joblib
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from bertsort_sql import BertSortEncoder, BertsortError, DictionaryEncoder, TableEncoder, rank
from bertsort_sql.api import progress_bar
from bertsort_sql.dialects import DUCKDB
from bertsort_sql.sources.arrow_values import Distinct, is_rounded
from bertsort_sql.sources.embedded_duckdb import connect, select
from tests.api.shop import KINDS, shop

ROWS, MARGIN = shop()
STORED = Path(__file__).parent.parent / "stored_formats"
VALUES = [
    (st.text("aA0.' \\é", max_size=3), pa.string()),
    (st.integers(-(2**63), 2**63 - 1), pa.int64()),
    (st.floats(allow_nan=False), pa.float64()),
    (st.floats(allow_nan=False, width=32), pa.float32()),
    (st.booleans(), pa.bool_()),
    (st.sampled_from([Decimal("2.50"), Decimal("0.00")]), pa.decimal128(5, 2)),
    (st.just(date(2024, 2, 29)), pa.date32()),
    (st.just(datetime(2024, 1, 1, 9, tzinfo=UTC)), pa.timestamp("us", "Asia/Tokyo")),
]
COLUMNS = st.sampled_from(VALUES).flatmap(
    lambda kind: st.lists(st.none() | kind[0], min_size=4, max_size=8).map(
        lambda values: pa.array(values, kind[1])
    )
)


@pytest.fixture(scope="module")
def fitted():
    return BertSortEncoder("size").fit(ROWS), DictionaryEncoder("customer").fit(ROWS, MARGIN)


@given(COLUMNS, st.booleans())
@settings(max_examples=60)
def test_a_value_has_duckdbs_text(column, as_ids):
    distinct = Distinct.of(column, "x", as_ids)
    text = DUCKDB.id_text("x") if as_ids else DUCKDB.value_text("x")
    found = [[*distinct.texts, None][place] for place in distinct.places]
    assert found == select(connect(), text, x=column).to_pylist()


@given(COLUMNS)
@settings(max_examples=10, phases=[Phase.generate])
def test_transform_equals_the_encoders_own_sql(column):
    assume(column[0].is_valid and not is_rounded(column))
    rows = pa.table({"x": pa.concat_arrays([column] * 10)})
    known = rows.slice(0, len(column) // 2)
    texts = Distinct.of(known["x"].combine_chunks(), "x").texts
    ranks = BertSortEncoder(
        "x", overrides={"x": texts}, unknown_code=-9, new_values="unranked", replace=False
    )
    ranks.fit(known)
    weights = DictionaryEncoder(["x"], shrinkage=1).fit(rows, np.arange(len(rows)))
    with connect() as connection:
        connection.register("given", rows.append_column("n", pa.array(range(len(rows)))))
        for name, encoder in [("x_ord", ranks), ("x_weight", weights)]:
            served = connection.sql(f"from ({encoder.to_sql('given')}) order by n")
            assert served.to_arrow_table()[name] == encoder.transform(rows)[name]


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_a_table_in_any_kind_of_frame_makes_the_same_encoder(fitted, kind):
    for encoder in fitted:
        again = type(encoder).from_table(kind(encoder.table_.to_pandas()))
        assert again.table_ == encoder.table_
        assert again.set_output(transform="pandas").transform(ROWS).equals(encoder.transform(ROWS))


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_what_dbt_stored_gives_dbts_codes(version):
    served = pq.read_table(STORED / version / "by_seed.parquet")
    for stored in ("ranks.csv", "orderings.parquet"):
        encoder = BertSortEncoder.from_table(STORED / version / stored)
        assert encoder.transform(served)["load"] == served["load_ord"]
    weights = DictionaryEncoder.from_table(STORED / version / "id_weights.parquet")
    later = served.to_pandas().assign(day=99, sale_id=lambda rows: rows["sale_id"] + 999)
    learned = weights.partial_fit(later).table_.to_pandas()
    assert learned.query("kind == 'weight'")["n_rows"].sum() == 240


def test_a_saved_encoder_is_small_and_transforms_without_torch(fitted, tmp_path):
    network = DictionaryEncoder("customer", "price", hidden=[4], epochs=1).fit(ROWS, MARGIN)
    joblib.dump([fitted[0], network, ROWS], tmp_path / "saved")
    assert (tmp_path / "saved").stat().st_size < 100_000
    code = """import sys, joblib
*encoders, rows = joblib.load("saved")
joblib.dump([each.transform(rows) for each in encoders], "served")
assert not {"torch", "transformers"} & sys.modules.keys()"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    ranks, weights = joblib.load(tmp_path / "served")
    assert ranks.equals(fitted[0].transform(ROWS))
    assert weights.equals(network.transform(ROWS))


def test_a_notebook_shows_values_as_text(fitted):
    rows = pd.DataFrame({"<i>": ["<b>", "a&b"] * 50})
    shown = [
        BertSortEncoder(overrides={"<i>": ["<b>", "a&b"]}).fit(rows),
        DictionaryEncoder().fit(rows, [1, 5] * 50),
    ]
    for each in shown:
        assert each._repr_mimebundle_()["text/html"] == each._repr_html_()
        assert "&lt;i&gt;" in each._repr_html_()
        assert "<bdi>&lt;b&gt;</bdi>" in each._repr_html_()
    assert "&lt;1" in rank(["1-5", "<1", "6+"])._repr_html_()
    assert "sk-" in BertSortEncoder()._repr_html_()


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_fit_shows_a_bar_to_whoever_watches(monkeypatch, is_terminal):
    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress_bar, "QUIET_SECONDS", 1e-9)
    monkeypatch.setattr(progress_bar, "REDRAW_SECONDS", 0)
    BertSortEncoder("size").fit(ROWS)
    DictionaryEncoder("customer").fit(ROWS, MARGIN)
    assert ("columns:" in screen.getvalue()) == ("sweeps:" in screen.getvalue()) == is_terminal


def test_the_table_is_in_dbts_types(fitted):
    for encoder, name in zip(fitted, ["orderings", "id_weights"], strict=True):
        stored = duckdb.read_parquet(str(STORED / "v2" / f"{name}.parquet"))
        own = duckdb.from_arrow(encoder.table_)
        required = len(stored.columns)  # the format's optional columns follow
        assert (own.columns[:required], own.types[:required]) == (stored.columns, stored.types)


def test_a_dict_is_a_row_or_columns():
    rows = pd.DataFrame({"size": ["S", "M", "XL"], "till_id": [2**53 + 1, 2, 2]})
    encoder = TableEncoder({"size": "scale", "till_id": "flags"}).fit(rows)
    expected, records = encoder.transform(rows), rows.to_dict("records")
    assert encoder.transform(records[0] | {"tags": ["new"]}).equals(expected[:1])
    assert encoder.transform(rows.to_dict("list")).equals(expected)
    assert encoder.transform([*records, dict.fromkeys(rows)])[:3].equals(expected)
    with pytest.raises(BertsortError, match="Some rows of X lack 'till_id'"):
        encoder.transform([*records, {"size": "M"}])
