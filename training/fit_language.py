"""Fits the classifier that sends a set to the English or the multilingual model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from scipy.sparse import lil_array
from sklearn.linear_model import LogisticRegression

from bertsort_sql.ordering.language import FEATURES, letter_features
from bertsort_sql.ordering.readable import readable
from training.corpus import ValueSet


def fit_language(sets: Sequence[ValueSet], path: Path) -> None:
    features = lil_array((len(sets), FEATURES))
    for row, source in enumerate(sets):
        found, strengths = letter_features(readable(source.values))
        features[row, found] = strengths
    rows = features.tocsr()
    is_foreign = np.array([source.language != "en" for source in sets])
    held_out = np.array([source.is_held_out for source in sets])
    classifier = LogisticRegression(C=30, class_weight="balanced", max_iter=1000)
    called_foreign = classifier.fit(rows[~held_out], is_foreign[~held_out]).predict(rows)
    print(
        f"held-out sets called foreign: {called_foreign[held_out & is_foreign].mean():.1%} of "
        f"the foreign, {called_foreign[held_out & ~is_foreign].mean():.1%} of the English"
    )
    classifier.fit(rows, is_foreign)
    weights = {"weights": classifier.coef_[0], "bias": classifier.intercept_}
    save_file({name: array.astype(np.float16) for name, array in weights.items()}, path)
