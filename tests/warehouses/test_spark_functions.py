"""The SQL functions on a real Spark, against DuckDB's."""

import random
from itertools import chain

import duckdb
import pytest
from pyspark.errors import PythonException

from bertsort_sql import register
from bertsort_sql.errors import SettingsError

ALL_THREE = "bert_sort(items), bert_rank(items), bert_is_ordinal(items)"


@pytest.fixture(autouse=True)
def registered(spark, tmp_path):
    # A cache of its own, so that neither engine reads the other's answers.
    register(spark, model="small", cache_dir=tmp_path / "spark_cache")


@pytest.fixture
def duck():
    with duckdb.connect() as connection:
        register(connection, model="small")
        yield connection


def answers(found):
    table = found.toArrow() if hasattr(found, "toArrow") else found.to_arrow_table()
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


def test_each_row_gets_duckdbs_answer(spark, duck):
    chance = random.Random(0)
    pools = [
        ["10 kg", "?", "2 kg", None, "2 KG ", "500 g"],
        ["XL", "S", "M", "N/A", "XS", None],
        ["March", "january", "January", "Dec", ""],
    ]
    lists = [chance.choices(chance.choice(pools), k=chance.randrange(8)) for _ in range(60)]
    lists += [None, [], [None], ["${x} 'a' \"b\" \\ `c` {{ d }} \0 é"]]
    rows = spark.createDataFrame(enumerate(lists), "n int, items array<string>").coalesce(1)
    rows.createOrReplaceTempView("lists")
    duck.register("lists", rows.toArrow())

    query = f"select {ALL_THREE} from lists order by n"
    found = answers(spark.sql(query))
    assert found == answers(duck.sql(query))
    assert [sort for sort, _, _ in found[-4:]] == [None, [], [], lists[-1]]


def test_other_types_get_duckdbs_text(spark):
    found = spark.sql("""select
        bert_sort(array(9007199254740993, null, 9)), bert_sort(array(1e10, 0.0001d)),
        bert_sort(array(date '2024-02-01', date '2023-12-31')), bert_sort(array(10.50, 9.25)),
        bert_sort(null), bert_sort(array())""")
    assert answers(found) == [
        (
            ["9", "9007199254740993"],
            ["0.0001", "10000000000.0"],
            ["2023-12-31", "2024-02-01"],
            ["9.25", "10.50"],
            None,
            [],
        )
    ]


def test_a_model_sorts_as_on_duckdb_and_arguments_beat_settings(spark, duck, tmp_path):
    register(spark, model=tmp_path / "no such model", cache_dir=tmp_path / "spark_cache")
    words = "'good', 'awful', 'superb'"
    (found,) = answers(
        spark.sql(f"""select bert_rank(array({words}), model => 'small', hint => 'taste'),
            bert_rank(array({words}), method => 'paper', model => array('small'))""")
    )
    (expected,) = answers(
        duck.sql(f"""select bert_rank([{words}], hint := 'taste'),
            bert_rank([{words}], method := 'paper')""")
    )
    assert [ranks[0]["method"] for ranks in found] == ["model", "paper"]
    for ours, theirs in zip(chain(*found), chain(*expected), strict=True):
        for figure in ("score", "confidence"):  # torch's threads change the rounding
            assert ours.pop(figure) == pytest.approx(theirs.pop(figure), rel=1e-3)
        assert ours == theirs
    assert len(list((tmp_path / "spark_cache").rglob("*.json"))) == 2


def test_bert_sort_agg(spark, duck):
    query = """select shop, bert_sort_agg(size, 'auto'), bert_sort_agg(kg, hint => 'weight')
        from (values ('a', 'XL', 10), ('a', 'S', 9), ('a', null, 9), ('a', 'M', null),
            ('b', 'S', 1), ('c', null, null)) as stock(shop, size, kg)
        group by shop order by shop"""
    expected = [("a", ["S", "M", "XL"], ["9", "10"]), ("b", ["S"], ["1"]), ("c", [], [])]
    assert answers(spark.sql(query)) == answers(duck.sql(query)) == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("bert_sort(sequence(1, 4))", "more than 3 distinct values.*max_values"),
        ("bert_sort_agg(id)", "more than 3 distinct values.*max_values"),
        ("bert_sort(array(1), method => 'best')", "'method' is 'best'"),
        ("bert_rank(array(1), modle => 'small')", "bert_rank.*unexpected keyword.*modle"),
        ("bert_sort_agg(1, method => if(id = 0, 'auto', null))", "several methods or models"),
    ],
)
def test_a_bad_call_says_why(spark, tmp_path, call, message):
    register(spark, max_values=3, cache_dir=tmp_path)
    with pytest.raises(PythonException, match=message):
        spark.sql(f"select {call} from range(4)").collect()


def test_a_bad_setting_fails_at_once(spark):
    with pytest.raises(SettingsError, match="did you mean 'model'"):
        register(spark, modle="small")
