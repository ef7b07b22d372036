"""The next rows of one column, or of several as one: what is stored, said and new."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from bertsort_sql.errors import DataError
from bertsort_sql.lookup.labels import labels_of
from bertsort_sql.lookup.level_key import retyped_levels
from bertsort_sql.lookup.placement import NoRoomError, count_pairs, place
from bertsort_sql.lookup.proposals import Proposer, positions_in
from bertsort_sql.lookup.same_value import typed_key
from bertsort_sql.lookup.tick_boxes import ticking_several
from bertsort_sql.ordering import Ordering, caseless_key, likely_typos
from bertsort_sql.support.progress import report
from bertsort_sql.tables.lookup import (
    KEPT,
    NON_ANSWER,
    OVERRIDE,
    OWN,
    REVIEWED,
    UNRANKED,
    UNTOLD,
    LookupRow,
    write_state,
)
from bertsort_sql.tables.notes import NoteKind

_CERTAIN = {"confidence": 1.0, "is_confident": True}


class ColumnFit:
    """Only `_follow_*` may move a stored rank: when instructions change, or a value has two."""

    def __init__(self, proposer: Proposer, stored: list[LookupRow], now: datetime) -> None:
        observed, instructions = proposer.observed, proposer.instructions
        self._name, self._observed, self._instructions = proposer.name, observed, instructions
        self._proposer, self._key, self._now = proposer, proposer.key, now
        self._present = list(dict.fromkeys([*observed.declared, *observed.values]))
        self._rows = {row.value: row for row in stored if row.value is not None}
        self._stored_ranks = self._ranks()
        ranked = next((self._rows[value] for value in self._stored_ranks), None)
        self._in_force: dict[str, Any] = {
            "reverse": instructions.reverse,
            "hint": instructions.hint,
            "enum_order": instructions.enum_order,
            REVIEWED: instructions.is_reviewed,
        }
        previous = ranked.read_state() if ranked else {}
        self._previous = self._in_force if UNTOLD in previous else previous
        self._bounds = (ranked.scale_min, ranked.scale_max) if ranked else (None, None)

    def rows(self) -> list[LookupRow]:
        self._follow_the_first_of_equals()
        self._follow_override()
        if not self._instructions.sets_the_order:
            self._follow_reversal()
            self._follow_new_basis()
        self._admit_new_values()
        return self._finished()

    def _follow_the_first_of_equals(self) -> None:
        """A table may hold 2 and 2.0 at two ranks. They are one value, and the earlier is right."""
        if key := typed_key(self._observed.sql_type):
            first: dict[str, LookupRow] = {}
            for value in sorted(self._ranks(), key=lambda value: self._rows[value].fitted_at):
                row = first.setdefault(key(value), self._rows[value])
                if row.rank != self._rows[value].rank:
                    self._rows[value] = row.but(value=value, fitted_at=self._now, note=None)

    def _follow_override(self) -> None:
        listed = self._instructions.override
        pinned = self._instructions.pinned([*self._rows, *self._present, *listed], self._key)
        for value in self._spellings_ranked_apart(pinned):
            del pinned[value]
        for value, rank in pinned.items():
            row = self._rows.get(value)
            if row is None or (row.rank, row.method) != (rank, OVERRIDE):
                self._put(value, rank, OVERRIDE, **_CERTAIN)
        for value in self._rows.keys() - pinned.keys():
            row = self._rows[value]
            is_listed_no_more = self._instructions.sets_the_order or (
                listed and row.is_named_non_answer
            )
            if is_listed_no_more and not row.was_seen and value not in self._present:
                del self._rows[value]  # a slip in an earlier override: no data ever held it
            elif row.is_named_non_answer and row.scale_name and OWN not in row.read_state():
                self._rows[value] = row.but(method=NON_ANSWER)  # or it would now get a rank
        if self._instructions.sets_the_order:
            self._make_way_for({v: rank for v, rank in pinned.items() if rank is not None})

    def _spellings_ranked_apart(self, pinned: Mapping[str, float | None]) -> list[str]:
        """A table may hold "very_high" beside an override's "very high", at a rank of its own. It
        keeps that rank until the override changes."""
        listed = self._instructions.override
        stored = {v: row.rank for v, row in self._rows.items() if row.method == OVERRIDE}
        if not listed.items() <= stored.items():
            return []
        plainly = self._instructions.pinned(self._ranks(), caseless_key)
        loosely = self._ranks().keys() - plainly.keys() - stored.keys()
        return [value for value in loosely if pinned.get(value) is not None]

    def _make_way_for(self, pinned: Mapping[str, float]) -> None:
        """Values that an override leaves out keep their place among the values that it lists."""
        left_out = {value: rank for value, rank in self._ranks().items() if value not in pinned}
        if not self._moved() and not set(left_out.values()) & set(pinned.values()):
            return
        self._bounds = (None, None)
        guide = {v: rank for v, rank in self._stored_ranks.items() if v in pinned or v in left_out}
        for value, rank in self._place(pinned, guide).items():
            note = NoteKind.KEPT_BESIDE_OVERRIDE.text()
            self._put(value, rank, KEPT, is_confident=False, note=note)

    def _follow_reversal(self) -> None:
        ranks = self._ranks()
        if not ranks or self._instructions.reverse == self._previous.get("reverse", False):
            return
        low, high = self._current_bounds()
        for value, rank in ranks.items():
            self._rows[value] = self._rows[value].but(rank=low + high - rank, fitted_at=self._now)

    def _follow_new_basis(self) -> None:
        """A new hint, or turning to an ENUM's order, sorts again. Ranks stay if the order does."""
        ranks, hint = self._ranks(), self._instructions.hint
        has_new_hint = hint and hint != self._previous.get("hint")
        turns_to_enum = self._instructions.enum_order and not self._previous.get("enum_order")
        if not ranks or not (has_new_hint or turns_to_enum):
            return
        ordering = self._proposer.order(ranks)
        guide = positions_in(ordering)
        fresh = place({}, guide, self._instructions.reverse)
        # A vanished value may be gone from the ENUM too: it follows its old neighbours.
        fresh |= self._place(fresh, ranks)
        if count_pairs(ranks, fresh)[1]:
            ranks, self._bounds = fresh, (None, None)
        for value, rank in ranks.items():
            self._put(value, rank, ordering.method, **_provenance(ordering))

    def _admit_new_values(self) -> None:
        settled = {v: row for v, row in self._rows.items() if not self._awaits_a_rank(v, row)}
        twins = {self._key(value): row for value, row in settled.items()}
        unsettled, new = [value for value in self._present if value not in settled], []
        retyped = retyped_levels(unsettled, list(settled)) if settled and unsettled else {}
        for value in unsettled:
            if twin := twins.get(self._key(retyped.get(value, value))):
                self._rows[value] = twin.but(value=value, fitted_at=self._now, note=None)
            else:
                new.append(value)
        if not self._ranks():
            self._rank(new)
        elif new:
            self._admit_by_policy(new)

    def _awaits_a_rank(self, value: str, row: LookupRow) -> bool:
        is_released = row.method == OVERRIDE and not self._instructions.pinned([value], self._key)
        return row.rank is None and (row.method == UNRANKED or is_released)

    def _admit_by_policy(self, new: list[str]) -> None:
        if self._instructions.new_values == "fail":
            raise DataError(
                f"Column '{self._name}' has new values ({_some_of(new)}), and new_values is "
                "'fail'. Add them to its override or its non-answers, or use new_values='place'."
            )
        # Plain non-answers need no sort, so a blank under an override loads no model.
        unanswered = self._proposer.non_answers([*self._ranks(), *new])
        answers = [value for value in new if value not in unanswered]
        for value in set(new) - set(answers):
            self._put(value, None, NON_ANSWER, **_CERTAIN)
        if self._instructions.new_values == "unranked":
            self._leave_unranked(answers, NoteKind.LEFT_UNRANKED.text())
        else:
            self._rank(answers)

    def _leave_unranked(self, values: Iterable[str], note: str) -> None:
        for value in values:
            if value not in self._rows or self._rows[value].method != UNRANKED:
                self._put(value, None, UNRANKED, note=note)

    def _rank(self, new: list[str]) -> None:
        several = ticking_several([*self._rows, *new]) - set(self._observed.declared)
        self._leave_unranked(several.intersection(new), NoteKind.TICKS_SEVERAL.text())
        fixed, new = self._ranks(), [value for value in new if value not in several]
        if not new:
            return
        ordering = self._proposer.order([*fixed, *new])
        guide = positions_in(ordering)
        ranks = self._place(fixed, guide)
        provenance = _provenance(ordering)
        if min(count_pairs(fixed, guide)) > 0:
            note = NoteKind.SORT_DISAGREES.text()
            provenance |= {"is_confident": False, "note": note}
        elif not fixed and _looks_nominal(ordering):
            provenance["note"] = NoteKind.FITTED_AS_ASKED.text()
        elif self._instructions.sets_the_order:
            provenance["note"] = NoteKind.SORTED_BESIDE_OVERRIDE.text()
        typos = likely_typos([*fixed, *fixed, *new])  # the commoner counts as the one meant
        for value in new:
            own = provenance
            if value in typos and value in ranks:
                note = NoteKind.TYPO.text(repr(typos[value]))
                own = provenance | {"is_confident": False, "note": note}
            self._put(value, ranks.get(value), ordering.method, **own)
        if fixed and ranks:
            report(f"'{self._name}': placed the new values {_some_of(sorted(ranks))}")

    def _place(self, fixed: Mapping[str, float], guide: Mapping[str, float]) -> dict[str, float]:
        try:
            return place(fixed, guide, self._instructions.reverse)
        except NoRoomError:
            raise DataError(
                f"Column '{self._name}' has no room left between two of its ranks. Give it an "
                "override, or refit the lookup table.",
                needs_refit=True,
            ) from None

    def _put(self, value: str, rank: float | None, method: str, **details: Any) -> None:
        was_seen = value in self._rows and self._rows[value].was_seen
        self._rows[value] = LookupRow(
            column_name=self._name,
            value=value,
            rank=rank,
            method=method,
            was_seen=was_seen,
            fitted_at=self._now,
            **details,
        )

    def _ranks(self) -> dict[str, float]:
        return {value: row.rank for value, row in self._rows.items() if row.rank is not None}

    def _moved(self) -> list[str]:
        ranks = self._ranks()
        return [v for v, rank in self._stored_ranks.items() if ranks.get(v, rank) != rank]

    def _current_bounds(self) -> tuple[float, float]:
        low, high = self._bounds
        if low is None or high is None:
            return min(self._ranks().values()), max(self._ranks().values())
        return low, high

    def _finished(self) -> list[LookupRow]:
        instructions, seen = self._instructions, set(self._observed.values)
        low, high = self._current_bounds() if self._ranks() else (None, None)
        so_far = {value for value, row in self._rows.items() if row.label == value}
        ranks = {value: row.rank for value, row in self._rows.items()}
        labels = labels_of(ranks, instructions.preferred_spellings, so_far)
        rows = [
            row.but(
                column_name=self._name,
                label=labels.get(row.rank),
                scale_min=low,
                scale_max=high,
                was_seen=row.was_seen or value in seen,
                state=write_state(self._in_force),
            )
            for value, row in self._rows.items()
        ]
        return sorted(rows, key=lambda row: (row.rank is None, row.rank, row.value))


def _looks_nominal(ordering: Ordering) -> bool:
    return len(set(positions_in(ordering).values())) > 1 and not ordering.is_ordinal


def _provenance(ordering: Ordering) -> dict[str, Any]:
    return {
        "confidence": ordering.confidence,
        "is_confident": ordering.is_confident and not _looks_nominal(ordering),
        "model": ordering.model,
        "model_revision": ordering.model_revision,
    }


def _some_of(values: list[str], most: int = 5) -> str:
    rest = f" and {len(values) - most} more" if len(values) > most else ""
    return ", ".join(map(repr, values[:most])) + rest
