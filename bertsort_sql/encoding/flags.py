"""What a table of counts does to a row, as `one_hot_encode` has it."""

from collections.abc import Iterable

import numpy as np

from bertsort_sql.encoding.description import Code, Feature
from bertsort_sql.encoding.ids import IdTable, level_digest
from bertsort_sql.encoding.levels import MISSING, UNKNOWN, Levels

MOST_FLAGS = 20  # the macro's default

Level = str | None


def describe_flags(
    counts: IdTable, columns: Iterable[str], suffix: str = "", max_levels: int = MOST_FLAGS
) -> list[Feature]:
    """A flag for each of a column's commonest levels, and one for any other."""
    found: list[Feature] = []
    taken: set[str] = set()
    for column, (levels, _) in counts.ids(columns).items():
        # A table that dbt has fitted more than once keeps its first levels, and their names.
        settled = counts.fit.get("flag_levels", {}).get(column.lower())
        commonest = [level for level, _ in settled] if settled else _commonest(counts, levels)
        kept = _in_text_order(commonest[:max_levels])
        # A level has one name, whatever `max_levels` is.
        earlier = counts.fit.get("name_holders", {}).get(column.lower(), [])
        claims = [*earlier, *_in_text_order(commonest[:MOST_FLAGS]), *commonest[MOST_FLAGS:]]
        holders = {_word(level).lower(): level for level in reversed(claims)}

        # A level that has gone from the counts keeps its flag.
        levels = Levels(column, sorted({*levels.texts, *(it for it in kept if it is not None)}))
        flags = np.zeros((len(kept), len(levels.texts) + 2))
        for level, flag in zip(kept, flags, strict=True):
            flag[MISSING if level is None else levels.rows_by_text[level]] = 1
            name = f"{column}{suffix}_is_{_word(level)}"
            if name.lower() in taken or holders[_word(level).lower()] != level:
                name += f"_{level_digest(level)}"
            taken.add(name.lower())
            found.append(Feature.of(name, Code(levels, flag)))
        found.append(Feature.of(f"{column}{suffix}_other", Code(levels, 1 - flags.sum(axis=0))))
    return found


def _commonest(counts: IdTable, levels: Levels) -> list[Level]:
    """Of two that are as common, the earlier text comes first, and NULL last."""
    n_rows, texts = counts.figure_of(levels, "n_rows").values[:UNKNOWN], [*levels.texts, None]
    return [texts[at] for at in np.argsort(-n_rows, kind="stable") if n_rows[at]]


def _in_text_order(levels: list[Level]) -> list[Level]:
    return sorted(levels, key=lambda level: (level is None, level))


def _word(level: Level) -> str:
    return "null" if level is None else level
