import pytest

from bertsort_sql.ordering.labels.non_answers import find_non_answers


@pytest.mark.parametrize(
    "label",
    [
        "?",
        "",
        "N/A",
        "#REF!",
        "#DIV/0!",
        "Don't know",
        "DONT_KNOW",
        "PreferNotToSay",
        "99. Refused",
        "Keine Angabe",
        "Stage unknown",
        "Income not stated",
    ],
)
def test_plain_non_answers(label):
    assert find_non_answers(["low", label, "high"]) == {1}


@pytest.mark.parametrize(
    "values",
    [
        ["None", "Some", "All"],
        ["not sure", "fairly sure", "very sure"],
        ["unknown", "little known", "well known"],
        ["crime not reported", "reported late", "reported at once"],
        ["does not apply", "partly applies", "fully applies"],
        ["-", "+", "++"],
        ["DE", "DK", "NA", "NO"],
        ["disagree", "neutral / don't know", "agree"],
    ],
)
def test_steps_that_only_look_like_non_answers(values):
    assert find_non_answers(values) == set()


def test_the_papers_method_keeps_its_shorter_list():
    values = ["low", "high", "Does not know"]
    assert (find_non_answers(values), find_non_answers(values, "paper")) == ({2}, set())
