"""Finding the ordinal columns, and reading no more than that needs."""

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.lookup.observing import Scan
from bertsort_sql.sources.duckdb_values import observation_sql, read_observed


@pytest.fixture
def wide(lookup):
    lookup.connection.execute("""
        create table source as
        select
            i as id,
            ['1-2', '3-5', '10+'][1 + i % 3] as visits,
            ['nurse', 'plumber', 'lawyer', 'farmer'][1 + i % 4] as job,
            (i % 70) || ' kg' as load,
            repeat('long ', 100) || i % 2 as remark,
            'same' as constant,
            null::varchar as unfilled,
            ['a'] as tags
        from range(200) as numbers(i)
    """)
    lookup.fit_table()
    return lookup


def test_a_search_fits_the_ordinal_columns_and_says_why_not_the_others(wide):
    assert wide.ranks("visits") == {"1-2": 0, "3-5": 1, "10+": 2}
    assert wide.reasons() == {
        "id": "not text: BIGINT",
        "job": "does not look ordinal",
        "load": "more than 60 distinct values (`max_values`)",
        "remark": "a value longer than 300 characters (`max_value_length`)",
        "constant": "fewer than two values so far",
        "unfilled": "fewer than two values so far",
        "tags": "not text: VARCHAR[]",
    }


def test_a_second_search_reads_only_undecided_and_fitted_columns_and_sorts_nothing(wide):
    before = wide.rows
    wide.fit_table(model="/no/such/model")
    assert wide.scanned == ["visits", "constant", "unfilled"]
    assert wide.rows == before


def test_a_column_is_looked_at_again_when_it_fills_or_the_limit_rises(wide):
    wide.connection.execute("update source set unfilled = id % 2 || ' kg'")
    wide.fit_table(max_values=80)
    assert wide.ranks("unfilled") == {"0 kg": 0, "1 kg": 1}
    assert len(wide.ranks("load")) == 70
    assert not {"unfilled", "load"} & set(wide.reasons())


def test_a_fitted_column_may_outgrow_the_search_but_not_the_limit(wide):
    wide.connection.execute("update source set visits = 20 + id % 70")
    wide.fit_table(new_values="unranked")
    assert len(wide.ranks("visits")) == 73
    with pytest.raises(DataError, match="Column 'visits' has more than 50"):
        wide.fit_table(max_values=50)


def test_an_instruction_brings_in_a_column_that_was_passed_over(wide):
    wide.fit_table(reverse=["job"])
    assert sorted(wide.ranks("job").values()) == [0, 1, 2, 3]
    assert wide.row("nurse").note == "does not look ordinal, but was fitted as asked"


def test_a_missing_column_is_named_with_its_nearest(wide):
    with pytest.raises(SettingsError, match=r"'visit' does not exist.*Did you mean 'visits'"):
        wide.fit_table(columns=["visit"])


def observe(connection, is_columnar, scan):
    ((cell,),) = connection.sql(observation_sql("t", {"x": scan}, is_columnar)).fetchall()
    return read_observed(cell)["x"].values


@pytest.mark.parametrize("is_columnar", [True, False])
def test_a_million_distinct_values_are_never_collected(is_columnar):
    connection = duckdb.connect(config={"memory_limit": "20MB", "temp_directory": "", "threads": 1})
    connection.execute("create view t as select md5(i::varchar) as x from range(1000000) r(i)")
    values = observe(connection, is_columnar, Scan(200, 20))
    assert (len(values), max(map(len, values))) == (201, 21)


@given(st.lists(st.none() | st.text(max_size=3), max_size=12), st.booleans())
def test_within_the_limit_every_value_is_observed_exactly(values, is_columnar):
    connection = duckdb.connect()
    connection.execute("create table t (x varchar collate nocase)")
    connection.execute("insert into t select unnest(?::varchar[])", [[*values, "a", "A"]])
    expected = sorted({*values, "a", "A"} - {None})
    assert observe(connection, is_columnar, Scan(len(expected), 3)) == expected


def test_one_shared_pass_keeps_values_seen_once_by_one_thread():
    connection = duckdb.connect(config={"threads": 4})
    connection.execute("""
        create table t as
        select if(i % 5000 = 0, 'rare ' || i, 'common') as x from range(995000) as r(i)
    """)
    assert len(observe(connection, False, Scan(200, 20))) == 200
