"""`bertsort-sql diff`, on the fits of TableEncoder and on all the tables of a dbt project."""

import json
import re
import warnings
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import typer
from typer.testing import CliRunner

from bertsort_sql import TableEncoder
from bertsort_sql.cli.diff import diff as command
from bertsort_sql.cli.options import with_groups
from bertsort_sql.encoding.whole_table import describe_fit, why_no_features
from bertsort_sql.tables.manifest import FittedColumn, Manifest, Role
from bertsort_sql.tables.saved_fit import SavedFit
from tests.api.orders import orders
from tests.stored_formats.shop import FITTED, SALES

ROWS, MARGIN = orders(800)
CROSSED = {"crosses": [["customer_id", "item"]], "vector_size": 2, "least_gain": 0}
STORED = Path(__file__).parents[1] / "stored_formats"


def fit_of(rows, target=None, **arguments):
    orderings = {"not_scales": list({"channel"} & {*rows})}  # so that no model loads
    with warnings.catch_warnings(action="ignore"):
        return TableEncoder(orderings=orderings, **arguments).fit(rows, target).fit_


def edited(fit, name, items="", where="true", manifest=None):
    """With `items` replacing columns of one table, or with only some of its rows."""
    replaced = f"replace ({items})" if items else ""
    query = f"select * {replaced} from fitted where {where}"
    table = duckdb.from_arrow(fit.tables[name]).query("fitted", query).to_arrow_table()
    return SavedFit(manifest or fit.manifest, fit.tables | {name: table})


def changing(column, new, where):
    return f"case when {where} then {new} else {column} end as {column}"


def project_fit(tables, columns=("customer", "load"), **keys):
    described = [FittedColumn(name=n, role=Role.ID, reason="", sql_type="") for n in columns]
    fit = SavedFit(Manifest(columns=described, **keys), tables)
    if not why_no_features(fit):
        fit.manifest.features = [feature.name for feature in describe_fit(fit)]
    return fit


def shop(version="v3"):
    tables = {name: pq.read_table(STORED / version / f"{name}.parquet") for name in FITTED}
    return project_fit(tables, frequencies=["counts"])


@pytest.fixture(scope="module")
def fit():
    return fit_of(ROWS, MARGIN, weights=CROSSED)


@pytest.fixture
def diff(tmp_path, monkeypatch):
    """Gives the exit status and all that is printed. The fits stay as old.zip and new.zip."""
    monkeypatch.chdir(tmp_path)
    app = typer.Typer()
    app.command()(with_groups(command))

    def run(old, new, *options, data=None):
        for name, each in (("old.zip", old), ("new.zip", new)):
            Path(name).write_bytes(each if isinstance(each, bytes) else each.as_bytes())
        if data is not None:
            pq.write_table(pa.table(data), "rows.parquet")
            options += ("--data=rows.parquet",)
        result = CliRunner().invoke(app, ["old.zip", "new.zip", *options])
        return result.exit_code, result.output

    return run


SAME = (0, "No change.\n")


def test_a_refit_on_the_same_rows_is_no_change(diff, fit):
    shuffled = ROWS.sample(frac=1, random_state=0)
    refit = fit_of(shuffled, MARGIN[shuffled.index], weights=CROSSED)
    assert refit.as_bytes() != fit.as_bytes()
    assert diff(fit, refit) == diff(fit, refit, data=ROWS) == SAME


def test_the_last_bits_and_the_order_of_stored_rows_are_no_change(diff, fit):
    items = "weight * (1 + 1e-14) as weight, [w + 1e-15 for w in fold_weights] as fold_weights"
    assert diff(fit, edited(fit, "weights", items, "true order by hash(id, step)")) == SAME


def test_what_gives_no_feature_is_no_change(diff):
    old = fit_of(ROWS[["size", "channel", "note"]])
    spelled = ROWS.assign(size=ROWS["size"].where(ROWS.index % 9 > 0, ROWS["size"].str.lower()))
    assert diff(old, fit_of(spelled[["order_id", "size", "channel"]][:500])) == SAME


def test_a_projects_fit_equals_a_notebooks_under_other_names(diff, fit):
    tables = {f"orders_{name}": table for name, table in fit.tables.items()}
    manifest = fit.manifest.model_copy(update={"plans": ["orders"], "n_rows": None})
    assert diff(fit, SavedFit(manifest, tables)) == SAME


def test_ranks_are_shown_before_and_after(diff):
    old = fit_of(pd.DataFrame({"size": ["S", "M", "L", "XL"]}))
    new = fit_of(pd.DataFrame({"size": ["XS", "S", "M", "L"]}))
    assert diff(old, new, data={"size": ["S", "M", None, "?"]}) == (
        1,
        """\
size: 2 of 4 rows (50%)
  1 new level: XS (0)
  1 lost level: XL (3)
  3 ranks moved: S (0 -> 1), M (1 -> 2), L (2 -> 3)
    before: S < M < L < XL
    after:  XS < S < M < L

Counted in rows.parquet: 2 of 4 rows (50%) get other features.
""",
    )
    assert "size: the old fit has no counts" in diff(old, new)[1]
    status, said = diff(old, new, data={"size": ["?"]})
    assert status == 1
    assert "0 of 1 row (0%)" in said


def test_a_new_flag_touches_only_its_own_rows_and_needs_a_new_model(diff):
    rows = ROWS[["channel"]]
    later = rows.replace("shop's", "app\x1b[2J")
    status, said = diff(fit_of(rows), fit_of(later))
    assert status == 1
    assert f"channel: about {rows.channel.str.contains('shop').sum()} of 800 rows" in said
    assert r"1 new feature: 'channel_is_app\x1b[2J'" in said
    assert "channel_other" not in said
    assert "\x1b" not in said
    assert "Estimated from the old fit's counts" in said
    assert "must be retrained" in said


def test_a_flags_name_may_pass_to_another_level(diff):
    rows = ROWS[["channel"]]
    said = diff(fit_of(rows), fit_of(rows.replace("null", "web")))[1]
    assert "channel_is_null moved for 2 of 5 levels" in said


def test_a_new_tick_box_touches_the_rows_that_tick_it(diff):
    later = ROWS[["extras"]].assign(extras=ROWS.extras.str.replace("express", "by bike"))
    said = diff(fit_of(ROWS[["extras"]]), fit_of(later), data=later)[1]
    assert said.startswith(f"extras: {later.extras.str.contains('bike').sum()} of 800 rows")
    assert "1 new feature: extras_has_by bike\n  1 lost feature: extras_has_express\n" in said


def test_a_time_changes_with_its_parts_and_with_having_a_zone(diff):
    def fit_as(times):
        return fit_of(times.to_frame())

    hours, utc = ROWS.ordered_at, ROWS.ordered_at.dt.tz_localize("UTC")
    assert "1 lost feature: ordered_at_hour" in diff(fit_as(hours), fit_as(hours.dt.date))[1]
    said = diff(fit_as(hours), fit_as(utc))[1]
    assert "it was read as times with no zone, and now as times with a zone, in UTC" in said
    assert diff(fit_as(utc), fit_as(utc.dt.tz_convert("Asia/Tokyo"))) == SAME


def test_a_role_that_changed_touches_every_row(diff):
    status, said = diff(fit_of(ROWS[["size"]]), fit_of(ROWS[["size"]], roles={"size": "flags"}))
    assert status == 1
    assert said.startswith("size: every row\n  role: scale -> flags")
    assert "1 lost feature: size_ord\n" in said


def test_flags_that_only_one_fit_has_touch_their_rows(diff):
    both = fit_of(ROWS[["size", "price"]], roles={"size": "flags"})
    status, said = diff(both, fit_of(ROWS[["price"]]))
    assert status == 1
    assert f"{len(ROWS):,} of {len(ROWS):,} rows" in said


def test_features_with_the_same_names_may_have_changed(diff):
    rows = ROWS[["price", "is_member"]]
    old = fit_of(rows)
    assert "role: boolean -> number" in diff(old, fit_of(rows.astype(float) * 2.5))[1]
    assert "another order" in diff(old, fit_of(rows[["is_member", "price"]]))[1]


def test_the_largest_moves_are_named_and_their_rows_estimated(diff, fit):
    moves = "weight + if(id = '7', 2, 0.5)"
    where = "id_column = 'customer_id' and id in ('3', '7')"
    status, said = diff(fit, edited(fit, "weights", changing("weight", moves, where)))
    assert status == 1
    assert said.startswith(f"customer_id: about {ROWS.customer_id.isin([3, 7]).sum()} of 800 rows")
    assert "customer_id_weight moved for 2 of 40 IDs, by 1.25 on average" in said
    assert re.search(r"most: 7 \(.*\), 3 \(", said)
    assert "retrained" not in said


def test_a_cross_comes_and_goes(diff, fit):
    status, said = diff(fit_of(ROWS, MARGIN, weights={"crosses": []}), fit)
    assert status == 1
    assert "customer_id x item: every row\n  4 new features: customer_id_item_affinity," in said


def test_a_real_refit_names_the_ids_that_came_and_went(diff, fit):
    rows, margin = orders(800, seed=1)
    rows["customer_id"] = rows.customer_id.replace(5, 99)
    status, said = diff(fit, fit_of(rows, margin, weights=CROSSED), data=rows)
    assert status == 1
    assert "  1 new ID: 99\n  1 lost ID: 5\n" in said
    assert "vectors behind its affinity moved" in said


def test_a_fit_of_classes_has_a_line_for_each_class_that_moved(diff):
    old = fit_of(ROWS[["order_id", "customer_id"]], pd.qcut(MARGIN, 3, ["a", "b", "c"]).astype(str))
    new = edited(old, "weights", changing("weight", "weight + 1", "class = 'b' and id = '7'"))
    said = diff(old, new)[1]
    assert re.findall(r"(\w+) moved for 1 of 40", said) == ["customer_id_weight_b"]
    assert f"about {(ROWS.customer_id == 7).sum()} of 800 rows" in said


@pytest.mark.parametrize("seed", range(12))
def test_the_counted_rows_are_those_whose_transform_differs(diff, fit, seed):
    def some(one_in):
        return f"hash(id, other_id, kind, id_column, {seed}) % {one_in} = 0"

    rng, new = np.random.default_rng(seed), fit
    edits = [
        ("weights", changing("weight", "weight + 0.1", f"kind = 'weight' and {some(9)}"), "true"),
        ("weights", changing("weight", "weight * 1.001", f"kind = 'pair' and {some(9)}"), "true"),
        ("weights", changing("weight", "-weight", f"kind = 'vector' and {some(19)}"), "true"),
        ("weights", changing("id_count", "id_count + 1", some(19)), "true"),
        ("weights", "", f"kind not in ('weight', 'pair') or not {some(19)}"),
        ("orderings", changing("rank", "rank + 0.5", "value = 'M'"), "true"),
        ("orderings", "", "value is distinct from 'XL'"),
    ]
    for at in rng.permutation(len(edits))[: rng.integers(1, 4)]:
        new = edited(new, *edits[at])
    rows = orders(300, seed + 1)[0]
    rows["customer_id"] = rows.customer_id + rng.integers(3)
    rows["size"] = rows["size"].mask(rows.index % 7 == 0, rows["size"].str.lower() + " ")
    rows[["size", "item"]] = rows[["size", "item"]].mask(rng.random((300, 2)) < 0.05)

    status, said = diff(fit, new, data=rows)
    with warnings.catch_warnings(action="ignore"):
        before, after = (TableEncoder.load(f"{n}.zip").transform(rows) for n in ("old", "new"))
    differs = (before != after) & ~(before.isna() & after.isna())
    assert status == 1
    assert f"Counted in rows.parquet: {differs.any(axis=1).sum()} of 300 rows" in said
    for column in ("size", "customer_id", "item"):
        own = differs.filter(regex=f"^{column}_(ord|weight|count|spread)$").any(axis=1).sum()
        assert int(("0", *re.findall(rf"^{column}: (\d+) of", said, re.M))[-1]) == own


@pytest.mark.parametrize(
    ("items", "line"),
    [
        ("list_reverse(fold_weights) as fold_weights", "the out-of-fold values moved"),
        (changing("value", "value + 1", "kind = 'span'"), "weights\n  the spans of time changed"),
    ],
)
def test_what_only_training_rows_get_has_its_own_line(diff, fit, items, line):
    status, said = diff(fit, edited(fit, "weights", items), data=ROWS)
    assert status == 1
    assert line in said
    assert "cannot be counted" in said


@pytest.mark.parametrize("version", ["v1", "v2", "v3"])
def test_a_projects_tables_equal_themselves_in_any_order(diff, version):
    old = new = shop(version)
    for name in FITTED:
        new = edited(new, name, "now()::timestamp as fitted_at", "true order by hash(fitted)")
    assert diff(old, new) == SAME


@pytest.mark.parametrize(
    ("table", "items", "line"),
    [
        ("history", changing("total", "total + 1", "id = 'c1'"), "its history changed"),
        ("history", changing("total", "total + 1", "kind = 'prior'"), "its history changed"),
        ("history", "known_at + 1 as known_at", "its history changed"),
        ("means", changing("mean", "mean + 1", "id = 'c1'"), "customer_mean moved for 1 of 7"),
        ("means", changing("mean", "mean + 1", "kind = 'prior'"), "customer_mean of an unseen ID"),
        ("means", "list_reverse(fold_means) as fold_means", "out-of-fold"),
        ("counts", "frequency / 2 as frequency", "customer_frequency moved for 7 of 7"),
        ("counts", "n_rows * 2 as n_rows", "normalize=false"),
        ("orderings", "scale_max + 1 as scale_max", "scale=true"),
        ("orderings", "upper(label) as label", "its labels changed"),
        ("id_weights", changing("watermark", "'3'", "kind = 'model'"), "which rows are training"),
        ("id_weights", "null::blob as network_state", "score_dictionary"),
        ("id_weights", "[2 * x for x in id_state] as id_state", "the next online run"),
    ],
)
def test_all_that_a_later_build_reads_is_compared(diff, table, items, line):
    status, said = diff(shop(), edited(shop(), table, items))
    assert status == 1
    assert line in said


def test_a_history_comes_and_goes(diff):
    tables = {name: table for name, table in shop().tables.items() if name != "history"}
    without = project_fit(tables, frequencies=["counts"])
    assert "its history is gone" in diff(shop(), without)[1]
    assert "it has a history" in diff(without, shop())[1]


def test_flags_that_are_settled_stay_as_the_counts_go_on(diff):
    old = project_fit({"counts": shop().tables["counts"]})
    levels = [[row["id"], row["n_rows"]] for row in old.tables["counts"].to_pylist() if row["id"]]
    settled = {"columns": ["customer"], "flag_levels": {"customer": levels}}
    details = changing("details", f"'{json.dumps({'encoding': settled})}'", "kind = 'model'")
    assert diff(old, edited(old, "counts", f"n_rows + 5 as n_rows, {details}")) == SAME
    assert "max_levels" in diff(old, edited(old, "counts", "n_rows + 5 as n_rows"))[1]


def test_two_tables_for_one_column_go_by_their_names(diff):
    one = shop().tables["means"]
    two = edited(shop(), "means", "mean * 2 as mean").tables["means"]
    old = project_fit({"of_margin": one, "of_price": two})
    assert diff(old, project_fit({"of_price": two, "of_margin": one})) == SAME
    said = diff(old, project_fit({"of_margin": one, "of_price": one}))[1]
    assert re.findall("^customer, in (.*):", said, re.M) == ["of_price"]


def test_rows_need_only_some_columns_of_a_whole_project(diff):
    new = edited(shop(), "orderings", "rank + 1 as rank")
    new = edited(new, "means", changing("mean", "mean + 1", "id = 'c1'"))
    said = diff(shop(), new, data=duckdb.sql(f"select customer from ({SALES.format(70)})").df())[1]
    assert "customer: 10 of 70 rows" in said
    assert "load: not in rows.parquet" in said
    assert diff(shop(), new, data={"price": [1]})[0] == 2


def test_a_files_heading_serves_both_fits(diff):
    old = fit_of(pd.DataFrame({"Shirt size": ["S", "M", "L"]}))
    new = fit_of(pd.DataFrame({"shirt_size": ["S", "M", "L"]}))
    new.manifest.columns[0].heading = "Shirt size"
    Path("rows.csv").write_text("Shirt size,n\nS,1\nM,2\n")
    status, said = diff(old, new, "--data=rows.csv")
    assert status == 1
    assert "Counted in rows.csv: 2 of 2 rows" in said


def test_each_fit_reads_a_file_in_its_own_way(diff):
    Path("rows.csv").write_text("zip\n" + "01119\n02134\n" * 10)
    numbers, texts = (
        fit_of(pd.read_csv("rows.csv", dtype=kind), roles={"zip": "flags"}) for kind in (int, str)
    )
    swapped = fit_of(pd.read_csv("rows.csv").replace(1119, 1120), roles={"zip": "flags"})
    assert "Counted in rows.csv: 10 of 20 rows" in diff(numbers, swapped, "--data=rows.csv")[1]
    said = diff(numbers, texts, "--data=rows.csv")[1]
    assert "Counted in rows.csv: 20 of 20 rows" in said
    assert "says little" not in said
    said = diff(numbers, swapped, data={"zip": ["01119"] * 19 + ["2134", None]})[1]
    assert "But in zip, either fit knows only 1 of 20 values" in said


def test_an_error_exits_with_2(diff, fit):
    unreadable = edited(shop(), "means", changing("details", "'{'", "kind = 'model'"))
    for (status, said), cause in [
        (diff(fit, fit.as_bytes()[:-200]), "new.zip is damaged"),
        (diff(unreadable, shop()), "old.zip is damaged"),
        (diff(fit, fit, "--max-gb=1e-6"), "old.zip is too large"),
        (
            diff(fit, fit, data=ROWS.drop(columns="item")),
            "lacks columns that the fits encode: item",
        ),
    ]:
        assert status == 2
        assert said.startswith("Error: ")
        assert cause in said
