"""No fit keeps what it learned under `dbt run --sample`."""

import pytest

from tests.nights.nightly import Pipeline, call, noise, raw

SAMPLE = "--sample={'start': '2024-03-01', 'end': '2024-03-03'}"
CALLS = f"""select id, timestamp '2024-03-01' + to_hours(id::int) as called_at, {noise()} as y,
    if(id < 48, 'early', 'agent' || id % 3) as agent,
    if(id < 48, ['1 kg', '5 kg'], ['2 kg', '3 kg'])[1 + id % 2] as load
    from range(240) as t(id)"""
ROWS = "ref('calls'), 'agent'"
MODELS = {
    "calls": f"{{{{ config(event_time='called_at') }}}} select * from {{{{ {raw('calls')} }}}}",
    "frozen_counts": call("level_counts", ROWS, "freeze=true"),
    "frozen_means": call("target_means", ROWS, "'y', 'id', freeze=true"),
    "frozen_history": call("target_history", ROWS, "'y', 'called_at', freeze=true"),
    "ranks": call("orderings", "ref('calls')", "'load'"),
    "counts": call("level_counts", ROWS),
    "flags": call("one_hot_encode", ROWS, "ref('counts')"),
}
WEIGHTS = {"frozen_weights": {"freeze": True}, "online_weights": {"watermark": "called_at"}}
LASTING = [name for name in MODELS | WEIGHTS if name.startswith(("frozen", "online"))]


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    pipeline = Pipeline(tmp_path_factory.mktemp("samples"))
    pipeline.load(calls=CALLS)
    pipeline.project.write_models(**MODELS)
    source = {"name": "calls", "config": {"event_time": "called_at"}}
    pipeline.project.write_yaml(
        "models/sources.yml", {"sources": [{"name": "raw", "tables": [source]}]}
    )
    for name, own in WEIGHTS.items():
        pipeline.write_weights(name, "calls", target="y", ids=["agent"], fold_key="id", **own)
    runs = [[SAMPLE], [], [SAMPLE, "--vars", "{bertsort_refit: true}"]]
    return [pipeline.night("run", *run, read=[*LASTING, "flags", "ranks"]) for run in runs]


@pytest.mark.parametrize("model", LASTING)
def test_a_fit_of_a_sample_is_replaced_and_replaces_none(nights, model):
    fitted = [
        sum(row["n_rows"] for row in night.tables[model] if row["id_column"]) for night in nights
    ]
    assert fitted == [48, 240, 240]


def test_a_sample_does_not_settle_the_flags(nights):
    flags = [sum("_is_" in name for name in night.tables["flags"][0]) for night in nights]
    assert flags == [1, 4, 4]


def test_a_samples_ranks_are_never_built_on_and_never_replace_a_whole_fit(nights):
    sampled, whole, again = (
        {row["value"]: row["rank"] for row in night.tables["ranks"]} for night in nights
    )
    assert sampled == {"1 kg": 0, "5 kg": 1}
    assert whole == again == {"1 kg": 0, "2 kg": 1, "3 kg": 2, "5 kg": 3}
