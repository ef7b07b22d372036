import random
from statistics import fmean

import numpy as np
import pytest
import torch

from bertsort_sql.ordering.model.heads.cpu_head import CpuHead
from bertsort_sql.ordering.model.heads.head import MAX_VALUES_A_PASS
from bertsort_sql.ordering.model.heads.head_file import HeadShape
from bertsort_sql.ordering.model.heads.torch_head import ORDINAL_OUTPUT, TorchHead
from bertsort_sql.ordering.model.presets import SMALL
from training import fit_head
from training.calibrate import straighten_odds
from training.corpus import ValueSet, read_non_answers, read_sets
from training.examples import NON_ANSWER, ExampleMaker
from training.overlap import overlap
from training.rebuild import Recipe, rebuild_head
from training.rounding import fit_rounding, in_bytes
from training.strays import Strays

NONSENSE = ("spoon", "cloud", "zebra")
LIST = ("kettle", "harp", "moss")
SETS = [
    ValueSet(NONSENSE if n % 3 else LIST, n % 3 > 0, "en_test", str(n), None, ("pass",) * (n % 2))
    for n in range(400)
]
ONE_LAYER = HeadShape(first_adapted_layer=0, layers=1)


def test_every_language_of_the_corpus_has_both_kinds_and_non_answers():
    sets = read_sets()
    ordinal, nominal = (
        {s.language for s in sets if s.is_ordinal is kind} for kind in (True, False)
    )
    assert ordinal == nominal == set(read_non_answers())


def test_a_head_learns_an_order_and_keeps_it_through_a_file(small_folder, tmp_path):
    path = tmp_path / "head.safetensors"
    rebuild_head(SMALL, Recipe(ONE_LAYER, rounds=(1, 1, 1), last_round=0.1), SETS, tmp_path).write(
        path
    )
    before = CpuHead("small", small_folder, path, in_int8=True).read(NONSENSE, None).before
    assert min(before[0, 1], before[1, 2], before[0, 2]) > 1


@pytest.mark.parametrize("steps_before_the_kill", [3, 6])
def test_a_run_that_was_killed_ends_as_if_it_had_not_been(
    small_model, tmp_path, monkeypatch, steps_before_the_kill
):
    learn, steps = fit_head._learn, []

    def trained(checkpoint, most_steps=None):
        def mortal(*arguments):
            if len(steps) == most_steps:
                raise KeyboardInterrupt
            steps.append(1)
            return learn(*arguments)

        steps.clear()
        monkeypatch.setattr(fit_head, "_learn", mortal)
        torch.manual_seed(0)
        head = TorchHead(small_model, ONE_LAYER)
        fit_head.fit_head(head, SETS[:250], (1, 0.8), tmp_path / checkpoint, seed=0)
        return head.state_dict(), len(steps)

    monkeypatch.setattr(fit_head, "_STEPS_A_CHECKPOINT", 2)
    unbroken, all_steps = trained("unbroken.pt")
    with pytest.raises(KeyboardInterrupt):
        trained("broken.pt", steps_before_the_kill)
    resumed, later_steps = trained("broken.pt")
    assert later_steps <= all_steps - steps_before_the_kill + 1
    assert all(torch.equal(resumed[name], unbroken[name]) for name in unbroken)


def test_a_head_that_is_too_fond_of_scales_is_put_right(small_model):
    head = TorchHead.load(small_model, SMALL.head_file)
    with torch.no_grad():
        head.value_outputs.bias[ORDINAL_OUTPUT] += 5
    assert head.read(["plumber", "baker", "florist"], None).ordinal > 0
    straighten_odds(head, [s for s in read_sets() if s.is_held_out and s.language == "en"][::10])
    assert head.read(["plumber", "baker", "florist"], None).ordinal < 0
    assert head.read(["poor", "fair", "good"], None).ordinal > 2


def test_a_later_round_starts_with_the_sets_that_went_worst():
    assert fit_head._worst(4, [{0: 2.0, 1: -1.0, 2: -3.0}, {2: 5.0}], seed=0) == [3, 1, 0, 2]


def test_training_in_bytes_has_nearly_the_gradients_of_floats(small_model):
    torch.manual_seed(0)
    head = TorchHead(small_model, HeadShape(first_adapted_layer=0, layers=2))
    examples = list(map(ExampleMaker(seed=0).messy, read_sets()[::1000]))

    def gradient():
        answers = head([head.prompt.ask(example.texts, None) for example in examples[:4]])
        first = head.adapters["0_attention"].up
        return torch.autograd.grad(answers.non_answer[:, 0].sum(), first)[0].ravel()

    exact = gradient()
    with in_bytes(head, fit_rounding(head, examples)):
        assert 0.95 < np.corrcoef(gradient(), exact)[0, 1] < 0.99999


def test_mess_never_merges_two_values_or_loses_a_hint_that_decides_the_order():
    maker = ExampleMaker(seed=0)
    for source in read_sets()[::5]:
        example = maker.messy(source)
        steps = sorted(place for place in example.places if place != NON_ANSWER)
        assert steps == list(range(len(steps)))
        assert len(set(example.texts)) == len(example.texts) <= MAX_VALUES_A_PASS
        assert example.hint or not (source.needs_hint and source.hint)


def test_a_stray_value_is_off_the_scale_and_never_one_of_its_steps():
    amounts = ValueSet(("none", "some", "most"), True, "en_test", "", "amount", ())
    grades = ValueSet(("poor", "fair", "good"), True, "en_test", "", "grade", ())
    strays, draw = Strays(SETS), random.Random(0)
    of_amounts, of_grades, of_a_list = (
        {text for _ in range(500) for text in strays.among([], source, draw)}
        for source in (amounts, grades, SETS[0])
    )
    assert of_amounts == {"amount", *LIST}
    assert of_grades >= {"grade", "total", "all", *LIST}
    assert not of_a_list


def test_a_column_name_is_no_sign_of_a_scale():
    maker = ExampleMaker(seed=0)
    examples = [maker.messy(source) for source in read_sets()[::3]]
    ordinal, nominal = (
        fmean(e.hint is not None for e in examples if e.is_ordinal is kind)
        for kind in (True, False)
    )
    assert abs(ordinal - nominal) < 0.1


def test_overlap_sees_through_spelling():
    wordings = [frozenset({"low", "high", "very high"})]
    assert overlap(["Low", "high", "vhigh"], wordings) == "equal to"
    assert overlap(["LOW", "HIGH"], wordings) == "contained in"
    assert overlap(["low", "middling"], wordings) is None
