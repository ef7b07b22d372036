"""One description, applied in memory and written as SQL."""

import duckdb
import numpy as np
import pyarrow as pa
import pytest

from bertsort_sql import BertSortEncoder, DictionaryEncoder
from bertsort_sql.encoding.batch import Batch
from bertsort_sql.encoding.description import levels_in
from bertsort_sql.encoding.ids import IdTable
from bertsort_sql.encoding.ranks import OrdinalOptions, describe_ranks
from bertsort_sql.encoding.sql.dialect import SqlDialect
from bertsort_sql.encoding.sql.query import encoding_query
from bertsort_sql.errors import DataError
from bertsort_sql.tables.lookup import read_rows
from tests.api.shop import shop

ROWS, MARGIN = shop(200)
IDS = ["customer", "size"]


@pytest.fixture(scope="module")
def ranks():
    return read_rows(BertSortEncoder("size").fit(ROWS).table_.to_pylist(), "The table")


@pytest.fixture(scope="module")
def weights():
    encoder = DictionaryEncoder(IDS, crosses=[IDS], vector_size=2, least_gain=0, shrinkage=1)
    return encoder.fit(ROWS, MARGIN).table_


def in_memory(features, rows, folds=None):
    columns = {levels: rows[levels.column].combine_chunks() for levels in levels_in(features)}
    return Batch(columns, folds).matrix([each.formula for each in features])


def test_several_tables_stand_in_one_description_even_on_one_column(ranks, weights):
    features = describe_ranks(ranks, ["size"]) + IdTable(weights).describe(features="all")
    rows = pa.table({"customer": ["c1", "c2", "new", None], "size": ["M", "m", "XL", None]})
    with duckdb.connect() as connection:
        connection.register("given", rows.append_column("n", pa.array(range(4))))
        query = encoding_query(features, SqlDialect("duckdb"), "given")
        served = connection.sql(f"from ({query}) order by n").df()
    names = [each.name for each in features]
    np.testing.assert_allclose(served[names], in_memory(features, rows))
    # A scale takes another spelling, and an ID does not.
    assert served["size_ord"][:2].tolist() == [1, 1]
    assert served["size_weight"][0] != served["size_weight"][1] == 0


def test_a_training_row_gets_the_values_that_were_fitted_without_its_fold(weights):
    features = IdTable(weights, with_folds=True).describe(["customer"], features="all")
    stored = weights.to_pandas().query("kind == 'weight' and id == 'c1'").iloc[0]
    found = in_memory(features, pa.table({"customer": ["c1"] * 6}), np.array([0, 1, 2, 3, 4, -1]))
    assert found[:, 0].tolist() == [*stored["fold_weights"], stored["weight"]]
    assert found[:, 1].tolist() == [*stored["fold_counts"], stored["id_count"]]


def test_a_table_that_lacks_what_is_asked_of_it_gives_no_codes(ranks, weights):
    unbounded = [row.but(scale_min=None) for row in ranks]
    with pytest.raises(DataError, match="lacks the scale_min or scale_max of 'size'"):
        describe_ranks(unbounded, ["size"], options=OrdinalOptions(scale=True))
    with pytest.raises(DataError, match="no column 'id_count'"):
        IdTable(weights.drop_columns("id_count")).describe(features="all")
