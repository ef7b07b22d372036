"""Takes a model's large products in bytes: measures how, and trains through them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from bertsort_sql.ordering.model.heads.head_file import Floats
from bertsort_sql.ordering.model.heads.int8 import linear
from bertsort_sql.ordering.model.heads.onnx_graph import Graph
from bertsort_sql.ordering.model.heads.torch_head import TorchHead
from training.examples import Example

Product = Callable[[Floats], Floats]

_TOKENS_TO_CHECK = 200
# A product that rounding would change by more than this share stays in floats.
_MOST_ERROR = 0.06


def fit_rounding(head: TorchHead, examples: Sequence[Example]) -> dict[str, Floats]:
    """For each product that can bear rounding, the centres and the widths of its inputs."""
    seen: dict[str, list[Floats]] = defaultdict(list)

    def watched(name: str, product: Callable[[Tensor], Tensor], inputs: Tensor) -> Tensor:
        seen[name].append(inputs[0].numpy())
        return product(inputs)

    with _replacing(head, {name: partial(watched, name, f) for name, f in head.frozen.items()}):
        for example in examples:
            head.read(example.texts, example.hint)

    roundings = {}
    for name in head.parts:
        weight, _ = _pretrained(head, name)
        checked, fitted = np.split(np.concatenate(seen.pop(name)), [_TOKENS_TO_CHECK])
        rounding = _centre_and_width(fitted, weight)
        if (error := _error(checked, weight, rounding)) <= _MOST_ERROR:
            roundings[name] = rounding
        else:
            print(f"{name} stays in floats: rounding would change it by {error:.1%}")
    return roundings


@contextmanager
def in_bytes(head: TorchHead, roundings: dict[str, Floats]) -> Iterator[None]:
    """Nearly halves the time of training, and lets the adapters get used to the rounding."""
    products = {}
    for name in head.parts:
        weight, bias = _pretrained(head, name)
        forwards, backwards = _product(weight, bias, roundings.get(name)), None
        if name in head.adapters:
            as_they_are = np.stack([np.zeros_like(bias), np.ones_like(bias)])
            backwards = _product(weight.T.copy(), np.zeros_like(weight[0]), as_they_are)
        products[name] = partial(_InBytes.apply, forwards, backwards)
    with _replacing(head, products):
        yield


class _InBytes(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, forwards: Product, backwards: Product, inputs: Tensor) -> Tensor:
        context.backwards, context.shape = backwards, inputs.shape
        outputs = forwards(inputs.detach().flatten(0, 1).numpy())
        return torch.from_numpy(outputs).unflatten(0, inputs.shape[:2])

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[None, None, Tensor]:
        # Padding has no gradient, nor has a list that was plainly right.
        is_moved = gradients[0].sum(-1) != 0
        passed_on = torch.zeros(context.shape)
        if is_moved.any():
            passed_on[is_moved] = torch.from_numpy(
                context.backwards(gradients[0][is_moved].numpy())
            )
        return None, None, passed_on


@contextmanager
def _replacing(head: TorchHead, products: dict[str, Any]) -> Iterator[None]:
    own, head.frozen = head.frozen, products
    try:
        yield
    finally:
        head.frozen = own


def _pretrained(head: TorchHead, name: str) -> tuple[Floats, Floats]:
    weights, biases = zip(*((part.weight, part.bias) for part in head.parts[name]), strict=True)
    return torch.cat(weights).numpy(), torch.cat(biases).numpy()


def _product(weight: Floats, bias: Floats, rounding: Floats | None) -> Product:
    graph = Graph()
    return graph.compile(linear(graph, graph.input, [weight], bias, rounding))


def _centre_and_width(inputs: Floats, weight: Floats) -> Floats:
    """The width shares a channel's size evenly between its inputs and its weights."""
    centre = np.median(inputs, axis=0)
    spread = np.sqrt(np.square(inputs - centre).mean(0))
    spread = np.maximum(spread, np.median(spread) / 2)  # a channel that was quiet may yet fire
    return np.stack([centre, np.sqrt(spread / np.sqrt(np.square(weight).mean(0)))])


def _error(inputs: Floats, weight: Floats, rounding: Floats) -> float:
    exact = inputs @ weight.T
    rounded = _product(weight, np.zeros(len(weight), np.float32), rounding)(inputs)
    sizes = np.linalg.norm(exact - exact.mean(0), axis=1)
    return float((np.linalg.norm(rounded - exact, axis=1) / sizes).mean())
