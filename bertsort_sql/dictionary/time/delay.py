"""Targets that are known only a `label_delay` after their rows.

A fit is as of its latest row, and learns just the targets that are due by then. So the full values
are safe for any later row. From here on, `the_time` is when a row's target became known: spans,
ages and `Timeline.latest` go by that. Only a row's own fold goes by its own time.
"""

from bertsort_sql.dictionary.rows.training_rows import TrainingRows
from bertsort_sql.dictionary.time.clock import is_moment, length_of
from bertsort_sql.dictionary.time.spans import EARLIEST, Timeline
from bertsort_sql.dictionary.time.timing import check_durations
from bertsort_sql.support.progress import warn


def wait_for_targets(
    rows: TrainingRows, delay: float | str, earlier: Timeline | None, name: str
) -> None:
    """Leave in `rows` those that are due. Any that came due since the `earlier` run are new."""
    settings, rows.as_of = rows.settings, earlier.as_of if earlier else None
    ((first, last, last_text),) = rows.ask(f"""
        select min(the_time) filter (where the_time > {EARLIEST}), max(the_time),
            max_by(clock_text, the_time)
        from {rows.eligible}""")
    if first is None:  # later checks say why no row has a time
        return
    is_calendar = is_moment(last_text)
    check_durations(settings, is_calendar)
    rows.as_of, is_new = last, "is_new"
    if earlier and earlier.as_of is not None:
        rows.as_of, is_new = max(last, earlier.as_of), f"is_new or known_at > {earlier.latest:.17e}"
        if first > earlier.as_of:
            warn(
                f"{name}: the rows that were waiting for their targets are not among these, and "
                "may never be learned. Give each run the last label_delay of earlier rows again."
            )
    # A group's rows share an outcome, so they wait for the last of them.
    ends = "max(the_time) over (partition by group_text)" if settings.group_column else "the_time"
    known = f"{ends} + {length_of(delay, is_calendar):.17e}"
    others = ", ".join(each for each in rows.items if each not in ("the_time", "is_new"))
    rows.own_time = "own_time"
    rows.eligible = f"""(
        select {others}, own_time, known_at as the_time, ({is_new}) as is_new
        from (select *, the_time as own_time, {known} as known_at from {rows.eligible})
        where known_at <= {rows.as_of:.17e}
    )"""
