import pytest

from bertsort_sql.ordering.labels.readable import readable, without_kebab_case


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


@pytest.mark.parametrize(
    ("labels", "texts"),
    [
        (["Po", "Fa", "TA", "Gd", "Ex"], ["poor", "fair", "average", "good", "excellent"]),
        (["VP", "Av", "VG", "None"], ["very poor", "average", "very good", "none"]),
        (["Fair", "Good", "Excel"], ["fair", "good", "excellent"]),
    ],
)
def test_a_whole_set_of_clipped_ratings_is_spelt_out(labels, texts):
    assert readable(labels) == texts


@pytest.mark.parametrize(
    "labels", [["PO", "EX"], ["PO", "EX", "SO"], ["P", "F", "G"], ["NO", "FR", "PR"]]
)
def test_codes_that_might_mean_something_else_are_left_alone(labels):
    assert readable(labels) == [label.lower() for label in labels]


def test_hyphens_are_spaces_only_in_kebab_case():
    assert without_kebab_case(["not-at-all", "3-4", "b-"]) == ["not at all", "3-4", "b-"]
    assert without_kebab_case(["part-time", "not working"]) == ["part-time", "not working"]
