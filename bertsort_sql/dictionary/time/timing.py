"""Move a model's clock on to its new rows: add spans, and let earlier rows fade."""

import numpy as np

from bertsort_sql.dictionary.learn.copies import Handover
from bertsort_sql.dictionary.learn.model import Model
from bertsort_sql.dictionary.rows.training_rows import TrainingRows
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.time import spans
from bertsort_sql.dictionary.time.clock import day_in, length_of, time_number
from bertsort_sql.dictionary.time.spans import EARLIEST, LATEST, Span, Timeline
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.support.progress import warn

_SAMPLED_ROWS = 100_000
_MOST_ROWS = 0.9
_MARGIN = 1e-14  # so that no engine's rounding moves a row across


def advance_time(model: Model, rows: TrainingRows, is_calendar: bool, n_rows: int) -> None:
    settings = model.settings
    if not settings.clock:
        model.timeline = None
        return
    timeline = model.timeline = model.timeline or Timeline(
        is_calendar=is_calendar, latest=EARLIEST, fold_latest=[EARLIEST] * settings.folds
    )
    earlier, held = model.copies(), [[fold] for fold in range(settings.folds)]
    if settings.time:
        one_in = 1 + n_rows // _SAMPLED_ROWS
        sample = rows.ask(f"""
            select the_time, count(*) * {one_in} from {rows.new}
            where {rows.row_hash} % {one_in} = 0 group by the_time order by the_time""")
        times, counts = np.array(sample).reshape(-1, 2).T
        met_by = LATEST
        if settings.is_past_only and not timeline.spans:
            met_by = min(_ids_met_by(rows, name) for name in rows.names("id"))
        timeline.spans = spans.extended(
            timeline.spans, timeline.latest, times, counts, settings.folds, met_by
        )
        if settings.is_past_only:
            held = spans.merge_into_folds(timeline.spans, settings.folds)
        else:
            spans.join_emptiest_folds(timeline.spans, settings.folds)
    found = dict(
        rows.ask(f"select {rows.fold(timeline)}, max(the_time) from {rows.new} group by 1")
    )
    timeline.fold_latest = [
        max([found.get(fold, EARLIEST), *(timeline.fold_latest[each] for each in folds)])
        for fold, folds in enumerate(held)
    ]
    timeline.latest, timeline.as_of = max(timeline.fold_latest), rows.as_of
    handover = Handover.between(earlier, model.copies(), held)
    if model.runs and handover.changes_anything:
        for column in model.columns:
            column.hand_over(handover)
        for cross in model.crosses:
            cross.hand_over(handover)


def _ids_met_by(rows: TrainingRows, name: str) -> float:
    """The time by which the IDs of most rows have occurred, in a row that later ones may see."""
    seen_at = "the_time"
    if rows.settings.group_column:
        seen_at = "max(the_time) over (partition by group_text)"
    ids = rows.source.to_scratch(f"""
        select min(seen_at) as met_at, count(*) as n_rows
        from (select {name}, {seen_at} as seen_at from {rows.new} where the_time > {EARLIEST})
        where {name} is not null group by {name}""")
    ((met_by,),) = rows.scratch.all(f"""
        select min(met_at) from (
            select met_at from {ids}
            qualify sum(n_rows) over (order by met_at) >= {_MOST_ROWS} * sum(n_rows) over ()
        )""")
    return LATEST if met_by is None else met_by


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


def check_times(rows: TrainingRows, earlier: Timeline | None) -> bool:
    """Whether the times are dates or timestamps."""
    settings, name = rows.settings, rows.settings.clock
    if not name:
        return False
    day, time = day_in(rows.engine, "clock_text"), time_number(rows.engine, "clock_text")
    ((nulls, moments, read, unread),) = rows.ask(f"""
        select sum(case when clock_text is null then n end), count(the_day), count(the_time),
            min(case when the_time is null then clock_text end)
        from (
            select *, {day} as the_day, {time} as the_time
            from (select clock_text, count(*) as n from {rows.new} group by clock_text)
        )""")
    numbers = read - moments
    if unread is not None:
        raise DataError(
            f"'{name}' holds {unread!r}, which is neither a number nor an ISO 8601 time such "
            "as 2024-01-31 09:30, in UTC or with no zone. Cast it to a date or a timestamp."
        )
    if moments and numbers:
        raise DataError(f"'{name}' holds both numbers and dates. Cast it to one type.")
    if nulls and not (moments or numbers or earlier):
        raise DataError(
            f"'{name}' is NULL in {nulls:,} training rows, which cannot be placed in time. "
            "Fill it in, or leave them out with 'where'."
        )
    if nulls:
        fate = "see no other row" if settings.is_past_only else "count as the oldest"
        warn(f"'{name}' is NULL in {nulls:,} training rows, which {fate}")
    is_calendar = earlier.is_calendar if earlier else moments > 0
    if numbers if is_calendar else moments:
        raise DataError(
            f"'{name}' held {'dates' if is_calendar else 'numbers'} in earlier runs, and now holds "
            f"{'numbers' if is_calendar else 'dates'}. Cast it back, or refit.",
            needs_refit=True,
        )
    check_durations(settings, is_calendar)
    return is_calendar


def check_durations(settings: DictionarySettings, is_calendar: bool) -> None:
    for setting in ("label_delay", "half_life", "expire_after"):
        if isinstance(given := getattr(settings, setting), str) and not is_calendar:
            raise SettingsError(
                f"{setting} is '{given}', but '{settings.clock}' holds plain numbers. "
                "Give a number in the same units, or cast the column to a date or a timestamp."
            )
