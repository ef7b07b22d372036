import pytest

from bertsort_sql.ordering.labels.non_answers import find_non_answers
from bertsort_sql.ordering.labels.readable import readable


@pytest.mark.parametrize(
    "marker",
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
def test_plain_non_answers(marker):
    assert find_non_answers(["low", marker, "high"]) == {1}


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


@pytest.mark.parametrize(
    ("labels", "texts"),
    [
        (["very_low", "VeryHigh", "fairly.low"], ["very low", "very high", "fairly low"]),
        (["bad", "vbad", "avg"], ["bad", "very bad", "average"]),
        (["van", "car"], ["van", "car"]),
        (["med", "medium"], ["med", "medium"]),
    ],
)
def test_labels_become_plain_words(labels, texts):
    assert readable(labels) == texts


def test_the_papers_method_keeps_its_shorter_list():
    values = ["low", "high", "Does not know"]
    assert (find_non_answers(values), find_non_answers(values, "paper")) == ({2}, set())
