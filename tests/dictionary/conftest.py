import numpy as np
import pytest


@pytest.fixture
def pinned(monkeypatch):
    """Nothing is tuned, so that the folds share nothing."""
    monkeypatch.setattr("bertsort_sql.dictionary.learn.vectors.tune", lambda *_: (2, 3.0, 1.0))
    monkeypatch.setattr("bertsort_sql.dictionary.learn.crosses.SHRINKAGES", [2.0])
    monkeypatch.setattr("bertsort_sql.dictionary.learn.crossfit._SETTLED", np.inf)
    return {"shrinkage": 2, "least_gain": 0}
