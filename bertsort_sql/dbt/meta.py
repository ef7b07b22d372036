"""A weights table's settings, from its `meta` in dbt."""

from collections.abc import Mapping
from typing import Any

from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.errors import SettingsError


def settings_in_meta(meta: Any, name: str, further_step: str = "") -> DictionarySettings:
    given = meta.get("bertsort") if isinstance(meta, Mapping) else None
    if not isinstance(given, Mapping):
        raise SettingsError(
            f"{name} has no settings. In its YAML, put target, ids and fold_key under config: "
            f"meta: bertsort:{further_step}."
        )
    return DictionarySettings.parse(given, f"meta.bertsort of {name}")
