"""What a node's `meta` in dbt says: a weights table's settings, or an input's plan."""

from collections.abc import Mapping
from typing import Any

from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.errors import SettingsError
from bertsort_sql.support.strict_settings import StrictSettings
from bertsort_sql.tables.manifest import Role

INPUT = "bertsort_input"


class InputMeta(StrictSettings):
    """What `save` needs of `init`'s plan, and can learn from neither the tables nor the models."""

    roles: dict[str, Role] = {}  # of the columns that give no features  # noqa: RUF012
    headings: dict[str, str] = {}  # by column, its name in the source  # noqa: RUF012
    suffixes: dict[Role, str] = {}  # as in the manifest  # noqa: RUF012


def input_in_meta(meta: Mapping[str, Any], name: str) -> InputMeta | None:
    return InputMeta.parse(meta[INPUT] or {}, f"meta.{INPUT} of {name}") if INPUT in meta else None


def settings_in_meta(meta: Any, name: str, further_step: str = "") -> DictionarySettings:
    given = meta.get("bertsort") if isinstance(meta, Mapping) else None
    if not isinstance(given, Mapping):
        raise SettingsError(
            f"{name} has no settings. In its YAML, put target, ids and fold_key under config: "
            f"meta: bertsort:{further_step}."
        )
    return DictionarySettings.parse(given, f"meta.bertsort of {name}")
