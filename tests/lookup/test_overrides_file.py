"""The file that the review page saves, through a fit, a seed and the estimator."""

import csv

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bertsort_sql import BertSortEncoder
from bertsort_sql.errors import SettingsError
from bertsort_sql.files.fit import FitOptions
from bertsort_sql.files.readers.table_file import open_table
from bertsort_sql.files.seed_fit import fit_seed
from bertsort_sql.lookup.summary import summarise
from bertsort_sql.ordering import SortSettings
from bertsort_sql.tables.overrides import OverrideRow, read_overrides
from bertsort_sql.tables.seed_cells import escape
from tests.lookup.test_shared_scales import Table

HEADER = "column_name,value,rank,decision\n"
SHIRTS = pd.DataFrame(
    {"a": ["S", "M", "L", "XL"], "b": ["S", "L", "XL", "S"], "c": ["1g", "2g"] * 2}
)
CARD = "{0},XL,0,corrected\n{0},L,1,corrected\n{0},S,2,corrected\n{0},M,,corrected\n"
REVIEW = HEADER + CARD.format("a") + CARD.format("b") + "c,,,not a scale\n"


def written(folder, text):
    (folder / "review.csv").write_text(text, encoding="utf-8")
    return folder / "review.csv"


@given(st.text(st.sampled_from("=%_25 \n\r\\'\",#-nul0é"), max_size=8))
def test_any_text_comes_back(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any_text.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        cells = [escape(text), escape(text), 1.5, "confirmed", "mine"]
        csv.writer(file).writerows([[*HEADER.strip().split(","), "Why"], cells])
    assert read_overrides(path) == [OverrideRow(text, text, 1.5, "confirmed", {"Why": "mine"})]


@pytest.mark.parametrize(
    "text", ["column_name,value,rank\na,5%25,1\n", HEADER + "a,5%25,1,by Ann\n"]
)
def test_a_file_without_decisions_has_no_escapes(tmp_path, text):
    assert [row.value for row in read_overrides(written(tmp_path, text))] == ["5%25"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs the columns"),
        ("column_name;value;rank\n", "with commas between"),
        (HEADER + "a,S,first,\n", "rank must be a number"),
        (HEADER + "a,S,nan,\n", "rank must be a number"),
        (HEADER + "a,1,000,0,,\n", "too many cells"),
        (HEADER + "a,,,not a scael\n", "Fill both in"),
        (HEADER + "a,S,0,not a scale\n", "said of a whole column"),
        (HEADER + "a,S,0,\nA,,,not a scale\n", "Remove one of the two"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, text, message):
    with pytest.raises(SettingsError, match=message):
        read_overrides(written(tmp_path, text))


def test_confirming_a_scale_ends_its_flag_and_moves_nothing():
    columns = {"a": "1 day,1 week,1 month", "b": "1 day,1 week"}
    table = Table().fit(columns, reverse=["a", "b"])
    table.fit(columns | {"b": "3 days"}, reverse=["a", "b"])
    table.rows = [row.but(is_confident=False) for row in table.rows]
    before = [(r.column_name, r.value, r.rank, r.scale_min, r.scale_max) for r in table.rows]
    review = [
        OverrideRow(name, value, rank, "confirmed")
        for name in columns
        for value, rank in table.ranks(name).items()
    ]
    for overrides_file in (review, None):
        table.fit(columns, reverse=["a", "b"], overrides_file=overrides_file)
        assert [
            (r.column_name, r.value, r.rank, r.scale_min, r.scale_max) for r in table.rows
        ] == before
        assert all(column.is_confident for column in summarise(table.rows))


def test_of_merged_spellings_the_first_is_the_label():
    columns = {"a": "Agree,Agre,Disagree", "b": "Agre,Disagree"}
    ranks = {"Disagree": 0, "Agree": 1, "Agre": 1}
    review = [
        OverrideRow(c, value, rank, "corrected") for c in columns for value, rank in ranks.items()
    ]
    rows = Table().fit(columns, overrides_file=review).rows
    assert [row.label for row in rows if row.value == "Agre"] == ["Agree", "Agree"]


def test_a_seed_keeps_a_review_after_the_file_is_gone(tmp_path, caplog):
    SHIRTS.to_csv(tmp_path / "shirts.csv", index=False)

    def fit(**options):
        table, settings = open_table(tmp_path / "shirts.csv"), SortSettings(model="small")
        return fit_seed(tmp_path / "ranks.csv", table, FitOptions(settings, **options), {}, True)

    fit(arguments={"share_scales": True})
    reviewed = fit(overrides=written(tmp_path, REVIEW + "z,S,0,\n")).after
    assert [(r.value, r.rank) for r in reviewed if r.column_name != "a"] == [
        *[("XL", 0), ("L", 1), ("S", 2), ("M", None)],
        (None, None),
    ]
    assert "'c' is not a scale, so its ranks are gone" in caplog.text
    assert "also has z" in caplog.text
    assert fit().after == reviewed
    without_c = fit(overrides=written(tmp_path, REVIEW.replace("c,,,not a scale", ""))).after
    assert [row.value for row in without_c if row.column_name == "c"] == ["1g", "2g"]


def test_the_estimator_shares_scales_and_takes_the_file(tmp_path):
    assert BertSortEncoder().fit_transform(SHIRTS)["b"].tolist() == [0, 2, 3, 0]
    assert BertSortEncoder(share_scales=False).fit_transform(SHIRTS)["b"].tolist() == [0, 1, 2, 0]
    reviewed = BertSortEncoder(overrides=str(written(tmp_path, REVIEW))).fit_transform(SHIRTS)
    assert (reviewed["b"].tolist(), reviewed["c"].tolist()) == ([2, 1, 0, 2], ["1g", "2g"] * 2)
    named = BertSortEncoder("c", scales={"size": ["a", "b"]}, reverse="size").fit(SHIRTS)
    assert named.partial_fit(SHIRTS).transform(SHIRTS).iloc[0].tolist() == [3, 3, 0]
