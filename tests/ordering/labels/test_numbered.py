"""Numbered labels, worded ends and codes for missing data."""

import numpy as np
import pytest

from bertsort_sql.ordering import Sorter, SortSettings
from bertsort_sql.ordering.labels.clues import find_clues, find_missing
from bertsort_sql.ordering.model.heads.head import Logits
from bertsort_sql.ordering.model.numbered_search import search_numbered
from bertsort_sql.ordering.model.order_search import ascending_signs
from bertsort_sql.ordering.model.weighing import weigh
from bertsort_sql.ordering.result import CONFIDENT


def split(text):
    return text.split(" | ")


@pytest.mark.parametrize(
    "style",
    split("{n}. {w} | {n}) {w} | ({n}) {w} | {n} - {w} | {n}={w} | 0{n}_{w} | {w} ({n})")
    + split("{w} (P{n}) | {w} [Sev {n}]"),
)
def test_a_code_is_parted_from_its_words(style):
    words = ["Good", "Fair", "Poor"]
    clues = find_clues([style.format(n=n, w=word) for n, word in enumerate(words, start=1)])
    assert (clues.words, clues.numbering.sequence) == (words, [0, 1, 2])


@pytest.mark.parametrize(
    "values",
    [
        "1 person | 2 people | 3 people",
        "1 day | 2 weeks | 3 months",
        "1.5 kg | 2.3 kg | 3.1 kg",
        "1 - under 2 years | 2 - under 3 years | 3 - under 9 years",
        "1-2 | 2-3 | 3-4",
        "Dec (2022) | Jan (2023)",
    ],
)
def test_a_quantity_is_no_code(values):
    assert find_clues(split(values)).numbering is None


@pytest.mark.parametrize(
    ("values", "missing", "is_confident"),
    [
        ("1 | 2 | 3 | 4 | 5", "-1 | 98 | 99", True),
        ("0 | 1 | 2 | 3", "-9 | -8", True),
        ("1. Yes | 2. No", "-7. Broke off | 9 - Does not know", True),
        ("low | high", "99", True),
        ("S | M | L", "One size fits all", True),
        ("1 | 2 | 3 | 4 | 5", "9", False),
        ("18 | 25 | 70", "999", False),
        ("-1 | 0 | 1 | 2 | 3 | 4", "", False),
        ("-2 | -1 | +1 | +2", "", True),
        ("-1 Worse | 0 Same | 1 Better", "", True),
        ("50 | 90 | 95 | 99", "", True),
    ],
)
def test_codes_for_missing_data(values, missing, is_confident):
    labels = split(values) + (split(missing) if missing else [])
    found = find_missing(labels)
    assert found.positions == set(range(len(split(values)), len(labels)))
    assert (found.confidence >= CONFIDENT) == is_confident


@pytest.mark.parametrize(
    "values",
    [
        "1.Under 16 years | 2.16-24 years | 3.25-64 years | 4.65 years and over",
        "C. Under $5,000 | B. $5,000-9,999 | A. $10,000 or more",
    ],
)
def test_numbered_quantities_need_no_model(values, tmp_path):
    found = Sorter(SortSettings(model=tmp_path, offline=True)).order(
        [*split(values), "99. Refused"]
    )
    assert (found.order, found.is_confident, found.model) == (split(values), True, None)


@pytest.mark.parametrize(
    "values",
    [
        "4 - Very dissatisfied | 3 - Dissatisfied | 2 - Satisfied | 1 - Very satisfied",
        "d) Never | c) Rarely | b) Often | a) Always",
        "5 (very bad) | 4 | 3 | 2 | 1 (very good)",
        "Not at all | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | Completely",
        "Very bad | 2 | 3 | Neither good nor bad | 5 | 6 | Very good",
    ],
)
def test_numbers_give_the_sequence_and_words_the_direction(sorter, values):
    found = sorter.order(split(values))
    assert (found.order, found.is_ordinal) == (split(values), True)


def test_worded_ends_are_confident_only_where_the_numbers_must_start_from_the_low_one(sorter):
    from_zero, from_one = (["Not at all", *numbers, "Completely"] for numbers in ("1234", "2345"))
    assert sorter.order(from_zero).is_confident
    assert not sorter.order(from_one).is_confident


def test_numbered_categories_are_no_scale(sorter):
    assert not sorter.order(["1. Nurse", "2. Plumber", "3. Lawyer", "4. Farmer"]).is_ordinal


def test_a_model_with_no_head_follows_the_numbers_too(small_folder):
    values = ["3. never", "2. blorp", "1. always"]
    assert Sorter(SortSettings(model=small_folder)).order(values).order == values


@pytest.mark.parametrize(("strength", "order"), [(0.5, [0, 2, 1]), (8.0, [0, 1, 2])])
def test_only_plain_words_overrule_the_numbers(strength, order):
    before = strength * ascending_signs(3)
    assert search_numbered(before, np.zeros((3, 3)), [0, 2, 1], 0.0, False).order == order


@pytest.mark.parametrize(("agreement", "is_confident"), [(5.0, True), (0.0, False), (-5.0, False)])
def test_named_bands_are_confident_only_if_the_head_agrees(agreement, is_confident):
    clues = find_clues(["Foo (0-9)", "Bar (10-99)", "Baz (100+)"])
    judged = Logits(agreement * ascending_signs(3), np.zeros((3, 3)), np.full(3, -9.0), 9.0)
    assert (weigh(judged, clues).confidence >= CONFIDENT) == is_confident


def test_the_papers_method_merges_and_drops_no_more_than_it_did(sorter):
    ranks = sorter.order(["1-2", "1 - 2", "99"], method="paper").ranks
    assert sorted(ranks.values()) == [0, 1, 2]
