"""Fills in a template. Whatever it is given is escaped, unless the template says otherwise."""

import jinja2

from bertsort_sql.review import charts

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("bertsort_sql.review"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["plot"] = charts


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)
