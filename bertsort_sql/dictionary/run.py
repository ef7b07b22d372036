"""Decide what a run has to learn, learn it, and build the next weights table."""

import math
import time
from functools import cache, partial
from typing import NamedTuple

import duckdb

from bertsort_sql.dictionary.learn.crosses import Cross
from bertsort_sql.dictionary.learn.fit import fit
from bertsort_sql.dictionary.learn.id_weights import IdWeights
from bertsort_sql.dictionary.learn.model import Metric, Model
from bertsort_sql.dictionary.learn.vectors import SIZES
from bertsort_sql.dictionary.rows.bursts import warn_of_bursts
from bertsort_sql.dictionary.rows.memory import check_memory
from bertsort_sql.dictionary.rows.numbering import Numbering
from bertsort_sql.dictionary.rows.side_features import Features
from bertsort_sql.dictionary.rows.source import OpenSource
from bertsort_sql.dictionary.rows.training_rows import Census, TrainingRows
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.store.details import Details
from bertsort_sql.dictionary.store.reading import (
    StoredWeights,
    earlier_name_holders,
)
from bertsort_sql.dictionary.store.seen_rows import SeenRows
from bertsort_sql.dictionary.store.writing import WeightsWriter
from bertsort_sql.dictionary.time.arrivals import check_arrivals, check_groups
from bertsort_sql.dictionary.time.timing import advance_time
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.support.progress import report, warn
from bertsort_sql.support.scratch import Scratch
from bertsort_sql.tables.formats import ENCODER
from bertsort_sql.tables.weights import CrossSummary, FitSummary


class _Run(NamedTuple):
    """What is known of a run before it learns."""

    census: Census
    late: int
    seen: SeenRows  # with this run's rows
    groups: SeenRows | None  # the same
    name_holders: list[str]
    keeps_state: bool  # for a later run to build on


def train(
    session: duckdb.DuckDBPyConnection,
    open_source: OpenSource,
    settings: DictionarySettings,
    previous: duckdb.DuckDBPyRelation | None = None,
    name: str = "id_weights",
    refit: bool = False,
    in_batches: bool = False,
) -> duckdb.DuckDBPyRelation:
    """The weights table that follows `previous`: `previous` itself, if there is nothing to learn.

    `session` holds the IDs, in temporary tables alone. `name` is for messages. A `refit` starts
    afresh. `in_batches` learns online with no watermark: the caller vouches that all rows are new.
    """
    with Scratch(session) as scratch:
        stored = None if previous is None or refit else StoredWeights.open(scratch, previous)
        if previous is not None and stored is not None and settings.freeze:
            _warn_of_old_defaults(stored, settings, name)
            report(f"{name} is frozen: keeping the stored weights")
            return previous

        # Only an online fit builds on the stored one.
        online = stored if stored and (stored.details.settings.watermark or in_batches) else None
        if online:
            _warn_of_old_defaults(online, settings, name)
            settings = online.details.carried_on(settings)
            _check_online(online, settings, name)
        after = online.watermark if online else None
        source = open_source(scratch, after)
        rows = TrainingRows(scratch, source, settings, after, online.view if online else None)
        census = rows.census()
        seen = online.seen_rows() if online else SeenRows()
        seen = seen.with_room_for(max(seen.n_rows, census.old) + census.new, source.most_seen_rows)
        # Reading every row again is needed only to check a watermark, or once there is a fit.
        tallies = cache(partial(rows.tallies, seen.one_in))
        late = check_arrivals(online, seen, tallies(), census, name) if online and after else 0
        if previous is not None and stored and _has_nothing_new(stored, online, settings, census):
            _warn_of_old_defaults(stored, settings, name)
            report(f"{name}: no new rows, keeping the stored weights")
            return previous

        _check_census(census, settings, name)
        if not online:
            warn_of_bursts(source, settings, census.new, name)
        holders = earlier_name_holders(scratch, previous)
        keeps_state, groups = bool(settings.watermark or in_batches), None
        if keeps_state and settings.group_column:
            known = (online.details.groups if online else None) or SeenRows()
            groups = check_groups(known, rows, settings.group_column, name)
        run = _Run(census, late, seen.adding(tallies()), groups, holders, keeps_state)
        return session.table(_learn(scratch, rows, settings, run, online, name))


def _warn_of_old_defaults(stored: StoredWeights, settings: DictionarySettings, name: str) -> None:
    kept = stored.details.carried_on(settings)
    if kept.is_past_only != settings.is_past_only and stored.details.settings.time:
        warn(
            f"{name} was fitted by an earlier release, in which a training row sees later rows. "
            "Refit it, or keep that with `look_ahead: true`."
        )
    elif kept.group_column != settings.group_column:
        warn(
            f"{name} was fitted by an earlier release, in which rows with one "
            f"'{settings.group_column}' see each other across time. Refit it."
        )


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
    stored: StoredWeights,
    online: StoredWeights | None,
    settings: DictionarySettings,
    census: Census,
) -> bool:
    details = stored.details
    if online:  # With no watermark, its caller has vouched that every row is new.
        return bool(settings.watermark) and census.new == 0
    earlier = details.carried_on(details.settings).model_copy(update={"freeze": settings.freeze})
    # Before format 3, a fingerprint ended without that of the groups.
    is_same = f"{census.fingerprint}:".startswith(f"{details.fingerprint}:")
    return is_same and earlier.model_dump() == details.carried_on(settings).model_dump()


def _check_census(census: Census, settings: DictionarySettings, name: str) -> None:
    if census.new == 0:
        cause = (
            f"the target '{settings.target}' is NULL in all {census.skipped:,} of them"
            if census.skipped
            else f"none meets 'where' ({settings.where})"
        )
        raise DataError(f"There are no rows to train on: {cause}. Check 'target' and 'where'.")
    if settings.watermark and census.watermark is None:
        raise DataError(
            f"The watermark '{settings.watermark}' is NULL in every training row. "
            "Name a column that grows as rows arrive."
        )
    if census.skipped:
        warn(f"{name}: skipping {census.skipped:,} rows whose target '{settings.target}' is NULL")


def _learn(
    scratch: Scratch,
    rows: TrainingRows,
    settings: DictionarySettings,
    run: _Run,
    online: StoredWeights | None,
    name: str,
) -> str:
    started, census = time.perf_counter(), run.census
    rows.check_numbers()
    rows.check_row_weights(is_first_run=not online)
    kinds_of_time = rows.kinds_of_time() if settings.clock else None
    numbering = Numbering.of(scratch, rows, settings, online.view if online else None)
    model = _model(scratch, rows, settings, numbering, online)
    model.keeps_state = run.keeps_state
    advance_time(model, rows, kinds_of_time, census.new)
    rows.add_levels(model.features)

    n_ids = sum(numbering.n_ids)
    report(f"{name}: learning from {census.new:,} rows ({model.task.kind}, {n_ids:,} IDs)")
    with rows.numbered(model, numbering.ids) as numbered:
        metrics = fit(model, numbered)
    _report_comparison(name, metrics)
    metrics += [
        Metric("rows_trained", census.new),
        Metric("rows_skipped", census.skipped),
        Metric("rows_late", run.late),
        Metric("seconds", time.perf_counter() - started),
    ]

    details = Details(
        encoding=_summary(model, rows, online, run.name_holders),
        settings=settings,
        task=model.task,
        features=model.features,
        centres=[column.centre.tolist() for column in model.columns],
        shrinkages=[None if math.isinf(c.shrinkage) else c.shrinkage for c in model.columns],
        validation_fold=model.validation_fold,
        runs=model.runs,
        rows_seen=census.old + census.new,
        fingerprint=census.fingerprint,
        timeline=model.timeline,
        usual_weight=model.usual_weight,
        blocks=model.blocks,
        groups=run.groups,
        began_in_format=online.details.began_in_format if online else ENCODER.version,
    )
    writer = WeightsWriter(scratch.session, model)
    writer.add_metrics(metrics + writer.add_features(numbering), online)
    writer.add_model(details, census.watermark, run.seen)
    return writer.finish()


def _model(
    scratch: Scratch,
    rows: TrainingRows,
    settings: DictionarySettings,
    numbering: Numbering,
    online: StoredWeights | None,
) -> Model:
    """A model with room for every ID and pair, and with what earlier runs have learned."""
    task = online.details.task if online else rows.infer_task()
    check_memory(settings, task.n_outputs, numbering.n_ids, numbering.n_pairs)
    if online:
        rows.check_target(task)
        model = online.model(numbering.n_ids)
        model.settings = settings
    else:
        columns = [IdWeights.blank(n, settings.folds, task.n_outputs) for n in numbering.n_ids]
        model = Model(settings, task, Features.blank(len(settings.nominal)), columns)
    for position, names in enumerate(settings.crosses):
        first, second = map(settings.ids.index, names)
        shapes = [model.columns[each].weights.shape for each in (first, second)]
        ids = numbering.pair_ids(scratch, position)
        model.crosses.append(Cross.blank((first, second), ids, shapes))
    if online:
        online.load_ids(model, numbering)
    return model


def _summary(
    model: Model, rows: TrainingRows, online: StoredWeights | None, name_holders: list[str]
) -> FitSummary:
    settings = model.settings
    condition = settings.where
    if online and online.details.encoding.filter != condition:
        condition = None  # Earlier runs learned from rows that it may not describe.
    classes = model.task.classes if model.task.kind == "multiclass" else []
    return FitSummary(
        columns=list(settings.ids),
        classes=classes,
        class_name_holders=list(dict.fromkeys([*name_holders, *classes])),
        target=settings.target,
        fold_key=settings.fold_column,
        filter=condition,
        source_columns=[name.lower() for name in rows.columns.names],
        watermark_column=settings.watermark,
        watermark_type=rows.columns.type_of(settings.watermark) if settings.watermark else None,
        folds=settings.folds,
        folds_by=("past" if settings.is_past_only else "time") if settings.time else "hash",
        has_blocks=model.has_blocks,
        crosses=[
            CrossSummary(columns=names, size=cross.size, room=settings.vector_size or max(SIZES))
            for names, cross in zip(settings.crosses, model.crosses, strict=True)
        ],
    )


def _report_comparison(name: str, metrics: list[Metric]) -> None:
    losses = [f"{m.subject} {m.value:.5g}" for m in metrics if m.metric == "comparison_loss"]
    if losses:
        report(f"{name}: validation loss with {', '.join(losses)}")
