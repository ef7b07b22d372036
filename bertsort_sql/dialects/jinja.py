"""SQL templates in which `{{ expression }}` stands for what only dbt will know."""

import re

_PLACEHOLDER = re.compile(r"\{\{ (.*?) \}\}", re.DOTALL)


def placeholder(expression: object) -> str:
    return f"{{{{ {expression} }}}}"


def call(macro: str, *arguments: object) -> str:
    """A placeholder for a macro's SQL. Its arguments may be templates themselves."""
    return placeholder(f"{macro}({', '.join(map(as_expression, arguments))})")


def replaced(template: str, old: str, new: str) -> str:
    """As `str.replace`, whether the text is known now or only to dbt."""
    if not _PLACEHOLDER.search(template):
        return template.replace(old, new)
    return placeholder(f"({as_expression(template)}) | replace({old!r}, {new!r})")


def as_expression(template: object) -> str:
    """The Jinja expression whose value is what the template renders to."""
    if not isinstance(template, str):
        return repr(template)
    parts = _PLACEHOLDER.split(re.sub(r"\s*\n\s*", " ", template))
    return " ~ ".join(part if n % 2 else repr(part) for n, part in enumerate(parts) if part) or "''"
