"""What a user may set under `meta.bertsort`."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from bertsort_sql.support.strict_settings import StrictSettings

Name = Annotated[str, Field(min_length=1)]
Count = Annotated[int, Field(ge=1, strict=True)]
Rate = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Shrinkage = Annotated[float, Field(ge=0, allow_inf_nan=False)]

# The paper's text lists a fourth layer of 128, but its parameter counts fit these three.
PAPER_PRESET: Mapping[str, Any] = {
    "hidden": (1024, 512, 256),
    "init": "random",
    "shrinkage": 0.0,
    "batch_size": 32,
    "learning_rate": 1e-4,
    "dictionary_learning_rate": 1e-4,
    "weight_decay": 0.0,
    "epochs": 200,
    "patience": 200,
}

# Stored state means something only under the values of these that it was learned with. So their
# defaults may never change: an online fit that relied on one would be refused.
STRUCTURAL = (
    "target",
    "task",
    "ids",
    "fold_key",
    "folds",
    "numeric",
    "nominal",
    "watermark",
    "network",
    "hidden",
    "placement",
)


class DictionarySettings(StrictSettings):
    target: Name
    ids: Annotated[tuple[Name, ...], Field(min_length=1)]
    fold_key: Name
    numeric: tuple[Name, ...] = ()
    nominal: tuple[Name, ...] = ()
    where: Name | None = None
    watermark: Name | None = None
    freeze: bool = False

    task: Literal["auto", "regression", "binary", "multiclass"] = "auto"
    folds: Annotated[int, Field(ge=2, le=50, strict=True)] = 5
    shrinkage: Shrinkage | dict[Name, Shrinkage] | None = None
    seed: Annotated[int, Field(ge=0, lt=2**32, strict=True)] = 0

    preset: Literal["default", "paper"] = "default"
    network: bool = True
    hidden: tuple[Count, ...] = (128, 64)
    placement: Literal["bias", "input"] = "bias"
    init: Literal["zero", "random"] = "zero"
    epochs: Count = 30
    patience: Count = 3
    batch_size: Count | None = None
    learning_rate: Rate = 3e-3
    dictionary_learning_rate: Rate = 2e-2
    weight_decay: Shrinkage = 30.0
    network_rows: Count = 1_000_000
    max_levels: Count = 200

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and given.get("preset") == "paper":
            return {**PAPER_PRESET, **given}
        return given

    @model_validator(mode="after")
    def _check_roles(self) -> Self:
        seen: set[str] = set()
        for name in (self.target, *self.ids, *self.numeric, *self.nominal):
            if name.lower() in seen:
                raise ValueError(f"'{name}' is named twice in target, ids, numeric and nominal")
            seen.add(name.lower())
        if self.fold_key.lower() == self.target.lower():
            raise ValueError("fold_key cannot be the target: use a key of the rows")
        if isinstance(self.shrinkage, dict) and (strays := set(self.shrinkage) - set(self.ids)):
            raise ValueError(f"shrinkage names {sorted(strays)}, which are not in ids")
        if self.placement == "input" and not self.network:
            raise ValueError("placement 'input' needs the network: remove 'network: false'")
        return self

    @property
    def uses_network(self) -> bool:
        """A network with no inputs is only a constant, which the weights' own fit supplies."""
        return self.network and bool(self.numeric or self.nominal or self.placement == "input")

    def fixed_shrinkage(self, id_column: str) -> float | None:
        """None where it is to be tuned."""
        if isinstance(self.shrinkage, dict):
            return self.shrinkage.get(id_column)
        return self.shrinkage

    def structural_changes(self, earlier: "DictionarySettings") -> list[str]:
        return [name for name in STRUCTURAL if getattr(self, name) != getattr(earlier, name)]
