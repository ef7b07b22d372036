"""`crosses="auto"`: it finds the pairs that act together, and no others."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from bertsort_sql import DictionaryEncoder
from bertsort_sql.api.training_table import details_of
from tests.dictionary.orders import IDS, encoder, orders


def chosen(fitted):
    return [each["columns"] for each in details_of(fitted.table_)["encoding"]["crosses"]]


@pytest.mark.parametrize(
    ("target", "folds"), [("quantity", {}), ("is_large", {"time": "at"}), ("size", {})]
)
def test_a_cross_that_is_found_is_the_same_as_one_that_is_named(target, folds):
    rows = orders().assign(till=lambda each: each["line"] % 7)
    settings = {"ids": ["till", *IDS], **folds}
    found = encoder(target, crosses="auto", **settings).fit_transform(rows)
    assert_frame_equal(found, encoder(target, **settings).fit_transform(rows))


def test_among_twenty_columns_it_finds_a_habit_and_a_taste_whose_pairs_seldom_recur():
    rng, n_rows = np.random.default_rng(0), 6000
    sizes = [2, 2, 200, 200, *rng.integers(3, 100, 16)]
    ids = np.column_stack([rng.integers(size, size=n_rows) for size in sizes])
    taste = rng.choice([-1, 1], 200)[ids[:, 2]] * rng.choice([-1, 1], 200)[ids[:, 3]]
    y = (ids[:, 0] == ids[:, 1]) + taste + ids[:, 4] % 2 + rng.normal(size=n_rows)
    fitted = DictionaryEncoder(crosses="auto").fit(pd.DataFrame(ids).add_prefix("c"), y)
    assert sorted(chosen(fitted)) == [["c0", "c1"], ["c2", "c3"]]


@pytest.mark.parametrize("seed", range(4))
def test_ids_that_only_add_up_are_not_crossed(seed):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(rng.integers([5, 20, 60, 60, 300], size=(3000, 5))).add_prefix("c")
    y = rng.normal(size=60)[rows["c2"]] * (seed > 1) + rng.normal(size=len(rows))
    fitted = DictionaryEncoder(crosses="auto", features="all")
    found = fitted.fit_transform(rows, y > 1.5 if seed % 2 else y, groups=range(len(y)))
    assert found.shape[1] == 3 * 5 + 1


def test_a_pair_that_is_tried_and_gains_too_little_leaves_no_trace():
    fitted = encoder(crosses="auto", least_gain=0.9).fit(orders())
    assert not chosen(fitted)
    assert not fitted.table_.to_pandas()["subject"].str.contains(" x ").any()


def test_an_online_fit_keeps_what_its_first_run_chose():
    rows = orders()
    plain = rows.assign(quantity=rows["quantity"] - rows["taste"])
    for first, later, expected in ((rows, plain, [IDS]), (plain, rows, [])):
        stored = encoder(crosses="auto").fit(first[:1500]).table_
        assert chosen(DictionaryEncoder.from_table(stored).partial_fit(later[1500:])) == expected


def test_one_column_has_nothing_to_cross():
    assert not chosen(encoder(ids=["buyer"], crosses="auto").fit(orders(300)))
