"""The feed-forward network that is trained beside the weights."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
import torch
from torch import nn

from bertsort_sql.dictionary.learn.model import Model
from bertsort_sql.dictionary.rows.batches import Chunk

_THREAD_SETTING = threading.RLock()


@contextmanager
def one_thread() -> Iterator[None]:
    """Layers this small gain nothing from threads, which fight dbt's and change the rounding."""
    with _THREAD_SETTING:
        before = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            yield
        finally:
            torch.set_num_threads(before)


def widened(stored: np.ndarray, like: torch.Tensor) -> torch.Tensor:
    """A stored tensor, with zeros for the inputs that were added since."""
    return nn.functional.pad(torch.tensor(stored), (0, like.shape[-1] - stored.shape[-1]))


class Network(nn.Module):
    """Side features and the IDs' effects to scores. Starts from the model's tensors, if any."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        settings, n_outputs = model.settings, model.task.n_outputs
        self.task, self.features = model.task, model.features
        self.effects_are_inputs = settings.placement == "input"
        self.base = torch.tensor(model.task.base)

        n_inputs = model.features.width + self.effects_are_inputs * len(settings.ids) * n_outputs
        shapes = list(pairwise((n_inputs, *settings.hidden, n_outputs)))
        # Its own generator: dbt may be training another model in the next thread.
        generator = torch.Generator().manual_seed(settings.seed)
        self.weights = nn.ParameterList(
            nn.init.xavier_normal_(torch.empty(wide, deep), generator=generator)
            for deep, wide in shapes
        )
        self.biases = nn.ParameterList(torch.zeros(wide) for _, wide in shapes)
        if model.tensors:
            for name, parameter in self.named_parameters():
                parameter.data = widened(model.tensors[name], parameter)
        elif settings.preset != "paper" and not self.effects_are_inputs:
            # A network that never beats saying nothing is then kept saying nothing.
            nn.init.zeros_(self.weights[-1])

    def inputs(self, chunk: Chunk) -> torch.Tensor:
        return torch.from_numpy(self.features.inputs(chunk.numeric, chunk.nominal))

    def forward(self, inputs: torch.Tensor, effects: torch.Tensor) -> torch.Tensor:
        """`effects` is (rows, ID columns, outputs)."""
        signal = torch.cat([effects.flatten(1), inputs], 1) if self.effects_are_inputs else inputs
        for depth, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            signal = nn.functional.linear(signal.relu() if depth else signal, weight, bias)
        scores = signal + self.base
        return scores if self.effects_are_inputs else scores + effects.sum(1)

    @torch.no_grad()
    def scores(self, chunk: Chunk, effects: np.ndarray) -> np.ndarray:
        return self(self.inputs(chunk), torch.from_numpy(effects).float()).double().numpy()

    def respond(
        self, chunk: Chunk, effects: list[np.ndarray], position: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A `crossfit.Response` for weights that are inputs, by Gauss and Newton's method."""
        inputs, outcomes = self.inputs(chunk), self.task.outcomes(chunk.target)
        scores, slope, curvature = np.empty((3, *effects[0].shape))
        for copy in range(scores.shape[1]):
            given = torch.tensor(np.stack([each[:, copy] for each in effects], 1)).float()
            outputs = self(inputs, given.requires_grad_())
            gradients = [
                torch.autograd.grad(output.sum(), given, retain_graph=True)[0][:, position]
                for output in outputs.unbind(1)
            ]
            jacobian = torch.stack(gradients, 1).double().numpy()  # (rows, scores, effects)
            scores[:, copy] = outputs.detach().numpy()
            expected = self.task.expected(scores[:, copy])
            slope[:, copy] = np.einsum("rs,rse->re", outcomes - expected, jacobian)
            curvature[:, copy] = np.einsum("rs,rse->re", self.task.curvature(expected), jacobian**2)
        return scores, slope, curvature
