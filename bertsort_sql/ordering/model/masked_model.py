"""A pretrained masked language model, and the few things that we ask of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from typing import Any

import torch
import transformers

from bertsort_sql.errors import DataError, ModelError, SettingsError
from bertsort_sql.ordering.interruption import raise_if_stopped
from bertsort_sql.ordering.model.files import ModelFiles, first_line
from bertsort_sql.support.progress import Progress, report

Tokens = tuple[int, ...]

# Large enough for efficient matrix products, small enough that Ctrl-C is heard in seconds.
_BATCH_TOKENS = 256


class MaskedModel:
    """Not thread-safe: the sorter lets one thread at a time use models."""

    def __init__(self, files: ModelFiles, offline: bool, device: torch.device) -> None:
        self.files = files
        self.device = device
        self.tokenizer, self.network = _read(files, offline)
        self.network.to(device).eval().requires_grad_(False)
        self.mask: int = self.tokenizer.mask_token_id
        framed = self.tokenizer(self.tokenizer.mask_token)["input_ids"]
        self.opening: Tokens = tuple(framed[: framed.index(self.mask)])
        self.closing: Tokens = tuple(framed[framed.index(self.mask) + 1 :])
        # RoBERTa's first two positions are reserved.
        positions = getattr(self.network.config, "max_position_embeddings", 514) - 2
        self.max_tokens: int = min(self.tokenizer.model_max_length, positions)

    def tokenize(self, text: str) -> Tokens:
        """The tokens of users' text, in which "<mask>" is six ordinary characters."""
        encoded = self.tokenizer(
            text, add_special_tokens=False, split_special_tokens=True, verbose=False
        )
        return tuple(encoded["input_ids"])

    def tokens_spelling(self, word: str) -> list[int]:
        """The vocabulary's entries for exactly this word, with or without a space before it."""
        spellings = {self.tokenize(word), self.tokenize(" " + word)}
        return sorted(t[0] for t in spellings if len(t) == 1 and t[0] not in self._special)

    def predict_masks(
        self, sentences: Sequence[Tokens], progress: Progress
    ) -> Iterator[tuple[int, torch.Tensor]]:
        """Each sentence's index, with the log-probabilities at its masks: [masks, vocabulary]."""
        for indices, batch in self.batches(sentences):
            is_mask = batch == self.mask
            predictions = self._logits_at(batch, is_mask).float().log_softmax(-1).cpu()
            yield from zip(indices, predictions.split(is_mask.sum(1).tolist()), strict=True)
            progress.advance(len(indices))

    def batches(self, sentences: Sequence[Tokens]) -> Iterator[tuple[list[int], torch.Tensor]]:
        """Batches of equal length, so that no work goes into padding."""
        by_length = defaultdict(list)
        for index, sentence in enumerate(sentences):
            by_length[len(self.opening) + len(sentence) + len(self.closing)].append(index)
        if max(by_length, default=0) > self.max_tokens:
            raise DataError(
                f"The values make a sentence of {max(by_length)} tokens, and {self.files.name} "
                f"reads {self.max_tokens} at most. Use method 'auto', or shorten the values."
            )
        batch_tokens = _BATCH_TOKENS * (1 if self.device.type == "cpu" else 32)
        for length, indices in sorted(by_length.items()):
            size = max(1, batch_tokens // length)
            for start in range(0, len(indices), size):
                raise_if_stopped()
                chosen = indices[start : start + size]
                rows = [self.opening + sentences[i] + self.closing for i in chosen]
                yield chosen, torch.tensor(rows, device=self.device)

    @torch.inference_mode()
    def _logits_at(self, batch: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
        # Dropping the other positions between the encoder and the output layer works for any
        # architecture, whatever it calls that layer.
        def keep_wanted(_module: Any, _inputs: Any, output: Any) -> Any:
            output.last_hidden_state = output.last_hidden_state[wanted].unsqueeze(0)
            return output

        with self.network.base_model.register_forward_hook(keep_wanted):
            return self.network(input_ids=batch, attention_mask=torch.ones_like(batch)).logits[0]

    @cached_property
    def _special(self) -> set[int]:
        return set(self.tokenizer.all_special_ids)


def load_model(files: ModelFiles, offline: bool, device: str | None) -> MaskedModel:
    return _load_once(files, offline, _choose_device(device))


_load_once = cache(MaskedModel)


@contextmanager
def torch_threads(count: int | None) -> Iterator[None]:
    """Limit torch to `count` threads for a while. None leaves its own choice alone."""
    before = torch.get_num_threads()
    torch.set_num_threads(count or before)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _choose_device(name: str | None) -> torch.device:
    if name is None:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise SettingsError(
            f"torch cannot use the device '{name}' ({first_line(error)}). Leave `device` unset, "
            "or set it to 'cpu'."
        ) from error


def _read(files: ModelFiles, offline: bool) -> tuple[Any, Any]:
    folder = files.fetch(offline)
    problem = f"Cannot load the model '{files.name}'"
    if not any(folder.glob("*.safetensors")):
        raise ModelError(
            f"{problem}: it has no .safetensors weights, and pickled weights can run code. "
            "Choose another `model`, or save this one to a folder with `save_pretrained`."
        )
    report(f"loading {files.name}")
    safe = {"local_files_only": True, "trust_remote_code": False}
    logging = transformers.utils.logging
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safe)
        network, loading = transformers.AutoModelForMaskedLM.from_pretrained(
            folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **safe
        )
    except Exception as error:  # transformers, tokenizers and safetensors each raise their own
        raise ModelError(
            f"{problem} ({first_line(error)}). `model` must be a complete masked language model "
            f"that needs no code of its own. If its files are damaged, replace them in {folder}."
        ) from error
    # transformers fills missing weights at random and makes up an empty vocabulary.
    has_vocabulary = len(tokenizer) > len(tokenizer.all_special_ids)
    if loading["missing_keys"] or tokenizer.mask_token_id is None or not has_vocabulary:
        raise ModelError(
            f"{problem}: it lacks a masked-word output layer or its tokenizer. Set `model` to a "
            "fill-mask model, such as google-bert/bert-base-uncased."
        )
    return tokenizer, network
