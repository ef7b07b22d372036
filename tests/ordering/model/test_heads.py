"""The runtimes of a trained head."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from bertsort_sql.errors import ModelError, SettingsError
from bertsort_sql.ordering import Sorter, SortSettings
from bertsort_sql.ordering.model.files import ModelFiles
from bertsort_sql.ordering.model.heads import load_head
from bertsort_sql.ordering.model.heads.cpu_head import CpuHead
from bertsort_sql.ordering.model.heads.int8 import linear
from bertsort_sql.ordering.model.heads.onnx_graph import Graph
from bertsort_sql.ordering.model.heads.torch_head import TorchHead
from bertsort_sql.ordering.model.presets import SMALL

TEXTS = ["a bit <mask>", "scalding; steaming", "icy", "tepid 😀", "didn't touch it"]


def flat(logits):
    parts = logits.before, logits.adjacent, logits.non_answer, logits.ordinal
    return np.concatenate([np.ravel(part) for part in parts])


@pytest.mark.parametrize(("precision", "most_error"), [("float32", 1e-4), ("int8", 0.1)])
def test_the_cpu_says_what_torch_says(small_model, precision, most_error):
    trained = flat(TorchHead.load(small_model, SMALL.head_file).read(TEXTS, "heat"))
    head = load_head(ModelFiles.of(SMALL), SMALL.head_file, SortSettings(precision=precision))
    found = flat(head.read(TEXTS, "heat"))
    assert np.linalg.norm(found - trained) < most_error * np.linalg.norm(trained)


def test_a_head_in_torch_leaves_the_model_and_the_random_state_as_they_were(small_model):
    tokens = torch.tensor([[0, 100, 200, 2]])
    before, state = small_model.network(tokens).logits, torch.get_rng_state()
    TorchHead.load(small_model, SMALL.head_file).read(TEXTS, None)
    assert torch.equal(small_model.network(tokens).logits, before)
    assert torch.equal(torch.get_rng_state(), state)


def test_a_preset_loads_neither_torch_nor_transformers_and_sends_no_telemetry(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    script = (
        "import os, sys; from bertsort_sql.ordering import Sorter;"
        "print(*Sorter().order(['high', 'low'], model='small').ranks,"
        "{'torch', 'transformers'} & sys.modules.keys(), os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed == "low high set() 1\n"


def test_each_precision_has_its_own_entry_in_the_cache():
    int8, float32 = (
        Sorter(SortSettings(model="small", precision=precision)).order(["low", "mid", "high"])
        for precision in ("int8", "float32")
    )
    assert int8.ranks == float32.ranks
    assert int8.score != float32.score


def test_another_device_goes_to_torch():
    with pytest.raises(SettingsError, match="torch cannot use the device 'abacus'"):
        Sorter(SortSettings(model="small", device="abacus")).order(["low", "high"])


def test_damaged_weights_are_named(small_folder, tmp_path):
    for name in ("config.json", "tokenizer.json"):
        (tmp_path / name).symlink_to(small_folder / name)
    with (small_folder / "model.safetensors").open("rb") as whole:
        (tmp_path / "model.safetensors").write_bytes(whole.read(100_000))
    with pytest.raises(ModelError, match=f"delete those in {tmp_path}"):
        CpuHead("small", tmp_path, SMALL.head_file, in_int8=True)


@given(st.integers(0, 1000))
def test_a_huge_channel_or_token_does_not_blur_the_others(seed):
    draw = np.random.default_rng(seed)
    inputs, weight = draw.standard_normal((2, 16, 64), np.float32)
    centre, width = rounding = np.stack([np.zeros(64, np.float32), np.ones(64, np.float32)])
    inputs[:, 3] += 300
    centre[3], width[5] = 300, 2
    inputs[0] *= 1000
    inputs[1] = centre  # a token with nothing to round
    weight[0] = 0
    graph, bias = Graph(), np.arange(16, dtype=np.float32)
    found = graph.compile(linear(graph, graph.input, [weight], bias, rounding))(inputs)
    assert np.abs(found - (inputs @ weight.T + bias))[1:].max() < 1


def test_the_largest_products_do_not_overflow():
    inputs, weight = np.ones((1, 64), np.float32), np.ones((1, 64), np.float32)
    inputs[0, 0] = 0
    graph, as_they_are = Graph(), np.array([64 * [0], 64 * [1]], np.float32)
    result = linear(graph, graph.input, [weight], np.zeros(1, np.float32), as_they_are)
    assert graph.compile(result)(inputs).item() == pytest.approx(63)


def test_channels_at_rest_add_no_error():
    inputs, weight = np.zeros((1, 4096), np.float32), np.ones((1, 4096), np.float32)
    inputs[0, :2] = -1.3, 100
    graph, as_they_are = Graph(), np.array([4096 * [0], 4096 * [1]], np.float32)
    result = linear(graph, graph.input, [weight], np.zeros(1, np.float32), as_they_are)
    assert graph.compile(result)(inputs).item() == pytest.approx(98.7, abs=0.5)
