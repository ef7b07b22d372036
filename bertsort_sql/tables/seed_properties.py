"""The YAML beside a seed, which tells dbt how to load it. Once written, it is the user's."""

import json
import re

from bertsort_sql.tables.seed_v2 import COLUMNS, NUMBER_COLUMNS

_TEXT = {
    "bigquery": "string",
    "clickhouse": "Nullable(String)",
    "databricks": "string",
    "redshift": "varchar(65535)",
    "spark": "string",
    "trino": "varchar",
}
_NUMBER = {
    "bigquery": "float64",
    "clickhouse": "Nullable(Float64)",
    "databricks": "double",
    "spark": "double",
}
_LOADING_OF_FORMAT_1 = re.compile(
    r"^ {6}# The CSV file needs the rest as it is.\n"
    r' {6}post_hook: "\{\{ bertsort_sql.unescape_seed\(version=1\) \}\}"\n {6}delimiter: ","\n'
    r" {6}column_types:\n(?: {8}\w+: .*(?:\n|\Z)){16}",
    re.MULTILINE,
)


def properties_yaml(name: str) -> str:
    return f"""\
seeds:
  - name: {json.dumps(name, ensure_ascii=False)}
    description: A lookup table that `bertsort-sql fit` keeps up to date.
    config:
      meta:
        bertsort: {{}}  # overrides, reverse, non_answers and the other arguments of `orderings`
{loading_config()}"""


def migrated(yaml_text: str) -> str | None:
    """Format 1's YAML as format 2 needs it. None if its owner has rewritten that part."""
    text, n_found = _LOADING_OF_FORMAT_1.subn(lambda _: loading_config(), yaml_text)
    return text if n_found == 1 else None


def loading_config() -> str:
    definitions = {
        "text": f"&text \"{{{{ {_TEXT}.get(target.type, 'text') }}}}\"",
        "number": f"&number \"{{{{ {_NUMBER}.get(target.type, 'double precision') }}}}\"",
    }
    anchors = {name: "number" if name in NUMBER_COLUMNS else "text" for name in COLUMNS}
    types = [f"        {name}: {definitions.pop(to, f'*{to}')}\n" for name, to in anchors.items()]
    return f"""\
      # The CSV file needs the rest as it is.
      delimiter: ","
      column_types:
{"".join(types)}"""
