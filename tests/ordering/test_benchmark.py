import json
import subprocess
import sys

import pytest

from benchmarks.ordering.answers import answer_all
from benchmarks.ordering.scales import read_scales
from tests.dbt_project import REPOSITORY


@pytest.fixture
def own_scales(tmp_path):
    def write(*rows):
        path = tmp_path / "scales.jsonl"
        path.write_text("\n".join(map(json.dumps, rows)))
        return path

    return write


def test_scores_match_table_3_of_the_paper(own_scales):
    [months] = read_scales(own_scales({"values": ["Jan", "Feb", "Mar", "Apr"]}))
    assert months.ord_acc(["Feb", "Jan", "Mar", "Apr"]) == 0.875
    assert months.ord_acc(["Mar", "Feb", "Jan", "Apr"]) == 0.75
    assert months.acc(["Mar", "Feb", "Jan", "Apr"]) == 0.5


def test_direction_and_rotation_count_only_where_stated(own_scales):
    row = {"values": ["a", "b", "c"]}
    scales = read_scales(own_scales(row, row | {"directed": False}, row | {"cyclic": True}))
    assert [scale.is_exact(["c", "b", "?", "a"]) for scale in scales] == [False, True, False]
    assert [scale.is_exact(["b", "c", "a"]) for scale in scales] == [False, False, True]


def test_wholly_right_asks_more_than_the_order(own_scales):
    rows = [
        {"values": ["1 kg", "2 kg"], "unranked": ["n/a"]},
        {"values": ["1 kg", "2 kg"], "unranked": ["3 kg"]},
        {"values": ["Store 1", "Store 2"]},
    ]
    answers = answer_all(read_scales(own_scales(*rows)), "auto")
    assert [answer.is_exact for answer in answers] == [True, True, True]
    assert [answer.is_wholly_right for answer in answers] == [True, False, False]


def test_a_columns_name_reaches_the_model_only_if_asked(own_scales):
    scales = read_scales(own_scales({"values": ["mouse", "dog", "horse"], "column": "BodySize"}))
    [plain], [named] = (answer_all(scales, "auto", names, model="small") for names in (False, True))
    assert plain.ordering.score != named.ordering.score


def test_users_can_score_scales_of_their_own(own_scales):
    path = own_scales({"values": ["S", "M", "L"], "unranked": ["?"]}, {"values": ["1", "2"]})
    command = ["-m", "benchmarks.ordering.quality", path, "--methods", "auto", "alphabetical"]
    printed = subprocess.check_output([sys.executable, *command], cwd=REPOSITORY, text=True)
    assert "| all ordinal sets | 100.0%, 1.000 (2) | 50.0%, 0.778 (2) |" in printed
    assert "| ordinal sets wholly right | 100.0% (2) | 50.0% (2) |" in printed
    assert "| non-answers: F1 | 1.000 (1) | 0.000 (1) |" in printed
