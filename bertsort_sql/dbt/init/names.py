"""Names that need no quotes in SQL, YAML or Jinja, and text that Jinja leaves alone."""

import re
import unicodedata
from functools import cache
from itertools import chain, count, takewhile

import duckdb
from sqlglot import Dialect

from bertsort_sql.files.readers.base import unique_names
from bertsort_sql.plan import Plan, Role

_LONGEST = 44  # bytes, which leaves room for a suffix within PostgreSQL's 63
_TAKES_ANY_LETTER = ("duckdb", "postgres")


def model_name(text: str) -> str:
    name = _cut(_words(text, is_ascii=True), 30) or "data"
    return f"data_{name}" if name[0].isdigit() else name


def column_names(names: list[str], adapter: str) -> list[str]:
    worded = [_words(name, is_ascii=adapter not in _TAKES_ANY_LETTER) for name in names]
    plain = []
    for place, words in enumerate(worded):
        name = _shortened(words, worded) or f"column{place}"
        name = f"c_{name}" if name[0].isdigit() or name.startswith("bertsort_") else name
        plain.append(f"{name}_" if name in _reserved(adapter) else name)
    return unique_names(plain)


def free_suffixes(plan: Plan, taken: list[str]) -> dict[Role, str]:
    """What to put before a role's usual endings, where a feature would get a column's name."""
    has_classes = bool(plan.target) and plan.facts[plan.target or ""].kind == "text"
    of_class = "(_.+)?" * has_classes
    suffixes: dict[Role, str] = {}
    for role in filter(plan.having, (Role.SCALE, Role.FLAGS, Role.ID)):
        own = f"({'|'.join(plan.having(role))})"
        for extra in chain(["", "_new"], (f"_new{number}" for number in count(2))):
            of_ids = f"({own}(_{own})?_(weight|count|spread|affinity|sum)|weight_sum)"
            names = {
                Role.SCALE: f"{own}{extra}_ord",
                Role.FLAGS: f"{own}{extra}_(is_.+|other)",
                Role.ID: (f".+{extra}_weight" if extra else of_ids) + of_class,
            }
            if not any(re.fullmatch(names[role], name) for name in taken):
                break
        suffixes |= {role: extra} if extra else {}
    return suffixes


def past_jinja(text: str) -> str:
    """What Jinja renders as `text`."""
    return re.sub(r"\{(?=[{%#])", "{{ '{' }}", text)


def _words(name: str, is_ascii: bool) -> list[str]:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    name = re.sub("['’]", "", name.casefold() if is_ascii else name.lower())
    name = unicodedata.normalize("NFKD" if is_ascii else "NFKC", name)
    name = name.encode("ascii", "ignore").decode() if is_ascii else name
    return re.findall(r"[^\W_]+", name.lower())


def _shortened(words: list[str], others: list[list[str]]) -> str:
    """A survey's questions start alike, so a long one keeps its start and what sets it apart."""
    name = _cut(words, _LONGEST)
    if name == "_".join(words):
        return name
    alike = [other for other in others if other != words and _cut(other, _LONGEST) == name]
    n_shared = min((_n_shared(words, other) for other in alike), default=0)
    return _cut(words[:3] + words[n_shared:], _LONGEST) if n_shared > 3 else name


def _n_shared(words: list[str], others: list[str]) -> int:
    return len(list(takewhile(bool, map(str.__eq__, words, others))))


def _cut(words: list[str], most: int) -> str:
    name = "_".join(words).encode()
    if len(name) > most:
        name = name[: most + 1].rpartition(b"_")[0] or name[:most]
    return name.decode(errors="ignore")


@cache
def _reserved(adapter: str) -> set[str]:
    """DuckDB's keywords hold PostgreSQL's, and most of the standard's."""
    with duckdb.connect() as connection:
        found = connection.sql("from duckdb_keywords() where keyword_category != 'unreserved'")
        words = {word for word, _ in found.fetchall()}
    own = Dialect.get_or_raise(adapter).generator_class.RESERVED_KEYWORDS
    return words | set(own) | _OTHER_KEYWORDS


_OTHER_KEYWORDS = set(
    "account connection current current_date current_role current_time current_timestamp "
    "current_user database delete exists increment index insert issue localtime localtimestamp "
    "minus organization rows sample schema session_user set start trigger update user view".split()
)
