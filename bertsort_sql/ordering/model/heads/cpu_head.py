"""Runs a RoBERTa model and its head on ONNX Runtime, with neither torch nor transformers."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from bertsort_sql.errors import ModelError
from bertsort_sql.ordering.interruption import raise_if_stopped
from bertsort_sql.ordering.model.files import first_line
from bertsort_sql.ordering.model.heads.head import Logits
from bertsort_sql.ordering.model.heads.head_file import PRODUCTS, Floats, StoredHead, product_name
from bertsort_sql.ordering.model.heads.int8 import linear
from bertsort_sql.ordering.model.heads.onnx_graph import Graph, Operand
from bertsort_sql.ordering.model.heads.prompt import Prompt
from bertsort_sql.ordering.model.heads.tensor_file import TensorFile
from bertsort_sql.ordering.parallel import in_parallel
from bertsort_sql.support.progress import report

Function = Callable[[Floats], Floats]

_WORD_VECTORS = "embeddings.word_embeddings.weight"
_BLOCK_NUMBERS = 2**16


class CpuHead:
    """Holds only the layers that the head reads. Word vectors stay on disk until they are used."""

    def __init__(
        self, name: str, folder: Path, head_file: Path, in_int8: bool, cores: int = 1
    ) -> None:
        report(f"loading {name}")
        self._head = StoredHead.read(head_file)
        self.calibration = self._head.calibration
        self._rounding = self._head.rounding if in_int8 else {}
        path = folder / "model.safetensors"
        try:
            self._prompt = Prompt(folder)
            self._config = json.loads((folder / "config.json").read_bytes())
            self._file = TensorFile(path, prefix="roberta.")
        except Exception as error:  # tokenizers raises a bare Exception
            raise ModelError(
                f"Cannot load the model '{name}' ({first_line(error)}). If its files are damaged, "
                f"delete those in {path.resolve().parent}, and they are downloaded again."
            ) from error
        first = self._config["pad_token_id"] + 1  # RoBERTa's first positions are reserved
        places = self._file.read("embeddings.position_embeddings.weight")[first:]
        self._places = places + self._file.read("embeddings.token_type_embeddings.weight")
        self._layers = list(in_parallel(self._layer, range(self._head.shape.layers), cores))
        self._pairs = self._pair_outputs()

    def read(self, texts: Sequence[str], hint: str | None) -> Logits:
        tokens, owners = self._prompt.ask(texts, hint)
        words = [self._file.read(_WORD_VECTORS, slice(token, token + 1)) for token in tokens]
        states = np.concatenate(words) + self._places[: len(tokens)]
        for layer in self._layers:
            states = layer(states)

        means = np.stack([states[np.equal(owners, i)].mean(0) for i in range(len(texts))])
        values = (means - means.mean(1, keepdims=True)) / np.sqrt(means.var(1)[:, None] + 1e-5)
        weight, bias = self._trained("value_outputs")
        height, non_answer, ordinal = np.einsum("oi,vi->ov", weight, values) + bias[:, None]
        before, adjacent = np.moveaxis(self._pairs(values), -1, 0).astype(np.float64)
        before += height
        return Logits(
            before - before.T,
            adjacent + adjacent.T,
            non_answer.astype(float),
            float(ordinal.mean()),
        )

    def _layer(self, index: int) -> Function:
        raise_if_stopped()
        graph, heads = Graph(), self._config["num_attention_heads"]
        size = self._config["hidden_size"] // heads

        def product(kind: str, inputs: str) -> str:
            biases = [self._file.read(f"encoder.layer.{index}.{p}.bias") for p in PRODUCTS[kind]]
            rows = self._weight_rows(index, kind)
            rounding = self._rounding.get(product_name(index, kind))
            return linear(graph, inputs, rows, np.concatenate(biases), rounding)

        def normalised(name: str, inputs: str) -> str:
            learnt = (self._file.read(f"{name}.LayerNorm.{kind}") for kind in ("weight", "bias"))
            epsilon = self._config["layer_norm_eps"]
            return graph("LayerNormalization", inputs, *learnt, epsilon=epsilon)

        states = graph.input if index else normalised("embeddings", graph.input)
        joined = graph("Reshape", product("attention", states), np.array([-1, 3, heads, size]))
        by_head = graph("Transpose", joined, perm=(1, 2, 0, 3))
        query, key, value = (graph("Gather", by_head, np.array(i)) for i in range(3))
        scores = graph("MatMul", query, graph("Transpose", key, perm=(0, 2, 1)))
        attention = graph("Softmax", graph("Div", scores, np.array(math.sqrt(size), np.float32)))
        attended = graph("Transpose", graph("MatMul", attention, value), perm=(1, 0, 2))
        mixed = product("mix", graph("Flatten", attended))
        states = normalised(f"encoder.layer.{index}.attention.output", graph("Add", states, mixed))
        added = product("narrow", graph("Gelu", product("widen", states)))
        return graph.compile(
            normalised(f"encoder.layer.{index}.output", graph("Add", states, added))
        )

    def _pair_outputs(self) -> Function:
        """From the values' states to [value, value, 2]: which is first, and are they neighbours."""
        graph = Graph()

        def through(name: str, inputs: Operand) -> str:
            weight, bias = self._trained(name)
            return graph("Add", graph("MatMul", inputs, weight.T), bias)

        narrow = through("project", graph.input)
        first = graph("Unsqueeze", through("as_first", narrow), np.array([1]))
        pairs = graph("Gelu", graph("Add", first, through("as_second", narrow)))
        return graph.compile(through("pair_outputs", pairs))

    def _weight_rows(self, layer: int, kind: str) -> Iterator[Floats]:
        """A product's weight in blocks, with its adapter merged in."""
        names = [f"encoder.layer.{layer}.{part}.weight" for part in PRODUCTS[kind]]
        outputs, inputs = self._file.shape(names[0])
        count = _BLOCK_NUMBERS // inputs
        starts = range(0, outputs, count)
        blocks = (self._file.read(name, slice(i, i + count)) for name in names for i in starts)
        if layer < self._head.shape.first_adapted_layer:
            yield from blocks
            return
        adapter = f"adapters.{product_name(layer, kind)}"
        down, up = (self._head.weights[f"{adapter}.{side}"].T.copy() for side in ("down", "up"))
        # numpy's product would depend on the number of cores, and rounding would magnify that.
        graph = Graph()
        times_down = graph.compile(graph("MatMul", graph.input, down))
        for block in blocks:
            yield block + times_down(up[: len(block)])
            up = up[len(block) :]

    def _trained(self, name: str) -> tuple[Floats, Floats]:
        weight = self._head.weights[f"{name}.weight"]
        return weight, self._head.weights.get(f"{name}.bias", np.zeros(len(weight), np.float32))
