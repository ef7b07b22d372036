"""How far a head's answers are from the corpus's labels."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from bertsort_sql.ordering.model.heads.torch_head import BatchLogits
from training.examples import NON_ANSWER, Example

_SMOOTHING = 0.006  # a few of the corpus's labels are arguable


def losses_and_margins(logits: BatchLogits, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """Each list's loss, and the log odds of its weakest answer: above 0, all are right."""
    places = pad_sequence([torch.tensor(example.places) for example in examples], True)
    present = pad_sequence([torch.ones(len(e.places), dtype=torch.bool) for e in examples], True)
    is_ordinal = torch.tensor([example.is_ordinal for example in examples])
    gaps, is_non_answer = places[:, None] - places[:, :, None], places == NON_ANSWER
    on_scale = present & ~is_non_answer & is_ordinal[:, None]
    pairs = (on_scale[:, None] & on_scale[:, :, None]).triu(1)
    are_neighbours = gaps.abs() == 1

    # Neighbours decide whether an order is exact, so far pairs count for less.
    of_pairs = _loss(logits.before, gaps > 0) * (0.4 + 0.6 * are_neighbours)
    of_pairs = of_pairs + 0.15 * _loss(logits.adjacent, are_neighbours)
    # A long list has many pairs, and is still one order to get right.
    losses = (of_pairs * pairs).sum((1, 2)) * (4 / on_scale.sum(1).clamp(min=4)).sqrt()
    losses = losses + 0.7 * (_loss(logits.non_answer, is_non_answer) * present).sum(1)
    losses = losses + _loss(logits.ordinal, is_ordinal)

    margins = [
        _margin(logits.before, gaps > 0, pairs),
        _margin(logits.non_answer, is_non_answer, present & is_ordinal[:, None]),
        torch.where(is_ordinal, logits.ordinal, -logits.ordinal),
    ]
    return losses, torch.stack(margins).amin(0).detach()


def _loss(logits: Tensor, truths: Tensor) -> Tensor:
    chances = truths * (1 - _SMOOTHING) + _SMOOTHING / 2
    return nn.functional.binary_cross_entropy_with_logits(logits, chances, reduction="none")


def _margin(logits: Tensor, truths: Tensor, counts: Tensor) -> Tensor:
    return torch.where(truths, logits, -logits).where(counts, torch.inf).flatten(1).amin(1)
