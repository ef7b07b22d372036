"""Whether the new rows can be learned from, and the task that their target sets."""

from bertsort_sql.dictionary.learn.task import FLAGS, Task
from bertsort_sql.dictionary.rows.census import Census
from bertsort_sql.dictionary.rows.columns import refuse_infinite
from bertsort_sql.dictionary.rows.training_rows import TrainingRows
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.errors import DataError
from bertsort_sql.support.progress import report, warn

MAX_CLASSES = 100


def check_census(census: Census, settings: DictionarySettings, name: str) -> None:
    if census.new == 0 and settings.label_delay:
        raise DataError(
            f"There are no rows to train on: none with a '{settings.target}' is a label_delay "
            f"({settings.label_delay}) before the latest '{settings.time}'. Give a longer history, "
            "or check 'target' and 'where'."
        )
    if census.new == 0:
        cause = (
            f"the target '{settings.target}' is NULL in all {census.skipped:,} of them"
            if census.skipped
            else f"none meets 'where' ({settings.where})"
        )
        raise DataError(f"There are no rows to train on: {cause}. Check 'target' and 'where'.")
    if settings.watermark and census.watermark is None:
        raise DataError(
            f"The watermark '{settings.watermark}' is NULL in every training row. "
            "Name a column that grows as rows arrive."
        )
    if census.skipped:
        say = warn if settings.warn_of_null_targets else report
        say(f"{name}: skipping {census.skipped:,} rows whose target '{settings.target}' is NULL")


def check_numbers(rows: TrainingRows) -> None:
    numbers = dict(zip(rows.settings.numeric, rows.names("numeric"), strict=True))
    fix = "Make those values NULL, or leave them out with 'where'."
    refuse_infinite(rows.ask, rows.new, numbers | {rows.settings.target: "amount"}, fix)
    if not (name := rows.settings.row_weight):
        return
    fix = "Give every training row a weight of 0 or more, or leave it out with 'where'."
    refuse_infinite(rows.ask, rows.new, {name: "row_weight"}, fix)
    ((bad, most),) = rows.ask(
        f"select count_if(coalesce(row_weight, -1) < 0), max(row_weight) from {rows.new}"
    )
    if bad:
        raise DataError(f"The row_weight '{name}' is NULL or negative in {bad:,} rows. {fix}")
    if not (most or rows.stored):
        raise DataError(f"The row_weight '{name}' is zero in every row. Give other weights.")


def infer_task(rows: TrainingRows) -> Task:
    target, stated, labels = rows.settings.target, rows.settings.task, _labels(rows)
    if len(labels) == 1:
        raise DataError(
            f"The target '{target}' is constant ({labels[0]}) in the training rows, so there "
            "is nothing to learn. Check 'target' and 'where'."
        )
    is_amount = rows.columns.is_number(target) and labels not in FLAGS
    if stated == "regression" or (stated == "auto" and is_amount):
        rows.columns.number(target, otherwise="state another task")
        return Task(kind="regression")
    limit = 2 if stated == "binary" else MAX_CLASSES
    if len(labels) > limit:
        raise DataError(
            f"The target '{target}' has more than {limit} distinct values, too many for a "
            f"{'binary' if stated == 'binary' else 'multiclass'} task. Group them first, "
            "or make it a number and use 'task: regression'."
        )
    is_binary = len(labels) == 2 and stated != "multiclass"
    return Task(kind="binary" if is_binary else "multiclass", classes=labels)


def check_target(rows: TrainingRows, task: Task) -> None:
    """That later rows still suit the task of the first."""
    target = rows.settings.target
    if task.kind == "regression":
        rows.columns.number(target, otherwise="refit")
    elif strays := sorted(set(_labels(rows)) - set(task.classes)):
        raise DataError(
            f"The target '{target}' has a new class, {strays[0]!r}; the weights were fitted "
            f"for {task.classes}. Leave it out with 'where', or refit.",
            needs_refit=True,
        )


def _labels(rows: TrainingRows) -> list[str]:
    """The target's distinct values in ascending order, cut off past the class limit."""
    found = rows.ask(f"""
        select label from (select distinct label, amount from {rows.new} limit {MAX_CLASSES + 1})
        order by amount, label""")
    return [label for (label,) in found]
