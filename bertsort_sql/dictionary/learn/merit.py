"""Do no harm: whether a block of features has earned its place on held-out rows.

A tree model overfits a feature that is mostly noise. It does far worse where the side features
give the ID away. Within one ID, an out-of-fold value is lowest in the fold whose targets are
highest, and a tree that can single the ID out learns that rule, which no new row follows.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from bertsort_sql.dictionary.learn.model import Metric, Model
from bertsort_sql.dictionary.rows.batches import Chunk, Rows
from bertsort_sql.tables.weights import block_name

LEAST_GAIN = 0.002
LEAST_GAIN_IF_GIVEN_AWAY = 0.02
# Once a tree has an ID's weight, more features of that ID cost it little.
_BESIDE_A_WEIGHT = 0.25
_TREE_ROWS = 40_000
_FEWEST_ROWS = 200
_PARTS = 5


class Verdicts:
    """Those of one run. Each is written to `model.blocks`."""

    def __init__(self, model: Model, rows: Rows) -> None:
        self._model, self._rows = model, rows
        # A later run may be a few odd rows, too few to take a block out of use.
        self._in_use = {block for block, is_on in model.blocks.items() if is_on}
        self._given_away: dict[int, float] = {}
        self.gains: dict[str, float] = {}
        self.bars: dict[str, float] = {}

    def passes(self, block: str, gain: float, columns: Sequence[int], is_due: bool = False) -> bool:
        """`gain` is a fraction of the held-out loss. A block that `is_due` passes with any."""
        self.gains[block] = gain
        is_on = is_due or block in self._in_use or self._model.settings.least_gain == 0
        if not is_on:
            self.bars[block] = self._bar(block, gain, columns)
            is_on = gain >= self.bars[block]
        self._model.blocks[block] = is_on
        return is_on

    def forget(self, blocks: Iterable[str]) -> None:
        for block in blocks:
            del self.gains[block], self._model.blocks[block]

    def metrics(self) -> list[Metric]:
        found = [Metric("gain", gain, block) for block, gain in self.gains.items()]
        found += [Metric("in_use", self._model.blocks[block], block) for block in self.gains]
        return found + [Metric("least_gain", self.bars[block], block) for block in self.unused()]

    def unused(self) -> list[str]:
        return [block for block in self.gains if not self._model.blocks[block]]

    def _bar(self, block: str, gain: float, columns: Sequence[int]) -> float:
        settings = self._model.settings
        if settings.least_gain is not None:
            return settings.least_gain
        weights = [block_name("weight", settings.ids[column]) for column in columns]
        is_beside = block not in weights and all(map(self._model.blocks.get, weights))
        factor = _BESIDE_A_WEIGHT if is_beside else 1
        low, high = factor * LEAST_GAIN, factor * LEAST_GAIN_IF_GIVEN_AWAY
        heeds_sides = settings.network or settings.drop_redundant
        if not (heeds_sides and (settings.numeric or settings.nominal)) or not low <= gain < high:
            return low
        for column in set(columns) - self._given_away.keys():
            self._given_away[column] = self._fraction_given_away(column)
        return max(low, high * max(self._given_away[column] for column in columns))

    def _fraction_given_away(self, column: int) -> float:
        """How well a tree tells, from the side features, a number drawn at random for each ID."""
        from sklearn.tree import DecisionTreeRegressor  # slow to import, and seldom needed

        sample = Chunk.joined(self._rows.sample(_TREE_ROWS))
        if sample.size < _FEWEST_ROWS:
            return 0.0
        _, ids = np.unique(sample.ids[:, column], return_inverse=True)
        drawn = np.random.default_rng(0).normal(size=sample.size)[ids]
        sides = np.hstack([np.nan_to_num(np.arcsinh(sample.numeric), nan=-1e3), sample.nominal])
        cut = sample.size * 3 // 4
        tree = DecisionTreeRegressor(random_state=0).fit(sides[:cut], drawn[:cut])
        # A full tree's leaf holds one ID, so a right answer is exact.
        return float(np.isclose(tree.predict(sides[cut:]), drawn[cut:]).mean())


def gain_of_terms(
    known: Iterable[np.ndarray],
    added: Iterable[np.ndarray],
    slope: np.ndarray,
    precision: np.ndarray,
) -> float:
    """The loss that a linear model saves with the `added` terms, on rows that it leaves out.

    Terms broadcast to (rows, outputs), the shape of the loss's `slope` and `precision`.
    """
    base = [np.ones_like(slope), *map(_standardised, known)]
    terms = np.broadcast_arrays(*base, *map(_standardised, added))
    pulls, curvatures = [], []
    for part in range(min(_PARTS, len(slope))):
        rows = np.s_[part::_PARTS]
        design = np.stack([term[rows].T for term in terms], axis=1)  # (outputs, terms, rows)
        pulls.append((design @ slope[rows].T[..., None])[..., 0])
        curvatures.append(design * precision[rows].T[:, None] @ design.swapaxes(1, 2))

    def saved(width: int) -> float:
        pull, curvature = np.array(pulls)[..., :width], np.array(curvatures)[..., :width, :width]
        others = curvature.sum(axis=0) - curvature + np.eye(width)
        step = np.linalg.solve(others, (pull.sum(axis=0) - pull)[..., None])
        return float((step[..., 0] * (pull - (curvature @ step)[..., 0] / 2)).sum())

    return saved(len(terms)) - saved(len(base))


def _standardised(term: np.ndarray) -> np.ndarray:
    centred = term - term.mean(axis=0)
    centred /= np.maximum(np.sqrt(np.einsum("ro,ro->o", centred, centred) / len(term)), 1e-12)
    return centred
