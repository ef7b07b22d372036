"""A head in torch, for training and for devices other than the CPU."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from bertsort_sql.ordering.interruption import holding, one_torch_user
from bertsort_sql.ordering.model.heads.head import Calibration, Logits
from bertsort_sql.ordering.model.heads.head_file import (
    PRODUCTS,
    HeadShape,
    StoredHead,
    product_name,
)
from bertsort_sql.ordering.model.heads.prompt import NO_VALUE, Prompt, Question
from bertsort_sql.ordering.model.masked_model import MaskedModel

_WIDTH = 128
NON_ANSWER_OUTPUT, ORDINAL_OUTPUT = 1, 2  # of `value_outputs`, after a value's height


class BatchLogits(NamedTuple):
    """As in `Logits`, with a first axis over the lists of a batch."""

    before: Tensor
    adjacent: Tensor
    non_answer: Tensor
    ordinal: Tensor


class _Adapter(nn.Module):
    def __init__(self, parts: Sequence[nn.Linear], rank: int) -> None:
        super().__init__()
        inputs, outputs = parts[0].in_features, sum(part.out_features for part in parts)
        self.down = nn.Parameter(torch.randn(inputs, rank) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(rank, outputs))

    def forward(self, inputs: Tensor) -> Tensor:
        return inputs @ self.down @ self.up


class TorchHead(nn.Module):
    """Calls the model's parts and changes none, since the paper's method shares them."""

    def __init__(self, model: MaskedModel, shape: HeadShape) -> None:
        super().__init__()
        self.model = model
        self.prompt = Prompt(model.files.fetch(offline=True))
        self.shape = shape
        self.calibration = Calibration()
        self.parts: dict[str, list[nn.Linear]] = {}
        self.adapters = nn.ModuleDict()
        for index, layer in enumerate(model.network.base_model.encoder.layer[: shape.layers]):
            for kind, parts in PRODUCTS.items():
                name = product_name(index, kind)
                self.parts[name] = list(map(layer.get_submodule, parts))
                if index >= shape.first_adapted_layer:
                    self.adapters[name] = _Adapter(self.parts[name], shape.rank)
        # The pretrained products. Training puts quicker ones in their place.
        self.frozen: dict[str, Callable[[Tensor], Tensor]] = {
            name: partial(_joined, parts) for name, parts in self.parts.items()
        }
        hidden = model.network.config.hidden_size
        self.project = nn.Linear(hidden, _WIDTH)
        self.value_outputs = nn.Linear(hidden, 3)
        self.as_first = nn.Linear(_WIDTH, _WIDTH)
        self.as_second = nn.Linear(_WIDTH, _WIDTH, bias=False)
        self.pair_outputs = nn.Linear(_WIDTH, 2)
        self.to(model.device)

    @torch.inference_mode()
    def read(self, texts: Sequence[str], hint: str | None) -> Logits:
        with holding(one_torch_user):
            batch = self([self.prompt.ask(texts, hint)])
        before, adjacent, non_answer, ordinal = (part[0].cpu().double().numpy() for part in batch)
        return Logits(before, adjacent, non_answer, float(ordinal))

    def forward(self, questions: Sequence[Question]) -> BatchLogits:
        values, present = self._value_states(questions)
        height, non_answer, ordinal = self.value_outputs(values).unbind(-1)
        narrow = self.project(values)
        pairs = self.as_first(narrow)[:, :, None] + self.as_second(narrow)[:, None]
        before, adjacent = self.pair_outputs(nn.functional.gelu(pairs)).unbind(-1)
        before = before + height[:, None]
        return BatchLogits(
            before=before - before.mT,
            adjacent=adjacent + adjacent.mT,
            non_answer=non_answer,
            ordinal=(ordinal * present).sum(1) / present.sum(1),
        )

    def _value_states(self, questions: Sequence[Question]) -> tuple[Tensor, Tensor]:
        """Each value's mean hidden state, and which places of the padded batch hold a value."""

        def padded(rows: list[list[int]], filler: int) -> Tensor:
            tensors = [torch.tensor(row) for row in rows]
            return nn.utils.rnn.pad_sequence(tensors, True, filler).to(self.model.device)

        pad = self.model.tokenizer.pad_token_id
        tokens = padded([question.tokens for question in questions], pad)
        states = self.model.network.base_model.embeddings(input_ids=tokens)
        for index in range(self.shape.layers):
            states = self._layer(index, states, tokens != pad)
        owners = padded([question.owners for question in questions], NO_VALUE)
        owned = nn.functional.one_hot(owners + 1)[..., 1:].float().mT
        sizes = owned.sum(-1)
        means = owned @ states / sizes.clamp(min=1)[..., None]
        return nn.functional.layer_norm(means, means.shape[-1:]), sizes > 0

    def _layer(self, index: int, states: Tensor, is_token: Tensor) -> Tensor:
        def product(kind: str, inputs: Tensor) -> Tensor:
            name = product_name(index, kind)
            outputs = self.frozen[name](inputs)
            return outputs + self.adapters[name](inputs) if name in self.adapters else outputs

        network = self.model.network
        layer, heads = network.base_model.encoder.layer[index], network.config.num_attention_heads
        joined = product("attention", states).unflatten(-1, (3, heads, -1))
        query, keys, values = joined.permute(2, 0, 3, 1, 4)
        attended = nn.functional.scaled_dot_product_attention(
            query, keys, values, is_token[:, None, None]
        )
        mixed = product("mix", attended.transpose(1, 2).flatten(2))
        states = layer.attention.output.LayerNorm(states + mixed)
        added = product("narrow", nn.functional.gelu(product("widen", states)))
        return layer.output.LayerNorm(states + added)

    @classmethod
    def load(cls, model: MaskedModel, path: Path) -> "TorchHead":
        stored = StoredHead.read(path)
        # Building the head draws random numbers, which belong to the caller.
        with torch.random.fork_rng(devices=[]):
            head = cls(model, stored.shape)
        head.load_state_dict({name: torch.from_numpy(w) for name, w in stored.weights.items()})
        head.calibration = stored.calibration
        return head


def _joined(parts: Sequence[nn.Linear], inputs: Tensor) -> Tensor:
    return torch.cat([part(inputs) for part in parts], -1)
