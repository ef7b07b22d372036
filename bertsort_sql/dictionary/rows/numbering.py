"""Gives each stored or new ID, pair and level a number, and reads the rows as those numbers."""

from collections.abc import Iterable
from contextlib import AbstractContextManager

import numpy as np
import pyarrow as pa

from bertsort_sql.dictionary.learn.crosses import Cross
from bertsort_sql.dictionary.learn.fit import largest_sample
from bertsort_sql.dictionary.learn.model import Model
from bertsort_sql.dictionary.rows.batches import Rows
from bertsort_sql.dictionary.rows.columns import matrix
from bertsort_sql.dictionary.rows.memory import check_memory
from bertsort_sql.dictionary.rows.side_features import Features
from bertsort_sql.dictionary.rows.training_rows import TrainingRows
from bertsort_sql.support.sql_text import literal


def rows_of_cross(kind: str, column: str, other: str) -> str:
    """The condition for a weights table's pairs, or for the vectors of `column`."""
    return f"kind = '{kind}' and subject = {literal(column)} and other_column = {literal(other)}"


class Numbering:
    def __init__(self, rows: TrainingRows) -> None:
        self._rows, self._settings, self._scratch = rows, rows.settings, rows.scratch
        self._last_seen = "max(the_time)" if rows.settings.clock else "cast(null as double)"
        # For each ID column, a table of text, code, last_seen, stored_rows and stored_at.
        self.ids = [self._number_ids(*each) for each in enumerate(rows.settings.ids)]
        self.n_ids = [rows.scratch.all(f"select count(*) from {each}")[0][0] for each in self.ids]
        self._pairs: dict[tuple[int, int], pa.Table] = {}

    def pairs(self, columns: tuple[int, int]) -> pa.Table:
        """Those of two columns: own and other, which are codes, and last_seen and n_rows."""
        if columns not in self._pairs:
            self._pairs[columns] = self._list_pairs(columns)
        return self._pairs[columns]

    def check_memory(self, n_outputs: int, crosses: Iterable[tuple[int, int]]) -> None:
        n_pairs = {columns: len(self.pairs(columns)) for columns in crosses}
        check_memory(self._settings, n_outputs, self.n_ids, n_pairs)

    def blank_cross(self, model: Model, columns: tuple[int, int]) -> Cross:
        """With room for every pair, if there is room for it beside the model's own crosses."""
        self.check_memory(model.task.n_outputs, [*(e.columns for e in model.crosses), columns])
        shapes = [model.columns[each].weights.shape for each in columns]
        return Cross.blank(columns, matrix(self.pairs(columns), ["own", "other"], np.int32), shapes)

    def fetch_ids(self, position: int) -> pa.Table:
        found = self._scratch.session.sql(f"from {self.ids[position]} order by code")
        return found.to_arrow_table()

    def add_levels(self, features: Features) -> None:
        limit = self._settings.max_levels
        for feature, name in enumerate(self._rows.names("nominal")):
            found = self._rows.ask(f"""
                select {name} from {self._rows.new}
                group by 1 order by count(*) desc, 1 nulls last limit {2 * limit}""")
            features.add_levels(feature, [level for (level,) in found], limit)

    def rows(self, model: Model) -> AbstractContextManager[Rows]:
        """The new rows, with a `shuffled` place set by their content and the seed alone."""
        rows, settings = self._rows, self._settings
        levels = map(self._scratch.numbered, model.features.levels)
        lookups = dict(zip(rows.names("id", "nominal"), [*self.ids, *levels], strict=True))
        target = "amount"
        if model.task.classes:
            lookups["label"], target = self._scratch.numbered(model.task.classes), "label"
        codes = [f"cast(coalesce({name}_codes.code, -1) as integer) as {name}" for name in lookups]
        joins = [
            f"left join {rows.source.from_scratch(table)} as {name}_codes "
            f"on {name}_codes.text is not distinct from r.{name}"
            for name, table in lookups.items()
        ]
        wanted = rows.names("id", "numeric", "nominal")
        # The target and the row's weight are left out, so that changing them reshuffles nothing.
        shuffled = rows.engine.quick_hash([str(settings.seed), "fold_text", *wanted])
        wanted += ["the_time"] if settings.clock else []
        kept = ["fold_text", "group_text", "clock_text", "amount", "row_weight", "the_time"]
        query = f"""
            select fold, {self._ties(model)} as ties, {", ".join(wanted)}, row_weight,
                cast({target} as double) as target, {shuffled} as shuffled
            from (
                select cast({rows.fold(model.timeline, rows.own_time)} as tinyint) as fold,
                    {", ".join([*kept, *rows.names("numeric"), *codes])}
                from {rows.new} as r {" ".join(joins)}
            )"""
        return rows.source.rows(query, largest_sample(settings))

    def _ties(self, model: Model) -> str:
        """SQL for `Chunk.ties`: the row's fold, and those of the other rows of its group."""
        settings, fold = self._settings, "fold"
        if settings.label_delay:  # Only the spans after that in which its target is known see it.
            fold = self._rows.fold(model.timeline)
        if settings.is_past_only:  # A row of unknown time may lie in any other's future.
            fold = f"case when clock_text is null then {settings.folds - 1} else {fold} end"
        own = f"cast(power(2, {fold}) as bigint)"
        return f"bit_or({own}) over (partition by group_text)" if settings.group_column else own

    def _number_ids(self, position: int, name: str) -> str:
        def numbered(query: str) -> str:
            return self._scratch.table(f"""
                select *, row_number() over (order by text nulls last) - 1 as code
                from ({query}) order by code""")

        found = self._rows.source.to_scratch(f"""
            select id_{position} as text, {self._last_seen} as last_seen
            from {self._rows.new} group by 1""")
        unstored = "null::bigint as stored_rows, null::timestamp as stored_at"
        if not self._rows.stored:  # in a view, since a column of NULLs takes as much memory as any
            return self._scratch.view(f"select *, {unstored} from {numbered(f'from {found}')}")
        return numbered(f"""
            select text, max(last_seen) as last_seen, max(stored_rows) as stored_rows,
                max(stored_at) as stored_at
            from (
                select *, {unstored} from {found} union all
                select id, last_seen, n_rows, fitted_at from {self._rows.stored}
                where id_column = {literal(name)}
            )
            group by text""")

    def _list_pairs(self, columns: tuple[int, int]) -> pa.Table:
        (first, second), cross = columns, [self._settings.ids[each] for each in columns]
        found = "from " + self._rows.source.to_scratch(f"""
            select id_{first} as text, id_{second} as other_text, {self._last_seen} as last_seen,
                count(*) as n_rows
            from {self._rows.new} group by 1, 2""")
        if self._rows.stored:
            found += f""" union all select distinct id, other_id, last_seen, n_rows
                from {self._rows.stored} where {rows_of_cross("pair", *cross)}"""
        return self._scratch.session.sql(f"""
            select a.code as own, b.code as other, max(pairs.last_seen) as last_seen,
                sum(n_rows)::bigint as n_rows
            from ({found}) as pairs
            join {self.ids[first]} as a on a.text is not distinct from pairs.text
            join {self.ids[second]} as b on b.text is not distinct from pairs.other_text
            group by all order by own, other""").to_arrow_table()
