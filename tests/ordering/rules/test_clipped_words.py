import pytest

from bertsort_sql.ordering.rules.codes.clipped_words import read_clipped_words


@pytest.mark.parametrize(
    "scale",
    [
        "Nvr Rar Smt Oft Alw",
        "Beg Int Adv",
        "NEG NEU POS",
        "Brz Slv Gld Plt",
        "Mld Mod Svr Crit",
        "StrDis Dis SwDis SwAgr Agr StrAgr",
        "Shrt Reg Lng XtLng",
    ],
)
def test_clipped_words_are_read_and_always_unsure(scale):
    labels = sorted(scale.split())
    reading = read_clipped_words(labels)
    assert [labels[at] for at in reading.order] == scale.split()
    assert reading.confidence < 0.9


@pytest.mark.parametrize(
    "labels",
    [
        "MI MO NE",
        "Beg Adv",
        "Beg Int Oak",
        "Low Med High",
        "FairlyLow Average FairlyHigh",
        "Nvr Nev Oft Alw",
        "N U Y",
    ],
)
def test_codes_and_words_that_a_model_can_read_are_left(labels):
    assert read_clipped_words(labels.split()) is None
