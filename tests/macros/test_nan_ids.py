"""NaN among IDs is missing, as it is in Python, unless a fit has kept it apart."""

from tests.nights.nightly import Pipeline, call, raw


def test_nan_is_missing_unless_it_was_fitted(tmp_path):
    pipeline = Pipeline(tmp_path, None, "nans")
    pipeline.load(
        plain="select unnest([1, null, null, null]::double[]) as till",
        with_nan="select unnest(['1', null, 'nan', 'nan']::double[]) as till",
        later="select 'nan'::double as till",
    )
    for name in ("plain", "with_nan"):
        counts = f"counts=ref('{name}_counts')"
        pipeline.project.write_models(
            **{
                f"{name}_counts": call("level_counts", raw(name), "'till'"),
                f"by_{name}": call("frequency_encode", raw("later"), "'till'", counts),
            }
        )
    pipeline.engine.dbt(pipeline.project, "build")
    found = [pipeline.rows(f"by_{name}")[0]["till_frequency"] for name in ("plain", "with_nan")]
    assert found == [0.75, 0.5]
