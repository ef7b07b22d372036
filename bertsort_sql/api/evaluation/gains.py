"""Has the booster measure each column, and the whole table beside its rivals."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain

import numpy as np

from bertsort_sql.api.evaluation.booster import Booster, Features, Target
from bertsort_sql.api.evaluation.encodings import CATEGORIES, Ours, alphabetical_codes, target_means
from bertsort_sql.api.evaluation.holdout import shuffled_folds
from bertsort_sql.plan import Role
from bertsort_sql.review.evaluation import Measured, Rival
from bertsort_sql.support.progress import Progress

# Refits stop at this much of `Booster.work`: a minute or two of one core.
_MOST_WORK, _FEWEST_REFITS = 150_000_000, 3
_WORK_OF_AN_ID = 10  # in a fit of the encoder, for each row


class Gains:
    def __init__(
        self, ours: Ours, target: Target, booster: Booster, rng: np.random.Generator
    ) -> None:
        self._ours, self._target, self._booster, self._rng = ours, target, booster, rng
        self._losses_with = booster.fit(ours.features)
        self._losses, self._of_nothing = self._losses_with({}), booster.losses({})
        self._gain = partial(booster.gain, luck=booster.luck(ours.features, self._losses, rng))
        self._means = {
            column: target_means(ours.rows, column, target, ours.rows.holdout.folds, centred=True)
            for column in ours.having(*CATEGORIES)
        }
        self.loss = booster.mean(self._losses)

    def over_rivals(self) -> list[Rival]:
        """They have the same numbers and dates, and encode the same categorical columns."""
        ours, booster, rows, target = self._ours, self._booster, self._ours.rows, self._target
        rest = ours.of(*(column for column in ours.roles if column not in self._means)).values()

        def losses_with(features: Iterable[np.ndarray]) -> np.ndarray:
            return booster.losses(_named([*rest, *features]))

        losses = {"no columns at all": self._of_nothing}
        if self._means:
            folds = shuffled_folds(rows.holdout, target.values * bool(target.classes), self._rng)
            stock = [target_means(rows, c, target, folds, centred=False) for c in self._means]
            # As it comes, or with folds that keep to time and groups. Either may be far better.
            of_means = [losses_with(chain(*means)) for means in (stock, self._means.values())]
            losses |= {
                "no categorical columns": losses_with([]),
                "alphabetical codes": losses_with(alphabetical_codes(rows, c) for c in self._means),
                "TargetEncoder": min(of_means, key=np.sum),
            }
        return [
            Rival(name, booster.mean(own), self._gain(self._losses, own))
            for name, own in losses.items()
        ]

    def of_columns(self) -> dict[str, Measured]:
        """Of those with features. Where refits would cost too much, the likeliest get them."""
        columns = [column for column in self._ours.roles if self._ours.of(column)]
        found: dict[str, Measured] = {}
        if len(self._affordable(columns)) < len(columns):
            found = self._each("Estimating gains", columns, self._by_shuffling)
            columns = self._affordable(sorted(columns, key=lambda c: -found[c].gain.fraction))
        return found | self._each("Measuring gains", columns, self._by_refitting)

    @staticmethod
    def _each(
        task: str, columns: list[str], measure: Callable[[str], Measured]
    ) -> dict[str, Measured]:
        found, progress = {}, Progress(task, len(columns))
        for column in columns:
            found[column] = measure(column)
            progress.advance()
        return found

    def _affordable(self, columns: list[str]) -> list[str]:
        ours = self._ours
        of_encoder = ours.rows.table.num_rows * len(ours.having(Role.ID)) * _WORK_OF_AN_ID
        work = np.cumsum([self._booster.work + of_encoder * ours.is_entangled(c) for c in columns])
        return columns[: max(_FEWEST_REFITS, int((work <= _MOST_WORK).sum()))]

    def _by_refitting(self, column: str) -> Measured:
        ours, booster = self._ours, self._booster
        # An ID's own features are 0 where another column stands in for it.
        own = _named(self._means[column]) if ours.roles[column] is Role.ID else ours.of(column)
        return Measured(
            self._gain(self._losses, booster.losses(ours.without(column))),
            self._gain(booster.losses(own), self._of_nothing),
        )

    def _by_shuffling(self, column: str) -> Measured:
        rows = self._booster.held_out
        shuffled = self._losses_with(self._ours.shuffled(column, rows, self._rng.permutation(rows)))
        # A wrong value costs twice what a missing one does: its effect is lost, and another added.
        return Measured(self._gain(self._losses, (self._losses + shuffled) / 2), None)


def _named(features: list[np.ndarray]) -> Features:
    return {str(place): values for place, values in enumerate(features)}
