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


class Judge:
    """Keeps the verdicts of one run, and writes each to `model.blocks`."""

    def __init__(self, model: Model, rows: Rows) -> None:
        self._model, self._rows = model, rows
        # A later run may be a few odd rows, too few to take a block out of use.
        self._in_use = {block for block, is_on in model.blocks.items() if is_on}
        self._given_away: dict[int, float] = {}
        self.gains: dict[str, float] = {}
        self.bars: dict[str, float] = {}

    def passes(self, block: str, gain: float, columns: Sequence[int], is_due: bool = False) -> bool:
        """`gain` is a share of the held-out loss. A block that `is_due` passes whatever it is."""
        self.gains[block] = gain
        is_on = is_due or block in self._in_use or self._model.settings.least_gain == 0
        if not is_on:
            self.bars[block] = self._bar(block, gain, columns)
            is_on = gain >= self.bars[block]
        self._model.blocks[block] = is_on
        return is_on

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
        share = _BESIDE_A_WEIGHT if is_beside else 1
        low, high = share * LEAST_GAIN, share * LEAST_GAIN_IF_GIVEN_AWAY
        has_side_features = settings.network and (settings.numeric or settings.nominal)
        if not has_side_features or not low <= gain < high:
            return low
        for column in set(columns) - self._given_away.keys():
            self._given_away[column] = self._share_given_away(column)
        return max(low, high * max(self._given_away[column] for column in columns))

    def _share_given_away(self, column: int) -> float:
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
    parts: np.ndarray,
) -> float:
    """The loss that a linear model saves with the `added` terms, on each of `parts` left out.

    Terms broadcast to (rows, outputs), the shape of the loss's `slope` and `precision`.
    """
    base = [np.ones_like(slope), *known]
    design = np.stack(np.broadcast_arrays(*base, *added), axis=-1).swapaxes(0, 1)
    design[..., 1:] -= design[..., 1:].mean(axis=1, keepdims=True)
    design /= np.maximum(np.sqrt(np.square(design).mean(axis=1, keepdims=True)), 1e-12)
    pulls, curvatures = [], []
    for part in np.unique(parts):
        rows = parts == part
        own = design[:, rows]
        pulls.append(np.einsum("ort,ro->ot", own, slope[rows]))
        curvatures.append(own.swapaxes(1, 2) @ (own * precision[rows].T[..., None]))

    def saved(width: int) -> float:
        pull, curvature = np.array(pulls)[..., :width], np.array(curvatures)[..., :width, :width]
        others = curvature.sum(axis=0) - curvature + np.eye(width)
        step = np.linalg.solve(others, (pull.sum(axis=0) - pull)[..., None])
        return float((step[..., 0] * (pull - (curvature @ step)[..., 0] / 2)).sum())

    return saved(design.shape[-1]) - saved(len(base))
