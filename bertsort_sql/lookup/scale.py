"""Columns that are fitted as one. Each of them gets a row for every value of any of them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from bertsort_sql.lookup.column_fit import ColumnFit
from bertsort_sql.lookup.observing import Observed
from bertsort_sql.lookup.proposals import Proposer, positions_in
from bertsort_sql.lookup.request import Instructions
from bertsort_sql.lookup.same_value import value_key
from bertsort_sql.ordering import Occasion, Ordering, Sorter, likely_typos
from bertsort_sql.support.sql_types import kind_of
from bertsort_sql.tables.lookup import FROM_SEED, KEPT, OVERRIDE, OWN, UNTOLD, LookupRow


@dataclass(frozen=True)
class Column:
    name: str
    stored: list[LookupRow]  # only rows that have a value
    observed: Observed
    instructions: Instructions
    is_absent: bool = False  # it is stored, and this fit is not about it
    is_named: bool = False  # a person named it, or it has ranks: no search is trying it
    is_taken_out: bool = False  # a person has said that it is not a scale
    stays_alone: bool = False  # a search would pass over it unsorted, had nobody mentioned it
    plain_non_answers: frozenset[str] = frozenset()

    def uncorrected(self) -> "Column":
        declared = [] if self.instructions.enum_order else self.observed.declared
        observed = replace(self.observed, declared=declared)
        return replace(self, observed=observed, instructions=self.instructions.uncorrected())

    def as_lender(self) -> "Column":
        """Only the values that its data have held."""
        column, earlier = self.uncorrected(), [r.value or "" for r in self.stored if r.was_seen]
        values = sorted({*self.observed.values, *earlier})
        return replace(
            column, stored=[], is_named=False, observed=replace(column.observed, values=values)
        )

    @property
    def was_corrected(self) -> bool:
        """Whether its stored ranks are, or in a seed may be, a person's."""
        state = self.stored[0].read_state()
        by_hand = any(row.method in (OVERRIDE, KEPT, FROM_SEED) for row in self.stored)
        return by_hand or any(map(state.get, ("reverse", "hint", "enum_order")))

    def bears_out(self, said: Instructions) -> bool:
        """Whether a fit under these instructions would leave its stored ranks as they are."""
        mine, ranks = self.instructions, {row.value or "": row.rank for row in self.stored}
        pinned = said.pinned([*ranks, *said.override], value_key(self.observed.sql_type))
        named = {r.value for r in self.stored if r.is_named_non_answer and not r.is_reviewed}
        sorts_alike = UNTOLD in self.stored[0].read_state() or (
            (said.sets_the_order or said.reverse == mine.reverse)
            and said.enum_order == mine.enum_order
            and said.hint in (None, mine.hint)
        )
        return sorts_alike and named <= pinned.keys() and pinned.items() <= ranks.items()

    @property
    def is_text(self) -> bool:
        return is_text(self.observed.sql_type or "VARCHAR")

    @cached_property
    def ranks(self) -> dict[str, float]:
        return {r.value: r.rank for r in self.stored if r.value is not None and r.rank is not None}

    @property
    def scale_name(self) -> str | None:
        return self.stored[0].scale_name if self.stored else None

    @cached_property
    def codes(self) -> tuple[object, ...]:
        """Equal for two columns that the stored rows encode alike."""
        bounds = frozenset((row.scale_min, row.scale_max) for row in self.stored)
        return frozenset(self.ranks.items()), bounds


@dataclass(frozen=True)
class Scale:
    """The first column leads: its stored ranks hold, and its name is the sort's hint."""

    columns: list[Column]
    sorter: Sorter
    given_name: str | None = None  # the user's, in this fit
    # The scale that these columns would be in if nobody had corrected any. It gives the values.
    whole: "Scale | None" = None
    is_a_guess: bool = False  # it is only tried, to see whether its columns are one scale

    def joined(self, other: "Scale") -> "Scale":
        whole = self.whole and self.whole.joined(other)
        return replace(self, columns=[*self.columns, *other.columns], whole=whole)

    @cached_property
    def instructions(self) -> Instructions:
        present = [column for column in self.columns if not column.is_absent] or self.columns
        merged = Instructions.merged([column.instructions for column in present])
        # A non-answer that no override lists any more gets a rank. But a review need not be passed
        # to every later fit, and the override of an absent column is not passed at all.
        was_reviewed = not merged.override and any(row.is_reviewed for row in self._stored)
        if not was_reviewed and len(present) == len(self.columns):
            return merged
        named = [row.value or "" for row in self._stored if row.is_named_non_answer]
        return replace(
            merged,
            non_answers=[*merged.non_answers, *named],
            is_reviewed=merged.is_reviewed or was_reviewed,
        )

    @cached_property
    def proposer(self) -> Proposer:
        occasion: Occasion = "named" if any(c.is_named for c in self.columns) else "search"
        if self.is_a_guess or all(column.is_taken_out for column in self.columns):
            occasion = "trial"
        if self.whole:
            return replace(self.whole.proposer, instructions=self.instructions, occasion=occasion)
        name = self.given_name or self.columns[0].name
        return Proposer(name, self._observed(), self.instructions, self.sorter, occasion)

    @cached_property
    def ordering(self) -> Ordering:
        """The order of all its values, as a first fit would give it."""
        observed = self.proposer.observed
        values = _distinct([*self.columns[0].ranks, *observed.declared, *observed.values])
        pinned = self.instructions.pinned(values, self.proposer.key)
        return self.proposer.order(value for value in values if pinned.get(value, 0) is not None)

    @cached_property
    def answers(self) -> frozenset[str]:
        """The key of each value that has a rank, or may get one."""
        proposer, key = self.proposer, self.proposer.key
        observed, stored = proposer.observed, self.columns[0].stored
        values = _distinct([*observed.declared, *observed.values, *self.instructions.override])
        ranks: dict[str, float | None] = dict.fromkeys(values, 0)
        pair = proposer.as_two_values(values)
        ranks |= pair.ranks if pair else dict.fromkeys(proposer.non_answers(values))
        ranks |= {row.value: row.rank for row in stored if row.value is not None}
        ranks |= self.instructions.pinned(ranks, key)
        return frozenset(key(value) for value, rank in ranks.items() if rank is not None)

    @cached_property
    def steps(self) -> frozenset[str]:
        """A typo makes no other scale."""
        return self.answers.difference(likely_typos(sorted(self.answers)))

    @cached_property
    def declared_steps(self) -> tuple[str, ...]:
        keys = _distinct(map(self.proposer.key, self.proposer.observed.declared))
        return tuple(key for key in keys if key in self.steps)

    @cached_property
    def stored_non_answers(self) -> frozenset[str]:
        unranked = [row.value or "" for row in self.columns[0].stored if row.rank is None]
        return frozenset(map(self.proposer.key, unranked)) - self.answers

    @property
    def has_an_order(self) -> bool:
        observed = self.proposer.observed
        return len(observed.values) > 1 and len(set(positions_in(self.ordering).values())) > 1

    @property
    def is_ordinal(self) -> bool:
        """Only where nobody has vouched for it does this need a sort."""
        said = self.instructions
        has_ranks = any(row.rank is not None for row in self._stored)
        if has_ranks or self.given_name or said.sets_the_order:
            return True
        return self.has_an_order and self.ordering.is_ordinal

    def rows(self, name: str | None, now: datetime) -> dict[str, list[LookupRow]]:
        """Each column's next rows, by its name. `name` is the one to store for the scale."""
        rows = ColumnFit(self.proposer, self._stored, now).rows()
        rows = [
            row.with_state({OWN: row.is_named_non_answer}).in_scale(name) if name else row
            for row in rows
        ]
        return {column.name: _as_rows_of(column, rows) for column in self.columns}

    @cached_property
    def _stored(self) -> list[LookupRow]:
        """The first column's rows. To confirm one in any column is to confirm it in all."""
        if self.whole and self.whole.columns[0].ranks and not self.columns[0].ranks:
            return self.whole._stored
        rows = {row.value: row for row in self.columns[0].stored}
        for other in (row for column in self.columns[1:] for row in column.stored):
            if (row := rows.get(other.value)) and row.rank == other.rank:
                best = other if other.is_confident and not row.is_confident else row
                rows[other.value] = best.but(was_seen=row.was_seen or other.was_seen)
        return list(rows.values())

    def _observed(self) -> Observed:
        first, seen = self.columns[0], [column.observed for column in self.columns]
        # What is a step in one column is a step in all: "Not sure" needs "Very sure" beside it.
        steps = {v for c in self.columns for v in {*c.observed.values} - c.plain_non_answers}
        plain = {v for c in self.columns for v in c.plain_non_answers} - steps - first.ranks.keys()
        missing = sorted(plain.union(*(each.missing for each in seen)))
        if len(self.columns) == 1:
            return replace(first.observed, missing=missing)
        earlier = {r.value or "" for c in self.columns[1:] for r in c.stored if r.was_seen}
        types = [each.sql_type for each in seen if each.sql_type]
        return Observed(
            values=sorted(earlier.union(*(each.values for each in seen))),
            declared=max((each.declared for each in seen), key=len),
            sql_type=types[0] if len(set(map(kind_of, types))) == 1 else "",
            missing=missing,
            is_ordinal=any(each.is_ordinal for each in seen),
        )


def _as_rows_of(column: Column, rows: list[LookupRow]) -> list[LookupRow]:
    seen = {*column.observed.values, *(row.value for row in column.stored if row.was_seen)}
    return [row.but(column_name=column.name, was_seen=row.value in seen) for row in rows]


def with_plain_non_answers(columns: list[Column], sorter: Sorter) -> list[Column]:
    """They are kept out of the sorts, so that columns which differ only in them need one sort.

    Among other codes of two letters, "NA" could be one more. Not so where the rest of the table
    uses it for missing data.
    """
    found = []
    for column in columns:
        proposer = Proposer(column.name, column.observed, column.instructions, sorter)
        values = column.observed.values
        found.append(set() if proposer.as_two_values(values) else proposer.non_answers(values))
    short = {value for own in found for value in own if len(value) == 2 and value.isalpha()}
    return [
        replace(c, plain_non_answers=frozenset(own | short.intersection(c.observed.values)))
        for c, own in zip(columns, found, strict=True)
    ]


def is_enum(sql_type: str) -> bool:
    return sql_type.upper().startswith("ENUM(") and sql_type.endswith(")")


def is_text(sql_type: str) -> bool:
    return kind_of(sql_type) == "text" or is_enum(sql_type)


def _distinct(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(values))
