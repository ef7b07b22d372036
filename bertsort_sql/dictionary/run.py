"""Decide what a run has to learn, learn it, and build the next weights table."""

import time
from functools import cache, partial

import duckdb
import pyarrow as pa

from bertsort_sql.dictionary.learn.fit import fit
from bertsort_sql.dictionary.learn.id_weights import IdWeights
from bertsort_sql.dictionary.learn.model import Metric, Model
from bertsort_sql.dictionary.rows import checks
from bertsort_sql.dictionary.rows.bursts import warn_of_bursts
from bertsort_sql.dictionary.rows.census import Census, tally
from bertsort_sql.dictionary.rows.numbering import Numbering
from bertsort_sql.dictionary.rows.side_features import Features
from bertsort_sql.dictionary.rows.source import OpenSource
from bertsort_sql.dictionary.rows.training_rows import TrainingRows
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.store.details import Details
from bertsort_sql.dictionary.store.reading import StoredWeights, earlier_name_holders
from bertsort_sql.dictionary.store.seen_rows import SeenRows
from bertsort_sql.dictionary.store.writing import WeightsTable
from bertsort_sql.dictionary.time.arrivals import check_arrivals, check_groups
from bertsort_sql.dictionary.time.delay import wait_for_targets
from bertsort_sql.dictionary.time.timing import advance_time, check_times
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.support.progress import report
from bertsort_sql.support.scratch import Scratch


def train(
    session: duckdb.DuckDBPyConnection,
    open_source: OpenSource,
    settings: DictionarySettings,
    previous: duckdb.DuckDBPyRelation | None = None,
    name: str = "id_weights",
    refit: bool = False,
    in_batches: bool = False,
) -> pa.Table | None:
    """The weights table that follows `previous`. None, if `previous` stands as it is.

    `session` holds the IDs, in temporary tables alone. `name` is for messages. A `refit` starts
    afresh. `in_batches` learns online with no watermark: the caller vouches that all rows are new.
    """
    with Scratch(session) as scratch:
        stored = None if previous is None or refit else StoredWeights.open(scratch, previous)
        if stored and settings.freeze:
            stored.details.warn_of_old_defaults(settings, name)
            report(f"{name} is frozen: keeping the stored weights")
            return None

        # Only an online fit builds on the stored one.
        online = stored if stored and (stored.details.settings.watermark or in_batches) else None
        if online:
            online.details.warn_of_old_defaults(settings, name)
            settings = online.details.carried_on(settings)
            _check_online(online, settings, name)
        after, keeps_state = online.watermark if online else None, settings.watermark or in_batches
        source = open_source(scratch, after)
        rows = TrainingRows(scratch, source, settings, after, online.view if online else None)
        earlier = online.details if online else None
        timeline = earlier.timeline if earlier else None
        if settings.label_delay:
            wait_for_targets(rows, settings.label_delay, timeline, name)
        census = Census.of(rows, is_online=bool(keeps_state))
        seen = online.seen_rows() if online else SeenRows()
        seen = seen.with_room_for(max(seen.n_rows, census.old) + census.new, source.most_seen_rows)
        # Reading every row again is needed only to check a watermark, or once there is a fit.
        tallies = cache(partial(tally, rows, seen.one_in))
        late = check_arrivals(online, seen, tallies(), census, name) if online and after else 0
        if stored and _has_nothing_new(stored.details, bool(online), settings, census):
            stored.details.warn_of_old_defaults(settings, name)
            report(f"{name}: no new rows, keeping the stored weights")
            return None

        checks.check_census(census, settings, name)
        if not online:
            warn_of_bursts(source, settings, census.new, name)
        groups = None
        if keeps_state and settings.group_column:
            groups = check_groups((earlier.groups if earlier else None) or SeenRows(), rows, name)
        seen = seen.adding(tallies().old + tallies().new)

        started = time.perf_counter()
        checks.check_numbers(rows)
        is_calendar = check_times(rows, timeline)
        numbering = Numbering(rows)
        model = _model(rows, numbering, online)
        model.keeps_state = bool(keeps_state)
        advance_time(model, rows, is_calendar, census.new)
        numbering.add_levels(model.features)
        n_ids = sum(numbering.n_ids)
        report(f"{name}: learning from {census.new:,} rows ({model.task.kind}, {n_ids:,} IDs)")
        with numbering.rows(model) as numbered:
            metrics = fit(model, numbered, partial(numbering.blank_cross, model))
        if losses := [
            f"{m.subject} {m.value:.5g}" for m in metrics if m.metric == "comparison_loss"
        ]:
            report(f"{name}: validation loss with {', '.join(losses)}")
        metrics += [
            Metric("rows_trained", census.new),
            Metric("rows_skipped", census.skipped),
            Metric("rows_late", late),
            Metric("seconds", time.perf_counter() - started),
        ]

        holders = earlier_name_holders(scratch, previous)
        details = Details.of(model, rows.columns, census, groups, earlier, holders)
        table = WeightsTable(model)
        metrics += table.add_features(numbering)
        table.add_metrics(metrics, online.metrics() if online else None)
        table.add_model(details, census.watermark, seen)
        return table.as_arrow()


def _check_online(stored: StoredWeights, settings: DictionarySettings, name: str) -> None:
    earlier = stored.details.carried_on(stored.details.settings)
    if not stored.can_go_on_learning():
        raise DataError(
            f"{name} was fitted without a watermark, so it lacks the sums to go on from. Refit it.",
            needs_refit=True,
        )
    if changes := settings.structural_changes(earlier):
        described = "; ".join(
            f"{each} was {getattr(earlier, each)!r} and is now {getattr(settings, each)!r}"
            for each in changes
        )
        raise SettingsError(
            f"{name} has learned online under other settings: {described}. Change them back, "
            "or refit.",
            needs_refit=True,
        )


def _has_nothing_new(
    stored: Details, is_online: bool, settings: DictionarySettings, census: Census
) -> bool:
    if is_online:  # With no watermark, its caller has vouched that every row is new.
        return bool(settings.arrival_column) and census.new == 0
    earlier = stored.carried_on(stored.settings).model_copy(update={"freeze": settings.freeze})
    # Before format 3, a fingerprint ended without that of the groups.
    is_same = f"{census.fingerprint}:".startswith(f"{stored.fingerprint}:")
    return is_same and earlier.model_dump() == stored.carried_on(settings).model_dump()


def _model(rows: TrainingRows, numbering: Numbering, online: StoredWeights | None) -> Model:
    """A model with room for every ID and pair, and with what earlier runs have learned."""
    settings, task = rows.settings, online.details.task if online else checks.infer_task(rows)
    names = settings.named_crosses
    if online:  # which keeps those that its first run found
        names = tuple(each.columns for each in online.details.encoding.crosses)
    crosses = [(settings.ids.index(first), settings.ids.index(second)) for first, second in names]
    numbering.check_memory(task.n_outputs, crosses)
    if online:
        checks.check_target(rows, task)
        model = online.model(numbering.n_ids)
        model.settings = settings
    else:
        columns = [IdWeights.blank(n, settings.folds, task.n_outputs) for n in numbering.n_ids]
        model = Model(settings, task, Features.blank(len(settings.nominal)), columns)
    model.crosses = [numbering.blank_cross(model, each) for each in crosses]
    if online:
        online.load_ids(model, numbering.ids)
    return model
