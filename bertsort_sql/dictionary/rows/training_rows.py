"""The rows that a run learns from: which they are, and whether they are sound.

The queries here run wherever the rows are. A `RowSource` supplies what differs.
"""

from contextlib import AbstractContextManager
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from bertsort_sql.dictionary.learn.model import Model
from bertsort_sql.dictionary.learn.task import FLAGS, Task
from bertsort_sql.dictionary.rows.batches import Chunk, Rows
from bertsort_sql.dictionary.rows.columns import matrix, refuse_infinite
from bertsort_sql.dictionary.rows.side_features import Features
from bertsort_sql.dictionary.rows.source import RowSource
from bertsort_sql.dictionary.rows.twins import Twins
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.store.seen_rows import Tally
from bertsort_sql.dictionary.time.clock import day_in, time_number
from bertsort_sql.dictionary.time.spans import EARLIEST, Timeline, fold_sql
from bertsort_sql.errors import DataError
from bertsort_sql.lookup.level_key import LevelKey
from bertsort_sql.lookup.same_value import Swaps
from bertsort_sql.support.scratch import Scratch
from bertsort_sql.support.sql_text import literal

MAX_CLASSES = 100


class Census(NamedTuple):
    new: int  # rows to learn from
    skipped: int  # rows that would be new, but for a NULL target
    old: int  # rows with a target that are not past the watermark
    watermark: str | None  # the greatest among the new rows
    fingerprint: str  # changes when anything that the fit would read changes


class TimeKinds(NamedTuple):
    nulls: int  # rows
    moments: int  # distinct dates or timestamps
    numbers: int  # distinct numbers
    unread: str | None  # one value that is neither


class TrainingRows:
    def __init__(
        self,
        scratch: Scratch,
        source: RowSource,
        settings: DictionarySettings,
        after: str | None,
        stored: str | None,
    ) -> None:
        """An online run has a view of the `stored` weights, and their watermark as `after`."""
        self._scratch, self._source, self._settings = scratch, source, settings
        self.columns, self._engine, self._ask = source.columns, source.engine, source.ask
        for setting, names in settings.columns_by_setting.items():
            self.columns.require(setting, names)
        self._eligible, items = self._select_eligible(after)
        self._swaps: dict[int, Swaps] = {}
        if stored:
            self._write_ids_as(stored, items)
        self._new = f"(select * from {self._eligible} where is_new and label is not null)"

    def census(self) -> Census:
        left_behind = self._source.left_behind.n_rows if self._source.left_behind else 0
        if not (left_behind or self._ask(f"select 1 from {self._source.table} limit 1")):
            raise DataError("The training table is empty. Give it rows first.")
        read = ["label", "fold_text", *self._names("id", "numeric", "nominal")]
        read += ["row_weight"] if self._settings.row_weight else []
        # An online fit goes by its watermark, and need not read the features of old rows.
        parts = [read, *([[*read, "group_text"]] if self._settings.group_column else [])]
        digests = ", ".join(
            f"{0 if self._settings.watermark else f'sum({self._engine.quick_hash(part)})'} as d{at}"
            for at, part in enumerate(parts)
        )
        ((watermark, _, new, skipped, old, *digest),) = self._ask(f"""
            select {self._engine.moment_text("latest")}, * from (
                select max(mark) filter (where is_new and label is not null) as latest,
                    count(label) filter (where is_new) as n_new,
                    count(*) filter (where is_new and label is null) as n_skipped,
                    count(label) filter (where not is_new) as n_old,
                    {digests}
                from {self._eligible})""")
        fingerprint = ":".join(map(str, [new, skipped, *digest]))
        return Census(new, skipped, old + left_behind, watermark, fingerprint)

    def tallies(self, one_in: int) -> list[Tally]:
        """The rows with a target, old and new, by hash. Only multiples of `one_in` are counted."""
        found = self._ask(f"""
            select row_hash, count(*) filter (where not is_new), count(*) filter (where is_new)
            from (
                select {self._row_hash()} as row_hash, is_new from {self._eligible}
                where label is not null
            )
            where row_hash % {one_in} = 0 group by row_hash""")
        behind = self._source.left_behind
        left = dict(behind.counts(one_in, self._swaps)) if behind else {}
        tallies = [Tally(each, old + left.pop(each, 0), new) for each, old, new in found]
        return tallies + [Tally(each, old, 0) for each, old in left.items()]

    def n_groups(self) -> int:
        return self._ask(f"select count(distinct group_text) from {self._new}")[0][0]

    def groups(self, one_in: int) -> list[int]:
        """The hashes of the new rows' groups that are multiples of `one_in`."""
        found = self._ask(f"""
            select * from (
                select {self._engine.row_hash(["group_text"])} as group_hash
                from (select distinct group_text from {self._new})
            ) where group_hash % {one_in} = 0""")
        return [each for (each,) in found]

    def check_numbers(self) -> None:
        numbers = dict(zip(self._settings.numeric, self._names("numeric"), strict=True))
        numbers[self._settings.target] = "amount"
        fix = "Make those values NULL, or leave them out with 'where'."
        refuse_infinite(self._ask, self._new, numbers, fix)

    def check_row_weights(self, is_first_run: bool) -> None:
        if not (name := self._settings.row_weight):
            return
        fix = "Give every training row a weight of 0 or more, or leave it out with 'where'."
        refuse_infinite(self._ask, self._new, {name: "row_weight"}, fix)
        ((bad, most),) = self._ask(
            f"select count_if(coalesce(row_weight, -1) < 0), max(row_weight) from {self._new}"
        )
        if bad:
            raise DataError(f"The row_weight '{name}' is NULL or negative in {bad:,} rows. {fix}")
        if is_first_run and not most:
            raise DataError(f"The row_weight '{name}' is zero in every row. Give other weights.")

    def kinds_of_time(self) -> TimeKinds:
        day, time = day_in(self._engine, "clock_text"), time_number(self._engine, "clock_text")
        ((nulls, moments, read, unread),) = self._ask(f"""
            select sum(case when clock_text is null then n end), count(the_day), count(the_time),
                min(case when the_time is null then clock_text end)
            from (
                select *, {day} as the_day, {time} as the_time
                from (select clock_text, count(*) as n from {self._new} group by clock_text)
            )""")
        return TimeKinds(nulls or 0, moments, read - moments, unread)

    def times(self, one_in: int) -> list[tuple[float, int]]:
        """Each time in a sample of the rows, in order, with the rows that it stands for."""
        return self._ask(f"""
            select the_time, count(*) * {one_in} from {self._new}
            where {self._row_hash()} % {one_in} = 0 group by the_time order by the_time""")

    def latest_by_fold(self, timeline: Timeline) -> dict[int, float]:
        fold = self._fold(timeline)
        return dict(self._ask(f"select {fold}, max(the_time) from {self._new} group by 1"))

    def infer_task(self) -> Task:
        target, stated = self._settings.target, self._settings.task
        labels = self._labels()
        if len(labels) == 1:
            raise DataError(
                f"The target '{target}' is constant ({labels[0]}) in the training rows, so there "
                "is nothing to learn. Check 'target' and 'where'."
            )
        is_amount = self.columns.is_number(target) and labels not in FLAGS
        if stated == "regression" or (stated == "auto" and is_amount):
            self.columns.number(target, otherwise="state another task")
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

    def check_target(self, task: Task) -> None:
        """That later rows still suit the task of the first."""
        target = self._settings.target
        if task.kind == "regression":
            self.columns.number(target, otherwise="refit")
        elif strays := sorted(set(self._labels()) - set(task.classes)):
            raise DataError(
                f"The target '{target}' has a new class, {strays[0]!r}; the weights were fitted "
                f"for {task.classes}. Leave it out with 'where', or refit.",
                needs_refit=True,
            )

    def add_levels(self, features: Features) -> None:
        limit = self._settings.max_levels
        for feature, name in enumerate(self._names("nominal")):
            found = self._ask(f"""
                select {name} from {self._new}
                group by 1 order by count(*) desc, 1 nulls last limit {2 * limit}""")
            features.add_levels(feature, [level for (level,) in found], limit)

    def distinct_ids(self, position: int) -> str:
        """A view in the scratch space: each `text` of this ID column, and its `last_seen`."""
        return self._source.to_scratch(
            f"select id_{position} as text, {self._last_seen()} from {self._new} group by 1"
        )

    def distinct_pairs(self, first: int, second: int) -> str:
        return self._source.to_scratch(f"""
            select id_{first} as text, id_{second} as other_text, {self._last_seen()},
                count(*) as n_rows
            from {self._new} group by 1, 2""")

    def numbered(self, model: Model, id_tables: list[str]) -> AbstractContextManager[Rows]:
        """The rows as numbers, with a `shuffled` place set by their content and the seed alone."""
        levels = [self._scratch.numbered(each) for each in model.features.levels]
        lookups = dict(zip(self._names("id", "nominal"), [*id_tables, *levels], strict=True))
        target = "amount"
        if model.task.classes:
            lookups["label"], target = self._scratch.numbered(model.task.classes), "label"
        codes = [f"cast(coalesce({name}_codes.code, -1) as integer) as {name}" for name in lookups]
        joins = [
            f"left join {self._source.from_scratch(table)} as {name}_codes "
            f"on {name}_codes.text is not distinct from r.{name}"
            for name, table in lookups.items()
        ]
        wanted = self._names("id", "numeric", "nominal")
        weight = ["row_weight"] if self._settings.row_weight else []
        # The target is left out, so that changing one does not reshuffle the others.
        shuffled = self._engine.quick_hash(
            [str(self._settings.seed), "fold_text", *wanted, *weight]
        )
        kept = ["fold_text", "group_text", "clock_text", "amount", "row_weight", "the_time"]
        wanted += weight + (["the_time"] if self._settings.clock else [])
        query = f"""
            select fold, {self._ties()} as ties, {", ".join(wanted)},
                cast({target} as double) as target, {shuffled} as shuffled
            from (
                select cast({self._fold(model.timeline)} as tinyint) as fold,
                    {", ".join([*kept, *self._names("numeric"), *codes])}
                from {self._new} as r {" ".join(joins)}
            )"""
        return self._source.rows(query, self._settings)

    def _select_eligible(self, after: str | None) -> tuple[str, list[str]]:
        """A subquery, and the names of its columns."""
        settings, group = self._settings, self._settings.group_column
        amount, label = "cast(null as double)", self._text(settings.target)
        if self.columns.is_number(settings.target):
            amount = self.columns.number(settings.target)
            label = f"case when {amount} is not null then {label} end"
        mark, is_new = "cast(null as integer)", "true"
        if settings.watermark:
            mark = self.columns.sql(settings.watermark)
            if after is not None:
                sql_type = self._engine.sql_type(self.columns.type_of(settings.watermark))
                stored = f"cast({self._engine.literal(after)} as {sql_type})"
                is_new = f"coalesce({mark} > {stored}, false)"
        expressions = [
            *(self._engine.sure_id_text(self.columns.sql(each), each) for each in settings.ids),
            *map(self.columns.number, settings.numeric),
            *map(self._text, settings.nominal),
        ]
        clock, time = self._engine.literal(""), "cast(0 as double)"
        if settings.clock:
            clock = self._text(settings.clock)
            time = f"coalesce({time_number(self._engine, 'clock_text')}, {EARLIEST})"
        weight = "cast(1 as double)"
        if settings.row_weight:
            weight = self.columns.number(settings.row_weight, "name another column as row_weight")
        named = {
            **dict(zip(self._names("id", "numeric", "nominal"), expressions, strict=True)),
            "amount": amount,
            "label": label,
            "fold_text": self._text(settings.fold_column),
            "group_text": self._text(group) if group else self._engine.literal(""),
            "clock_text": clock,
            "row_weight": weight,
            "mark": mark,
            "is_new": is_new,
        }
        select = ", ".join(f"{expression} as {name}" for name, expression in named.items())
        chosen = self._source.chosen(select, settings.where)
        return f"(select *, {time} as the_time from {chosen})", [*named, "the_time"]

    def _write_ids_as(self, stored: str, items: list[str]) -> None:
        """Where an ID's type has changed, so that it gets no second weight."""
        for position, column in enumerate(self._settings.ids):
            ids = self._scratch.view(f"""select distinct id as text, 0::bigint as code
                from {stored} where id_column = {literal(column)} and id is not null""")
            texts = self._scratch.session.table(ids).to_arrow_table()["text"].combine_chunks()
            if not (swaps := LevelKey.among(texts, is_id=True).swaps):
                continue
            self._swaps[position], name = swaps, f"id_{position}"
            twins = Twins(self._engine, position, swaps)
            join = twins.join(f"select text as twin from {self._source.from_scratch(ids)}", name)
            rows, as_stored = f"{self._eligible} as given {join}", twins.as_stored(name)
            if self._ask(f"select 1 from {rows} where {as_stored} <> {name} limit 1"):
                others = ", ".join(each for each in items if each != name)
                self._eligible = f"(select {as_stored} as {name}, {others} from {rows})"

    def _fold(self, timeline: Timeline | None) -> str:
        if timeline and timeline.spans:
            return fold_sql(timeline.spans, "the_time")
        return self._engine.hash_bucket("fold_text", self._settings.folds)

    def _ties(self) -> str:
        """SQL for `Chunk.ties`: the row's fold, and those of the other rows of its group."""
        settings, fold = self._settings, "fold"
        if settings.is_past_only:  # A row of unknown time may lie in any other's future.
            fold = f"case when clock_text is null then {settings.folds - 1} else fold end"
        own = f"cast(power(2, {fold}) as bigint)"
        return f"bit_or({own}) over (partition by group_text)" if settings.group_column else own

    def _row_hash(self) -> str:
        return self._engine.row_hash(["fold_text", *self._names("id")])

    def _last_seen(self) -> str:
        return f"{'max(the_time)' if self._settings.clock else 'cast(null as double)'} as last_seen"

    def _text(self, column: str) -> str:
        return self._engine.id_text(self.columns.sql(column))

    def _labels(self) -> list[str]:
        """The target's distinct values in ascending order, cut off past the class limit."""
        found = self._ask(f"""
            select label
            from (select distinct label, amount from {self._new} limit {MAX_CLASSES + 1})
            order by amount, label""")
        return [label for (label,) in found]

    def _names(self, *roles: str) -> list[str]:
        return _view_names(self._settings, *roles)


def as_chunk(settings: DictionarySettings, batch: pa.RecordBatch) -> Chunk:
    chunk = Chunk(
        ids=matrix(batch, _view_names(settings, "id"), np.int32),
        folds=batch["fold"].to_numpy(),
        ties=batch["ties"].to_numpy(),
        target=batch["target"].to_numpy(zero_copy_only=False),
        numeric=matrix(batch, _view_names(settings, "numeric"), np.float64),
        nominal=matrix(batch, _view_names(settings, "nominal"), np.int32),
        weights=batch["row_weight"].to_numpy() if settings.row_weight else np.ones(len(batch)),
        times=batch["the_time"].to_numpy() if settings.clock else np.zeros(len(batch)),
    )
    if (chunk.ids < 0).any():
        raise DataError(
            "The training rows changed while they were being read. "
            "Materialize the model that supplies them as a table."
        )
    return chunk


def _view_names(settings: DictionarySettings, *roles: str) -> list[str]:
    """The view's names for the columns with these roles."""
    counts = {"id": settings.ids, "numeric": settings.numeric, "nominal": settings.nominal}
    return [f"{role}_{position}" for role in roles for position in range(len(counts[role]))]
