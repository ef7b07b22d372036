"""Writing the new files."""

from pathlib import Path
from textwrap import fill
from typing import Any

import yaml


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")


def as_yaml(content: Any) -> str:
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=100)


def comment(text: str) -> str:
    return fill(text, 100, initial_indent="-- ", subsequent_indent="-- ") + "\n"


def macro_call(name: str, *arguments: str, **named: Any) -> str:
    """`arguments` are Jinja already. A named one is a value or a `Ref`, and None leaves it out."""
    given = [*arguments, *(f"{key}={value!r}" for key, value in named.items() if value is not None)]
    lines = (
        fill(f"    {each},", 100, subsequent_indent=" " * 5) if each[0] == "[" else f"    {each},"
        for each in given
    )
    return f"{{{{ bertsort_sql.{name}(\n" + "\n".join(lines) + "\n) }}\n"


def warning_test(name: str, **arguments: str) -> dict[str, Any]:
    """As YAML has it. It must stop no build, since a new value has a safe code."""
    test = {"arguments": arguments, "config": {"severity": "warn"}}
    return {"data_tests": [{f"bertsort_sql.{name}": test}]}


class Ref(str):
    def __repr__(self) -> str:
        return f"ref('{self}')"
