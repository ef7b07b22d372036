"""How many passes a set gets. A head that knows the order stands in for a model."""

import math
import random

import numpy as np
import pytest

from bertsort_sql.ordering import Sorter, SortSettings
from bertsort_sql.ordering.labels.clues import Clues
from bertsort_sql.ordering.model.head_sort import head_sort
from bertsort_sql.ordering.model.heads.head import MAX_VALUES_A_PASS, Calibration, Logits
from bertsort_sql.ordering.model.judgement import Judge


class Oracle:
    calibration = Calibration()

    def __init__(self, size, sureness=9.0, ordinal=9.0, taste_for_the_order_shown=0.0):
        self.scale = [f"word {chr(0x100 + i)}" for i in random.Random(1).sample(range(size), size)]
        self.sureness, self.ordinal, self.taste = sureness, ordinal, taste_for_the_order_shown
        self.passes = 0

    def read(self, texts, _hint):
        assert len(set(texts)) == len(texts) <= MAX_VALUES_A_PASS
        self.passes += 1
        heights = np.array([self.scale.index(text) for text in texts]) * self.sureness
        heights += np.arange(len(texts)) * self.taste
        before = (heights[None] - heights[:, None]).clip(-9, 9)
        return Logits(before, 0 * before, np.full(len(texts), -9.0), self.ordinal)

    def sort(self):
        return head_sort(Judge(self, None), self.scale, Clues(self.scale))


@pytest.mark.parametrize(
    ("oracle", "passes"),
    [
        (Oracle(5), 1),
        (Oracle(5, sureness=3.5), 2),  # nearly confident
        (Oracle(5, sureness=2.5), 1),  # the likeliest order by far, but far from confident
        (Oracle(5, sureness=0.5), 2),
        (Oracle(5, sureness=0.1, taste_for_the_order_shown=1), 4),
    ],
)
def test_a_set_is_read_again_only_while_there_is_doubt(oracle, passes):
    assert oracle.sort().order == [0, 1, 2, 3, 4]
    assert oracle.passes == passes


@pytest.mark.parametrize(("size", "passes"), [(5, 1), (24, 2), (200, 2)])
def test_a_plainly_nominal_set_is_soon_left(size, passes):
    oracle = Oracle(size, sureness=0.0, ordinal=-5.0)
    found = oracle.sort()
    assert (found.is_ordinal, len(found.order), oracle.passes) == (False, size, passes)
    assert found.chance_of_a_scale < 0.01


@pytest.mark.parametrize(("ordinal", "passes"), [(-1.0, 1), (0.5, 2)])
def test_a_set_that_is_more_likely_nominal_than_not_is_read_once(ordinal, passes):
    oracle = Oracle(5, ordinal=ordinal)
    assert (oracle.sort().is_ordinal, oracle.passes) == (False, passes)


@pytest.mark.parametrize("size", [13, 30])
def test_up_to_thirty_values_every_two_meet(size):
    assert Oracle(size).sort().order == list(range(size))


@pytest.mark.parametrize("size", [31, 37, 200, 400])
@pytest.mark.parametrize("sureness", [0.1, 9.0])
def test_a_long_scale_takes_n_log_n_passes_and_is_never_confident(size, sureness):
    oracle = Oracle(size, sureness)
    found = oracle.sort()
    assert oracle.passes <= size * math.log2(size) / MAX_VALUES_A_PASS
    assert np.corrcoef(found.order, range(size))[0, 1] > 0.98
    assert not found.is_confident


def test_a_result_does_not_depend_on_the_cores_or_on_other_columns(tmp_path):
    degrees = "a bit|slightly|somewhat|fairly|quite|very|extremely".split("|")
    columns = {
        "long": [f"{degree} {word}" for degree in degrees for word in ("bad", "good")],
        "heat": ["tepid", "cool", "warm"],
        "pets": ["cat", "dog"],
    }
    alone, together = (
        Sorter(SortSettings(model="small", threads=n, cache_dir=tmp_path / str(n))) for n in (1, 3)
    )
    expected = [alone.order(values) for values in columns.values()]
    assert together.for_each_column(lambda n: together.order(columns[n]), [*columns]) == expected
