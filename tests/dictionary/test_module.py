"""The dictionary as a layer in someone else's network."""

import gc
import io
import sys

import numpy as np
import pytest
import torch

from bertsort_sql import BertsortError, DictionaryEmbedding


def teach(dictionary, optimiser, targets, steps=1):
    for _ in range(steps):
        optimiser.zero_grad()
        wanted = torch.tensor(list(targets.values()))
        (dictionary(list(targets))[:, 0] - wanted).square().sum().backward()
        optimiser.step()


def weights(dictionary, keys):
    with torch.no_grad():
        found = dictionary.eval()(keys)[:, 0].tolist()
    dictionary.train()
    return found


def through_a_file(state):
    file = io.BytesIO()
    torch.save(state, file)
    file.seek(0)
    return torch.load(file, weights_only=True)


@pytest.mark.parametrize(
    ("kind", "sparse"),
    [(torch.optim.SGD, False), (torch.optim.Adam, False), (torch.optim.SparseAdam, True)],
)
def test_keys_met_after_the_optimiser_was_made_are_learned(kind, sparse):
    dictionary = DictionaryEmbedding(sparse=sparse)
    optimiser = kind(list(dictionary.parameters()), lr=0.1)
    teach(dictionary, optimiser, {"first": 1.0}, steps=80)
    teach(dictionary, optimiser, dict.fromkeys(range(3000), -1.0), steps=80)
    assert weights(dictionary, ["first", 0, 2999]) == pytest.approx([1, -1, -1], abs=0.1)


def test_a_sparse_step_leaves_other_keys_alone():
    dictionary = DictionaryEmbedding(sparse=True)
    optimiser = torch.optim.SparseAdam(list(dictionary.parameters()), lr=0.1)
    teach(dictionary, optimiser, {"a": 1.0})
    before = weights(dictionary, ["a"])
    teach(dictionary, optimiser, {"b": 1.0})
    assert weights(dictionary, ["a"]) == before != [0]


def test_eval_mode_gives_zeros_for_unseen_keys_and_does_not_grow():
    dictionary = DictionaryEmbedding(dim=3, init="random")
    assert dictionary(["a"]).all()
    assert dictionary.eval()(["b", "a"]).any(dim=1).tolist() == [False, True]
    assert dictionary.keys() == ["a"]
    assert dictionary([]).shape == (0, 3)


def test_keys_are_compared_by_value():
    dictionary = DictionaryEmbedding()
    for keys in (torch.tensor([2]), np.array([2.0, np.nan]), [np.int64(2), None, "007", "7"]):
        dictionary(keys)
    assert dictionary.keys() == [2, None, "007", "7"]


def test_training_resumes_exactly_from_saved_state():
    first, later = dict.fromkeys(range(2000), 1.0), dict.fromkeys(range(1500, 5000), 2.0)
    original, restored = DictionaryEmbedding(), DictionaryEmbedding()
    optimiser = torch.optim.Adam(original.parameters(), lr=0.1)
    teach(original, optimiser, first, steps=2)
    restored.load_state_dict(through_a_file(original.state_dict()))
    resumed = torch.optim.Adam(restored.parameters(), lr=0.1)
    resumed.load_state_dict(through_a_file(optimiser.state_dict()))
    teach(original, optimiser, later, steps=2)
    teach(restored, resumed, later, steps=2)
    assert weights(restored, range(5000)) == weights(original, range(5000))


def test_an_earlier_checkpoint_loads_into_a_dictionary_that_has_grown():
    dictionary = DictionaryEmbedding(init="random")
    kept = dictionary(["a"]).item()
    checkpoint = through_a_file(dictionary.state_dict())
    dictionary(range(3000))
    dictionary.load_state_dict(checkpoint)
    assert weights(dictionary, ["a", 0]) == [kept, 0]


def test_bad_arguments_are_refused():
    with pytest.raises(BertsortError, match="dim must be at least 1"):
        DictionaryEmbedding(dim=0)
    with pytest.raises(BertsortError, match=r"not list\. Pass a flat sequence"):
        DictionaryEmbedding()(torch.zeros(2, 2))
    with pytest.raises(BertsortError, match="a sequence of keys"):
        DictionaryEmbedding()("one key")


def test_torch_has_a_global_hook_only_until_new_blocks_are_handed_over():
    def n_hooks():
        return len(sys.modules["torch.optim.optimizer"]._global_optimizer_pre_hooks)

    gc.collect()  # of earlier tests' dictionaries, which may still be waiting
    dictionary = DictionaryEmbedding()
    optimiser = torch.optim.SGD(dictionary.parameters(), lr=1)
    dictionary(range(3000)).sum().backward()
    assert n_hooks() == 1
    optimiser.step()
    assert n_hooks() == 0
    assert dictionary([2999]).item() == -1
