"""Finds a model's revision and files, without importing torch."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bertsort_sql.errors import ModelError
from bertsort_sql.ordering.cache import digest
from bertsort_sql.ordering.model.presets import PRESETS, Preset, find_preset
from bertsort_sql.support.progress import report

# Weights, configuration and vocabulary. Pickles and code are never fetched.
_WANTED_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors"]
_DISK_IS_FULL = (errno.ENOSPC, errno.EDQUOT)


@dataclass(frozen=True)
class ModelFiles:
    name: str
    revision: str
    local_folder: Path | None = None
    preset: Preset | None = None

    @classmethod
    def of(cls, preset: Preset) -> "ModelFiles":
        return cls(preset.hub_name, preset.revision, preset=preset)

    def on_this_machine(self) -> Path | None:
        """The folder that holds the whole model, if there is one."""
        if self.local_folder:
            return self.local_folder
        from huggingface_hub import try_to_load_from_cache

        vocabularies = (self.preset or Preset).vocabularies
        cached = [
            try_to_load_from_cache(self.name, file, revision=self.revision)
            for file in ("config.json", "model.safetensors", *vocabularies)
        ]
        return Path(str(cached[0])).parent if all(isinstance(p, str) for p in cached) else None

    def fetch(self, offline: bool) -> Path:
        """The folder that holds the whole model, downloaded if need be."""
        if folder := self.on_this_machine():
            return folder
        from huggingface_hub import snapshot_download

        if not offline:
            report(f"fetching {self.name} from Hugging Face; it is kept for later runs")
        with _explaining_hub_errors(self.name, offline):
            snapshot = snapshot_download(
                self.name,
                revision=self.revision,
                allow_patterns=_WANTED_FILES,
                ignore_patterns=["*/*"],
                local_files_only=offline,
            )
            # With no network, the client gives back whatever a broken download left.
            if self.preset and not self.on_this_machine():
                raise FileNotFoundError("only some of its files have been downloaded")
        return Path(snapshot)


def find_model(name: str, method: str, offline: bool) -> ModelFiles:
    """Resolve a preset, a folder or a hub name. Presets need neither disk nor network."""
    folder = Path(os.path.expanduser(name))
    if name not in PRESETS[method] and os.path.isdir(folder):
        return ModelFiles(name, _fingerprint(folder), folder)
    if preset := find_preset(name, method):
        return ModelFiles.of(preset)
    return ModelFiles(name, _hub_revision(name, offline))


def _fingerprint(folder: Path) -> str:
    """Stands in for a revision: it changes when a file does, without reading gigabytes."""
    files = [(f.name, f.stat()) for f in sorted(folder.iterdir()) if f.is_file()]
    return "local-" + digest([(name, s.st_size, s.st_mtime_ns) for name, s in files])[:16]


@cache
def _hub_revision(name: str, offline: bool) -> str:
    """The revision already on this machine, so that answers hold still; else the hub's latest."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    with _explaining_hub_errors(name, offline):
        config = try_to_load_from_cache(name, "config.json")
        if not isinstance(config, str):
            config = hf_hub_download(name, "config.json", local_files_only=offline)
    return Path(config).parent.name


@contextmanager
def _explaining_hub_errors(name: str, offline: bool) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub client raises its own, its HTTP library's and OSError
        if isinstance(error, OSError) and (error.filename or error.errno in _DISK_IS_FULL):
            raise ModelError(
                f"Cannot keep the model '{name}' on this machine: {error}. "
                "Set HF_HOME, or HF_HUB_CACHE, to a folder that can be written and has room."
            ) from error
        if offline:
            raise ModelError(
                f"Cannot load the model '{name}': it is not on this machine and `offline` is set. "
                "With a network, run `bertsort-sql download` with the same --method and --model."
            ) from error
        raise ModelError(
            f"Cannot load the model '{name}': it is not a folder, and Hugging Face did not serve "
            f"it ({first_line(error)}). Check the name and the network, or set `model` to "
            "a folder that holds a masked language model, or to default or small."
        ) from error


def first_line(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0]
