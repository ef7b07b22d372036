"""How a seed spells text, so that every dbt adapter loads it unharmed.

macros/internal/lookup_table.sql undoes all this in the warehouse. Stored seeds depend on both.
"""

import re

_NOTHING = "%_"
_ESCAPES = {character: f"%{ord(character):02X}" for character in "\n\r#$'\\%"}
# In the order in which SQL may undo them, one after another.
ORIGINALS = {_NOTHING: ""} | {escape: character for character, escape in _ESCAPES.items()}
_ESCAPED = re.compile("|".join(ORIGINALS))
# '${' is a variable to Spark, and '%' could be taken for an escape.
_UNSAFE = r"[\n\r\\]|\$(?=\{)|%(?=[0-9_])"
# A spreadsheet would run it, or trim it, or take it for a percentage. A loader may skip a '#' line.
_UNSAFE_START = re.compile(r"(?!-[0-9]+([.][0-9]+)?\Z)[-+=@－＋＝＠#%\s]")


def escape(text: str, apostrophes: bool = False) -> str:
    """dbt-spark's session method cannot load `apostrophes`, so there they are escaped too."""
    cell = re.sub(f"{_UNSAFE}|'" if apostrophes else _UNSAFE, lambda it: _ESCAPES[it[0]], text)
    before = _NOTHING if _UNSAFE_START.match(cell) else ""
    after = _NOTHING if cell.strip().lower() in ("", "null") or cell[-1].isspace() else ""
    return before + cell + after


def unescape(cell: str) -> str:
    return _ESCAPED.sub(lambda found: ORIGINALS[found[0]], cell)
