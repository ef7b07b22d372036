"""Trains the adapters and the head: a round over every set, then one over those that went worst."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor

from bertsort_sql.ordering.model.heads.prompt import Question
from bertsort_sql.ordering.model.heads.torch_head import TorchHead
from bertsort_sql.ordering.model.masked_model import torch_threads
from bertsort_sql.ordering.parallel import cores_to_use, in_parallel
from training.corpus import ValueSet
from training.examples import Example, ExampleMaker
from training.loss import losses_and_margins
from training.strays import Strays

_BATCH_TOKENS, _BATCHES_A_STEP = 190, 4  # each batch runs on one core
_RATE, _LAST_RATE = 8e-4, 2.5e-4
_WARM_UP_SHARE = 0.02
_LARGEST_GRADIENT = 1.0
_PLAINLY_RIGHT = 3.5  # log odds. Such a list would teach little, so its backward pass is saved.
_STEPS_A_CHECKPOINT = 50

Batch = list[tuple[int, Example, Question]]  # with the position of each example's set


@dataclass
class _Progress:
    shown: int = 0  # examples, over all rounds
    round: int = 0
    step: int = 0  # within the round
    # For each round and each set in it, the log odds of the head's weakest answer.
    margins: list[dict[int, float]] = field(default_factory=list)


def fit_head(
    head: TorchHead,
    sets: Sequence[ValueSet],
    shares: Sequence[float],
    checkpoint: Path,
    seed: int,
    strays: Strays | None = None,
) -> None:
    """Each of `shares` is a round, over that share of the sets: those that went worst so far.

    With `strays` it takes smaller steps, as the last lesson of a head that is nearly done.
    Goes on from the checkpoint if there is one, and ends as if it had never stopped.
    """
    optimiser = torch.optim.AdamW(head.parameters(), betas=(0.9, 0.98), fused=True)
    progress = _resumed(checkpoint, head, optimiser)
    sizes = [round(share * len(sets)) for share in shares]
    rate, started = _LAST_RATE if strays else _RATE, time.monotonic()
    while progress.round < len(sizes):
        if len(progress.margins) == progress.round:
            progress.margins.append({})
        *earlier, margins = progress.margins
        chosen = _worst(len(sets), earlier, seed)[: sizes[progress.round]]
        steps = _in_steps(head, sets, chosen, seed + progress.round, strays)
        for batches in steps[progress.step :]:
            progress.shown += sum(map(len, batches))
            done = progress.shown / (sum(sizes) + 1)
            optimiser.param_groups[0]["lr"] = rate * min(done / _WARM_UP_SHARE, 1 - done)
            margins |= _learn(head, batches, optimiser)
            progress.step += 1
            if progress.step % _STEPS_A_CHECKPOINT == 0:
                _save(checkpoint, head, optimiser, progress)
                right = fmean(margin > 0 for margin in list(margins.values())[-1000:])
                print(
                    f"round {progress.round + 1}: {progress.shown} of {sum(sizes)} examples, "
                    f"{right:.1%} of the latest right, {(time.monotonic() - started) / 60:.1f} min",
                    flush=True,
                )
        progress.round, progress.step = progress.round + 1, 0
        _save(checkpoint, head, optimiser, progress)


def _worst(count: int, rounds: list[dict[int, float]], seed: int) -> list[int]:
    """Positions of sets: those not yet shown, then by how the head last did on each."""
    latest = {position: margin for margins in rounds for position, margin in margins.items()}
    shuffled = random.Random(seed).sample(range(count), count)
    return sorted(shuffled, key=lambda position: latest.get(position, -torch.inf))


def _in_steps(
    head: TorchHead, sets: Sequence[ValueSet], chosen: list[int], seed: int, strays: Strays | None
) -> list[list[Batch]]:
    """Lists of like length go together, so that little work goes into padding."""
    maker, shuffler = ExampleMaker(seed, strays), random.Random(seed)
    examples = [(position, maker.messy(sets[position])) for position in chosen]
    asked = [(i, example, head.prompt.ask(example.texts, example.hint)) for i, example in examples]
    shuffler.shuffle(asked)
    batches: list[Batch] = []
    for one in sorted(asked, key=lambda one: len(one[2].tokens)):
        if not batches or (len(batches[-1]) + 1) * len(one[2].tokens) > _BATCH_TOKENS:
            batches.append([])
        batches[-1].append(one)
    shuffler.shuffle(batches)
    return [batches[i : i + _BATCHES_A_STEP] for i in range(0, len(batches), _BATCHES_A_STEP)]


def _learn(
    head: TorchHead, batches: list[Batch], optimiser: torch.optim.Optimizer
) -> dict[int, float]:
    """One step. Gives each set's margin from before it."""
    with torch_threads(1):
        results = list(in_parallel(partial(_gradients, head), batches, cores_to_use(None)))
        by_weight = zip(*(gradients for gradients, _ in results), strict=True)
        for weight, gradients in zip(head.parameters(), by_weight, strict=True):
            weight.grad = torch.stack(gradients).sum(0) / sum(map(len, batches))
        torch.nn.utils.clip_grad_norm_(head.parameters(), _LARGEST_GRADIENT)
        optimiser.step()
    return {position: margin for _, margins in results for position, margin in margins.items()}


def _gradients(head: TorchHead, batch: Batch) -> tuple[Sequence[Tensor], dict[int, float]]:
    positions, examples, questions = zip(*batch, strict=True)
    losses, margins = losses_and_margins(head(questions), examples)
    loss = (losses * (margins < _PLAINLY_RIGHT)).sum()
    gradients = torch.autograd.grad(loss, list(head.parameters()))
    return gradients, dict(zip(positions, margins.tolist(), strict=True))


def _resumed(checkpoint: Path, head: TorchHead, optimiser: torch.optim.Optimizer) -> _Progress:
    if not checkpoint.exists():
        return _Progress()
    saved = torch.load(checkpoint, weights_only=True)
    head.load_state_dict(saved["head"])
    optimiser.load_state_dict(saved["optimiser"])
    return _Progress(**saved["progress"])


def _save(
    checkpoint: Path, head: TorchHead, optimiser: torch.optim.Optimizer, progress: _Progress
) -> None:
    saved = {"head": head.state_dict(), "optimiser": optimiser.state_dict()}
    draft = checkpoint.with_suffix(".draft")
    torch.save(saved | {"progress": vars(progress)}, draft)
    draft.replace(checkpoint)
