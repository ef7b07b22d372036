"""Whether an online run can trust its watermark: which rows are late, and what has come back."""

from collections import Counter

from bertsort_sql.dictionary.rows.census import Census
from bertsort_sql.dictionary.rows.training_rows import TrainingRows
from bertsort_sql.dictionary.store.reading import StoredWeights
from bertsort_sql.dictionary.store.seen_rows import Changes, SeenRows, Tallies
from bertsort_sql.errors import DataError
from bertsort_sql.support.progress import warn

# Rows that come back in fewer than this fraction of the new ones are updates, not a reload.
_RELOAD_FRACTION = 0.1
_MOST_SEEN_GROUPS = 2_000
# A few orders always lie across midnight.
_FEW_GROUPS, _FEW_GROUPS_FRACTION = 2, 0.05


def check_arrivals(
    stored: StoredWeights, seen: SeenRows, tallies: Tallies, census: Census, name: str
) -> int:
    """The number of late rows. Refuses a run that would learn its old rows again."""
    watermark, grown = stored.details.settings.arrival_column, census.old - stored.details.rows_seen
    late, about = max(0, grown), ""
    if stored.has_seen_rows:
        changes = seen.compare(tallies)
        _check_keys(stored, changes, census, name)
        _check_returns(stored, changes, census, name)
        # Where nothing has vanished, counting is exact even though the record is a sample.
        if changes.vanished and changes.late > late:
            late, about = changes.late, "about " if seen.one_in > 1 else ""
    elif grown < 0 and census.new:
        warn(
            f"{name}: {-grown:,} learned rows are no longer at or before the watermark, and its "
            f"table is too old to tell whether they are among the new ones. If a reload has set "
            f"'{watermark}' anew, they are learned twice until a refit."
        )
    if late:
        warn(
            f"{name}: {about}{late:,} late rows are not past the watermark ({watermark} = "
            f"{stored.watermark}) and are not learned. A refit takes them in."
        )
    return late


def check_groups(seen: SeenRows, rows: TrainingRows, name: str) -> SeenRows:
    """The record of groups, with those of `rows`. Refuses groups that go on from run to run."""
    column, distinct = rows.settings.group_column, f"(select distinct group_text from {rows.new})"
    ((n_groups,),) = rows.ask(f"select count(group_text) from {distinct}")
    seen = seen.with_room_for(seen.n_rows + n_groups, _MOST_SEEN_GROUPS)
    found = rows.ask(f"""
        select * from (select {rows.engine.row_hash(["group_text"])} as group_hash from {distinct})
        where group_hash % {seen.one_in} = 0""")
    groups = Counter(group for (group,) in found)
    returned = sum(group in seen.counts for group in groups)
    if returned > max(_FEW_GROUPS, _FEW_GROUPS_FRACTION * len(groups)):
        raise DataError(
            f"{name}: {returned / len(groups):.0%} of the new rows' values of '{column}' were "
            "learned in earlier runs, so these rows would see targets of their own group. Give "
            "each run whole groups, or fit on all rows at once, with no watermark.",
            needs_refit=True,
        )
    return seen.adding(groups)


def _check_keys(stored: StoredWeights, changes: Changes, census: Census, name: str) -> None:
    if min(changes.late, changes.vanished) * 2 > max(census.old, stored.details.rows_seen):
        raise DataError(
            f"Most of the rows that {name} has learned are gone, and others stand in their place. "
            f"If '{stored.details.settings.fold_column}' or an ID is made anew at each load, rows "
            "change folds and the target leaks. Use values that last, and refit.",
            needs_refit=True,
        )


def _check_returns(stored: StoredWeights, changes: Changes, census: Census, name: str) -> None:
    if not changes.returned:
        return
    settings = stored.details.settings
    cause = (
        f"{name}: {changes.returned:,} rows past the watermark have the '{settings.fold_column}' "
        "and the IDs of rows that it has learned, and those are no longer where they were"
    )
    if changes.returned > max(3 * changes.returned_by_chance, _RELOAD_FRACTION * census.new):
        raise DataError(
            f"{cause}. They would be learned twice, since '{settings.arrival_column}' was set "
            "anew, as by now() in a rebuilt table. Use a watermark that a row keeps for good, or "
            "none, and refit.",
            needs_refit=True,
        )
    warn(f"{cause}. If they are the same rows, they now count twice until a refit.")
