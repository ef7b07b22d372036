"""`init`, `save` and `restore` on DuckDB."""

import shutil

import numpy as np
import pandas as pd
import pytest

from bertsort_sql import BertsortError, BertsortWarning, TableEncoder
from bertsort_sql.tables.saved_fit import read_fit
from tests.api.orders import encoder, orders
from tests.cli.command_line import refusal, run
from tests.nights import whole_table
from tests.nights.nightly import INCREMENTAL, VIEW, call, noise, raw
from tests.nights.whole_table import LONGEST, SHORT, Shop, assert_same
from tests.plan.test_joint_groups import households


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    return whole_table.live(tmp_path_factory.mktemp("whole_table"))


class TestAProjectFromInit(whole_table.Lived):
    pass


def test_other_shapes_of_table_give_the_same_features_too(tmp_path):
    rows, margin = orders(900)
    rows = rows[["order_id", "customer_id", "item", "ordered_at"]]
    by_key = rows.assign(
        ordered_at=rows.ordered_at.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
        ordered_at_year=rows.item.str.len(),
        part=np.where(rows.index % 4, "train", "test"),
        y=pd.qcut(margin, 3, labels=["red", "green", "blue"]).astype(str),
    )
    no_ids = rows[["order_id"]].assign(sold=rows.ordered_at.dt.strftime("%Y-%m-%dT%H:%M"), y=margin)
    taken = rows.drop(columns="ordered_at").assign(item_count=rows.index % 3, y=margin > 4)
    shop = Shop(tmp_path)
    shop.load_frames(by_key=by_key, no_ids=no_ids, taken=taken)
    for name, options in {"by_key": ["--no-time"], "no_ids": [], "taken": []}.items():
        shop.command(
            "init", f"raw.{name}", "--target-column=y", f"--max-value-length={LONGEST}", *options
        )
    names = ["by_key", "no_ids", "taken"]
    night = shop.night(read=[f"{n}_{end}" for n in names for end in ("features", "scoring")])
    assert not night.errors

    for name, frame, time in [("by_key", by_key, False), ("no_ids", no_ids, None)]:
        fitted = TableEncoder(target="y", time=time, orderings=SHORT)
        assert_same(night.tables[f"{name}_features"], fitted.fit_transform(frame))
        assert_same(night.tables[f"{name}_scoring"], fitted.transform(frame))
    for name, frame in zip(names, (by_key, no_ids, taken), strict=True):
        loaded = TableEncoder.load(shop.save("one.zip", f"--select={name}_features"))
        assert_same(night.tables[f"{name}_scoring"], loaded.transform(frame))
    assert "item_count_new_weight" in loaded.get_feature_names_out()
    with pytest.raises(BertsortError, match=r"of several tables.*--select"):
        TableEncoder.load(shop.save("all.zip"))


def test_a_group_of_two_columns_shares_a_fold(tmp_path):
    shop = Shop(tmp_path)
    shop.load_frames(people=households(1800))
    said = shop.command("init", "raw.people", "--target-column=y")
    assert "the folds are drawn by 'household_no' and 'area_id'" in " ".join(said.split())
    night = shop.night(read=["people_features"])
    assert not night.errors
    rows = pd.DataFrame(night.tables["people_features"])
    assert len(rows.groupby(["area_id", "household_no", "fold_key"])) == 450
    assert rows["fold_key"].nunique() == 450


def test_a_bad_night_stops_neither_the_scoring_table_nor_a_rollback(tmp_path):
    rows, margin = orders(600)
    days = rows.ordered_at.dt.strftime("%Y-%m-%d").where(rows.index % 99 > 0, "")
    dated = rows[["customer_id", "price", "size", "extras"]].assign(
        sold=days, till_id=rows.index % 3, y=margin
    )
    keyless = rows[["customer_id"]].assign(cents=(rows.price * 100).astype(int), y=margin)
    shop = Shop(tmp_path)
    shop.load_frames(dated=dated, keyless=keyless)
    for name in ("dated", "keyless"):
        shop.command("init", f"raw.{name}", "--target-column=y", f"--max-value-length={LONGEST}")
    first, fit = (
        shop.night(read=["keyless_features"]),
        shop.save("fit.zip", "--select=dated_scoring"),
    )
    assert not first.errors

    strays = dated[:2].assign(
        sold=["10/20/2024", "2023-02-29"], till_id=9, extras="express, engraving"
    )
    shop.load_frames(dated=pd.concat([dated, strays]), keyless=keyless.astype({"cents": float}))
    night = shop.night(
        "build",
        "--vars",
        "{bertsort_refit: [dated_weights, dated_counts]}",
        read=["keyless_features"],
    )
    assert list(night.errors) == ["dated_weights"]
    assert sorted(night.column("keyless_features", "customer_id_weight")) == sorted(
        first.column("keyless_features", "customer_id_weight")
    )
    night = shop.night(read=["dated_scoring"])
    assert "'10/20/2024', '2023-02-29'" in night.warnings["dated_with_parts"]
    assert night.column("dated_scoring", "sold_month").count(None) == 7 + 2
    assert "'express, engraving'" in night.warnings["dated_with_parts"]
    assert "till_id_is_9" not in night.tables["dated_scoring"][0]

    shop.load_frames(dated=dated)
    shop.project.write("overrides.csv", "column_name,value,rank,decision\nsize,,,not a scale\n")
    seed, overrides = tmp_path / "seeds/dated_orderings.csv", tmp_path / "overrides.csv"
    shop.command("fit", "dated_input", "--seed", seed, "--overrides", overrides)
    shop.load_frames(dated=pd.concat([dated, dated[:1].assign(size="XS")]))
    assert not shop.night("build", "--select", "@dated_input").warning_tests
    loaded = TableEncoder.load(shop.save("no_scale.zip", "--select=dated_scoring"))
    assert not loaded.check(dated[-200:].assign(size="XS"))["drifted"].any()

    shop.load_frames(keyless=keyless.rename(columns={"cents": "pence"}))
    assert "keyless_input" in shop.command("save", "-o", "all.zip", runner=refusal)
    assert "Restored" in shop.command("restore", fit)


def test_the_tables_of_a_project_written_by_hand_come_back_whole(tmp_path):
    def sales(seed):
        return f"""select id, 'c' || id % 30 as customer,
            ['S', 'M', 'L', 'XL'][1 + id % {3 + seed}] as size,
            make_timestamp_ns(id * 1000000007) as sold_at, {noise(seed)} + id % 30 as y
            from range(300) as t(id)"""

    shop, rows = Shop(tmp_path), raw("sales")
    shop.load(sales=sales(0))
    shop.write_weights("weights", "sales", target="y", ids=["customer"], fold_key="id")
    shop.project.write(
        "macros/own.sql",
        "{% macro own(r) %}" + call("level_counts", "r", "'customer'") + "{% endmacro %}",
    )
    shop.project.write_models(
        ranks=call("orderings", rows, "'size'"),
        means=call("target_means", rows, "'customer', 'y', fold_key='id'"),
        history=call("target_history", rows, "'customer', 'y', 'sold_at'"),
        counts=f"{{{{ own({rows}) }}}}",
        copied=VIEW + "select * from {{ ref('weights') }}",
        a=call("dictionary_encode", rows, "'customer', ref('copied'), 'id'"),
        b=call("target_encode", "ref('a')", "'customer', ref('means'), 'id'"),
        c=call("frequency_encode", "ref('b')", "'customer', ref('counts')"),
        d=call("ordinal_encode", "ref('c')", "lookup=ref('ranks'), scale=true"),
        e=call("point_in_time_encode", "ref('d')", "'customer', ref('history'), 'sold_at'"),
    )
    assert "does not exist in this target" in shop.command("save", "-o", "x.zip", runner=refusal)
    fitted = ["counts", "history", "means", "ranks", "weights"]
    first, fit = shop.night(read=[*fitted, "e"]), shop.save("fit.zip")
    assert list(read_fit(fit).tables) == fitted
    with pytest.warns(BertsortWarning, match="scale in d"):
        served = TableEncoder.load(shop.save("some.zip", "--select=d"))
    names = ["customer_frequency", "customer_mean", "customer_weight", "size_ord"]
    assert set(names) < set(served.get_feature_names_out())

    shop.load(sales=sales(1))
    assert shop.night(read=["e"]).tables["e"] != first.tables["e"]
    shop.load(sales=sales(0))
    shop.engine.query("drop table built.means")
    command = shop.command("restore", fit).splitlines()[1].partition(": dbt ")[2].split()
    night = shop.night(*(word for word in command if "=" not in word), read=["e"])
    assert night.tables["e"] == first.tables["e"]
    assert {name: shop.rows(name) for name in fitted} == {n: first.tables[n] for n in fitted}

    encoder().fit(*orders(300)).save(foreign := tmp_path / "foreign.zip")
    assert "Nothing was restored" in shop.command("restore", foreign, runner=refusal)
    assert shop.rows("weights") == first.tables["weights"]


def test_a_copy_of_a_project_restores_its_own_seed(tmp_path):
    (original := tmp_path / "original").mkdir()
    shop = Shop(original)
    shop.load(parcels="select (1 + id % 3) || ' kg' as parcel from range(9) as t(id)")
    shop.command("fit", "raw.parcels", "parcel", "--seed", seed := original / "seeds/ranks.csv")
    shop.project.write_models(coded=call("ordinal_encode", raw("parcels"), "lookup=ref('ranks')"))
    assert not shop.night().errors
    fit, saved = shop.save("fit.zip"), seed.read_text()
    seed.write_text(edited := saved.replace("3 kg,2", "3 kg,7"))
    assert not shop.night("build", "--partial-parse").errors
    copy = shutil.copytree(original, tmp_path / "copy", symlinks=True)
    shop.command("restore", fit, runner=lambda *given: run(*given, f"--project-dir={copy}"))
    assert seed.read_text() == edited != saved == (copy / "seeds/ranks.csv").read_text()


def test_no_fitted_table_is_missed_or_overwritten_by_anothers(tmp_path, caplog):
    shop, rows = Shop(tmp_path), raw("sales")
    shop.load(
        sales="select id, 'S' as size, 'c' || id % 3 as till, id % 2 as door from range(9) t(id)"
    )
    shop.project.write("seeds/ranks.csv", "column_name,value,rank\nsize,S,0\nsize,M,1\n")
    versions = {"name": "counts", "latest_version": 2, "versions": [{"v": 1}, {"v": 2}]}
    shop.project.write_yaml("models/counts.yml", {"models": [versions]})
    shop.project.write_models(
        counts_v1=call("level_counts", rows, "'till'", "freeze=true"),
        counts_v2=call("level_counts", rows, "'door'"),
        a=INCREMENTAL + call("one_hot_encode", rows, "'till'", "ref('counts', v=1)"),
        b=call("ordinal_encode", rows, "lookup=ref('ranks')"),
    )
    assert not shop.night().errors
    fit = shop.save("fit.zip")
    assert list(read_fit(fit).tables) == ["counts.v1", "counts.v2", "ranks"]
    caplog.clear()
    shop.command("restore", fit)
    assert [line.rpartition(": ")[2] for line in caplog.messages] == ["a", "counts.v2"]
    assert (tmp_path / "seeds/ranks.csv").read_text().count("\n") == 3

    saved = read_fit(fit)
    saved.tables["counts.v1"], saved.tables["counts.v2"] = map(
        saved.tables.get, ["counts.v2", "counts.v1"]
    )
    saved.manifest.frequencies = ["counts.v1"]
    saved.save(tmp_path / "swapped.zip")
    assert "is fitted on till" in shop.command("restore", tmp_path / "swapped.zip", runner=refusal)

    shop.engine.query("""alter table built.counts_v1 rename to elsewhere;
        create view built.counts_v1 as from built.elsewhere""")
    assert shop.save("through_a_view.zip").read_bytes() == fit.read_bytes()
    assert "is a view" in shop.command("restore", fit, runner=refusal)
    shop.project.write("seeds/ranks.csv", "column_name,value,rank,why\nsize,S,0,agreed\n")
    assert "'why'" in shop.command("save", "-o", "x.zip", runner=refusal)
