"""A project that `init` wrote, through a second night, a refit and a rollback, on any engine."""

from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from dbt.adapters.duckdb.connections import DuckDBConnectionManager

from bertsort_sql import BertsortWarning, TableEncoder
from bertsort_sql.sources.transfer import TRANSFERS
from tests.api.orders import orders
from tests.cli.command_line import finding, refusal, run
from tests.nights.nightly import Pipeline

TABLES = ["sales_features", "sales_scoring"]
N_OLD = 1500
LONGEST = 4  # so that the search for scales needs no language model
SHORT = {"max_value_length": LONGEST}


class Shop(Pipeline):
    def load_frames(self, **frames):
        for name, frame in frames.items():
            frame.to_parquet(file := self.project.folder / "frame.parquet", coerce_timestamps="us")
            self.load(**{name: f"from '{file}'"})

    def command(self, *arguments, runner=run):
        try:
            return runner(*arguments, *self.engine.dbt_options(self.project))
        finally:
            DuckDBConnectionManager.close_all_connections()

    def train(self, *options):
        if self.engine.name != "duckdb":
            self.command("train", "sales_input", "--into=sales_fit.sales_weights", *options)

    def save(self, name, *options):
        self.command("save", "--output", path := self.project.folder / name, *options)
        return path

    def fail_to_restore(self, fit, at):
        """The rows of the table with the column `at` break on their way."""
        replace = TRANSFERS[self.engine.name].replace

        def failing(transfer, table, rows, present):
            broken = f"* replace (if(random() < 2, error('no room'), {at}) as {at})"
            replace(transfer, table, rows.project(broken) if at in rows.columns else rows, present)

        with patch.object(TRANSFERS[self.engine.name], "replace", failing):
            return self.command("restore", fit, runner=refusal)


def numbers(rows, names, key="order_id"):
    """Some columns of a built table, in the order of the key."""
    frame = pd.DataFrame(rows).sort_values(key).rename(columns=str.lower)
    return frame[[name.lower() for name in names]].astype(float).to_numpy()


def assert_same(rows, expected, key="order_id"):
    found = pd.DataFrame(numbers(rows, expected.columns, key), columns=expected.columns)
    pd.testing.assert_frame_equal(found, expected.reset_index(drop=True), atol=1e-7)


def first_night(folder, engine=None):
    shop, (rows, margin) = Shop(folder, engine, "whole_table"), orders(N_OLD + 300)
    rows["channel"] = rows["channel"].replace({"Web": "by phone", "null": "mail"})
    if shop.engine.name == "bigquery":  # which gives a column another name if it has these marks
        rows["extras"] = rows["extras"].replace({"1,000": "1000", r"\(.*\)": "card"}, regex=True)
    rows["margin"] = margin.where(rows.index % 50 > 0)
    rows.loc[N_OLD:, ["size", "channel", "customer_id"]] = ["XXL", "app", 77]
    seen = SimpleNamespace(shop=shop, rows=rows, old=rows[:N_OLD])

    shop.load_frames(sales=seen.old)
    options = ["--target-column=margin", "--label-delay=7 days", f"--max-value-length={LONGEST}"]
    seen.said = shop.command("init", "raw.sales", *options)
    shop.night("build", "--select", "+sales_input")
    shop.train()
    seen.first, seen.fit = shop.night(read=TABLES), shop.save("fit.zip")
    return seen


def live(folder, engine=None):
    seen = first_night(folder, engine)
    shop, rows = seen.shop, seen.rows
    shop.load_frames(sales=rows)
    shop.train()
    seen.second = shop.night(read=TABLES)

    seed = shop.project.folder / "seeds/sales_orderings.csv"
    shop.command("fit", "sales_input", "--seed", seed)
    shop.train("--refit")
    seen.refitted = shop.night("build", "--vars", "{bertsort_refit: true}", read=TABLES)
    seen.refit = shop.save("refit.zip")

    seen.changes = shop.command("diff", seen.fit, seen.refit, "--data=raw.sales", runner=finding)

    seen.failure = shop.fail_to_restore(seen.fit, at="weight")
    seen.after_failure = shop.save("after_failure.zip")

    shop.command("restore", seen.fit)
    seen.run_only = shop.night("run", read=TABLES)  # which loads no seed
    seen.restored, seen.saved_again = shop.night(read=TABLES), shop.save("again.zip")
    return seen


def check_first_night(seen):
    encoder = TableEncoder(target="margin", label_delay="7 days", orderings=SHORT)
    for_training = encoder.fit_transform(seen.old)
    assert {"ordered_at_hour", "extras_has_express", "size_ord"} < set(for_training)
    assert for_training.filter(like="affinity").std().max() > 0.3
    assert not seen.first.errors
    assert not seen.first.warnings
    assert not seen.first.warning_tests
    assert_same(seen.first.tables["sales_features"], for_training)
    assert_same(seen.first.tables["sales_scoring"], encoder.transform(seen.old))
    names = TableEncoder.load(seen.fit).get_feature_names_out()
    assert list(names) == list(for_training)


class Lived:
    """Needs the fixture `seen`, from `live`."""

    def test_the_models_give_the_features_of_table_encoder(self, seen):
        check_first_night(seen)

    def test_both_tables_keep_their_columns_and_only_one_has_the_target(self, seen):
        columns = set(seen.first.tables["sales_features"][0])
        for night in (seen.first, seen.second):
            assert set(night.tables["sales_features"][0]) == columns
            assert set(night.tables["sales_scoring"][0]) == columns - {"margin"}

    def test_new_values_get_safe_codes_and_move_no_old_row(self, seen):
        assert not seen.second.errors
        assert "XXL" in seen.second.warnings["sales_with_codes"]
        assert not seen.first.warning_tests + seen.refitted.warning_tests
        tests = sorted(name.split("_sales_")[0] for name in seen.second.warning_tests)
        assert tests == ["bertsort_sql_has_rank", "bertsort_sql_no_drift"]
        with pytest.warns(BertsortWarning):
            served = TableEncoder.load(seen.fit).transform(seen.rows)
        assert_same(seen.second.tables["sales_scoring"], served)
        safe = served[N_OLD:][["size_ord", "channel_other", "customer_id_weight"]]
        np.testing.assert_array_equal(safe.drop_duplicates(), [[np.nan, 1, 0]])
        for table in TABLES:
            before, after = (numbers(n.tables[table], served) for n in (seen.first, seen.second))
            np.testing.assert_array_equal(before, after[:N_OLD])

    def test_check_and_diff_read_the_saved_fits(self, seen, tmp_path):
        loaded = TableEncoder.load(seen.fit)
        assert not loaded.check(seen.old[-300:])["drifted"].any()
        drifted = loaded.check(seen.rows[N_OLD:]).query("drifted")["column"]
        assert set(drifted) == {"size", "channel", "customer_id"}
        assert run("diff", seen.fit, seen.saved_again) == "No change.\n"
        assert "1 new level: XXL (4)" in seen.changes
        assert f"of {len(seen.rows):,} rows" in seen.changes

    def test_a_restore_that_fails_changes_nothing(self, seen):
        assert "Nothing was restored" in seen.failure
        assert seen.after_failure.read_bytes() == seen.refit.read_bytes() != seen.fit.read_bytes()

    def test_a_restore_goes_back_to_the_very_same_numbers(self, seen):
        def by_key(rows):
            return {row["order_id"]: row for row in rows}

        assert not seen.refitted.errors
        assert by_key(seen.refitted.tables["sales_scoring"])[N_OLD]["size_ord"] == 4
        for night in (seen.run_only, seen.restored):
            for table in TABLES:
                assert by_key(night.tables[table]) == by_key(seen.second.tables[table])
        assert seen.saved_again.read_bytes() == seen.fit.read_bytes()
