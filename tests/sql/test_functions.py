import itertools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

from bertsort_sql import register
from bertsort_sql.errors import SettingsError

WEIGHTS = "['10 kg', '?', '2 kg', null, '2 KG ', '10 kg']"


@pytest.fixture
def connection():
    with duckdb.connect() as connection:
        register(connection, model="small")
        yield connection


def value(connection, expression):
    return connection.sql(f"select {expression}").fetchall()[0][0]


def test_bert_sort_gives_each_value_once_as_given(connection):
    assert value(connection, f"bert_sort({WEIGHTS})") == ["2 KG ", "2 kg", "10 kg", "?"]


def test_bert_rank(connection):
    entries = value(connection, f"bert_rank({WEIGHTS})")
    assert [entry["rank"] for entry in entries] == [0, 0, 1, None]
    assert value(connection, f"typeof(bert_rank({WEIGHTS}))").replace('"', "") == (
        "STRUCT(value VARCHAR, rank DOUBLE, method VARCHAR, confidence DOUBLE, score DOUBLE)[]"
    )
    assert (entries[0]["method"], entries[0]["score"]) == ("quantity", None)


def test_bert_is_ordinal(connection):
    assert value(connection, f"bert_is_ordinal({WEIGHTS})") is True
    assert value(connection, "bert_is_ordinal(['nurse', 'plumber', 'lawyer', 'farmer'])") is False


@pytest.mark.parametrize("function", ["bert_sort", "bert_rank"])
def test_null_gives_null_and_no_values_give_none(connection, function):
    assert value(connection, f"{function}(null)") is None
    assert value(connection, f"{function}([])") == []
    assert value(connection, f"{function}([null])") == []


def test_any_scalar_type_is_cast_to_text(connection):
    assert value(connection, "bert_sort([10, 9, -1])") == ["-1", "9", "10"]
    assert value(connection, "bert_sort([10, 9]::int[2])") == ["9", "10"]
    assert set(value(connection, "bert_sort([true, false])")) == {"false", "true"}
    assert value(connection, "bert_sort(['10', '9']::enum('10', '9')[])") == ["9", "10"]


def test_awkward_values_come_back_unchanged(connection):
    values = ["it's", 'a "b", c', "back\\", "{{ x }}", "<script>", "<mask>", "nul\0"]
    ((found,),) = connection.execute("select bert_sort(?)", [values]).fetchall()
    assert sorted(found) == sorted(values)


def test_named_arguments_beat_the_settings(connection):
    register(connection, model="/no/such/model", offline=True)
    call = "bert_rank(['low', 'high', 'medium'], method := 'paper', model := 'small')"
    (entry, *_) = value(connection, call)
    assert (entry["method"], entry["score"] is None) == ("paper", False)
    with pytest.raises(duckdb.Error, match="Cannot load the model '/no/such/model'"):
        value(connection, "bert_sort(['low', 'high'], method := 'paper')")
    with pytest.raises(duckdb.Error, match="'method' is 'best'"):
        value(connection, "bert_sort(['low', 'high'], method := 'best')")


def test_a_hint_reaches_the_model_by_name_or_after_the_older_arguments(connection):
    animals = "['mouse', 'dog', 'horse']"
    plain, named, positional = (
        value(connection, f"bert_rank({animals}{rest})[1].score")
        for rest in ("", ", hint := 'size'", ", 'auto', 'small', 'size'")
    )
    assert named == positional != plain
    assert value(connection, f"bert_rank({animals}, 'auto', 'small')[1].score") == plain
    grouped = f"bert_sort_agg(x, hint := 'size') from unnest({animals}) as t(x)"
    assert value(connection, grouped) == value(connection, f"bert_sort({animals}, hint := 'size')")


def test_model_may_be_a_list(connection):
    register(connection, offline=True)
    with pytest.raises(duckdb.Error, match="Cannot load the model '/no/second'"):
        value(connection, "bert_sort(['1', '2'], model := ['small', '/no/second'])")


def test_the_aggregate_sorts_each_group(connection):
    found = connection.sql("""
        select g, bert_sort_agg(x), bert_sort_agg(x, method := 'auto', model := 'small')
        from (values (1, 10), (1, 9), (1, 9), (2, 3), (3, null)) as t(g, x)
        group by g order by g
    """).fetchall()
    assert found == [(1, ["9", "10"], ["9", "10"]), (2, ["3"], ["3"]), (3, [], [])]


def test_rows_and_threads_share_one_sort(connection, sort_cache):
    lists = [list(order) for order in itertools.permutations(["cold", "hot", "warm"])]
    connection.execute("create table t as select unnest(?) as x from range(1000)", [lists])
    connection.execute("insert into t values (null)")

    def sort_rows(_):
        cursor = connection.cursor()
        register(cursor, model="small")
        return cursor.sql("select distinct bert_sort(x) from t order by 1").fetchall()

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(sort_rows, range(4))
    assert [sorted(first[0][0]), first[1][0]] == [["cold", "hot", "warm"], None]
    assert others == 3 * [first]
    assert len(list(sort_cache.rglob("*.json"))) == 1


def test_a_query_that_does_not_run_sorts_nothing(connection):
    call = "bert_sort(['a', 'b'], method := 'paper', model := '/no/such/model')"
    assert connection.sql(f"explain select {call}").fetchall()
    assert connection.sql(f"select {call} limit 0").fetchall() == []


def test_limits_are_settings(connection):
    register(connection, max_values=5)
    assert len(value(connection, "bert_sort(range(5))")) == 5
    with pytest.raises(duckdb.Error, match="max_values"):
        connection.sql("select bert_sort_agg(i) from range(100000) as t(i)").fetchall()


def test_an_unknown_setting_is_refused(connection):
    with pytest.raises(SettingsError, match="did you mean 'model'"):
        register(connection, modle="small")


def test_a_read_only_database_works_and_is_left_untouched(tmp_path):
    path = tmp_path / "shop.duckdb"
    with duckdb.connect(path) as writer:
        writer.execute("create table t as select unnest([10, 9]) as x")
    before = path.read_bytes()
    with duckdb.connect(path, read_only=True) as reader:
        register(reader)
        assert value(reader, "bert_sort_agg(x) from t") == ["9", "10"]
    assert path.read_bytes() == before


def test_a_second_connection_outlives_the_first(tmp_path):
    first, second = (duckdb.connect(tmp_path / "shop.duckdb") for _ in range(2))
    register(first)
    register(second)
    first.close()
    del first
    assert value(second, "bert_sort([10, 9])") == ["9", "10"]


def test_registering_imports_neither_torch_nor_dbt():
    script = (
        "import sys, duckdb, bertsort_sql; bertsort_sql.register(duckdb.connect());"
        "print({'torch', 'transformers', 'dbt'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
