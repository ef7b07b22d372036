"""The files of `bertsort-sql export` for SQL: its query, and its levels."""

import re
from pathlib import Path

from bertsort_sql.encoding.description import Feature, count_codes, levels_in
from bertsort_sql.encoding.sql.case import case_expressions
from bertsort_sql.encoding.sql.dialect import JINJA, SqlDialect
from bertsort_sql.encoding.sql.joined import is_levels_file, write_levels
from bertsort_sql.encoding.sql.query import encoding_query, parquet_in_place
from bertsort_sql.errors import SettingsError
from bertsort_sql.support.files import replacing
from bertsort_sql.support.progress import warn


def as_dbt_reference(name: str) -> str:
    """`answers` is a model, and `raw.answers` a source."""
    if JINJA.match(name):
        return name
    if not re.fullmatch(r"[\w-]+([.][\w-]+)?", name):
        raise SettingsError(f"--from is '{name}'. Name a model, or source_name.table_name.")
    arguments = ", ".join(map(repr, name.split(".")))
    return f"{{{{ {'source' if '.' in name else 'ref'}({arguments}) }}}}"


def write_cases(
    features: list[Feature], dialect: SqlDialect, source: Path, output: Path | None, most: int
) -> None:
    _check_output(output, source)
    if (n_codes := count_codes(features)) > most:
        raise SettingsError(
            f"A CASE would list {n_codes:,} codes. Export a query instead, choose one --column, "
            "or raise --max-inline."
        )
    _write(case_expressions(features, dialect), dialect, output)


def write_export(
    features: list[Feature],
    dialect: SqlDialect,
    rows: str,
    source: Path,
    output: Path | None,
    max_inline: int,
    levels_table: str | None,
) -> None:
    """To `output` or standard output. Levels that are not inline go in a file beside it."""
    _check_output(output, source)
    n_codes = count_codes(features)
    limit = f"Up to --max-inline ({max_inline:,}) can be inline, without --levels-table."
    if levels_table and not levels_in(features):
        raise SettingsError("These features look nothing up, so leave out --levels-table.")
    if n_codes <= max_inline and levels_table is None:
        query = encoding_query(features, dialect, rows)
        if not n_codes or len(query.encode()) <= dialect.facts.query_bytes:
            return _write(query, dialect, output)
        limit = f"Inline, they would make it too long for {dialect.name}."
        warn(limit)
    if output is None:
        raise SettingsError(
            f"The {n_codes:,} codes go in a Parquet file, so give --output. {limit}"
        )
    parquet = output.with_suffix(".parquet")
    if parquet.exists() and not is_levels_file(parquet):
        raise SettingsError(f"The levels would overwrite {parquet}. Choose another --output.")
    levels = dialect.table(levels_table) if levels_table else parquet_in_place(parquet, dialect)
    query = encoding_query(features, dialect, rows, levels)
    write_levels(features, parquet)
    use = f"load it into the table {levels_table}" if levels_table else "the query reads it"
    warn(f"wrote {n_codes:,} codes to {parquet}; {use}")
    return _write(query, dialect, output)


def _check_output(output: Path | None, source: Path) -> None:
    if output and (output.suffix != ".sql" or output.resolve() == source.resolve()):
        raise SettingsError(
            f"--output is {output}. Name a file that ends in .sql, or give --format python."
        )


def _write(sql: str, dialect: SqlDialect, output: Path | None) -> None:
    if (n_bytes := len(sql.encode())) > dialect.facts.query_bytes:
        warn(
            f"The SQL has {n_bytes:,} bytes, more than {dialect.name} takes by default. Raise its "
            "limit, or export fewer columns with --column."
        )
    if output is None:
        print(sql, end="")
        return
    with replacing(output) as draft:
        draft.write_text(sql, encoding="utf-8", newline="")
    print(f"Wrote {output}")
