"""dbt on the tables of tests/encoding/test_served_alike.py, which holds the exports equal too."""

import duckdb
import pytest

from bertsort_sql.tables.manifest import Role
from bertsort_sql.tables.saved_fit import read_fit
from tests.encoding import awkward_tables as tables
from tests.nights.nightly import Pipeline, call, raw

SEEDS = range(3)


def models_of(manifest, seed):
    times = {it.name: it.parts for it in manifest.columns if it.role is Role.TIME}
    ticked = (it for it in manifest.columns if it.role is Role.TICK_BOXES)
    boxes = {it.name: {"choices": it.choices, "joints": it.joints} for it in ticked}
    scales, flags, ids = map(manifest.having, (Role.SCALE, Role.FLAGS, Role.ID))
    steps = {
        "a": ("parts_encode", times, boxes),
        "b": ("ordinal_encode", scales, raw(f"orderings_{seed}")),
        "c": ("one_hot_encode", flags, raw(f"counts_{seed}")),
        "d": ("dictionary_encode", ids, raw(f"weights_{seed}"), "none, features='all'"),
    }
    rows, models = raw(f"rows_{seed}"), {}
    for name, (macro, *arguments) in steps.items():
        models[f"{name}_{seed}"], rows = call(macro, rows, *arguments), f"ref('{name}_{seed}')"
    return models


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    pipeline = Pipeline(folder := tmp_path_factory.mktemp("saved_fit"))
    pipeline.configure(zone="Asia/Tokyo")
    for seed in SEEDS:
        fit = read_fit(tables.save_fit(seed, folder / f"fit_{seed}.zip"))
        for name, table in (fit.tables | {"rows": tables.new_rows(seed)}).items():
            duckdb.from_arrow(table).write_parquet(str(folder / "table.parquet"))
            pipeline.load(**{f"{name}_{seed}": f"from '{folder / 'table.parquet'}'"})
        pipeline.project.write_models(**models_of(fit.manifest, seed))
    assert not pipeline.night("run").errors
    return pipeline


@pytest.mark.parametrize("seed", SEEDS)
def test_the_macros_give_what_transform_gives(built, seed):
    fit, rows = built.project.folder / f"fit_{seed}.zip", tables.new_rows(seed)
    expected = tables.by_transform(fit, rows)
    with duckdb.connect(built.engine.path) as connection:
        in_dbt = connection.sql(f"from built.d_{seed} order by n").to_arrow_table().to_pydict()
    # dbt leaves numbers and booleans in the types that they have.
    added = {name: values for name, values in expected.items() if name not in rows.column_names}
    assert set(added) == set(in_dbt) - set(rows.column_names)
    tables.assert_same_features(in_dbt, added, tolerance=1e-12)
