"""What kind of value a column holds, from its type's name on any engine."""

import re
from typing import Literal

Kind = Literal[
    "text", "integer", "decimal", "float", "boolean", "date", "timestamp", "zoned", "other"
]

NUMBER_KINDS: tuple[Kind, ...] = ("integer", "decimal", "float")
TIME_KINDS: tuple[Kind, ...] = ("date", "timestamp", "zoned")

# The first that matches the whole name, in lower case, decides. The macros use these too.
KIND_PATTERNS: dict[Kind, str] = {
    "text": "(text|citext|n?(var)?char|character( varying)?|string)([(][a-z0-9]+[)])?( collate.*)?",
    "integer": "u?(tiny|small|big|huge)?int(eger|[0-9]*)|(number|numeric|decimal)[(][0-9]+, ?0[)]",
    "decimal": "(number|(big)?numeric|decimal)([(][0-9, ]+[)])?",
    "float": "float[0-9]*|real|double( precision)?",
    "boolean": "bool(ean)?",
    "date": "date(32)?",
    "timestamp": "(timestamp(_ntz|_[mn]?s)?|datetime(64)?)([(][0-9]+[)])?( without time zone)?",
    "zoned": "timestamp(_?l?tz([(][0-9][)])?|.* with time zone)|datetime(64)?[(].*[a-z].*[)]",
}


def kind_of(sql_type: str) -> Kind:
    name = sql_type.lower()
    return next((kind for kind, it in KIND_PATTERNS.items() if re.fullmatch(it, name)), "other")


def kind_to_read(sql_type: str) -> Kind:
    """A UUID or an ENUM has a text, so only lists, records and the like are left as 'other'."""
    return "text" if re.fullmatch(r"(?is)uuid|enum\d*([(].*[)])?", sql_type) else kind_of(sql_type)
