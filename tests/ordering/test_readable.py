import pytest

from bertsort_sql.ordering.readable import readable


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
