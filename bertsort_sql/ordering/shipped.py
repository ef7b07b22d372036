"""The trained weights that come with the package. `python -m training.rebuild` makes them."""

import hashlib
from functools import cache
from pathlib import Path

from bertsort_sql.ordering.model_files import DEFAULT_MODEL, MULTILINGUAL_MODEL, SMALL_MODEL

_FOLDER = Path(__file__).parent / "weights"

HEADS = {
    DEFAULT_MODEL: _FOLDER / "default.safetensors",
    SMALL_MODEL: _FOLDER / "small.safetensors",
    MULTILINGUAL_MODEL: _FOLDER / "multilingual.safetensors",
}
LANGUAGE_WEIGHTS = _FOLDER / "language.safetensors"


@cache
def weights_digest() -> str:
    """Changes with the weights, so that no cache outlives them."""
    content = b"".join(path.read_bytes() for path in sorted(_FOLDER.glob("*.safetensors")))
    return hashlib.sha256(content).hexdigest()
