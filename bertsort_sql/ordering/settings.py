"""What a user may set about ordering."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from bertsort_sql.support.strict_settings import StrictSettings

# These say whether, where and how fast a set is sorted. Only `is_in_int8` touches what comes out.
_OPERATIONAL = {"max_values", "max_value_length", "cache_dir", "offline", "device", "threads"}
_PAPER_ONLY = {"eta", "zeta", "grouping", "separator", "ending"}
_CHAT = {"chat_url", "chat_model"}
_THIS_MACHINE = ("localhost", "127.0.0.1", "[::1]")
_PLAIN_ADDRESS = re.compile(r"https?://(?P<host>[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?(?:/[^\s?#]*)?")

ModelName = Annotated[str, Field(min_length=1)]


class SortSettings(StrictSettings):
    method: Literal["auto", "paper"] = "auto"
    """`auto` uses rules and a trained head. `paper` is the published algorithm."""
    model: ModelName | Annotated[list[ModelName], Field(min_length=1)] | None = None
    """A preset, a name on Hugging Face, a folder, or a list of them. Unset, it is `default`."""

    precision: Literal["int8", "float32"] = "int8"
    """The arithmetic of the presets on a CPU."""

    chat_url: str | None = None
    """The address of a chat server, for a second opinion. An empty one turns that off."""
    chat_model: str | None = None
    """The model to ask on that server."""

    eta: int = Field(default=20_000, ge=1)
    """For `paper`: a value scores 0 unless it is among this many top predictions."""
    zeta: int = Field(default=4, ge=2, le=7)
    """For `paper`: how many values start the list."""
    grouping: bool = True
    """For `paper`: sort values that have words in common as a group."""
    separator: str = Field(default=", ", min_length=1)
    """For `paper`: what stands between the values in a sentence."""
    ending: str = "."
    """For `paper`: what ends that sentence."""

    max_values: int = Field(default=200, ge=1)
    """A set with more distinct values is refused."""
    max_value_length: int = Field(default=300, ge=1)
    """A set with a longer value, in characters, is refused."""
    cache_dir: Path | None = None
    """Where finished sorts are kept. Unset, it is `BERTSORT_CACHE_DIR` or your cache folder."""
    offline: bool = False
    """Reach no other machine. Run `bertsort-sql download` first."""
    device: str | None = None
    """A torch device. Unset, the presets use `cpu`, and the rest take `cuda` if there is one."""
    threads: int | None = Field(default=None, ge=1)
    """How many cores sorting may use. Unset, it is `OMP_NUM_THREADS`, or else all."""

    @field_validator("model", mode="before")
    @classmethod
    def _accept_paths(cls, model: Any) -> Any:
        if isinstance(model, list | tuple):
            return [cls._accept_paths(one) for one in model]
        return str(model) if isinstance(model, Path) else model

    @model_validator(mode="after")
    def _check_chat(self) -> Self:
        """No message quotes the address, in case it holds a key."""
        if self.chat_url == "" or not (self.chat_url or self.chat_model):
            return self
        if not (self.chat_url and self.chat_model):
            raise ValueError("a second opinion needs both `chat_url` and `chat_model`")
        if not (address := _PLAIN_ADDRESS.fullmatch(self.chat_url)):
            raise ValueError(
                "`chat_url` must be a plain address, such as http://127.0.0.1:8080/v1. "
                "A key goes in the variable BERTSORT_CHAT_API_KEY"
            )
        if self.offline and address["host"] not in _THIS_MACHINE:
            raise ValueError("`offline` is set, so `chat_url` must be on this machine, or unset")
        return self

    @property
    def models(self) -> list[str]:
        return self.model if isinstance(self.model, list) else [self.model or "default"]

    @property
    def is_on_cpu(self) -> bool:
        """Whether the presets are. Other models take a GPU unasked."""
        return (self.device or "cpu").partition(":")[0] == "cpu"

    @property
    def is_in_int8(self) -> bool:
        return self.is_on_cpu and self.precision == "int8"

    def with_arguments(self, method: str | None, model: str | list[str] | None) -> "SortSettings":
        """These settings under one call's `method` and `model`."""
        given = {k: v for k, v in (("method", method), ("model", model)) if v is not None}
        return self.parse(self.model_dump() | given, "argument") if given else self

    def deciding_the_result(self) -> dict[str, Any]:
        """All but the models, since each one's answer is kept apart."""
        unused = {"model", "precision", *_OPERATIONAL, *_CHAT}
        if self.method == "paper":
            return self.model_dump(exclude=unused)
        return self.model_dump(exclude=unused | _PAPER_ONLY) | {"int8": self.is_in_int8}
