"""The role that each column gets, and what the folds go by."""

import numpy as np
import pandas as pd
import pytest

from bertsort_sql.errors import BertsortError
from bertsort_sql.plan import Folds, Role, Split
from tests.plan.planning import NOISE, plan_of


def test_each_kind_of_column_gets_its_role():
    columns = {
        "sale_id": ("n", Role.KEY),
        "margin": (NOISE, Role.TARGET),
        "refund": (f"-2 * ({NOISE})", Role.GIVEAWAY),
        "part": ("if(n % 5 = 0, 'test', 'train')", Role.SPLIT),
        "size": ("['S', 'M', 'L'][n % 3 + 1]", Role.SCALE),
        "till_id": ("n % 4", Role.FLAGS),
        "customer": ("'c' || n % 30", Role.ID),  # which a rule can sort
        "price": ("n % 17", Role.NUMBER),
        "is_gift": ("n % 2 = 0", Role.BOOLEAN),
        "born": ("date '1990-01-01' + (n % 3)::int", Role.TIME),
        "cost": ("n % 70 || ',50'", Role.MISTYPED),
        "depth": ("if(n = 9, 'XXXX', n % 90 || '.25')", Role.MISTYPED),
        "visits": ("if(n = 9, '?', (n * 7 % 500)::varchar)", Role.MISTYPED),
        "note": ("md5(n::varchar)", Role.UNUSABLE),
        "shop": ("1", Role.UNUSABLE),
        "pages": ("[n]", Role.UNUSABLE),
    }
    items = ", ".join(f"{sql} as {name}" for name, (sql, _) in columns.items())
    plan = plan_of(items, target="margin")
    roles = [(name, choice.role) for name, choice in plan.choices.items()]
    assert roles == [(name, role) for name, (_, role) in columns.items()]
    assert plan.choices["size"].reason == "S < M < L"
    assert (plan.split, plan.folds) == (Split("part", "train"), Folds(key="sale_id"))
    assert plan.not_scales == ["sale_id", "margin", "refund", "part", "customer"]
    assert {row.column_name for row in plan.lookup if row.rank is not None} == {"size"}


def test_without_a_target_an_id_gets_flags_or_nothing():
    plan = plan_of("n % 50 as shop_id, n % 200 as customer_id")
    assert [choice.role for choice in plan.choices.values()] == [Role.FLAGS, Role.NEEDS_TARGET]


def test_levels_get_flags_where_twenty_of_them_hold_nearly_every_row():
    items = f"'c' || if(n < 25, n, n % 15) as country, 'c' || n % 25 as town, {NOISE} as y"
    plan = plan_of(items, target="y")
    assert (plan.having(Role.FLAGS), plan.having(Role.ID)) == (["country"], ["town"])


def test_a_sample_of_a_wide_table_has_the_same_rows_in_every_column():
    """It is read a few columns at a time, and a giveaway is found only if they line up."""
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"y": random.normal(size=10_500)} | {f"x{n}": n for n in range(30)})
    plan = plan_of(rows.assign(twice=2 * rows.y), target="y")
    assert plan.having(Role.GIVEAWAY) == ["twice"]
    assert (plan.facts["twice"].n_distinct, len(plan.facts["twice"].sample)) == (10_500, 10_000)


DAY = "date '2024-01-01' + (n // 4)::int"


@pytest.mark.parametrize(
    ("fold_key", "folds"),
    [(None, Folds("sold")), ("born", Folds("born")), ("customer", Folds("sold", key="customer"))],
)
def test_the_clock_is_the_date_of_the_row_and_not_of_its_id(fold_key, folds):
    items = f"""n % 30 as customer, make_date(1960 + n % 30, 5, 1) as born,
        strftime({DAY}, '%Y%m%d')::int as sold, {NOISE} as y"""
    assert plan_of(items, target="y", fold_key=fold_key).folds == folds


OF_A_CUSTOMER = "date '2020-01-01' + (n % 30 * 40)::int"


@pytest.mark.parametrize(
    ("dates", "clock", "doubt"),
    [
        (f"{DAY} as sold", "sold", ""),
        (f"{OF_A_CUSTOMER} as SignupDate", None, ""),
        ("date '1950-01-01' + (n * 30)::int as date_of_birth", None, ""),
        (f"{DAY} as born", "born", ""),  # the rows are births
        (f"{DAY} as signed_up", "signed_up", ""),
        (f"{DAY} as ordered_at, n // 4 as order_id", "ordered_at", ""),
        ("1700000000 + n * 999 as rated_at", "rated_at", ""),
        ("1700000000 + n * 999 as created", "created", ""),
        ("200101 + n // 50 as part_no", "part_no", "If it is an ID, say"),
        ("200101 + n // 50 as month_id", "month_id", ""),
        ("1700000000 + n * 999 as revenue", None, ""),
        (f"{OF_A_CUSTOMER} as geburtstag", "geburtstag", "each 'customer' has just one"),
        (f"{DAY} as sold, {DAY} + (n % 3)::int as sent", "sold", "but 'sent' could be"),
        (f"{DAY} + (n % 3)::int as updated_at, {DAY} as sold", "sold", ""),
        (f"{DAY} as LastModified", "LastModified", "a row whose time moves after the fit"),
        (f"if(n % 5 > 0, {DAY}, null) as sold", None, "many are missing"),
        (f"if(n = 0, 'unknown', ({DAY})::varchar) as sold", None, "not all are written as"),
        (f"strftime({DAY}, '%Y%m') as sold", "sold", ""),
        (f"strftime({DAY}, '%Y%m%d')::double as sold", "sold", ""),
        ("1700000000.5::double + n * 999 as rated_at", "rated_at", ""),
        ("date '2024-01-01' + (n // 150)::int as sold", "sold", ""),
        (f"date '2024-01-01' + (n // 150)::int as loaded, {DAY} as sold", "sold", ""),
        ("date '2024-01-01' + (n // 300)::int as sold", None, "few differ"),
        (f"strftime({DAY}, '%b %Y') as sold", None, "not all are written as"),
        (f"upper(strftime({DAY}, '%d%b%Y')) as sold", None, "not all are written as"),
        (f"strftime({DAY}, '%a, %d %b %Y 09:00 GMT') as sold", None, "not all are written as"),
        (f"strftime({DAY}, '%Y年%m月%d日') as sold_at", None, "not all are written as"),
        ("45292 + n // 9 as invoice_date", None, "not all are written as"),
        ("1000 + n % 99 as wait_time", None, ""),
        (f"strftime({DAY}, '%Y%m%d093000')::bigint as sold", "sold", ""),
        ("'2024Q' || 1 + n // 150 as sold", None, "not all are written as"),
        (f"{DAY} || ' 09:00:00+01:00' as sold", None, "with offsets such as +01:00"),
        ("2022 + n // 300 as year, 1 + n // 25 % 12 as month", None, "join them into one date"),
        ("n // 25 as period", None, "'period' may say when a row happened"),
        ("1990 + n // 25 as year_built", None, ""),
    ],
)
def test_a_date_is_the_clock_unless_it_is_shown_not_to_be(caplog, dates, clock, doubt):
    assert plan_of(f"n % 30 as customer, {dates}, {NOISE} as y", target="y").folds.time == clock
    assert doubt in caplog.text if doubt else not caplog.text


def test_an_id_that_lives_at_one_time_gets_no_weights(caplog):
    items = f"n % 30 as customer, n // 4 as order_id, {DAY} as ordered_at, {NOISE} as y"
    assert plan_of(items, target="y").having(Role.ID) == ["customer"]
    plan_of(items, target="y", roles={"order_id": Role.ID})
    assert "'order_id' can get no weights: each value has one 'ordered_at'" in caplog.text


@pytest.mark.parametrize(
    ("cells", "role"),
    [
        ("if(n % 5 < 2, 'c' || n // 5 % 4, 'guest ' || n * 7)", Role.ID),
        ("if(n % 5 < 2, 'none', 'guest ' || n * 7)", Role.UNUSABLE),
        ("format('${:,}', 500 * (1 + n % 150))", Role.MISTYPED),
        ("n % 150 || '%'", Role.MISTYPED),
        ("if(n % 2 = 0, '$' || n % 150, n % 150 || '%')", Role.ID),
    ],
)
def test_text_with_many_values_is_an_id_if_some_recur_and_it_is_no_amount(cells, role):
    assert plan_of(f"{cells} as buyer, {NOISE} as y", target="y").choices["buyer"].role is role


@pytest.mark.parametrize(
    ("others", "folds"),
    [("", Folds("day")), (f", {DAY} as sold", Folds("sold", group="day"))],
)
def test_a_date_whose_rows_share_their_outcome_keeps_them_together(others, folds):
    items = f"n as id {others}, date '2024-01-01' + (n % 24)::int as day, hash(n % 24) % 1000 as y"
    plan = plan_of(items, target="y")
    assert plan.folds == folds
    assert plan.choices["day"].role is (Role.GIVEAWAY if others else Role.FOLD_KEY)


@pytest.mark.parametrize(
    ("items", "where"),
    [
        ("n % 5 > 0 as is_train", "is_train = true"),
        ("(n % 5 = 0)::int as IsTest", "IsTest = 0"),
        ("n % 5 = 0 as is_test, (n % 5 > 1)::double as train_flag", "train_flag = 1"),
        ("if(n % 5 = 0, 'Y', 'N') as holdout", "holdout = 'N'"),
        ("['train', 'test', '1 kg'][n % 3 + 1] as part", "part = 'train'"),
        ("n % 5 = 0 as train", None),
        ("n % 2 as test", None),
        ("n % 5 > 0 as is_valid", None),
        ("n % 3 as is_test", None),
    ],
)
def test_a_split_is_found_however_it_is_written(items, where):
    plan = plan_of(items)
    assert (plan.split and f"{plan.split.column} = {plan.split.value_sql}") == where
    assert plan.having(Role.SPLIT) == (list(plan.choices) if where else [])


def test_whole_numbers_are_ids_by_their_name_or_by_how_they_act():
    items = f"""n % 31 as CustomerNumber, n % 37 as kunde, n % 41 as age, n % 43 as customers,
        n % 2 as student, hash(kunde) % 100 + 2 * age + {NOISE} / 2 as y"""
    assert plan_of(items, target="y").having(Role.ID) == ["CustomerNumber", "kunde"]


def test_a_first_column_of_amounts_that_all_differ_is_no_key():
    assert plan_of("n * n as population").key is None
    assert plan_of("n + n // 3 + 5000 as line").key == "line"


def test_classes_that_are_spelled_in_several_ways_draw_a_warning(caplog):
    plan_of("['Yes', 'YES ', 'No'][n % 3 + 1] as y", target="y")
    assert "has 3 classes, since 'YES ' and 'Yes' count as different ones" in caplog.text


def test_times_that_all_differ_are_no_key():
    times = "(timestamp '2024-01-01' + to_hours(n))::varchar"
    plan = plan_of(f"{times} as created_at, n % 30 as customer, {NOISE} as y", target="y")
    assert (plan.choices["created_at"].role, plan.folds) == (Role.TIME, Folds("created_at"))
    plan = plan_of(f"{times} || '+01:00' as created_at")
    assert plan.choices["created_at"] == (
        Role.MISTYPED,
        "times as text, with offsets such as +01:00",
    )
    with pytest.raises(BertsortError, match="with offsets such as"):
        plan_of(f"{times} || '+01:00' as created_at", time="created_at")


def test_a_first_column_that_predicts_is_no_key_in_silence(caplog):
    items = f"n * 7 % 600 as {{}}, n * 7 % 600 + 3 * ({NOISE}) as y"
    assert plan_of(items.format("sales_rank"), target="y").having(Role.NUMBER) == ["sales_rank"]
    assert plan_of(f"n as line, {NOISE} as y", target="y").key == "line"
    assert not caplog.text
    assert plan_of(items.format("place"), target="y").key == "place"
    assert "'place' is taken for the key and gives no feature, though it explains" in caplog.text


@pytest.mark.parametrize(
    ("items", "fold_key", "cause"),
    [
        (f"{DAY} as y", None, "must hold numbers, true and false, or classes"),
        ("1 as y", None, "fewer than two values"),
        ("n % 3 || '.5' as y", None, "would be learned as classes"),
        ("'class ' || n as y", None, "the limit is 100 classes"),
        (
            "['Yes', '', 'No'][n % 3 + 1] as y",
            None,
            "blank text, which would be learned as a class",
        ),
        ("n as y, n % 4 as till", "till", "needs at least 5 values"),
    ],
)
def test_a_target_or_a_fold_key_that_cannot_serve_is_refused(items, fold_key, cause):
    with pytest.raises(BertsortError, match=cause):
        plan_of(items, target="y", fold_key=fold_key)
