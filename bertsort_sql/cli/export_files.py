"""The work of `bertsort-sql export`: finds the fitted table, and writes its query and levels."""

import re
from pathlib import Path

from bertsort_sql.encoding.description import Feature
from bertsort_sql.encoding.fitted_table import FittedTable, describe, fitted_table
from bertsort_sql.encoding.ranks import OrdinalOptions
from bertsort_sql.encoding.sql.case import case_expressions
from bertsort_sql.encoding.sql.dialect import JINJA, SqlDialect, finite
from bertsort_sql.encoding.sql.joined import count_codes, is_levels_file, write_levels
from bertsort_sql.encoding.sql.query import encoding_query, parquet_in_place
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.files.readers.database import find_table, list_tables, reading
from bertsort_sql.support.files import exact_glob, replacing
from bertsort_sql.support.progress import warn
from bertsort_sql.tables.seed import read_seed


def read_fit(
    path: Path,
    table: str | None,
    columns: list[str],
    suffix: str | None,
    ordinal: OrdinalOptions,
    features: str,
) -> list[Feature]:
    for code in ordinal.special_codes().values():
        finite(code)
    fitted = _stored_table(path, table)
    try:
        return describe(fitted, columns, suffix, features, ordinal)
    except SettingsError as error:  # which names an option as the macro's argument is named
        option = rf"\b({'|'.join(OrdinalOptions._fields)})(?=[=,:])"
        raise SettingsError(
            re.sub(option, lambda found: f"--{found[1].replace('_', '-')}", str(error))
        ) from None


def _stored_table(path: Path, table: str | None) -> FittedTable:
    if not path.exists():
        raise DataError(f"{path} does not exist. Give a DuckDB database, a seed or a Parquet file.")
    if not path.is_dir() and path.suffix.lower() not in (".csv", ".parquet"):
        with reading(path) as connection:
            found = find_table(list_tables(connection), table, path)
            return fitted_table(connection.sql(f"from {found.sql}"))
    if table is not None:
        raise SettingsError(f"{path} is not a DuckDB database, so leave out the table '{table}'.")
    if not path.is_dir() and path.suffix.lower() == ".csv":
        return read_seed(path)
    files = exact_glob(path) + ("/*.parquet" if path.is_dir() else "")  # as Spark writes a table
    with reading(path, is_database=False) as connection:
        return fitted_table(connection.read_parquet(files))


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
    _write(case_expressions(features, dialect), output)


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
    if n_codes <= max_inline and levels_table is None:
        query = encoding_query(features, dialect, rows)
        if len(query.encode()) <= dialect.facts.query_bytes:
            return _write(query, output)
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
    return _write(query, output)


def _check_output(output: Path | None, source: Path) -> None:
    if output and (output.suffix != ".sql" or output.resolve() == source.resolve()):
        raise SettingsError(f"--output is {output}. Name a file that ends in .sql.")


def _write(sql: str, output: Path | None) -> None:
    if output is None:
        print(sql, end="")
        return
    with replacing(output) as draft:
        draft.write_text(sql, encoding="utf-8", newline="")
    print(f"Wrote {output}")
