"""`drop_redundant`: what an ID adds beyond the side features, where no network shows that."""

import numpy as np

from bertsort_sql.dictionary.learn.merit import Verdicts
from bertsort_sql.dictionary.learn.model import Model
from bertsort_sql.dictionary.rows.batches import Chunk, Rows
from bertsort_sql.tables.weights import block_name

_TRIED_ROWS, _TRIED_CELLS = 100_000, 10_000_000
_STANDARD_ERRORS = 3
# Trees lose more in piecing so strong an effect together than an out-of-fold value costs them.
# And a linear model of as many columns as there are IDs, as in an embedding, explains any effect.
_STRONG_GAIN = 0.2


def redundant_columns(model: Model, rows: Rows, verdicts: Verdicts) -> list[int]:
    """Judge each weight that is in use again, by what is left of its gain. Returns the failures."""
    settings, failed = model.settings, []
    if settings.network or not (settings.drop_redundant and model.features.width):
        return []
    for position, fraction in enumerate(_fractions_left(model, rows)):
        name = settings.ids[position]
        block, is_due = block_name("weight", name), settings.fixed_shrinkage(name) is not None
        gain = verdicts.gains[block]
        if gain >= _STRONG_GAIN and not model.runs:  # a later run's few rows can show any gain
            continue
        if model.blocks[block] and not verdicts.passes(block, gain * fraction, [position], is_due):
            failed.append(position)
    return failed


def _fractions_left(model: Model, rows: Rows) -> np.ndarray:
    """Of each column's gain in a linear model, what stays when the side features join that."""
    width = model.features.width + (len(model.columns) + 1) * model.task.n_outputs
    sample = Chunk.joined(rows.sample(min(_TRIED_ROWS, _TRIED_CELLS // width)))
    roots = np.sqrt(model.copies().row_weights(sample)[:, -1:])
    columns = zip(model.columns, sample.ids.T, strict=True)
    weights = [column.weights[ids, sample.folds] for column, ids in columns]
    terms = np.stack([*weights, model.task.outcomes(sample.target)], axis=-1) * roots[..., None]
    sides = np.hstack([roots, roots * model.features.inputs(sample.numeric, sample.nominal)])
    # A later run may be a few rows, and what it takes into use stays so.
    luck = _STANDARD_ERRORS / np.sqrt(sample.size) if model.runs else 0
    # A negative correlation is the pattern that merit.py describes, and no gain.
    left, whole = _correlations(terms, sides) - luck, _correlations(terms, roots)
    return np.clip(left / np.maximum(whole, 1e-9), 0, 1) ** 2


def _correlations(terms: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Each of the (rows, outputs, terms) terms' partial correlation with the last."""
    flat, n_terms = terms.reshape(len(terms), -1), terms.shape[-1]
    fitted = known @ np.linalg.solve(known.T @ known + np.eye(known.shape[1]), known.T @ flat)
    left = (flat - fitted).reshape(-1, n_terms)
    inverse = np.linalg.inv(left.T @ left + 1e-6 * np.eye(n_terms))
    return -inverse[-1, :-1] / np.sqrt(inverse[-1, -1] * inverse.diagonal()[:-1])
