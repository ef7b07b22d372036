import torch

from bertsort_sql.ordering.head import Head, HeadShape
from bertsort_sql.ordering.judgement import judge
from training.corpus import ValueSet, read_non_answers, read_sets
from training.fit_head import fit_head


def test_every_language_of_the_corpus_has_both_kinds_and_non_answers():
    sets = read_sets()
    ordinal, nominal = (
        {s.language for s in sets if s.is_ordinal is kind} for kind in (True, False)
    )
    assert ordinal == nominal == set(read_non_answers())


def test_a_head_learns_an_order_and_keeps_it_through_a_file(small_model, tmp_path):
    nonsense = ("spoon", "cloud", "zebra")
    torch.manual_seed(0)
    head = Head(small_model, HeadShape(first_adapted_layer=0, layers=1))
    fit_head(head, [600 * [ValueSet(nonsense, True, "en_test", "", None, ())]], seed=0)
    head.save(tmp_path / "head.safetensors")
    before = judge(Head.load(small_model, tmp_path / "head.safetensors"), nonsense, None, "").before
    assert min(before[0, 1], before[1, 2], before[0, 2]) > 1
