"""The role that each column gets, and what the folds go by. No case needs a language model."""

import duckdb
import numpy as np
import pandas as pd
import pytest

from bertsort_sql.errors import BertsortError
from bertsort_sql.lookup import FitRequest, Source
from bertsort_sql.ordering import SortSettings
from bertsort_sql.plan import DuckDbTable, Folds, Role, Split, plan_table
from bertsort_sql.sources.duckdb_values import observation_sql, read_observed

CONNECTION = duckdb.connect()
NOISE = "hash(n) % 1000 / 7"


def plan_of(rows, **roles):
    """`rows` is a frame, or select items for each `n` of 600."""
    query = f"select {rows} from range(600) as t(n)" if isinstance(rows, str) else "from rows"
    CONNECTION.execute(f"create or replace table planned as {query}")
    types = {name: own for name, own, *_ in CONNECTION.sql("describe planned").fetchall()}

    def observe(scans):
        ((cell,),) = CONNECTION.sql(observation_sql("planned", scans, True)).fetchall()
        return read_observed(cell)

    columns = {name: name for name in types}
    table = DuckDbTable(CONNECTION, "planned", columns, Source("planned", types, observe))
    return plan_table(table, SortSettings(model="small"), FitRequest(), **roles)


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


def test_dates_that_cannot_be_the_clock_draw_a_warning(caplog):
    plan = plan_of(f"if(n = 0, 'unknown', ({DAY})::varchar) as sold, {NOISE} as y", target="y")
    assert plan.folds.time is None
    assert "'sold' holds dates, but not all" in caplog.text


@pytest.mark.parametrize(
    ("items", "fold_key", "cause"),
    [
        (f"{DAY} as y", None, "must hold numbers, true and false, or classes"),
        ("1 as y", None, "fewer than two values"),
        ("n % 3 || '.5' as y", None, "would be learned as classes"),
        ("'class ' || n as y", None, "the limit is 100 classes"),
        ("n as y, n % 4 as till", "till", "needs at least 5 values"),
    ],
)
def test_a_target_or_a_fold_key_that_cannot_serve_is_refused(items, fold_key, cause):
    with pytest.raises(BertsortError, match=cause):
        plan_of(items, target="y", fold_key=fold_key)
