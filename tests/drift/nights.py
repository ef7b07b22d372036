"""Cases for any engine: dbt's profile and test give what Python's do, and tests say what failed."""

import re

import duckdb
import numpy as np
import pandas as pd
import pytest

from bertsort_sql.tables.lookup import read_rows
from bertsort_sql.tables.profile import CLUSTERINGS
from bertsort_sql.tables.seed import write_seed
from bertsort_sql.tables.seed_properties import properties_yaml
from tests.drift.sales import FAULTS, encoder, profile_call, sales
from tests.nights.nightly import Pipeline, raw

DAYS = 28
# Each has one fault in each of several columns.
PLANTED = {
    "first": [
        *("one new size", "a NULL", "more NULLs", "cents", "a new format", "one item for many"),
        *("a new box", "no members", "1970"),
    ],
    "second": [
        *("a size gone", "a new channel", "dearer", "other customers", "some in a new format"),
        *("a box gone", "no time of day"),
    ],
    "third": ["a size doubled", "infinity", "other items"],
    "fourth": ["-1 for unknown", "a new discount", "zeros lost", "zeros gained", "a blank"],
}


def planted(rows, faults):
    return rows.assign(**{FAULTS[it][0]: FAULTS[it][1](rows[FAULTS[it][0]]) for it in faults})


class Shop:
    """A profile of the source `sales`, and a tested view of each of some other tables."""

    def __init__(self, folder, engine=None):
        self.pipeline = Pipeline(folder, engine, "drift")
        self.project, self.engine = self.pipeline.project, self.pipeline.engine
        self._tests = {}

    def load(self, **tables):
        for name, rows in tables.items():
            rows.to_parquet(file := self.project.folder / f"{name}_rows.parquet")
            self.pipeline.load(**{name: f"from '{file}'"})

    def watch(self, name, rows, profile="profile", config=(), **arguments):
        self.load(**{f"drift_{name}": rows})
        self.project.write_models(**{name: f"select * from {{{{ {raw(f'drift_{name}')} }}}}"})
        test = {"name": f"in_{name}", "arguments": {"profile": f"ref('{profile}')"} | arguments}
        test["config"] = {"severity": "warn", "store_failures": True, **dict(config)}
        self._tests[name] = {"name": name, "data_tests": [{"bertsort_sql.no_drift": test}]}
        self.project.write_yaml("models/tests.yml", {"models": [*self._tests.values()]})

    def build(self, *arguments):
        """By node, its status. And by test, what it said."""
        events = []
        outcome = self.engine.invoke(self.project, *arguments, callbacks=[events.append])
        assert not outcome.exception, outcome.exception
        results = self.project.results()
        assert not (errors := self.project.failures()), set(errors.values())
        said = (re.match(r"(?s)bertsort_sql: (\w+): (.*)", event.info.msg) for event in events)
        return {n: it["status"] for n, it in results.items()}, dict(
            it.groups() for it in said if it
        )


class SameAsPython:
    @pytest.fixture(scope="class")
    @staticmethod
    def built(new_shop):
        old, new = sales(range(DAYS)), sales(range(DAYS, DAYS + 14)).drop(columns="margin")
        fitted, shop = encoder(target="margin").fit(old), new_shop()
        (seeds := shop.project.folder / "seeds").mkdir()
        ranks = read_rows(fitted.fit_.tables["orderings"].to_pylist(), "The table")
        write_seed(ranks, seeds / "ranks.csv")
        shop.project.write("seeds/ranks.yml", properties_yaml("ranks"))
        shop.load(drift_sales=old)
        shop.project.write_models(profile=profile_call(raw("drift_sales"), old))

        old = old.drop(columns="margin")
        batches = {name: planted(new, faults) for name, faults in PLANTED.items()}
        batches["retyped"] = new.assign(
            customer_id=new["customer_id"].astype(str) + ".0",
            size=" " + new["size"].str.lower(),
            is_member=new["is_member"].astype(int),
            ordered_at=new["ordered_at"].astype(str),
            discount=new["discount"].astype("float32"),
        )
        batches["broken"] = planted(new, ["numbers as text", "no times"]).drop(columns="channel")
        if shop.engine.name == "portable":  # which reads no time from text, as in parts_encode
            for name in ("retyped", "broken"):
                batches[name] = batches[name].assign(ordered_at=new["ordered_at"])
        batches["empty"] = new.convert_dtypes()[:0]  # so that its texts keep their type
        tables = batches | {
            "first_night": old,
            # Some old rows have gone, and the rest would drown the new ones.
            "second": pd.concat([old[100:], batches["second"]]),
        }
        for name, rows in tables.items():
            shop.watch(name, rows, lookup="ref('ranks')")
        return fitted, shop, batches, *shop.build("build")

    def test_the_profiles_are_equal(self, built):
        fitted, shop, *_ = built
        names = ["id_column", "kind", "id", "n_rows", "low", "high", *CLUSTERINGS]
        query = f"select {', '.join(names)} from {{}} where kind not in ('row', 'model')"
        in_dbt = shop.engine.query(query.format("drift.profile"))[1]
        table = fitted.fit_.tables["profile"]  # noqa: F841
        in_python = duckdb.sql(query.format('"table"')).fetchall()
        assert len(in_dbt) == len(in_python) > 500
        figures = {row[:3]: row[3:] for row in in_python}
        for row in in_dbt:
            both = (np.array(it, float) for it in (row[3:], figures[tuple(row[:3])]))
            np.testing.assert_allclose(*both, rtol=1e-6, err_msg=str(row))

    def test_a_night_with_no_drift_passes_in_silence(self, built):
        *_, statuses, said = built
        assert statuses["in_first_night"] == statuses["in_retyped"] == "pass", said.get(
            "in_retyped"
        )
        assert not said.keys() & {"in_first_night", "in_retyped"}

    @pytest.mark.parametrize("name", [*PLANTED, "broken", "empty"])
    def test_the_test_says_what_check_does(self, built, name):
        fitted, shop, batches, statuses, said = built
        n_broken = 2 if shop.engine.name == "portable" else 3
        report = fitted.check(batches[name])
        lines = {f"{it.column}: {it.finding}." for it in report[report["drifted"]].itertuples()}
        assert statuses[f"in_{name}"] == "warn"
        assert len(lines) == ({"broken": n_broken, "empty": 11}.get(name) or len(PLANTED[name]))
        own = {
            line.strip() for line in said[f"in_{name}"].splitlines() if re.match(r"  \w+:", line)
        }
        assert own == lines, own ^ lines

    def test_the_test_names_the_commands(self, built):
        said = built[-1]["in_first"]
        assert "`bertsort-sql fit first size --seed seeds/ranks.csv --share`" in said
        assert "--select source:raw.drift_sales+ --vars '{bertsort_refit: true}'`" in said
