"""The rows that a run learns from: which they are, whether they are sound, and their stream."""

from collections.abc import Iterator
from typing import NamedTuple

import duckdb
import numpy as np

from bertsort_sql.dictionary.features import Features
from bertsort_sql.dictionary.model import Model
from bertsort_sql.dictionary.rows import CHUNK_ROWS, Chunk
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.task import Task
from bertsort_sql.dictionary_duckdb.columns import Columns, matrix, refuse_infinite
from bertsort_sql.dictionary_duckdb.id_text import hash_bucket, id_text
from bertsort_sql.dictionary_duckdb.scratch import Scratch
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.sql_text import identifier, literal

MAX_CLASSES = 100


class Census(NamedTuple):
    new: int  # rows to learn from
    skipped: int  # rows that would be new, but for a NULL target
    old: int  # rows with a target that are not past the watermark
    watermark: str | None  # the greatest among the new rows
    fingerprint: str  # changes when anything that the fit would read changes


class TrainingRows:
    def __init__(
        self,
        scratch: Scratch,
        source: duckdb.DuckDBPyRelation,
        settings: DictionarySettings,
        after: str | None,
    ) -> None:
        """`after` is the stored watermark, or None for a fit from the start."""
        self._scratch, self._settings, self.columns = scratch, settings, Columns(source)
        for setting in ("target", "ids", "fold_key", "numeric", "nominal", "watermark"):
            names = getattr(settings, setting) or ()
            self.columns.require(setting, [names] if isinstance(names, str) else names)
        self._source = scratch.view(source)
        self._eligible = self._select_eligible(after)
        self.view = scratch.view(f"from {self._eligible} where is_new and label is not null")

    def census(self) -> Census:
        if not self._scratch.all(f"select 1 from {self._source} limit 1"):
            raise DataError("The training table is empty. Build the models upstream of it first.")
        read = ["label", "fold_text", *self._names("id", "numeric", "nominal")]
        # An online fit goes by its watermark, and must not pay for reading old rows.
        digest = "0" if self._settings.watermark else f"sum(hash(hash({', '.join(read)})))"
        query = f"""
            select count(label) filter (is_new), count(*) filter (is_new and label is null),
                count(label) filter (not is_new),
                cast(max(mark) filter (is_new and label is not null) as varchar), {digest}
            from {self._eligible}"""
        try:
            ((new, skipped, old, watermark, fingerprint),) = self._scratch.all(query)
        except duckdb.ConversionException as error:
            raise DataError(
                f"The training rows cannot be read: {_reason(error)}. Check the types in 'where', "
                "and refit if the watermark's type has changed."
            ) from None
        return Census(new, skipped, old, watermark, f"{new}:{skipped}:{fingerprint}")

    def check_numbers(self) -> None:
        numbers = dict(zip(self._settings.numeric, self._names("numeric"), strict=True))
        numbers[self._settings.target] = "amount"
        fix = "Make those values NULL, or leave them out with 'where'."
        refuse_infinite(self._scratch, self.view, numbers, fix)

    def infer_task(self) -> Task:
        target, stated = self._settings.target, self._settings.task
        labels = self._labels()
        if len(labels) == 1:
            raise DataError(
                f"The target '{target}' is constant ({labels[0]}) in the training rows, so there "
                "is nothing to learn. Check 'target' and 'where'."
            )
        is_amount = self.columns.is_number(target) and labels not in (["0", "1"], ["false", "true"])
        if stated == "regression" or (stated == "auto" and is_amount):
            self.columns.number(target, otherwise="state another task")
            return Task(kind="regression")
        limit = 2 if stated == "binary" else MAX_CLASSES
        if len(labels) > limit:
            raise DataError(
                f"The target '{target}' has more than {limit} distinct values, too many for a "
                f"{'binary' if stated == 'binary' else 'multiclass'} task. Group them upstream, "
                "or make it a number and use 'task: regression'."
            )
        is_binary = len(labels) == 2 and stated != "multiclass"
        return Task(kind="binary" if is_binary else "multiclass", classes=labels)

    def check_target(self, task: Task) -> None:
        """That later rows still suit the task of the first."""
        target = self._settings.target
        if task.kind == "regression":
            self.columns.number(target, otherwise="refit")
        elif strays := sorted(set(self._labels()) - set(task.classes)):
            raise DataError(
                f"The target '{target}' has a new class, {strays[0]!r}; the weights were fitted "
                f"for {task.classes}. Leave it out with 'where', or refit with bertsort_refit."
            )

    def add_levels(self, features: Features) -> None:
        limit = self._settings.max_levels
        for feature, name in enumerate(self._names("nominal")):
            found = self._scratch.all(f"""
                select {name} from {self.view}
                group by 1 order by count(*) desc, 1 nulls last limit {2 * limit}""")
            features.add_levels(feature, [level for (level,) in found], limit)

    def chunks(self, model: Model, id_tables: list[str]) -> Iterator[Chunk]:
        """The rows in an order that is shuffled, yet set by their content and the seed alone."""
        levels = [self._scratch.numbered(each) for each in model.features.levels]
        lookups = dict(zip(self._names("id", "nominal"), [*id_tables, *levels], strict=True))
        target = "amount"
        if model.task.classes:
            lookups["label"], target = self._scratch.numbered(model.task.classes), "label"
        codes = [f"cast(coalesce({name}_codes.code, -1) as integer) as {name}" for name in lookups]
        joins = [
            f"left join {table} as {name}_codes on {name}_codes.text is not distinct from r.{name}"
            for name, table in lookups.items()
        ]
        wanted = self._names("id", "numeric", "nominal")
        fold = hash_bucket("fold_text", self._settings.folds)
        # The target only breaks ties, so that changing one does not reshuffle the others.
        query = f"""
            select cast({fold} as tinyint) as fold, cast({target} as double) as target,
                {", ".join(wanted)}
            from (
                select {", ".join(["fold_text", "amount", *self._names("numeric"), *codes])}
                from {self.view} as r {" ".join(joins)}
            )
            order by hash(hash({self._settings.seed}, fold_text, {", ".join(wanted)})), target"""
        for batch in self._scratch.batches(query, CHUNK_ROWS):
            chunk = Chunk(
                ids=matrix(batch, self._names("id"), np.int32),
                folds=batch["fold"].to_numpy(),
                target=batch["target"].to_numpy(zero_copy_only=False),
                numeric=matrix(batch, self._names("numeric"), np.float64),
                nominal=matrix(batch, self._names("nominal"), np.int32),
            )
            if chunk.ids.min() < 0:
                raise DataError(
                    "The training rows changed while they were being read. "
                    "Materialize the model that supplies them as a table."
                )
            yield chunk

    def _select_eligible(self, after: str | None) -> str:
        settings = self._settings
        target = identifier(settings.target)
        amount, label = "null::double", id_text(target)
        if self.columns.is_number(settings.target):
            amount = self.columns.number(settings.target)
            label = f"case when {amount} is not null then {label} end"
        mark, is_new = "null::integer", "true"
        if settings.watermark:
            mark = identifier(settings.watermark)
            if after is not None:
                stored = f"cast({literal(after)} as {self.columns.type_of(settings.watermark)})"
                is_new = f"coalesce({mark} > {stored}, false)"
        expressions = [
            *(id_text(identifier(name)) for name in settings.ids),
            *(self.columns.number(name) for name in settings.numeric),
            *(id_text(identifier(name)) for name in settings.nominal),
        ]
        named = {
            **dict(zip(self._names("id", "numeric", "nominal"), expressions, strict=True)),
            "amount": amount,
            "label": label,
            "fold_text": id_text(identifier(settings.fold_key)),
            "mark": mark,
            "is_new": is_new,
        }
        try:
            chosen = self._scratch.view(f"from {self._source} where ({settings.where or 'true'}\n)")
        except duckdb.Error as error:
            raise SettingsError(
                f"'where' ({settings.where}) is not a condition on the training table: "
                f"{_reason(error)}"
            ) from None
        select = ", ".join(f"{expression} as {name}" for name, expression in named.items())
        return self._scratch.view(f"select {select} from {chosen}")

    def _labels(self) -> list[str]:
        """The target's distinct values in ascending order, cut off past the class limit."""
        found = self._scratch.all(f"""
            select label
            from (select distinct label, amount from {self.view} limit {MAX_CLASSES + 1})
            order by amount, label""")
        return [label for (label,) in found]

    def _names(self, *roles: str) -> list[str]:
        """The view's names for the columns with these roles."""
        settings = self._settings
        counts = {"id": settings.ids, "numeric": settings.numeric, "nominal": settings.nominal}
        return [f"{role}_{position}" for role in roles for position in range(len(counts[role]))]


def _reason(error: duckdb.Error) -> str:
    """DuckDB's message without its quotation of a query that the user never wrote."""
    return str(error).split("\n\nLINE")[0]
