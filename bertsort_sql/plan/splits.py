"""Finds the column that parts the rows for training from those for tests."""

import re

from bertsort_sql.plan.facts import Facts, snake_case
from bertsort_sql.plan.roles import Choice, Role, Split
from bertsort_sql.support.progress import warn
from bertsort_sql.support.sql_types import NUMBER_KINDS

_TRAINING, _HELD_OUT = "train(?:ing)?", "test(?:ing)?|val(?:idation)?|eval|hold_?out"
_NAME_OF_A_FLAG = re.compile(
    f"(?:(is|in|for)_?)?(?:({_TRAINING})|{_HELD_OUT})(_(?:set|data|rows?|sample|split|flag))?"
)
_NO_AND_YES = [("0", "1"), ("0.0", "1.0"), ("false", "true"), ("no", "yes"), ("n", "y")]


def find_split(columns: list[Facts]) -> tuple[Split | None, dict[str, Choice]]:
    """The split, and a role for each column that tells of it, such as `is_train` and `is_test`."""
    found = [split for each in columns if (split := _by_labels(each) or _by_flag(each))]
    if not found:
        return None, {}
    split, *others = sorted(found, key=_names_held_out_rows)
    where = f"{split.column} = {split.value_sql}"
    if others and _names_held_out_rows(split):
        warn(
            f"weights and counts are fitted where {where}, whatever '{others[0].column}' says. "
            "To keep out the rows of both, add a column is_train"
        )
    choice = Choice(Role.SPLIT, f"the split: weights and counts are fitted where {where}")
    return split, {each.column: choice for each in found}


def _by_labels(column: Facts) -> Split | None:
    texts = column.texts if column.kind == "text" else set()
    training = [text for text in texts if re.fullmatch(_TRAINING, text, re.I)]
    has_others = any(re.fullmatch(f"{_HELD_OUT}|valid|dev", text, re.I) for text in texts)
    return Split(column.name, training[0]) if len(training) == 1 and has_others else None


def _by_flag(column: Facts) -> Split | None:
    name = _NAME_OF_A_FLAG.fullmatch(snake_case(column.name))
    if not name or tuple(map(str.lower, texts := sorted(column.texts))) not in _NO_AND_YES:
        return None
    before, is_of_training, after = name.groups()
    text = texts[bool(is_of_training)]
    # A bare `train` may be a way to travel, and a bare `test` an experiment's half of the rows.
    if not (before or after) and (column.sample.to_pylist().count(text) < 0.6 * len(column.sample)):
        return None
    if column.kind == "boolean":
        return Split(column.name, bool(is_of_training))
    return Split(column.name, int(bool(is_of_training)) if column.kind in NUMBER_KINDS else text)


def _names_held_out_rows(split: Split) -> bool:
    return not re.search(_TRAINING, f"{split.column} {split.training_value}", re.I)
