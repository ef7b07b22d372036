"""The dbt files that `scan` prints, for a table that dbt can read as it is."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from bertsort_sql.dbt.init.names import model_name
from bertsort_sql.dbt.init.seed_copy import seed_properties, types_as_it_stands
from bertsort_sql.errors import DataError
from bertsort_sql.files.readers.base import TableFile
from bertsort_sql.files.readers.csv_file import CsvFile
from bertsort_sql.files.readers.typed_file import DatabaseTable, ParquetFile
from bertsort_sql.lookup.summary import ColumnSummary

_OTHER_WAYS = (
    "To add the codes to a copy of the file, use `bertsort-sql encode`. To have dbt models "
    "written, use `bertsort-sql init`."
)
_TOO_AWKWARD_FOR_A_SEED = re.compile(r'["\\\n\r]|\{[{%#]')


def recipe(
    table: TableFile,
    columns: list[ColumnSummary],
    arguments: Mapping[str, Any],
    overrides: Path | None,
) -> str:
    name = model_name(table.name)
    found = _reference(table, name)
    if found is None or overrides:
        return _OTHER_WAYS
    reference, advice = found
    rows = f"{reference}, {[column.name for column in columns]!r}"
    is_shared = any(column.scale_name for column in columns)
    named = "".join(
        f", {key}={value!r}"
        for key, value in arguments.items()
        if key != "share_scales" or is_shared
    )
    lookup = f"{name}_orderings"
    return (
        f"{_OTHER_WAYS} Or start from these:\n\n{advice}\n\n"
        f"-- models/{lookup}.sql\n"
        f"{{{{ bertsort_sql.orderings({rows}{named}) }}}}\n\n"
        f"-- models/{name}_features.sql\n"
        f"{{{{ bertsort_sql.ordinal_encode({rows}, lookup=ref({lookup!r})) }}}}"
    )


def _reference(table: TableFile, name: str) -> tuple[str, str] | None:
    """How a model refers to the table, and what that needs."""
    if isinstance(table, DatabaseTable):
        advice = "If dbt does not build this table, declare it as a source and use source()."
        return f"ref({table.name!r})", f"-- {advice}"
    if isinstance(table, ParquetFile):
        config = {"meta": {"external_location": table.path.as_posix()}}
        sources = {"sources": [{"name": "files", "tables": [{"name": name, "config": config}]}]}
        return f"source('files', {name!r})", _yaml_file("models/sources.yml", sources)
    is_awkward = any(map(_TOO_AWKWARD_FOR_A_SEED.search, table.names))
    if is_awkward or not (isinstance(table, CsvFile) and table.is_plain):
        return None
    try:
        properties = seed_properties(name, types_as_it_stands(table))
    except DataError:  # nor could dbt-duckdb load it
        return None
    advice = f"-- Copy the file to seeds/{name}.csv."
    return f"ref({name!r})", f"{advice}\n\n{_yaml_file(f'seeds/{name}.yml', properties)}"


def _yaml_file(path: str, content: Any) -> str:
    text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True, default_flow_style=None)
    return f"# {path}\n{text.rstrip()}"
