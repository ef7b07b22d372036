"""Move a model's clock on to its new rows: add spans, and let earlier rows fade."""

import numpy as np

from bertsort_sql.dictionary.learn.copies import Handover
from bertsort_sql.dictionary.learn.model import Model
from bertsort_sql.dictionary.rows.training_rows import TimeKinds, TrainingRows
from bertsort_sql.dictionary.time import spans
from bertsort_sql.dictionary.time.clock import length_of
from bertsort_sql.dictionary.time.spans import EARLIEST, Span, Timeline
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.support.progress import warn

_SAMPLED_ROWS = 100_000
_MARGIN = 1e-14  # so that no engine's rounding moves a row across


def advance_time(model: Model, rows: TrainingRows, kinds: TimeKinds | None, n_rows: int) -> None:
    settings = model.settings
    if kinds is None:
        model.timeline = None
        return
    is_calendar = _check_times(model, kinds)
    timeline = model.timeline = model.timeline or Timeline(
        is_calendar=is_calendar, latest=EARLIEST, fold_latest=[EARLIEST] * settings.folds
    )
    earlier, held = model.copies(), [[fold] for fold in range(settings.folds)]
    if settings.time:
        times, counts = np.array(rows.times(one_in=1 + n_rows // _SAMPLED_ROWS)).reshape(-1, 2).T
        timeline.spans = spans.extended(
            timeline.spans, timeline.latest, times, counts, settings.folds
        )
        if settings.is_past_only:
            held = spans.merge_into_folds(timeline.spans, settings.folds)
        else:
            spans.share_folds(timeline.spans, settings.folds)
    found = rows.latest_by_fold(timeline)
    timeline.fold_latest = [
        max([found.get(fold, EARLIEST), *(timeline.fold_latest[each] for each in folds)])
        for fold, folds in enumerate(held)
    ]
    timeline.latest = max(timeline.fold_latest)
    handover = Handover.between(earlier, model.copies(), held)
    if model.runs and handover.changes_anything:
        for column in model.columns:
            column.hand_over(handover)
        for cross in model.crosses:
            cross.hand_over(handover)


def expiry(model: Model) -> float | None:
    """IDs and pairs that were last seen by this time leave the table."""
    if not (model.timeline and model.settings.expire_after):
        return None
    idle = length_of(model.settings.expire_after, model.timeline.is_calendar)
    return min(model.timeline.latest - idle, np.nextafter(model.timeline.latest, -np.inf))


def encoding_spans(model: Model) -> list[Span]:
    """The spans by which rows find their values.

    Whether its ID has expired would tell an old row of its future, so all rows that are old
    enough for that join the first span, which sees nothing.
    """
    found, idle_since = model.timeline.spans if model.timeline else [], expiry(model)
    if idle_since is None or not model.settings.is_past_only:
        return found
    start = float(np.nextafter(idle_since + _MARGIN * abs(idle_since), np.inf))
    cut = [span.model_copy(update={"start": start}) for span in found[1:] if span.start <= start]
    return [found[0], *cut[-1:], *(span for span in found if span.start > start)]


def _check_times(model: Model, found: TimeKinds) -> bool:
    """Whether the times are dates or timestamps."""
    settings, name = model.settings, model.settings.clock
    if found.unread is not None:
        raise DataError(
            f"'{name}' holds {found.unread!r}, which is neither a number nor an ISO 8601 time such "
            "as 2024-01-31 09:30, in UTC or with no zone. Cast it to a date or a timestamp."
        )
    if found.moments and found.numbers:
        raise DataError(f"'{name}' holds both numbers and dates. Cast it to one type.")
    if found.nulls and not (found.moments or found.numbers or model.runs):
        raise DataError(
            f"'{name}' is NULL in {found.nulls:,} training rows, which cannot be placed in time. "
            "Fill it in, or leave them out with 'where'."
        )
    if found.nulls:
        fate = "see no other row" if settings.is_past_only else "count as the oldest"
        warn(f"'{name}' is NULL in {found.nulls:,} training rows, which {fate}")
    is_calendar = model.timeline.is_calendar if model.timeline else found.moments > 0
    if found.numbers if is_calendar else found.moments:
        raise DataError(
            f"'{name}' held {'dates' if is_calendar else 'numbers'} in earlier runs, and now holds "
            f"{'numbers' if is_calendar else 'dates'}. Cast it back, or refit.",
            needs_refit=True,
        )
    for setting in ("half_life", "expire_after"):
        if isinstance(getattr(settings, setting), str) and not is_calendar:
            raise SettingsError(
                f"{setting} is '{getattr(settings, setting)}', but '{name}' holds plain numbers. "
                "Give a number in the same units, or cast the column to a date or a timestamp."
            )
    return is_calendar
