"""The models that we pin, and their heads. `python -m training.rebuild` makes the heads."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parents[1] / "weights"
CALENDAR_INDEX = _FOLDER / "calendars.safetensors"


@dataclass(frozen=True)
class Preset:
    hub_name: str
    revision: str
    head_file: Path | None = None
    vocabularies: tuple[str, ...] = ("tokenizer.json",)


DEFAULT = Preset(
    "FacebookAI/xlm-roberta-large",
    "c23d21b0620b635a76227c604d44e43a9f0ee389",
    _FOLDER / "default.safetensors",
    ("tokenizer.json", "sentencepiece.bpe.model"),
)
SMALL = Preset(
    "distilbert/distilroberta-base",
    "fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b",
    _FOLDER / "small.safetensors",
)
# By method, and then by name. 'paper' never changes its answers, so it keeps its models.
PRESETS = {
    "auto": {"default": DEFAULT, "small": SMALL, "multilingual": DEFAULT},
    "paper": {
        "default": Preset("FacebookAI/roberta-large", "722cf37b1afa9454edce342e7895e588b6ff1d59"),
        "small": SMALL,
        "multilingual": Preset(
            "FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
        ),
    },
}


def find_preset(model: str, method: str) -> Preset | None:
    """By its own name, or by its model's on the hub, where the owner's part may be left out."""
    presets = PRESETS[method]
    on_hub = (p for p in presets.values() if model in (p.hub_name, p.hub_name.split("/")[1]))
    return presets.get(model) or next(on_hub, None)


@cache
def weights_digest() -> str:
    """Changes with the weights, so that no cache outlives them."""
    content = b"".join(path.read_bytes() for path in sorted(_FOLDER.glob("*.safetensors")))
    return hashlib.sha256(content).hexdigest()
