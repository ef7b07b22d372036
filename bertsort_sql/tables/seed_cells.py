"""How a seed spells text, so that every dbt adapter loads it unharmed.

dbt reads an empty cell and the word null as NULL, and dbt-spark neither loads a NULL nor escapes
a quote. macros/unescape_seed.sql undoes all this in the warehouse. Stored seeds depend on both.
"""

import re

NULL_TEXT = "-"
NULL_NUMBER = "NaN"

_NOTHING = "%_"
_ESCAPES = {character: f"%{ord(character):02X}" for character in "\n\r#$'\\%"}
_ORIGINALS = {escape: character for character, escape in _ESCAPES.items()} | {_NOTHING: ""}
# '#' could start a comment, '${' is a variable to Spark, and '%' could be taken for an escape.
_UNSAFE = re.compile(r"[\n\r'\\]|^#|\$(?=\{)|%(?=[0-9_])")
_ESCAPED = re.compile("|".join(_ORIGINALS))


def escape(text: str | None) -> str:
    if text is None:
        return NULL_TEXT
    cell = _UNSAFE.sub(lambda found: _ESCAPES[found[0]], text)
    looks_null = cell == NULL_TEXT or cell.strip().lower() in ("", "null")
    return cell + _NOTHING if looks_null else cell


def unescape(cell: str) -> str | None:
    return None if cell == NULL_TEXT else _ESCAPED.sub(lambda found: _ORIGINALS[found[0]], cell)
