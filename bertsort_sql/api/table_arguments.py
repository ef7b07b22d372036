"""TableEncoder's arguments, checked, and with each column as the frame names it."""

import json
import os
from collections.abc import Collection, Mapping
from datetime import timedelta
from typing import Any, NamedTuple, Self

from bertsort_sql.api.bert_sort_encoder import BertSortEncoder
from bertsort_sql.api.encoder import listed
from bertsort_sql.api.frames import Frame
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.errors import SettingsError, did_you_mean
from bertsort_sql.lookup import FitRequest
from bertsort_sql.ordering import SortSettings
from bertsort_sql.plan import Role
from bertsort_sql.plan.folds import Clock
from bertsort_sql.tables.manifest import FEATURE_ROLES

_ROLES = [*FEATURE_ROLES, Role.LEFT_OUT]
_OF_ORDERINGS = {*FitRequest.model_fields, *SortSettings.model_fields} - {"columns", "new_values"}
_OF_THE_PLAN = {"ids", "numeric", "nominal", "target", "fold_key", "time", "label_delay", "where"}
_OF_WEIGHTS = {*DictionarySettings.model_fields} - _OF_THE_PLAN - {"watermark", "row_weight"}
_OF_A_MACHINE = ("chat_url", "chat_model", "cache_dir", "offline", "device", "threads")


class TableArguments(NamedTuple):
    roles: dict[str, Role]
    target: str | None
    fold_key: str | None
    time: Clock
    label_delay: float | str | timedelta | None
    orderings: dict[str, Any]
    weights: dict[str, Any]

    @classmethod
    def of(cls, frame: Frame, given: Mapping[str, Any]) -> Self:
        def name_of(column: Any, argument: str) -> str:
            is_position = type(column) is int and frame.has_text_labels
            if is_position and 0 <= column < len(frame.names):
                return frame.names[column]
            return frame.name_of(column, f"is named in {argument}")

        def column(argument: str) -> Any:
            name = given[argument]
            is_no_column = name is None or (name is False and argument == "time")
            return name if is_no_column else name_of(name, argument)

        roles = {
            name_of(name, "roles"): Role(_one_of(_ROLES, role, "a role"))
            for name, role in _mapping(given, "roles").items()
        }
        orderings, weights = (
            {_one_of(known, key, f"a setting of {name}"): it for key, it in own.items()}
            for name, known in (("orderings", _OF_ORDERINGS), ("weights", _OF_WEIGHTS))
            for own in [_mapping(given, name)]
        )
        target, fold_key, time = map(column, ("target", "fold_key", "time"))
        return cls(roles, target, fold_key, time, given["label_delay"], orderings, weights)

    @property
    def of_a_search(self) -> dict[str, Any]:
        """All of BertSortEncoder's."""
        return BertSortEncoder().get_params() | self.orderings

    def to_store(self) -> dict[str, Any]:
        """Those that were given, as JSON holds them."""
        return json.loads(json.dumps(portable(self._asdict()), default=_plain, skipkeys=True))


def portable(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Those that a saved fit may hold. A file from elsewhere must not say where values are sent."""
    own = {name: arguments.get(name) for name in TableArguments._fields}
    own["orderings"] = {
        name: it for name, it in _mapping(own, "orderings").items() if name not in _OF_A_MACHINE
    }
    return {name: it for name, it in own.items() if it not in (None, {})}


def _mapping(given: Mapping[str, Any], argument: str) -> Mapping[Any, Any]:
    own = {} if given[argument] is None else given[argument]
    if not isinstance(own, Mapping):
        raise SettingsError(f"{argument} is {own!r}. Give a dict.")
    return own


def _one_of(known: Collection[str], name: Any, what: str) -> str:
    if not (isinstance(name, str) and name in known):
        fix = did_you_mean(str(name), known) or f" Use one of: {', '.join(sorted(known))}."
        raise SettingsError(f"{name!r} is not {what} that TableEncoder takes.{fix}")
    return name


def _plain(value: Any) -> Any:
    if isinstance(value, timedelta):
        return f"{value.total_seconds():f} seconds"
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return listed(value) if hasattr(value, "tolist") or hasattr(value, "__iter__") else str(value)
