"""The dictionary as a layer for any torch network."""

from collections.abc import Iterable
from typing import Any, Literal
from weakref import WeakSet

import torch
from torch import nn
from torch.optim.optimizer import register_optimizer_step_pre_hook
from torch.utils.hooks import RemovableHandle

from bertsort_sql.errors import DataError, SettingsError

Key = str | int | float | bool | None

_FIRST_BLOCK = 1024


class DictionaryEmbedding(nn.Module):
    """Maps each key to `dim` learned weights, and grows when it meets a new key in training.

    Keys are text, numbers or None, compared as in a Python dict; NaN counts as None. In `eval()`
    mode nothing grows and an unseen key gives zeros.

    It grows by adding blocks of parameters, never by resizing one, so gradients and optimiser
    state stay valid. An optimiser that holds its first block is given later ones at its next step.
    With `sparse=True` and a sparse optimiser, a step touches only the batch's keys.

    It does not shrink or cross-fit its weights, and it does not synchronise keys between processes.

    >>> dictionary = DictionaryEmbedding(dim=2)
    >>> dictionary(["ann", "bob", "ann"]).shape
    torch.Size([3, 2])
    >>> dictionary.keys()
    ['ann', 'bob']
    """

    def __init__(
        self, dim: int = 1, init: Literal["zero", "random"] = "zero", sparse: bool = False
    ) -> None:
        super().__init__()
        if dim < 1 or init not in ("zero", "random"):
            raise SettingsError(
                f"dim must be at least 1 and init 'zero' or 'random', not {dim!r} and {init!r}."
            )
        self.dim, self.init, self.sparse = dim, init, sparse
        self._slots: dict[Key, int] = {}
        self.blocks = nn.ParameterList([self._new_block(_FIRST_BLOCK, torch.empty(0))])

    def keys(self) -> list[Key]:
        """The keys met so far, in the order that they came."""
        return list(self._slots)

    def forward(self, keys: Iterable[Key] | torch.Tensor) -> torch.Tensor:
        """A flat sequence, array or tensor of keys to their weights, as (keys, dim)."""
        if isinstance(keys, str):
            raise DataError(f"Pass a sequence of keys, not one text: [{keys!r}].")
        plain = [_plain(key) for key in (keys.tolist() if hasattr(keys, "tolist") else keys)]
        if self.training:
            for key in plain:
                self._slots.setdefault(key, len(self._slots))
            self._make_room()

        first = self.blocks[0]
        slots = first.new_tensor([self._slots.get(key, -1) for key in plain], dtype=torch.long)
        weights, start = first.new_zeros(len(plain), self.dim), 0
        for block in self.blocks:
            (rows,) = torch.where((slots >= start) & (slots < start + len(block)))
            if len(rows):
                found = nn.functional.embedding(slots[rows] - start, block, sparse=self.sparse)
                weights = weights.index_copy(0, rows, found)
            start += len(block)
        return weights

    def get_extra_state(self) -> list[Key]:
        return self.keys()

    def set_extra_state(self, state: list[Key]) -> None:
        # torch calls this before it loads the blocks, so they will all have a place.
        self._slots = {key: slot for slot, key in enumerate(state)}
        while len(self.blocks) > 1 and self._room - len(self.blocks[-1]) >= len(state):
            self.blocks = nn.ParameterList(list(self.blocks)[:-1])
        self._make_room()

    def extra_repr(self) -> str:
        return f"{len(self._slots)} keys, dim={self.dim}"

    @property
    def _room(self) -> int:
        return sum(len(block) for block in self.blocks)

    def _make_room(self) -> None:
        while self._room < len(self._slots):
            self.blocks.append(self._new_block(self._room, self.blocks[0]))
            _HANDOVER.wait_for_optimiser(self)

    def _new_block(self, size: int, like: torch.Tensor) -> nn.Parameter:
        block = like.new_zeros(size, self.dim)
        if self.init == "random":
            nn.init.normal_(block, std=0.05)
        return nn.Parameter(block, requires_grad=like.requires_grad or not len(like))


def _plain(key: Any) -> Key:
    """Only plain keys let `torch.load(..., weights_only=True)` read a saved dictionary."""
    key = key.item() if hasattr(key, "item") else key
    if key is not None and not isinstance(key, str | int | float):
        raise DataError(
            f"A dictionary's keys are text, numbers or None, not {type(key).__name__}. "
            "Pass a flat sequence, and convert other keys with str()."
        )
    return key if key == key else None


class _Handover:
    """Gives an optimiser the blocks that were added after it was made.

    A module cannot know its optimiser, so this listens to all of them: from when a dictionary
    grows until its own optimiser takes a step, and at no other time.
    """

    def __init__(self) -> None:
        self._waiting: WeakSet[DictionaryEmbedding] = WeakSet()
        self._served: WeakSet[torch.optim.Optimizer] = WeakSet()
        self._hook: RemovableHandle | None = None

    def wait_for_optimiser(self, dictionary: DictionaryEmbedding) -> None:
        self._waiting.add(dictionary)
        self._hook = self._hook or register_optimizer_step_pre_hook(self._before_step)

    def _before_step(self, optimiser: torch.optim.Optimizer, *_: object) -> None:
        for dictionary in list(self._waiting):
            if _hand_over(list(dictionary.blocks), optimiser):
                self._waiting.discard(dictionary)
        # torch is going through its hooks now, so this one can leave only after the step.
        if not self._waiting and optimiser not in self._served:
            self._served.add(optimiser)
            optimiser.register_step_post_hook(self._after_step)

    def _after_step(self, *_: object) -> None:
        if self._hook and not self._waiting:
            self._hook.remove()
            self._hook = None


def _hand_over(blocks: list[nn.Parameter], optimiser: torch.optim.Optimizer) -> bool:
    """Whether the blocks are this optimiser's."""
    for group in optimiser.param_groups:
        places = {id(parameter): place for place, parameter in enumerate(group["params"])}
        if held := [block for block in blocks if id(block) in places]:
            # In the module's own order, which a saved optimiser state relies on.
            after = places[id(held[-1])] + 1
            group["params"][after:after] = blocks[len(held) :]
            return True
    return False


_HANDOVER = _Handover()
