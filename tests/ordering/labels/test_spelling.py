import pytest
from hypothesis import given
from hypothesis import strategies as st

from bertsort_sql.ordering import caseless_key, hint_from_name, likely_typos, spelling_key


@pytest.mark.parametrize(
    "spellings",
    [
        ["18-29", "18 - 29", "18–29", "18 to 29", "18_to_29"],
        ["very_high", "Very High", "very-high", "VeryHigh", "VERYHIGH", "Very high."],
        ["$10k-$20k", "$10K - $20K", "$ 10k to $ 20k"],
        ["65+", "65 +"],
        ["<=5", "≤ 5"],
        ["10 kg", "10kg", "10 KG"],
        ["5 ml", "5 mL", "5 ML"],
        ["5 mW", "5mW"],
        ["-1", "−1"],
        ["Ｓ", "S"],
        ["１８～２９", "18-29"],
        ["X-Large", "x large"],
    ],
)
def test_spellings_of_one_value(spellings):
    assert len(set(map(spelling_key, spellings))) == 1


def test_values_that_may_differ_stay_apart():
    values = (
        "A | A+ | A- | A_ | -1 | 1 | +1 | 1- | 1.5 | 15 | 1,5 | 1-5 | 1 5 | 1_5 | 1/5 | 1 to -5 | "
        "<5 | >5 | <=5 | 5 | 5% | $5 | (5) | x-1 | x 1 | re-sign | resign | 1.10 | 1.1 | C | C# | "
        "A-B | AB | New Castle | Newcastle | 5 mW | 5 MW | 8 Mb | 8 MB | 1m | 1M | _ | - | "
    ).split(" | ")
    assert len(set(map(spelling_key, values))) == len(values)


@given(st.text("aAvVeryY _-–1.k$", max_size=10))
def test_what_shared_a_rank_by_case_still_does(value):
    assert spelling_key(value) == spelling_key(caseless_key(value)) == spelling_key(value.upper())


@pytest.mark.parametrize(
    ("values", "typos"),
    [
        (["ordered", "shiped", "Shipped", "delivered"], {"shiped": "Shipped"}),
        (["low", "medium", "meduim", "high"], {"meduim": "medium"}),
        (["very satisifed", "satisfied", "very satisfied"], {"very satisifed": "very satisfied"}),
        (["Excellant", "Excellent", "Excellent"], {"Excellant": "Excellent"}),
        (["smalll", "small"], {"smalll": "small"}),
    ],
)
def test_typos_are_pointed_out(values, typos):
    assert likely_typos(values) == typos


@pytest.mark.parametrize(
    "values",
    [
        ["likely", "unlikely"],
        ["XL", "XXL", "XXXXL", "XXXXXL", "xlarge", "xxlarge", "xxxlarge"],
        ["grade 1", "grade 2", "grade 11"],
        ["typical", "atypical"],
        ["stage XVII", "stage XVIII"],
        ["1 month", "2 months", "large", "larger"],
        ["microeconomic", "macroeconomic", "increase", "decrease"],
        ["very_high", "Very High"],
    ],
)
def test_near_words_are_no_typos(values):
    assert likely_typos(values) == {}


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("job_satisfaction_cd", "job satisfaction"),
        ("OverallQual", "overall qual"),
        ("q3_pain", "pain"),
        ("満足度", "満足度"),
        ("How often do you fly, from 1 to 5?", "How often do you fly, from 1 to 5?"),
        *((name, None) for name in ("q17", "V161139", "col_3", "Unnamed: 0", "value", "q4a", "")),
    ],
)
def test_a_name_becomes_a_hint_if_it_says_something(name, hint):
    assert hint_from_name(name) == hint
