"""The SQL encoders in one real dbt build, against scikit-learn and pandas."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import OneHotEncoder, TargetEncoder

from tests.dbt_project import DbtProject
from tests.dictionary.fitting import ID_TEXTS, bucket, sales

AWKWARD = ["A", "a", "A+", "it's", 'say "hi"', "{{ x }}", "back\\", "007", "7", "", "null", None]
IDS = ["customer", "product"]
SALES, TRAIN = "source('raw', 'sales')", 'where="day < 8"'
STEADY = [
    "day < 8 -- until now()",
    """"a b" in ('x', 'it''s now()') and not now""",
    "extract(year from day) = 2024 or day >= date '2024-01-01' + interval 3 day",
    "hash(day) % 10 < 8.5e0 and day.part is not null",
]
UNSTEADY = [
    "day > now()",
    "day > transaction_timestamp() - interval 1 day",
    "day > current_date",
    "day > 'Today'::date",
    "age(day) < interval 1 day",
    "main.my_macro(day)",
    "day in (select 1)",
    "day > $cutoff",
    "gone = 1",
]


def call(macro, arguments, relation=SALES):
    return f"{{{{ bertsort_sql.{macro}({relation}, {arguments}) }}}}"


def means(target="margin", more="fold_key='sale_id', smoothing='auto'"):
    return call("target_means", f"{IDS}, '{target}', {TRAIN}, {more}")


def encode(fitted, more="fold_key='sale_id'", relation=SALES):
    return call("target_encode", f"{IDS}, means=ref('{fitted}'), {more}", relation)


MODELS = {
    "auto_means": means(),
    "auto": encode("auto_means"),
    "smoothed_means": means(more="fold_key='sale_id', smoothing=20"),
    "smoothed": encode("smoothed_means"),
    "pooled_means": means(more="fold_key='sale_id'"),
    "pooled": encode("pooled_means"),
    "pinned_means": means(more="fold_key='sale_id', freeze=true"),
    "filters": " union all ".join(
        f"select {position} as position, {{{{ bertsort_sql._can_reapply({text!r}, "
        "['day', 'now', 'a b', 'gone'], ['day', 'now', 'a b']) }} as is_steady"
        for position, text in enumerate([*STEADY, *UNSTEADY])
    ),
    "binary_means": means("returned"),
    "binary": encode("binary_means"),
    "multiclass_means": means(
        "tier", "fold_key='sale_id', smoothing='auto', classes=['low', 'mid', 'top']"
    ),
    "multiclass": encode("multiclass_means"),
    "plain_means": means(more="fold_key=none, smoothing=0"),
    "plain": encode("plain_means", "fold_key=none"),
    "no_day": f"select * exclude (day) from {{{{ {SALES} }}}}",
    "in_doubt": encode("auto_means", relation="ref('no_day')"),
    "told": encode("auto_means", "fold_key='sale_id', trained='sale_id < 1600'", "ref('no_day')"),
    "counts": call("level_counts", f"['customer', 'awkward', 'channel'], {TRAIN}"),
    "frequency": call("frequency_encode", "['customer', 'awkward'], ref('counts')"),
    "frequency_rows": call("frequency_encode", "'customer', ref('counts'), normalize=false"),
    "capped": call("one_hot_encode", "'customer', ref('counts'), max_levels=4"),
    "common": call("one_hot_encode", "'customer', ref('counts'), max_levels=99, min_rows=12"),
    "awkward_flags": call("one_hot_encode", "'awkward', ref('counts')"),
    "listed": call("one_hot_encode", "'product', levels={'product': [2.0, 3]}"),
    "hashed": call("hash_encode", "['awkward', 'product'], buckets=16"),
    "hashed_flags": call("hash_encode", "'awkward', buckets=3, one_hot=true"),
    "history": call("target_history", "'awkward', 'margin', known_at='day'"),
    "past": call("point_in_time_encode", "'awkward', ref('history'), as_of='day', smoothing=5"),
    "id_texts": " union all ".join(
        f"select {position} as position, {{{{ bertsort_sql._id_text('x') }}}} as text "
        f"from (select {sql} as x)"
        for position, (sql, _) in enumerate(ID_TEXTS)
    ),
}
REFUSED = {
    "text_target": (means("tier"), "the target 'tier' is VARCHAR"),
    "infinite_target": (means("huge"), "has infinite values"),
    "no_rows": (call("level_counts", "'customer', where='false'"), "there are no rows to fit"),
    "no_column": (call("hash_encode", "'custmer', 4"), "Column 'custmer' does not exist"),
    "other_key": (encode("auto_means", "fold_key='day'"), "was trained with 'sale_id'"),
    "no_folds": (encode("plain_means"), "was fitted without folds"),
    "wrong_table": (encode("counts"), "counts has no column 'mean'"),
    "unfitted": (call("frequency_encode", "'day', ref('counts')"), "'day' is not fitted in counts"),
    "own_target": (
        "{% if execute %}" + call("target_means", "'margin', 'Margin', 'sale_id'") + "{% endif %}",
        "no other role",
    ),
    "twice": (encode("auto_means", relation="ref('auto')"), "already has a column 'customer_mean'"),
    "no_key": (f"{{% if execute %}}{call('target_means', '[1], 2')}{{% endif %}}", "fold_key is"),
    "no_buckets": (
        f"{{% if execute %}}{call('hash_encode', '[], 0')}{{% endif %}}",
        "buckets must",
    ),
}


def unseen_ids(name, max_share):
    arguments = {"weights": "ref('counts')", "max_share": max_share}
    return {"bertsort_sql.unseen_ids": {"name": name, "arguments": arguments}}


@pytest.fixture(scope="module")
def rows():
    rows = sales(n_customers=200)
    rows.loc[1900:, "customer"] = "stranger"
    rows["awkward"] = pd.Series(np.random.default_rng(0).choice(AWKWARD, 2000), dtype=object)
    return rows.assign(huge=np.inf)


@pytest.fixture(scope="module")
def built(tmp_path_factory, rows):
    project = DbtProject(tmp_path_factory.mktemp("encoders"))
    with duckdb.connect(project.database) as connection:
        connection.from_df(rows).create("sales")
        connection.execute("alter table sales alter awkward type varchar collate nocase")
    tests = [unseen_ids("few_unseen", 0.06), unseen_ids("fewer_unseen", 0.04)]
    columns = [{"name": "customer", "quote": True, "data_tests": tests}]
    project.write_yaml(
        "models/schema.yml",
        {
            "sources": [{"name": "raw", "schema": "main", "tables": [{"name": "sales"}]}],
            "models": [{"name": "frequency", "columns": columns}],
        },
    )
    project.write_models(**MODELS, **{name: sql for name, (sql, _) in REFUSED.items()})
    project.dbt("build", succeeds=False)
    project.first_results = project.results()
    return project


def added(project, model):
    """The columns that a model adds to the sales, which it must keep one for one."""
    assert project.first_results[model]["status"] == "success", project.first_results[model]
    with duckdb.connect(project.database) as connection:
        table = connection.sql(f'from "{model}" order by sale_id').df()
    assert table["sale_id"].tolist() == list(range(2000))
    return table.loc[:, "huge":].iloc[:, 1:]


@pytest.mark.parametrize(
    ("model", "target", "smooth"),
    [
        ("auto", "margin", "auto"),
        ("smoothed", "margin", 20),
        ("binary", "returned", "auto"),
        ("multiclass", "tier", "auto"),
    ],
)
def test_target_encoding_is_scikit_learns_given_the_same_folds(built, rows, model, target, smooth):
    train, new = rows[:1600], rows[1600:]
    folds = np.array([bucket(str(key), 5) for key in train["sale_id"]])

    def encoded(known, wanted):
        return TargetEncoder(smooth=smooth).fit(known[IDS], known[target]).transform(wanted[IDS])

    crossed = np.stack([encoded(train[folds != fold], train) for fold in range(5)])
    expected = np.vstack([crossed[folds, np.arange(1600)], encoded(train, new)])
    assert added(built, model).to_numpy() == pytest.approx(expected, abs=1e-9)


def test_the_default_smoothing_is_the_one_way_analysis_of_variance(built, rows):
    groups, overall = rows[:1600].groupby("customer")["margin"], rows["margin"][:1600].mean()
    n, level_means = groups.size(), groups.mean()
    within = (groups.var(ddof=0) * n).sum() / (1600 - len(n))
    between = ((n * (level_means - overall) ** 2).sum() - (len(n) - 1) * within) / (
        1600 - (n**2).sum() / 1600
    )
    shrunken = overall + (level_means - overall) * n / (n + within / between)
    expected = rows["customer"][1600:].map(shrunken).fillna(overall)
    assert added(built, "pooled")["customer_mean"][1600:].tolist() == pytest.approx(list(expected))


def test_a_filter_is_applied_again_only_if_all_of_it_is_known_to_be_steady(built):
    found = [
        is_steady for (is_steady,) in built.query("select is_steady from filters order by position")
    ]
    assert dict(zip(STEADY + UNSTEADY, found, strict=True)) == {
        text: text in STEADY for text in STEADY + UNSTEADY
    }


def test_the_papers_target_encoding_is_the_plain_mean(built, rows):
    train = rows[:1600]
    expected = rows["customer"].map(train.groupby("customer")["margin"].mean())
    expected = expected.fillna(train["margin"].mean())
    assert added(built, "plain")["customer_mean"].tolist() == pytest.approx(expected.tolist())


def test_a_row_that_may_have_been_trained_on_is_encoded_out_of_fold(built):
    certain, in_doubt = added(built, "auto"), added(built, "in_doubt")
    assert in_doubt[:1600].equals(certain[:1600])
    assert (in_doubt != certain)["product_mean"][1600:].all()
    assert added(built, "told").equals(certain)


def test_frequency_is_the_share_of_training_rows(built, rows):
    counts = rows["customer"].map(rows["customer"][:1600].value_counts()).fillna(0)
    assert added(built, "frequency_rows")["customer_frequency"].tolist() == counts.tolist()
    shares = added(built, "frequency")
    assert shares["customer_frequency"].tolist() == pytest.approx((counts / 1600).tolist())
    awkward = rows["awkward"].tolist()
    expected = [awkward[:1600].count(level) / 1600 for level in awkward]
    assert shares["awkward_frequency"].tolist() == pytest.approx(expected)


def test_one_hot_with_a_bucket_for_rare_levels_is_scikit_learns(built, rows):
    encoder = OneHotEncoder(
        min_frequency=12, handle_unknown="infrequent_if_exist", sparse_output=False
    )
    expected = encoder.fit(rows[["customer"]][:1600]).transform(rows[["customer"]])
    assert added(built, "common").to_numpy().tolist() == expected.tolist()


def test_one_hot_keeps_the_commonest_levels(built, rows):
    counts = rows["customer"][:1600].value_counts().sort_index()
    commonest = sorted(counts.sort_values(ascending=False, kind="stable").index[:4])
    flags = added(built, "capped")
    assert list(flags) == [*(f"customer_is_{level}" for level in commonest), "customer_other"]
    assert (flags["customer_other"] == ~rows["customer"].isin(commonest)).all()


def test_every_awkward_level_gets_its_own_flag(built, rows):
    flags = added(built, "awkward_flags")
    assert (flags.sum(axis=1) == 1).all()
    levels = [set(rows["awkward"][flags[name] == 1]) for name in flags]
    assert levels == [*({level} for level in sorted(AWKWARD[:-1])), {None}, set()]


def test_listed_levels_need_no_fitted_table(built, rows):
    assert (added(built, "listed")["product_is_2"] == (rows["product"] == 2)).all()


def test_a_bucket_comes_from_the_md5_of_the_ids_text(built, rows):
    hashed = added(built, "hashed")
    assert hashed["awkward_bucket"].tolist() == [bucket(each, 16) for each in rows["awkward"]]
    assert hashed["product_bucket"].tolist() == [bucket(str(each), 16) for each in rows["product"]]
    expected = np.eye(3)[[bucket(each, 3) for each in rows["awkward"]]]
    assert added(built, "hashed_flags").to_numpy().tolist() == expected.tolist()


def test_a_point_in_time_mean_sees_strictly_earlier_rows(built, rows):
    found = added(built, "past")["awkward_past_mean"]
    assert found[rows["day"] == 0].isna().all()
    for (day, level), group in rows[200:].groupby(["day", rows["awkward"].map(repr)]):
        earlier = rows[rows["day"] < day]
        own = earlier["margin"][earlier["awkward"].map(repr) == level]
        expected = (own.sum() + 5 * earlier["margin"].mean()) / (len(own) + 5)
        assert found[group.index].to_numpy() == pytest.approx(expected)


def test_the_macros_give_ids_the_same_text_as_python(built):
    found = built.query("select text from id_texts order by position")
    assert found == [(text,) for _, text in ID_TEXTS]


def test_unseen_ids_fails_only_above_its_share(built):
    statuses = [built.first_results[name]["status"] for name in ("few_unseen", "fewer_unseen")]
    assert statuses == ["pass", "fail"]


@pytest.mark.parametrize("model", REFUSED)
def test_a_mistake_is_refused_with_its_cause(built, model):
    assert REFUSED[model][1] in built.first_results[model]["message"]


def test_fitted_tables_survive_an_empty_run(built):
    fitted = ["auto_means", "counts", "history"]
    before = [built.query(f"from {name} order by all") for name in fitted]
    built.dbt("run", "--empty", "--select", *fitted)
    assert [built.query(f"from {name} order by all") for name in fitted] == before
