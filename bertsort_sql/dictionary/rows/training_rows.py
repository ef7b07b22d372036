"""The user's rows as one subquery, with each column named for its role.

All questions about the rows go to it, wherever they are. A `RowSource` supplies what differs.
"""

from bertsort_sql.dictionary.rows.source import RowSource
from bertsort_sql.dictionary.rows.twins import Twins
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.time.clock import time_number
from bertsort_sql.dictionary.time.spans import EARLIEST, Timeline, fold_sql
from bertsort_sql.lookup.level_key import LevelKey
from bertsort_sql.lookup.same_value import Swaps
from bertsort_sql.support.scratch import Scratch
from bertsort_sql.support.sql_text import literal


class TrainingRows:
    """`eligible` has the rows that meet `where`, and `new` those of them to learn from."""

    def __init__(
        self,
        scratch: Scratch,
        source: RowSource,
        settings: DictionarySettings,
        after: str | None,
        stored: str | None,
    ) -> None:
        """An online run has a view of the `stored` weights, and their watermark as `after`."""
        self.scratch, self.source, self.settings, self.stored = scratch, source, settings, stored
        self.columns, self.engine, self.ask = source.columns, source.engine, source.ask
        for setting, names in settings.columns_by_setting.items():
            self.columns.require(setting, names)
        cells = self._features() | self._target() | self._keys() | self._arrival(after)
        select = ", ".join(f"{sql} as {name}" for name, sql in cells.items())
        time = "cast(0 as double)"
        if settings.clock:
            time = f"coalesce({time_number(self.engine, 'clock_text')}, {EARLIEST})"
        chosen = source.chosen(select, settings.where)
        self.eligible = f"(select *, {time} as the_time from {chosen})"
        self.items = [*cells, "the_time"]
        # time/delay.py changes these two.
        self.own_time = "the_time"
        self.as_of: float | None = None
        self.swaps: dict[int, Swaps] = {}
        if stored:
            self._write_ids_as_stored()

    @property
    def new(self) -> str:
        return f"(select * from {self.eligible} where is_new and has_target)"

    @property
    def row_hash(self) -> str:
        return self.engine.row_hash(["fold_text", *self.names("id")])

    def fold(self, timeline: Timeline | None, time: str = "the_time") -> str:
        if timeline and timeline.spans:
            return fold_sql(timeline.spans, time)
        return self.engine.hash_bucket("fold_text", self.settings.folds)

    def names(self, *roles: str) -> list[str]:
        """Those of the columns with these roles: 'id', 'numeric' or 'nominal'."""
        settings = self.settings
        given = {"id": settings.ids, "numeric": settings.numeric, "nominal": settings.nominal}
        return [f"{role}_{position}" for role in roles for position in range(len(given[role]))]

    def _features(self) -> dict[str, str]:
        cells = [
            *(self.engine.sure_id_text(self.columns.sql(each), each) for each in self.settings.ids),
            *map(self.columns.number, self.settings.numeric),
            *map(self._text, self.settings.nominal),
        ]
        return dict(zip(self.names("id", "numeric", "nominal"), cells, strict=True))

    def _target(self) -> dict[str, str]:
        target, row_weight = self.settings.target, self.settings.row_weight
        amount, label = "cast(null as double)", self._text(target)
        has_target = f"({label}) is not null"
        if self.columns.is_number(target):  # whose text is slow to make
            amount = self.columns.number(target)
            has_target = f"{amount} is not null"
            label = f"case when {has_target} then {label} end"
        weight = "cast(1 as double)"
        if row_weight:
            weight = self.columns.number(row_weight, "name another column as row_weight")
        return {"amount": amount, "label": label, "has_target": has_target, "row_weight": weight}

    def _keys(self) -> dict[str, str]:
        return {
            "fold_text": self._text(self.settings.fold_column),
            "group_text": self._text(self.settings.group_column),
            "clock_text": self._text(self.settings.clock),
        }

    def _arrival(self, after: str | None) -> dict[str, str]:
        if not (watermark := self.settings.arrival_column):
            return {"arrival": "cast(null as integer)", "is_new": "true"}
        arrival, is_new = self.columns.sql(watermark), "true"
        if after is not None:
            sql_type = self.engine.sql_type(self.columns.type_of(watermark))
            stored = f"cast({self.engine.literal(after)} as {sql_type})"
            is_new = f"coalesce({arrival} > {stored}, false)"
            # A row that has waited for its target must not take the watermark back.
            arrival = f"greatest({arrival}, {stored})"
        return {"arrival": arrival, "is_new": is_new}

    def _text(self, column: str | None) -> str:
        return self.engine.id_text(self.columns.sql(column)) if column else self.engine.literal("")

    def _write_ids_as_stored(self) -> None:
        """Where an ID's type has changed, so that it gets no second weight."""
        for position, column in enumerate(self.settings.ids):
            ids = self.scratch.view(f"""select distinct id as text, 0::bigint as code
                from {self.stored} where id_column = {literal(column)} and id is not null""")
            texts = self.scratch.session.table(ids).to_arrow_table()["text"].combine_chunks()
            if not (swaps := LevelKey.among(texts, is_id=True).swaps):
                continue
            self.swaps[position], name = swaps, f"id_{position}"
            twins = Twins(self.engine, position, swaps)
            join = twins.join(f"select text as twin from {self.source.from_scratch(ids)}", name)
            rows, as_stored = f"{self.eligible} as given {join}", twins.as_stored(name)
            if self.ask(f"select 1 from {rows} where {as_stored} <> {name} limit 1"):
                others = ", ".join(each for each in self.items if each != name)
                self.eligible = f"(select {as_stored} as {name}, {others} from {rows})"
