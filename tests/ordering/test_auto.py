"""The small model stands in for the default here. The benchmarks measure quality."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.ordering import Sorter, SortSettings, spelling_key
from bertsort_sql.ordering.model.presets import CALENDAR_INDEX, PRESETS

AGREEMENT = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]
# The cache fixture is shared between examples, which is what a real session does.
with_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize(
    "scale",
    [
        ["low", "medium", "high"],
        AGREEMENT,
        ["very_poor", "poor", "good", "VeryGood"],
        ["None", "Mild", "Severe"],
    ],
)
def test_scales_ascend(sorter, scale):
    found = sorter.order(reversed(scale))
    assert found.ranks == {value: rank for rank, value in enumerate(scale)}
    assert (found.method, found.is_ordinal) == ("model", True)
    assert found.model == "distilbert/distilroberta-base"


def test_non_answers_come_last_with_no_rank(sorter):
    ranks = sorter.order(
        ["Don't know", *AGREEMENT, "?", "ask me later"], non_answers=["Ask me later"]
    ).ranks
    assert list(ranks.values()) == [0, 1, 2, 3, None, None, None]
    assert list(ranks)[:4] == AGREEMENT


@pytest.mark.parametrize(
    ("values", "name"), [(["Jan", "Feb\ud800"], "month"), (["low", "high"], "caf\udce9 rating")]
)
def test_a_lone_surrogate_is_refused(sorter, values, name):
    with pytest.raises(DataError, match=r"is not valid text: it has the lone surrogate '\\ud"):
        sorter.order(values, hint=sorter.hint_for(name))


def test_spellings_share_a_rank(sorter):
    ranks = sorter.order(["High", "high ", "LOW", "\u00a0low", "Medium"]).ranks
    assert ranks == {"LOW": 0, "\u00a0low": 0, "Medium": 1, "High": 2, "high ": 2}


def test_signs_keep_values_apart(sorter):
    assert sorter.order(["A", "A+", "A-"]).ranks == {"A-": 0, "A": 1, "A+": 2}


def test_the_model_fits_words_in_among_quantities(sorter):
    scale = ["not at all", "1-2 hours", "3-5 hours", "6-10 hours", "all the time"]
    assert list(sorter.order(scale).ranks) == scale


@pytest.mark.parametrize(
    "values", [["red", "green", "blue", "yellow"], ["nurse", "plumber", "teacher", "lawyer"]]
)
def test_unordered_sets_are_not_ordinal_and_not_confident(sorter, values):
    found = sorter.order(values)
    assert not found.is_ordinal
    assert not found.is_confident


def test_a_set_longer_than_one_pass_is_still_a_scale(sorter):
    scale = [
        f"{degree} {word}"
        for word in ("bad", "good")
        for degree in ("a bit", "slightly", "somewhat", "fairly", "quite", "very", "extremely")
    ]
    ranks = sorter.order(scale).ranks
    assert {value for value in scale if ranks[value] < 7} == set(scale[:7])


def test_only_the_presets_get_a_column_name_as_a_hint(sorter):
    assert sorter.hint_for("JobLevel_cd") == "job level"
    assert Sorter(SortSettings(model=["small", "my-org/bert"])).hint_for("JobLevel_cd") is None


def test_a_hint_reaches_the_model(sorter):
    values = ["mouse", "dog", "horse"]
    assert sorter.order(values, hint="size").score != sorter.order(values).score


@pytest.mark.parametrize(
    "scale",
    [
        ["kehno", "välttävä", "kelpo", "erinomainen"],
        ["прохладно", "тепло", "жарко"],
        ["희미함", "밝음", "눈부심"],
    ],
)
def test_the_small_model_is_unsure_of_what_it_cannot_read(sorter, scale):
    assert not sorter.order(scale).is_confident


def test_foreign_names_are_no_scale(sorter):
    assert not sorter.order(["Porto", "Sevilla", "Torino", "Utrecht", "Lyon"]).is_ordinal


def test_the_most_confident_of_several_models_is_used(sorter, tiny_bert):
    assert sorter.order(AGREEMENT, model=[str(tiny_bert), "small"]) == sorter.order(AGREEMENT)


def test_a_model_with_no_head_sorts_by_likelihood(small_folder):
    sorter = Sorter(SortSettings(model=small_folder))
    found = sorter.order(["high", "low", "medium", "n/a"])
    assert found.ranks == {"low": 0, "medium": 1, "high": 2, "n/a": None}
    assert (found.method, found.is_confident) == ("likelihood", False)


def test_a_result_does_not_depend_on_order_duplicates_or_earlier_sorts(tmp_path):
    first, second = (Sorter(SortSettings(model="small", cache_dir=tmp_path / n)) for n in "ab")
    second.order(["dim", "bright"])
    assert first.order(AGREEMENT) == second.order(2 * AGREEMENT[::-1])


awkward = st.sampled_from(["<mask>", "</s>", "a;b", "{{ x }}", "\\", "'", "", " ", "\0", "😀", "7"])


@with_fixtures
@given(st.lists(awkward | st.text(max_size=8), max_size=5))
def test_any_values_come_back_once_with_ranks_from_zero(sorter, values):
    found = sorter.order(values)
    assert set(found.ranks) == set(values)
    ranked = {spelling_key(value): r for value, r in found.ranks.items() if r is not None}
    assert list(ranked.values()) == list(range(len(ranked)))
    assert 0 <= found.confidence <= 1


@pytest.mark.parametrize(
    ("values", "setting"),
    [([f"v{i}" for i in range(201)], "max_values"), (["a", "b" * 301], "max_value_length")],
)
def test_limits_refuse_before_the_model_is_sought(values, setting):
    with pytest.raises(DataError, match=f"column 'notes'.*`{setting}`"):
        Sorter(SortSettings(model="no/such-model", offline=True)).order(
            values, name="column 'notes'"
        )


def test_an_unknown_method_is_refused(sorter):
    with pytest.raises(SettingsError, match="'auto' or 'paper'"):
        sorter.order(["a", "b"], method="best")


def test_the_shipped_weights_are_all_there_and_small():
    assert all(preset.head_file.exists() for preset in PRESETS["auto"].values())
    assert sum(path.stat().st_size for path in CALENDAR_INDEX.parent.iterdir()) < 7_000_000
