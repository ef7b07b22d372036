"""The file of a shipped head: its shape, its calibration, its weights and its int8 scales."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from bertsort_sql.ordering.model.heads.head import Calibration

Floats = NDArray[np.float32]

# A layer's four products, each with the parts of the pretrained model that share its input.
PRODUCTS = {
    "attention": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
}
_STEP = ".step"  # in a file, the name of what a weight's whole numbers are multiplied by
_ROUNDING = "rounding."


@dataclass(frozen=True)
class HeadShape:
    first_adapted_layer: int  # from here on, each product has an adapter
    layers: int  # the pass stops after this many
    rank: int = 16


@dataclass(frozen=True)
class StoredHead:
    shape: HeadShape
    calibration: Calibration
    weights: Mapping[str, Floats]
    # By product, the centres and the widths of its inputs. One that is missing stays in floats.
    rounding: Mapping[str, Floats]

    def write(self, path: Path) -> None:
        about = {"shape": asdict(self.shape), "calibration": asdict(self.calibration)}
        arrays = {**self.weights, **{_ROUNDING + name: r for name, r in self.rounding.items()}}
        stored: dict[str, NDArray] = {n: w.astype(np.float16) for n, w in arrays.items()}
        for name in [name for name in stored if name.startswith("adapters.")]:
            stored[name], stored[name + _STEP] = _in_bytes(self.weights[name])
        save_file(stored, path, metadata={"head": json.dumps(about)})

    @classmethod
    def read(cls, path: Path) -> "StoredHead":
        with safe_open(path, "np") as file:
            about = json.loads(file.metadata()["head"])
        stored = load_file(path)
        weights = {
            name: weight.astype(np.float32) * stored.get(name + _STEP, np.float32(1))
            for name, weight in stored.items()
            if not name.endswith(_STEP)
        }
        rounded = [name for name in weights if name.startswith(_ROUNDING)]
        rounding = {name.removeprefix(_ROUNDING): weights.pop(name) for name in rounded}
        shape, calibration = HeadShape(**about["shape"]), Calibration(**about["calibration"])
        return cls(shape, calibration, weights, rounding)


def product_name(layer: int, kind: str) -> str:
    return f"{layer}_{kind}"


def _in_bytes(factor: Floats) -> tuple[NDArray[np.int8], Floats]:
    """An adapter's factor as whole numbers and a step for each rank, which halves its size."""
    long_axis = int(factor.shape[1] > factor.shape[0])
    step = np.maximum(np.abs(factor).max(long_axis, keepdims=True), 1e-9) / 127
    return (factor / step).round().astype(np.int8), step
