"""The key by which a value is found when no level has its exact text."""

from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from bertsort_sql.lookup.same_value import CASE_MATTERS, EDGE, RETYPINGS, SPELLINGS, Swaps


class LevelKey(NamedTuple):
    """Equal for the texts of one value, among one column's levels."""

    is_id: bool
    keeps_case: bool
    swaps: Swaps

    @classmethod
    def among(cls, levels: pa.Array, is_id: bool) -> "LevelKey":
        key = cls(is_id, is_id or occurs(CASE_MATTERS, levels), ())
        for each in RETYPINGS if is_id else SPELLINGS:
            if occurs(each.wanted_by, levels) and not occurs(each.barred_by, levels):
                wider = key._replace(swaps=key.swaps + each.swaps)
                # Two IDs that a fit has told apart stay apart.
                if not is_id or len(pc.unique(wider.of(levels))) == len(levels):
                    key = wider
        return key

    def of(self, texts: pa.Array) -> pa.Array:
        texts = texts.cast(pa.string())
        plain = texts if self.is_id else pc.utf8_trim(texts, " ")
        plain = plain if self.keeps_case else pc.utf8_lower(plain)
        keys = pc.binary_join_element_wise(EDGE, plain, EDGE, "")
        for old, new in self.swaps:
            keys = pc.replace_substring(keys, old, new)
        return keys


def retyped_levels(values: list[str], levels: list[str]) -> dict[str, str]:
    """For each value that is a level in another type, as 1 is true, that level."""
    key = LevelKey.among(pa.array(levels, pa.string()), is_id=True)
    of_values, of_levels = (key.of(pa.array(t, pa.string())).to_pylist() for t in (values, levels))
    by_key = dict(zip(of_levels, levels, strict=True))
    return {v: by_key[own] for v, own in zip(values, of_values, strict=True) if own in by_key}


def occurs(pattern: str | None, texts: pa.Array) -> bool:
    return pattern is not None and bool(pc.any(pc.match_substring_regex(texts, pattern)).as_py())
