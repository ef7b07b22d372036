"""What a user may set about ordering."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, field_validator

from bertsort_sql.strict_settings import StrictSettings

# These say whether, where and how fast a set is sorted, never what comes out.
_OPERATIONAL = {"max_values", "max_value_length", "cache_dir", "offline", "device", "threads"}
_PAPER_ONLY = {"eta", "zeta", "grouping", "separator", "ending"}


class SortSettings(StrictSettings):
    method: Literal["auto", "paper"] = "auto"
    # A preset, a hub name or a folder. None is the default preset.
    model: str | None = Field(default=None, min_length=1)

    eta: int = Field(default=20_000, ge=1)
    zeta: int = Field(default=4, ge=2, le=7)
    grouping: bool = True
    separator: str = Field(default=", ", min_length=1)
    ending: str = "."

    max_values: int = Field(default=200, ge=1)
    max_value_length: int = Field(default=300, ge=1)
    cache_dir: Path | None = None
    offline: bool = False
    device: str | None = None
    threads: int | None = Field(default=None, ge=1)

    @field_validator("model", mode="before")
    @classmethod
    def _accept_a_path(cls, model: Any) -> Any:
        return str(model) if isinstance(model, Path) else model

    def with_arguments(self, method: str | None, model: str | None) -> "SortSettings":
        """These settings under one call's `method` and `model`."""
        given = {k: v for k, v in (("method", method), ("model", model)) if v is not None}
        return self.parse(self.model_dump() | given, "argument") if given else self

    def deciding_the_result(self) -> dict[str, Any]:
        ignored = _OPERATIONAL if self.method == "paper" else _OPERATIONAL | _PAPER_ONLY
        return self.model_dump(exclude=ignored)
