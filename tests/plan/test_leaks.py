import numpy as np
import pyarrow as pa

from bertsort_sql.plan import Role
from bertsort_sql.plan.facts import Facts
from bertsort_sql.plan.leaks import find_giveaways


def column(values, kind="text"):
    sample = [None if value is None else str(value) for value in values]
    return Facts("x", kind, len(sample), len(sample), len(set(sample)), pa.array(sample))


def test_what_gives_the_target_away_is_told_from_what_only_predicts_it():
    random = np.random.default_rng(0)
    amounts = np.sort(random.lognormal(0, 2, 600))
    amount, is_large = column(amounts, "float"), column(amounts > 9, "boolean")
    noisy = column(np.log(amounts) + random.normal(0, 1.2, 600), "float")
    cases = [
        (column(np.log(amounts), "float"), amount, True),
        (amount, is_large, True),
        (column(np.where(amounts > 9, "big", "small")), is_large, True),
        (column([f"note {a}" if a > 9 else None for a in amounts]), is_large, True),
        (column(np.arange(600) // 3), column(random.normal(size=200).repeat(3), "float"), True),
        (noisy, amount, False),
        (noisy, is_large, False),
        (column(random.permutation(600)), amount, False),
        (column(["same"] * 600), amount, False),
        (column(random.integers(0, 300, 600)), column(np.arange(600) < 3, "boolean"), False),
    ]
    for number, (feature, target, is_leak) in enumerate(cases):
        assert bool(find_giveaways([feature], target, None)) == is_leak, number


def test_a_fold_key_that_gives_the_target_away_stays_with_a_warning(caplog):
    amounts = column(range(100), "float")
    assert find_giveaways([amounts], amounts, fold_key="x")["x"].role is Role.FOLD_KEY
    assert "train no model on it" in caplog.text
