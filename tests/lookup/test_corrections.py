"""A correction to one column moves no other column's codes."""

import random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bertsort_sql import BertSortEncoder
from bertsort_sql.tables.lookup import OWN
from bertsort_sql.tables.overrides import OverrideRow
from bertsort_sql.tables.seed import read_seed, write_seed
from tests.lookup.test_shared_scales import FOUR, SIZES, Table

OUTFITS = {"shirt": "S,M,L,XL", "coat": "S,L,XL"}
WEIGHTS = ["1 kg", "2 kg", "5 kg", "10 kg", "20 kg"]
columns_of_values = st.lists(
    st.one_of(*(st.sets(st.sampled_from(own), min_size=3) for own in (SIZES, WEIGHTS))),
    min_size=2,
    max_size=5,
)


def a_correction(name, values, choose):
    order = choose.sample(values, len(values))
    reviewed = [OverrideRow(name, value, rank, "corrected") for rank, value in enumerate(order)]
    return choose.choice(
        [
            {"overrides": {name: order}},
            {"overrides": {name: order[1:]}},
            {"overrides_file": reviewed},
            {"overrides_file": [OverrideRow(name, None, None, "not a scale")]},
            {"not_scales": [name]},
            {"reverse": [name]},
            {"non_answers": {name: order[:1]}},
            {"hints": {name: "how heavy a parcel is"}},
            {"scales": {"apart": [name]}},
        ]
    )


def codes(table, but=None):
    return {
        (row.column_name, row.value): (row.rank, row.scale_min, row.scale_max, row.is_confident)
        for row in table.rows
        if row.column_name != but
    }


@settings(max_examples=300)
@given(columns_of_values, st.integers(), st.booleans(), st.booleans())
def test_any_correction_leaves_the_other_columns_alone(draws, seed, is_stored, has_another):
    choose = random.Random(seed)
    values = {name: sorted(own) for name, own in zip("abcde", draws, strict=False)}
    columns = {name: ",".join(own) for name, own in values.items()}
    name, other = choose.sample(sorted(columns), 2)
    correction = a_correction(name, values[name], choose)
    earlier = a_correction(other, values[other], choose) if has_another else {}
    earlier = {} if earlier.keys() & correction.keys() else earlier

    plain, corrected = Table().fit(columns, **earlier), Table()
    corrected.rows = plain.rows if is_stored else []
    corrected.fit(columns, **earlier, **correction)
    assert codes(corrected, but=name) == codes(plain, but=name)
    first = corrected.rows
    assert corrected.fit(columns, **earlier, **correction).rows == first
    assert codes(corrected.fit(columns, **earlier), but=name) == codes(plain, but=name)


@pytest.mark.parametrize("seed", range(12))
def test_a_column_that_comes_later_takes_no_correction(seed):
    correction = a_correction("shirt", list(FOUR), random.Random(seed))
    table = Table().fit({"shirt": OUTFITS["shirt"]}, **correction).fit(OUTFITS, **correction)
    assert table.ranks("coat") == FOUR


@pytest.mark.parametrize("has_record", [True, False])
def test_a_hand_edit_reaches_neither_a_stored_column_nor_a_new_one(tmp_path, has_record):
    seed, table = tmp_path / "ranks.csv", Table().fit(OUTFITS)
    write_seed(table.rows, seed)
    if not has_record:
        seed.with_suffix(".fit").unlink()
    seed.write_text(seed.read_text().replace("shirt,S,0", "shirt,S,7"))
    table.rows = read_seed(seed)
    table.fit(OUTFITS | {"vest": "S,M,XL"})
    assert (table.ranks("shirt")["S"], table.ranks("coat"), table.ranks("vest")) == (7, FOUR, FOUR)


@pytest.mark.parametrize("nights_before", [0, 1])
def test_making_a_scale_of_one_column_codes_no_other(nights_before):
    columns = {"a": "Oslo,Lima,Rome", "b": "Lima,Rome", "c": "Oslo,Lima,Rome"}
    table = Table().fit(columns) if nights_before else Table()
    assert table.fit(columns, overrides={"a": ["Rome", "Oslo", "Lima"]}).scales == ["a"]


@pytest.mark.parametrize("nights_before", [0, 1])
def test_a_decision_on_a_shared_card_reaches_all_its_columns(nights_before):
    backwards = {"XL": 0, "L": 1, "M": 2, "S": 3}
    review = [
        OverrideRow(c, v, rank, "corrected") for c in OUTFITS for v, rank in backwards.items()
    ]
    table = Table().fit(OUTFITS) if nights_before else Table()
    table.fit(OUTFITS, overrides_file=review)
    assert (table.scales, table.ranks("coat")) == (["coatshirt"], backwards)


def test_a_new_column_with_the_same_correction_joins_its_scale():
    table = Table().fit({"a": "S,L,XL"}, reverse="a").fit({"a": "S,M,L,XL"}, reverse="a")
    table.fit({"a": "S,M,L,XL", "b": "S,M,L"}, reverse=["a", "b"])
    assert (table.scales, table.ranks("b")["M"]) == (["ab"], 1.5)


def test_a_named_scale_is_corrected_as_one_but_keeps_its_gaps_when_a_column_leaves():
    named = {"scales": {"size": list(OUTFITS)}, "share_scales": False}
    assert Table().fit(OUTFITS, reverse="shirt", **named).ranks("coat")["XL"] == 0
    assert Table().fit(OUTFITS, not_scales="shirt", **named).ranks("coat") == FOUR
    table = Table().fit(OUTFITS, **named).fit(OUTFITS, overrides={"shirt": ["XL", "L", "M", "S"]})
    assert table.ranks("coat")["XL"] == 0


@pytest.mark.parametrize(
    "correction",
    [
        {"overrides": {"coat": ["XL", "L", "S"]}},
        {"non_answers": {"coat": "L"}},
        {"reverse": "coat"},
    ],
)
def test_a_correction_does_not_reach_a_column_of_another_table(correction):
    table = Table().fit(OUTFITS).fit({"coat": OUTFITS["coat"]}, **correction)
    assert table.ranks("shirt") == FOUR
    assert table.ranks("coat") != FOUR


@pytest.mark.parametrize(("is_own", "rank"), [(True, 3), (False, None)])
def test_a_non_answer_that_an_earlier_release_took_from_another_column_stays(is_own, rank):
    table = Table().fit(OUTFITS, non_answers=dict.fromkeys(OUTFITS, "XL"))
    if not is_own:
        table.rows = [r.with_state({OWN: False}) for r in table.rows]
    for _ in range(2):
        table.fit(OUTFITS, non_answers={"shirt": "XL"})
        assert table.ranks("coat")["XL"] == rank
        assert table.ranks("shirt")["XL"] is None


def test_the_estimator_keeps_the_gap_of_a_column_that_is_taken_out():
    outfits = pd.DataFrame({"shirt": list(FOUR), "coat": ["S", "L", "XL", "S"]})
    coded = BertSortEncoder(not_scales="shirt").fit_transform(outfits)
    assert coded.to_dict("list") == {"shirt": list(FOUR), "coat": [0, 2, 3, 0]}
