"""What a user may set under `meta.bertsort`."""

import math
from collections.abc import Mapping
from datetime import timedelta
from itertools import chain
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from bertsort_sql.dictionary.time.clock import is_no_time, seconds_in
from bertsort_sql.support.strict_settings import StrictSettings

Name = Annotated[str, Field(min_length=1)]
Count = Annotated[int, Field(ge=1, strict=True)]
Rate = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Shrinkage = Annotated[float, Field(ge=0, allow_inf_nan=False)]


def _checked_duration(given: Any) -> Any:
    if isinstance(given, timedelta):
        given = f"{given.total_seconds():f} seconds"
    if isinstance(given, bool) or not (isinstance(given, int | float) and 0 < given < math.inf):
        seconds_in(str(given))
    return given


Duration = Annotated[float | str, BeforeValidator(_checked_duration)]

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

# Stored state means something only under the values of these that it was learned with. So where
# a default changes, `Details.carried_on` must give an online fit its old one.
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
    "time",
    "look_ahead",
    "label_delay",
    "crosses",
    "vector_size",
    "row_weight",
)
_COLUMN_SETTINGS = (
    "target",
    "ids",
    "fold_key",
    "time",
    "numeric",
    "nominal",
    "watermark",
    "row_weight",
)


class DictionarySettings(StrictSettings):
    target: Name
    """The column to predict."""
    ids: Annotated[tuple[Name, ...], Field(min_length=1)]
    """The ID columns, of any type. They are fitted together."""
    fold_key: Name | None = None
    """Rows with one value of it never see each other's targets. Required, unless `time` is set."""
    numeric: tuple[Name, ...] = ()
    """Side features that are numbers. They are standardised by the training rows alone."""
    nominal: tuple[Name, ...] = ()
    """Side features that are categories. Their levels come from the training rows alone."""
    where: Name | None = None
    """A SQL condition that picks the training rows."""
    warn_of_null_targets: bool = True
    """Warn of training rows that have no target. They are skipped and counted either way."""
    watermark: Name | None = None
    """A column that grows as rows arrive. With it, a run learns from the new rows only."""
    freeze: bool = False
    """Keep the stored weights. A model that has none yet is still fitted once."""

    time: Name | None = None
    """A column of dates, timestamps or numbers. The folds are then spans of it."""
    look_ahead: bool | None = None
    """With `time`, true lets a training row learn from later spans too. Unset, it does not."""
    label_delay: Duration | None = None
    """How long after its `time` a row's target is known. No earlier row's features use it."""
    warn_of_bursts: bool = True
    """Warn when random folds split rows that come in bursts."""
    crosses: tuple[tuple[Name, Name], ...] | Literal["auto"] = ()
    """Pairs of `ids` that act together. `auto` finds up to four."""
    vector_size: Annotated[int, Field(ge=1, le=64, strict=True)] | None = None
    """The length of each ID's vector in a cross. Unset, it is tuned: 4, 8 or 16."""
    row_weight: Name | None = None
    """A column of numbers from 0 up, which says how much each row counts."""
    half_life: Duration | None = None
    """A row of this age counts half."""
    expire_after: Duration | None = None
    """An ID or a pair that has been idle for this long leaves the table."""
    least_gain: Annotated[float, Field(ge=0, lt=1)] | None = None
    """The fraction of the held-out loss that a feature must remove. 0 keeps all."""
    drop_redundant: bool = False
    """Drop IDs that add nothing to the side features, with no warning and with no `network`."""
    max_memory_gb: Rate | None = None
    """A fit that would need more is refused before it starts. Unset, it is the machine's."""

    task: Literal["auto", "regression", "binary", "multiclass"] = "auto"
    """The kind of target. `auto` goes by its values."""
    folds: Annotated[int, Field(ge=2, le=50, strict=True)] = 5
    """How many folds. Time, memory and the table's size grow with it."""
    shrinkage: Shrinkage | dict[Name, Shrinkage] | None = None
    """A number, or one for each ID column. Unset, it is tuned for each column."""
    seed: Annotated[int, Field(ge=0, lt=2**32, strict=True)] = 0
    """For the random numbers of a fit."""

    preset: Literal["default", "paper"] = "default"
    """`paper` gives the other settings the paper's values, unless you set them."""
    network: bool = True
    """False learns nothing from the side features, and needs no torch."""
    hidden: tuple[Count, ...] = (128, 64)
    """The widths of the network's ReLU layers. An empty list is a linear model."""
    placement: Literal["bias", "input"] = "bias"
    """Whether a weight is added to the network's output (`bias`), or is an `input` to it."""
    init: Literal["zero", "random"] = "zero"
    """The first weight of a new ID."""
    epochs: Count = 30
    """The network's training stops after this many."""
    patience: Count = 3
    """It also stops after this many epochs without a better validation loss."""
    batch_size: Count | None = None
    """Rows in a step. Unset, it is 2,048, or less on a small table."""
    learning_rate: Rate = 3e-3
    """Adam's rate for the network."""
    dictionary_learning_rate: Rate = 2e-2
    """Adam's rate for the weights."""
    weight_decay: Shrinkage = 30.0
    """The L2 penalty on the network, against the loss summed over rows."""
    network_rows: Count = 1_000_000
    """The network trains on a random sample of this size. The weights use every row."""
    max_levels: Count = 200
    """How many of each nominal feature's commonest levels are kept."""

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
        if not (self.fold_key or self.time):
            raise ValueError("'fold_key' is required, or 'time' for folds that are spans of time")
        for role in ("fold_key", "time", "row_weight"):
            if (getattr(self, role) or "").lower() == self.target.lower():
                raise ValueError(f"{role} cannot be the target: name another column")
        if isinstance(self.shrinkage, dict) and (strays := set(self.shrinkage) - set(self.ids)):
            raise ValueError(f"shrinkage names {sorted(strays)}, which are not in ids")
        if self.placement == "input" and not self.network:
            raise ValueError("placement 'input' needs the network: remove 'network: false'")
        return self

    @model_validator(mode="after")
    def _check_time(self) -> Self:
        if self.is_past_only and not self.time:
            raise ValueError("'look_ahead: false' needs 'time', the column that orders the rows")
        if self.label_delay and not self.time:
            raise ValueError("label_delay needs 'time', the column that it is counted from")
        if self.label_delay and self.look_ahead:
            raise ValueError("'look_ahead: true' would undo label_delay: remove one of them")
        if (self.half_life or self.expire_after) and not self.clock:
            raise ValueError("half_life and expire_after need 'time' or 'watermark' to tell age by")
        return self

    @field_validator("label_delay", mode="before")
    @classmethod
    def _unset_if_zero(cls, given: Any) -> Any:
        return None if is_no_time(given) else given

    @field_validator("crosses", mode="before")
    @classmethod
    def _check_pairs(cls, given: Any) -> Any:
        is_list = isinstance(given, list | tuple)
        are_pairs = is_list and all(isinstance(e, list | tuple) and len(e) == 2 for e in given)
        if not (are_pairs or (isinstance(given, str) and given == "auto")):
            raise ValueError("give 'auto', or a list of pairs, as in [[customer_id, product_id]]")
        return given

    @model_validator(mode="after")
    def _check_crosses(self) -> Self:
        for cross in self.named_crosses:
            if strays := [name for name in cross if name not in self.ids]:
                raise ValueError(f"crosses names '{strays[0]}', which is not in ids")
            if cross[0] == cross[1] or list(map(set, self.crosses)).count(set(cross)) > 1:
                raise ValueError(f"crosses repeats {list(cross)}: cross two columns, and once")
        if self.vector_size and not self.crosses:
            raise ValueError("vector_size needs 'crosses', the pairs of ID columns to give vectors")
        return self

    @property
    def named_crosses(self) -> tuple[tuple[str, str], ...]:
        return () if self.crosses == "auto" else self.crosses

    @property
    def fold_column(self) -> str:
        """The column that sets a row's fold."""
        return self.time or self.fold_key or ""

    @property
    def is_past_only(self) -> bool:
        """Whether a training row's features come from earlier spans alone."""
        return bool(self.time) if self.look_ahead is None else not self.look_ahead

    @property
    def group_column(self) -> str | None:
        """Beside `time`, the column whose rows may not see each other, whatever their spans."""
        is_apart = self.time and self.fold_key and self.fold_key.lower() != self.time.lower()
        return self.fold_key if is_apart else None

    @property
    def clock(self) -> str | None:
        """The column that gives a row's time, if anything needs one."""
        return self.time or (self.watermark if self.half_life or self.expire_after else None)

    @property
    def arrival_column(self) -> str | None:
        """What tells new rows from old. Rows that wait for a target come again in each batch."""
        return self.watermark or (self.time if self.label_delay else None)

    @property
    def columns_by_setting(self) -> dict[str, tuple[str, ...]]:
        given = {setting: getattr(self, setting) or () for setting in _COLUMN_SETTINGS}
        return {key: (names,) if isinstance(names, str) else names for key, names in given.items()}

    @property
    def columns(self) -> list[str]:
        """Every column that a fit reads, apart from those in `where`."""
        return list(dict.fromkeys(chain(*self.columns_by_setting.values())))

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
        changed = [name for name in STRUCTURAL if getattr(self, name) != getattr(earlier, name)]
        if self.is_past_only == earlier.is_past_only or "time" in changed:
            changed = [name for name in changed if name != "look_ahead"]
        if self.time and self.group_column == earlier.group_column:
            changed = [name for name in changed if name != "fold_key"]
        if self.clock and not earlier.clock and not changed:  # earlier rows' times were not kept
            return ["half_life" if self.half_life else "expire_after"]
        return changed
