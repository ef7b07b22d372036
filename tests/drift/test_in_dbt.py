"""The profile and the tests on DuckDB."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from bertsort_sql import TableEncoder
from bertsort_sql.tables.profile import CLUSTERINGS
from tests.cli.command_line import run
from tests.drift.nights import SameAsPython, Shop
from tests.nights.nightly import call, raw

pytestmark = pytest.mark.filterwarnings("ignore::bertsort_sql.BertsortWarning")


@pytest.fixture(scope="module")
def new_shop(tmp_path_factory):
    return lambda: Shop(tmp_path_factory.mktemp("shop"))


class TestSameAsPython(SameAsPython):
    pass


def pupils(n_rows, seed=0, grades=(0.5, 0.3, 0.2)):
    """With no key and no clock, sorted by an ID. Many rows are alike."""
    rng = np.random.default_rng(seed)
    pupil = np.sort(rng.integers(150, size=n_rows))
    return pd.DataFrame({"pupil_id": pupil, "grade": rng.choice(list("abc"), n_rows, p=grades)})


def test_a_table_with_no_key_night_after_night(new_shop):
    shop, old, shifted = new_shop(), pupils(3000), pupils(300, 1, (0.1, 0.3, 0.6))
    roles = {"pupil_id": "id", "grade": "flags"}
    shop.load(pupils=old)
    shop.project.write_models(profile=call("table_profile", raw("pupils"), roles))
    shop.watch("appended", pd.concat([old, shifted]))
    shop.watch("replaced", shifted)
    shop.watch("as_many", pupils(3000, 2))
    shop.watch("filtered", pd.concat([old, shifted]), config={"where": "grade <> 'b'"})
    shop.watch("allowed", shifted, config={"warn_if": "> 5"})
    shop.watch("emptied", old[:0])
    statuses, said = shop.build("build")
    assert {name for name, status in statuses.items() if status == "warn"} == said.keys()
    assert said.keys() == {"in_appended", "in_replaced", "in_filtered", "in_emptied"}
    assert said["in_appended"] == said["in_replaced"]
    assert f"grade: 'a' in {(shifted['grade'] == 'a').sum()} of 300 rows" in said["in_replaced"]

    fitted = TableEncoder(roles).fit(old, np.sin(np.arange(3000))).fit_.tables["profile"]
    names = ["n_rows", *CLUSTERINGS]
    in_python = fitted.to_pandas().query("id_column.notna()").sort_values(names)
    in_dbt = pd.DataFrame(shop.pipeline.rows("profile")).query("id_column.notna()")
    np.testing.assert_allclose(*(np.sort(it[names].astype(float), 0) for it in (in_dbt, in_python)))

    shop.load(pupils=pd.concat([shifted] * 10))
    nightly = ["build", "--select", "profile", "in_replaced", "--indirect-selection=empty"]
    assert shop.build(*nightly)[0]["in_replaced"] == "warn"
    assert shop.build(*nightly, "--vars", "{bertsort_refit: true}")[0]["in_replaced"] == "pass"


def test_each_scale_is_looked_up_in_its_own_ranks(new_shop):
    shop, n = new_shop(), np.arange(600)
    old = pd.DataFrame({"id": n, "stars": n % 3, "load": np.array(["1 kg", "1 KG", "2 kg"])[n % 3]})
    shop.load(rated=old)
    shop.project.write_models(
        orderings=call("orderings", raw("rated"), ["stars", "load"]),
        profile=call("table_profile", raw("rated"), dict.fromkeys(["stars", "load"], "scale")),
    )
    new = old.assign(stars=old["stars"] * 1.0, load=old["load"].str.lower())
    shop.watch("respelled", new, lookup="ref('orderings')")
    shop.watch(
        "mixed_up", new.assign(load=new["load"].replace("2 kg", "2")), lookup="ref('orderings')"
    )
    statuses, said = shop.build("build")
    assert statuses["in_respelled"] == "pass"
    assert "\n  load: new values, such as '2', in 200 of 600 rows" in said["in_mixed_up"]
    assert "stars" not in said["in_mixed_up"]


def test_a_large_table_is_recorded_by_a_sample(new_shop):
    shop, n_rows = new_shop(), 1_000_001
    old = pd.DataFrame({"id": np.arange(n_rows), "grade": np.arange(n_rows) % 4})
    shop.load(large=old)
    shop.project.write_models(
        profile=call("table_profile", raw("large"), {"grade": "flags"}, "key='id'")
    )
    shop.watch("grown", pd.concat([old, pd.DataFrame({"id": -np.arange(1, 2001), "grade": 0})]))
    said = shop.build("build")[1]
    assert "(100%), against 25% at the fit" in said["in_grown"]
    ((n_hashes,),) = shop.engine.query("select count(*) from drift.profile where kind = 'row'")[1]
    assert n_hashes == pytest.approx(n_rows / 2, rel=0.01)


def test_each_failure_names_its_values_and_a_command_that_settles_it(new_shop):
    shop = new_shop()
    project, load = shop.project, partial(pd.DataFrame, columns=["load", "till"])
    shop.load(old=load([("1 kg", 1), ("2 kg", 2), ("n/a", 2)]))
    shop.load(new=load([("1 kg", 1), ("5 kg", 7), ("5 kg", 8), ("n/a", 2)]))
    places = [f"--project-dir={project.folder}", f"--profiles-dir={project.folder}"]
    run("fit", "raw.old", "load", f"--seed={project.folder}/seeds/ranks.csv", *places)
    project.write_models(
        orderings=call("orderings", raw("old"), "'load'"),
        counts=call("level_counts", raw("old"), "'till'"),
        coded=call("ordinal_encode", raw("new"), "'load'", "lookup=ref('ranks')"),
    )

    def test(macro, name, config=(), **arguments):
        return {
            f"bertsort_sql.{macro}": {"name": name, "arguments": arguments, "config": dict(config)}
        }

    by_seed = partial(test, "has_rank", lookup="ref('ranks')")
    of_load = [
        by_seed("by_seed"),
        by_seed("lenient", {"warn_if": "> 1", "error_if": "> 1"}),
        by_seed("strict", {"severity": "warn"}, allow_non_answers=False),
        test("has_rank", "by_model", lookup="ref('orderings')"),
    ]
    of_till = [test("unseen_ids", "tills", weights="ref('counts')", max_share=0.1)]
    columns = [{"name": "load", "data_tests": of_load}, {"name": "till", "data_tests": of_till}]
    order = test("order_equals", "order", column="load", expected=["2 kg", "9 kg"])
    models = [{"name": "coded", "columns": columns}, {"name": "orderings", "data_tests": [order]}]
    project.write_yaml("models/tests.yml", {"models": models})

    shop.build("seed")
    warned = shop.build("run")[1]["coded"]
    assert "`bertsort-sql fit raw.new load --seed seeds/ranks.csv --share`" in warned
    statuses, said = shop.build("test", "--warn-error")
    assert statuses == dict.fromkeys(said, "fail") | {"lenient": "pass"}
    assert "'load' has values with no rank, in 2 of its rows: '5 kg'." in said["by_seed"]
    assert "non-answers, in 1 of its rows: 'n/a'." in said["strict"]
    assert "--select orderings+ --vars '{bertsort_refit: [orderings]}'`" in said["by_model"]
    assert (
        "2 of 4 rows have an ID in 'till' that counts never saw, such as '7', '8'" in said["tills"]
    )
    assert "--select counts+ --vars '{bertsort_refit: [counts]}'`" in said["tills"]
    assert "'2 kg' is in place 2 and was expected in place 1; '9 kg' has no rank" in said["order"]

    command, then = (part.split() for part in said["by_seed"].split("`")[1:4:2])
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project.folder)
        run(*command[1:], "--profiles-dir=.")
    assert shop.build(*then[1:])[0]["by_seed"] == "pass"
