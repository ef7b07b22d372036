"""An encoding for each column, with the reason for it."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from bertsort_sql.dbt.init.clocks import choose_clock, holds_times, looks_like_dates
from bertsort_sql.dbt.init.facts import Facts
from bertsort_sql.dbt.init.leaks import GIVES_AWAY, has_copies, share_explained
from bertsort_sql.errors import DataError
from bertsort_sql.files.readers.cells import kind_of as kind_of_cells
from bertsort_sql.lookup.summary import ColumnSummary
from bertsort_sql.support.progress import warn
from bertsort_sql.support.sql_types import NUMBER_KINDS, TIME_KINDS

_MOST_FLAGS = 20  # one_hot_encode's default
_MOST_LEVELS_FOR_SOME_FLAGS = 100
_MOST_CLASSES = 100
_LARGEST_GROUP = 100  # rows, on average
_NAME_OF_AN_ID = re.compile(r"(?:.*_)?(?:id|key|code|zip|sku|no|uuid)_?|.*(?:zip|post)code")
_SPLIT = re.compile(r"(train(?:ing)?)|test(?:ing)?|val(?:id|idation)?|dev|eval|holdout", re.I)


class Encoder(StrEnum):
    ORDINAL = "ordinal"
    ONE_HOT = "one-hot"
    WEIGHTS = "ID weights"
    NONE = "none"
    LEFT_OUT = "left out"


class Choice(NamedTuple):
    encoder: Encoder
    reason: str


@dataclass
class Plan:
    """Made in two steps, with the search for ordinal columns between them."""

    columns: list[str]
    facts: dict[str, Facts]
    target: str | None = None
    ids: list[str] = field(default_factory=list)  # as the user says
    fold_key: str | None = None  # None, with no time either: a hash of the row
    time: str | None = None
    key: str | None = None
    group: str | None = None  # a column that is left out, since its rows share their outcome
    training_rows: str | None = None  # a SQL condition
    not_scales: list[str] = field(default_factory=list)  # however ordered their values look
    choices: dict[str, Choice] = field(default_factory=dict)

    def having(self, encoder: Encoder) -> list[str]:
        decided = (name for name in self.columns if name in self.choices)
        return [name for name in decided if self.choices[name].encoder is encoder]

    def undecided(self) -> list[str]:
        return [name for name in self.columns if name not in self.choices]

    def settle_roles(self) -> None:
        """Decides the columns that are no features, whatever their values look like."""
        for name in self.columns:
            if name not in self.facts:
                self.choices[name] = Choice(Encoder.NONE, "not of a simple type")
        if self.target:
            _check_target(self.target, self.facts.get(self.target))
            self.choices[self.target] = Choice(Encoder.NONE, "the target")
            self._leave_out_leaks(self.facts[self.target])
        for column in (self.facts[name] for name in self.undecided()):
            is_first = column.name == self.columns[0]
            may_be_key = column.kind in ("text", "integer") and (is_first or self._is_id(column))
            if not self.key and column.is_unique and may_be_key and _has_many_values(column):
                self.key = column.name
                self.choices[column.name] = Choice(Encoder.NONE, "the key: each row has its own")
            elif not self.training_rows and (training := _training_label(column)):
                self.training_rows = f"{column.name} = '{training}'"
                reason = f"the split: weights and counts are fitted where {self.training_rows}"
                self.choices[column.name] = Choice(Encoder.NONE, reason)
        if self.target:
            self._choose_folds(self.facts[self.target])
        left_out = self.having(Encoder.LEFT_OUT)
        self.not_scales = [
            name
            for name, column in self.facts.items()
            if name not in left_out
            and (name in self.choices or name in self.ids or self._is_text_of_many_ids(column))
        ]

    def _choose_folds(self, target: Facts) -> None:
        if self.fold_key and holds_times(self.facts[self.fold_key]):
            self.time, self.fold_key = self.fold_key, None
            return
        others = [self.facts[name] for name in self.undecided()]
        self.time = choose_clock(others)
        if not (self.fold_key or self.group or self.time):
            # Copies of a row may each have been given a key of their own.
            self.fold_key = None if has_copies(others, target) else self.key

    def _leave_out_leaks(self, target: Facts) -> None:
        for name in self.undecided():
            share = share_explained(self.facts[name], target, self._is_id(self.facts[name]))
            if share < GIVES_AWAY:
                continue
            reason = f"gives the target away: it explains {share:.0%} of '{target.name}' alone"
            is_needed = name == self.fold_key
            self.choices[name] = Choice(Encoder.NONE if is_needed else Encoder.LEFT_OUT, reason)
            fate = (
                "stays only as the fold key: train no model on it" if is_needed else "is left out"
            )
            warn(f"'{name}' {reason}. It {fate}")
            # Folds that split such a group would leak its outcome through every other ID.
            if not (self.fold_key or self.group) and self._marks_small_groups(self.facts[name]):
                self.group = name

    def _marks_small_groups(self, column: Facts) -> bool:
        is_label = column.kind == "text" or self._is_id(column)
        is_many = column.n_distinct > max(_MOST_FLAGS, column.n_rows / _LARGEST_GROUP)
        return is_label and is_many and column.n_distinct < column.n_filled == column.n_rows

    def choose_encoders(self, searched: list[ColumnSummary]) -> None:
        summaries = {summary.name: summary for summary in searched}
        for name in self.undecided():
            self.choices[name] = self._choice(self.facts[name], summaries.get(name))

    def describe_folds(self) -> str | None:
        if not self.having(Encoder.WEIGHTS):
            return None
        key = self.fold_key or self.group
        how = f"drawn by '{key}'" if key else "drawn by a hash of each row"
        if self.time:
            how = f"spans of '{self.time}', so a row sees only earlier rows"
            how += f", and none with its own '{key}'" if key else ""
        return (
            f"ID weights are out of fold, and the folds are {how}. Where rows share an outcome, as "
            "an order's lines do, the order must be the --fold-key."
        )

    def _is_id(self, column: Facts) -> bool:
        return column.name in self.ids or bool(_NAME_OF_AN_ID.fullmatch(column.name))

    def _is_text_of_many_ids(self, column: Facts) -> bool:
        return column.kind == "text" and self._is_id(column) and column.n_distinct > _MOST_FLAGS

    def _choice(self, column: Facts, searched: ColumnSummary | None) -> Choice:
        n_values = f"{column.n_distinct:,} value{'s' * (column.n_distinct != 1)}"
        if searched and not searched.is_passed_over:
            order = " < ".join(step.label for step in searched.steps)
            return Choice(Encoder.ORDINAL, order + ("" if searched.is_confident else " (unsure)"))
        if column.n_levels < 2:
            return Choice(Encoder.NONE, "the same in every row")
        if column.name not in self.ids:
            if reason := self._why_no_category(column):
                return Choice(Encoder.NONE, reason)
            if column.n_distinct <= _MOST_FLAGS and not 2 < column.n_distinct == column.n_filled:
                is_near = searched and searched.is_near_miss
                doubt = ", though it may be a scale" if is_near else ""
                return Choice(Encoder.ONE_HOT, f"{n_values}, and no order was found{doubt}")
            if 2 * column.n_distinct > column.n_filled:
                return Choice(Encoder.NONE, f"{n_values} in {column.n_filled:,} rows: few recur")
        if column.name in (self.fold_key, self.time):
            return Choice(Encoder.NONE, "the fold key")
        if self.target:
            return Choice(Encoder.WEIGHTS, f"{n_values} that recur")
        if column.n_distinct <= _MOST_LEVELS_FOR_SOME_FLAGS:
            return Choice(Encoder.ONE_HOT, f"{n_values}; the {_MOST_FLAGS} commonest get flags")
        return Choice(Encoder.NONE, f"{n_values}: with --target-column, it would get ID weights")

    def _why_no_category(self, column: Facts) -> str | None:
        if column.kind in NUMBER_KINDS:
            return None if self._is_id(column) else "a number"
        if column.kind != "text":
            return "a date or a time" if column.kind in TIME_KINDS else "true or false"
        texts = set(filter(None, column.sample))
        looks = "dates" if looks_like_dates(column) else kind_of_cells(texts)
        if looks == "dates" or (looks and any(re.search(r"\d[.,]\d", text) for text in texts)):
            return f"{looks} as text: cast them in the input model"
        return None


def serial_numbers(searched: list[ColumnSummary]) -> list[str]:
    """c1 to c40 can be sorted, and so can digits kept as text, but they mostly name things."""
    return [
        column.name
        for column in searched
        if (column.methods == ["code"] and len(column.steps) > _MOST_FLAGS)
        or (column.methods == ["quantity"] and all(step.label.isdecimal() for step in column.steps))
    ]


def _check_target(name: str, target: Facts | None) -> None:
    if target is None or target.kind in TIME_KINDS:
        raise DataError(f"The target '{name}' must hold numbers, true and false, or classes.")
    if target.n_distinct < 2:
        raise DataError(f"The target '{name}' has fewer than two values. Choose another.")
    texts = set(filter(None, target.sample)) if target.kind == "text" else set()
    numbers = [text for text in texts if kind_of_cells([text]) == "numbers"]
    are_amounts = len(numbers) > _MOST_FLAGS or any(re.search(r"\d[.,]\d", n) for n in numbers)
    if are_amounts and 2 * len(numbers) > len(texts):
        raise DataError(
            f"The target '{name}' holds numbers as text, which would be learned as classes. Write "
            "them plainly and alike, as in 1234.5, and leave a missing one empty."
        )
    if target.kind == "text" and target.n_distinct > _MOST_CLASSES:
        raise DataError(
            f"The target '{name}' is text with {target.n_distinct:,} values, and the limit is "
            f"{_MOST_CLASSES} classes. Group them first."
        )


def _has_many_values(column: Facts) -> bool:
    """In a table of a few rows, the steps of a scale may each occur once."""
    return column.kind == "integer" or column.n_distinct > _MOST_FLAGS


def _training_label(column: Facts) -> str | None:
    """The value that marks training rows, if the column splits the rows for training and tests."""
    labels = [_SPLIT.fullmatch(text) for text in set(filter(None, column.sample))]
    training = [label[1] for label in labels if label and label[1]]
    return training[0] if len(labels) > 1 and all(labels) and len(training) == 1 else None
