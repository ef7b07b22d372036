"""One run of learning, the first or a later one.

1. Find each ID column's shrinkage with no network.
2. Train the network and the dictionary jointly, under that shrinkage.
3. Hold the network still, tune the shrinkage again, and solve for the weights: without each fold
   in turn, and with every row.
4. Fit the other blocks of features to what the weights leave.
"""

from dataclasses import replace

import numpy as np

from bertsort_sql.dictionary.learn.blocks import BlankCross, fit_blocks
from bertsort_sql.dictionary.learn.comparison import COMPARED_CELLS, Scorer, compare
from bertsort_sql.dictionary.learn.crossfit import Response, added_to, crossfit
from bertsort_sql.dictionary.learn.id_weights import HELD_OUT_PRECISION, PRECISION, IdWeights
from bertsort_sql.dictionary.learn.merit import LEAST_GAIN, Verdicts
from bertsort_sql.dictionary.learn.model import Metric, Model
from bertsort_sql.dictionary.learn.redundancy import redundant_columns
from bertsort_sql.dictionary.rows.batches import Chunk, Rows
from bertsort_sql.dictionary.rows.survey import count_ids, learn_units
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.errors import DataError
from bertsort_sql.support.progress import report, warn
from bertsort_sql.tables.weights import block_name

_ROUGH_SWEEPS = 3
_INPUT_SWEEPS = 8


def fit(model: Model, rows: Rows, blank_cross: BlankCross) -> list[Metric]:
    """Teach `model` these rows, in place. Its columns must already have room for their IDs."""
    learn_units(model, rows)
    verdicts = Verdicts(model, rows)
    if model.settings.uses_network:
        metrics = _fit_with_network(model, rows, verdicts, blank_cross)
    else:
        metrics = _fit_features(model, rows, _without_network(model), verdicts, blank_cross)
    count_ids(model, rows)
    metrics += compare(model, rows, scorer(model))
    for name, column in zip(model.settings.ids, model.columns, strict=True):
        metrics += [Metric("shrinkage", column.shrinkage, name), Metric("ids", column.n_ids, name)]
        if not model.keeps_state:
            column.tallies = np.zeros(column.tallies.shape)  # which takes no memory
    _report_unused(model, verdicts)
    model.runs += 1
    return metrics + verdicts.metrics()


def largest_sample(settings: DictionarySettings) -> int:
    """The most rows that `fit` asks of `Rows.sample`."""
    return max(COMPARED_CELLS, settings.network_rows if settings.uses_network else 0)


def scorer(model: Model) -> Scorer:
    if not model.settings.uses_network:
        return lambda _, effects: effects.sum(axis=1) + model.task.base
    from bertsort_sql.dictionary.learn.network import Network

    return Network(model).scores


def _without_network(model: Model) -> Response:
    base = np.array([model.task.base])
    return added_to(lambda _: base, model.task)


def _fit_features(
    model: Model,
    rows: Rows,
    respond: Response,
    verdicts: Verdicts,
    blank_cross: BlankCross,
    **limits: int,
) -> list[Metric]:
    curves = crossfit(model, rows, respond, verdicts, **limits)
    redundant = [model.columns[each] for each in redundant_columns(model, rows, verdicts)]
    for column in redundant:
        column.shrinkage = np.inf
    for name, column in zip(model.settings.ids, model.columns, strict=True):
        if not np.isfinite(column.weights).all():
            raise DataError(f"The weights of '{name}' diverged. Set a larger shrinkage for it.")
        if not model.settings.drop_redundant:  # which expects some IDs to be of no use
            _warn_if_useless(name, column, verdicts)
        if not model.keeps_state:
            column.forget_evidence()
    metrics = fit_blocks(model, rows, respond, verdicts, blank_cross)
    for column in redundant:  # only now, or a cross would take up what the weights have explained
        column.weights[:] = 0
    return curves + metrics


def _fit_with_network(
    model: Model, rows: Rows, verdicts: Verdicts, blank_cross: BlankCross
) -> list[Metric]:
    from bertsort_sql.dictionary.learn.joint_training import JointTrainer
    from bertsort_sql.dictionary.learn.network import Network, one_thread

    if not model.runs:
        _guess_shrinkage(model, rows)
    with one_thread():
        metrics = JointTrainer(model, rows).train()
        network = Network(model)
        if model.settings.placement == "input":
            return metrics + _fit_features(
                model, rows, network.respond, verdicts, blank_cross, max_sweeps=_INPUT_SWEEPS
            )

        def scored(chunk: Chunk) -> Chunk:
            # From here on the network's score stands in for the features.
            offsets = network.scores(chunk, np.zeros((chunk.size, 1, network.task.n_outputs)))
            return chunk._replace(numeric=offsets, nominal=chunk.nominal[:, :0])

        with rows.map(scored) as scored_rows:
            respond = added_to(lambda chunk: chunk.numeric, model.task)
            return metrics + _fit_features(model, scored_rows, respond, verdicts, blank_cross)


def _guess_shrinkage(model: Model, rows: Rows) -> None:
    shape = (model.settings.folds, model.task.n_outputs)
    columns = [IdWeights.blank(each.n_ids, *shape) for each in model.columns]
    alone = model.settings.model_copy(update={"network": False, "drop_redundant": False})
    trial = replace(model, settings=alone, columns=columns, blocks={})
    crossfit(trial, rows, _without_network(model), Verdicts(trial, rows), _ROUGH_SWEEPS)
    for column, tried in zip(model.columns, trial.columns, strict=True):
        column.shrinkage = tried.shrinkage


def _warn_if_useless(name: str, column: IdWeights, verdicts: Verdicts) -> None:
    evidence = column.evidence
    if not np.any((evidence[PRECISION] > 0) & (evidence[HELD_OUT_PRECISION] > 0)):
        warn(
            f"no value of '{name}' occurs in two folds, so every training row gets a weight of 0. "
            "Either it never repeats, or its rows are all copies, or of one fold_key or one time."
        )
    elif np.isinf(column.shrinkage):
        bar = verdicts.bars.get(block_name("weight", name), LEAST_GAIN)
        warn(
            f"'{name}' does not help to predict the target: it removes under {bar:.1%} of "
            "the loss. This run set its weights to 0. To keep them, give it a `shrinkage`."
        )


def _report_unused(model: Model, verdicts: Verdicts) -> None:
    """A warning only for what was asked for by name. The rest is fitted unasked."""
    unused = verdicts.unused()
    for cross in model.settings.named_crosses:
        if all(block_name(kind, *cross) in unused for kind in ("affinity", "weight")):
            warn(
                f"crossing '{cross[0]}' and '{cross[1]}' does not help to predict held-out rows, "
                "so its affinity and its weight are 0. To keep them, set `least_gain: 0`."
            )
    if unused:
        report(f"these features are 0, for too little gain on held-out rows: {', '.join(unused)}")
