"""Decide what a run has to learn, learn it, and build the next weights table."""

import math
import time
from functools import cache, partial
from typing import NamedTuple

import duckdb

from bertsort_sql.dictionary.arrivals import check_arrivals
from bertsort_sql.dictionary.details import Details
from bertsort_sql.dictionary.features import Features
from bertsort_sql.dictionary.fit import fit
from bertsort_sql.dictionary.id_weights import IdWeights
from bertsort_sql.dictionary.model import Metric, Model
from bertsort_sql.dictionary.seen_rows import SeenRows
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.dictionary.source import OpenSource
from bertsort_sql.dictionary.storing import (
    StoredWeights,
    WeightsWriter,
    earlier_name_holders,
)
from bertsort_sql.dictionary.training_rows import Census, TrainingRows
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.support.progress import report, warn
from bertsort_sql.support.scratch import Scratch
from bertsort_sql.support.sql_text import literal
from bertsort_sql.tables.weights import FitSummary


class _Run(NamedTuple):
    """What is known of a run before it learns."""

    census: Census
    late: int
    seen: SeenRows  # with this run's rows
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
            report(f"{name} is frozen: keeping the stored weights")
            return previous

        # Only an online fit builds on the stored one.
        online = stored if stored and (stored.details.settings.watermark or in_batches) else None
        if online:
            _check_online(online, settings, name)
        after = online.watermark if online else None
        rows = TrainingRows(scratch, open_source(scratch), settings, after)
        census = rows.census()
        seen = online.seen_rows() if online else SeenRows()
        seen = seen.with_room_for(max(seen.n_rows, census.old) + census.new)
        # Reading every row again is needed only to check a watermark, or once there is a fit.
        tallies = cache(partial(rows.tallies, seen.one_in))
        late = check_arrivals(online, seen, tallies(), census, name) if online and after else 0
        is_another_batch = in_batches and not settings.watermark
        if (
            previous is not None
            and stored
            and not is_another_batch
            and _has_nothing_new(stored, settings, census)
        ):
            report(f"{name}: no new rows, keeping the stored weights")
            return previous

        _check_census(census, settings, name)
        holders, keeps_state = (
            earlier_name_holders(scratch, previous),
            in_batches or bool(settings.watermark),
        )
        run = _Run(census, late, seen.adding(tallies()), holders, keeps_state)
        return session.table(_learn(scratch, rows, settings, run, online, name))


def _check_online(stored: StoredWeights, settings: DictionarySettings, name: str) -> None:
    earlier = stored.details.settings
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


def _has_nothing_new(stored: StoredWeights, settings: DictionarySettings, census: Census) -> bool:
    details = stored.details
    if details.settings.watermark:
        return census.new == 0
    unchanged = details.settings.model_copy(update={"freeze": settings.freeze}) == settings
    return unchanged and details.fingerprint == census.fingerprint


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
    id_tables = [_number_ids(scratch, rows, *each, online) for each in enumerate(settings.ids)]
    n_ids = [scratch.all(f"select count(*) from {table}")[0][0] for table in id_tables]
    if online:
        model = online.model(n_ids)
        model.settings = settings
        rows.check_target(model.task)
        online.load_ids(model, id_tables)
    else:
        task = rows.infer_task()
        columns = [IdWeights.blank(count, settings.folds, task.n_outputs) for count in n_ids]
        model = Model(settings, task, Features.blank(len(settings.nominal)), columns)
    rows.add_levels(model.features)

    report(f"{name}: learning from {census.new:,} rows ({model.task.kind}, {sum(n_ids):,} IDs)")
    with rows.numbered(model, id_tables) as numbered:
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
    )
    writer = WeightsWriter(scratch.session, model.runs)
    writer.add_weights(model, id_tables, run.keeps_state)
    writer.add_metrics(metrics, online)
    writer.add_model(model, details, census.watermark, run.seen)
    return writer.table


def _number_ids(
    scratch: Scratch, rows: TrainingRows, position: int, name: str, online: StoredWeights | None
) -> str:
    """A table that gives each stored or new ID a code, so that no ID's text enters Python."""
    found = f"""select text, null::bigint as n_rows, null::timestamp as fitted_at
        from {rows.distinct_ids(position)}"""
    if online:
        found += f""" union all
            select id, n_rows, fitted_at from {online.view} where id_column = {literal(name)}"""
    return scratch.table(f"""
        select text, row_number() over (order by text nulls last) - 1 as code,
            max(n_rows) as stored_rows, max(fitted_at) as stored_at
        from ({found}) group by text order by code""")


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
        fold_key=settings.fold_key,
        filter=condition,
        source_columns=[name.lower() for name in rows.columns.names],
        watermark_column=settings.watermark,
        watermark_type=rows.columns.type_of(settings.watermark) if settings.watermark else None,
    )


def _report_comparison(name: str, metrics: list[Metric]) -> None:
    losses = [f"{m.subject} {m.value:.5g}" for m in metrics if m.metric == "comparison_loss"]
    if losses:
        report(f"{name}: validation loss with {', '.join(losses)}")
