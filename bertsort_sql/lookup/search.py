"""A search for the ordinal columns: its limits, and the row that says why it passed over one."""

from datetime import datetime
from typing import Any

from bertsort_sql.lookup.observing import Observed, Scan
from bertsort_sql.lookup.request import FitRequest
from bertsort_sql.lookup.scale import Scale
from bertsort_sql.lookup.tick_boxes import choices_ticked
from bertsort_sql.ordering import SortSettings
from bertsort_sql.tables.lookup import REVIEWED, SKIPPED, UNTOLD, LookupRow, write_state
from bertsort_sql.tables.notes import NoteKind, note_kinds

# Real scales stop at about 50 values. Sorting a longer list of names or codes, only to find it
# nominal, is the costliest thing that a search could do.
MAX_VALUES_IN_A_SEARCH = 60


def was_ruled_out_in_review(row: LookupRow) -> bool:
    """The argument `not_scales` leaves the same note, and must stay free to change."""
    is_ruled_out = NoteKind.NOT_A_SCALE in note_kinds(row.note)
    return is_ruled_out and (row.is_reviewed or UNTOLD in row.read_state())


def search_limits(settings: SortSettings) -> Scan:
    """The limits for a column that nobody named. A `max_values` that was set holds here too."""
    is_set = "max_values" in settings.model_fields_set
    max_values = settings.max_values if is_set else MAX_VALUES_IN_A_SEARCH
    return Scan(max_values, settings.max_value_length)


def excess_of(seen: Observed, scan: Scan) -> str | None:
    """The note that says which limit these values break."""
    if len({*seen.values, *seen.declared}) > scan.max_values:
        return NoteKind.TOO_MANY_VALUES.text(scan.max_values)
    if any(len(value) > scan.max_value_length for value in seen.values):
        return NoteKind.TOO_LONG.text(scan.max_value_length)
    return None


class Search:
    def __init__(self, request: FitRequest, settings: SortSettings, now: datetime) -> None:
        self.limits, self._request, self._now = search_limits(settings), request, now
        self._too_large = write_state(
            {
                "skipped": "limits",
                "max_values": self.limits.max_values,
                "max_value_length": self.limits.max_value_length,
            }
        )
        # Switching any of these on may find a scale where there seemed to be none.
        options = request.model_dump(include={"share_scales", "two_valued"})
        options["chat"] = bool(settings.chat_url)
        self._nominal = {"skipped": "nominal"} | {name: on for name, on in options.items() if on}

    def is_settled(self, stored: list[LookupRow]) -> bool:
        """Whether this column was passed over for a reason that still holds. A review's "not a
        scale" holds through the fits that are given no overrides file."""
        return any(
            (was_ruled_out_in_review(row) and not self._request.has_overrides_file)
            or row.state == self._too_large
            or self._nominal.items() <= row.read_state().items()
            for row in stored
            if row.value is None
        )

    def not_a_scale(self, column: str) -> LookupRow:
        is_reviewed = self._request.instructions(column).is_reviewed
        state = write_state({REVIEWED: is_reviewed})
        return self.skipped(column, NoteKind.NOT_A_SCALE.text(), state=state)

    def skipped(self, column: str, note: str, **details: Any) -> LookupRow:
        return LookupRow(
            column_name=column,
            value=None,
            rank=None,
            method=SKIPPED,
            note=note,
            fitted_at=self._now,
            **details,
        )

    def at_a_glance(self, column: str, seen: Observed) -> LookupRow | None:
        """For a column that needs no sort to be passed over."""
        if excess := excess_of(seen, self.limits):
            return self.skipped(column, excess, state=self._too_large)
        if not seen.declared and choices_ticked(seen.values):
            note = NoteKind.TICK_BOXES.text()
            return self.skipped(column, note, state=write_state(self._nominal))
        return None

    def passing_over(self, column: str, scale: Scale) -> LookupRow:
        """For a column of a scale that is not ordinal."""
        if not scale.has_an_order:
            return self.skipped(column, NoteKind.TOO_FEW_VALUES.text())
        ordering = scale.ordering
        return self.skipped(
            column,
            NoteKind.LOOKS_NOMINAL.text(),
            confidence=ordering.chance_of_a_scale,
            model=ordering.model,
            model_revision=ordering.model_revision,
            state=write_state(self._nominal),
        )
