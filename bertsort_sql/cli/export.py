"""`bertsort-sql export`: finds the fitted table, and writes its query and any Parquet file."""

from pathlib import Path

import duckdb

from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.export.dialect import SqlDialect
from bertsort_sql.export.encodings import Encoding, OrdinalOptions, read_encodings
from bertsort_sql.export.query import count_codes, encoding_query, parquet_in_place, write_levels
from bertsort_sql.readers.database import find_table, list_tables, reading
from bertsort_sql.support.files import exact_glob, replacing
from bertsort_sql.support.progress import warn
from bertsort_sql.support.sql_text import literal
from bertsort_sql.tables.lookup import as_arrow
from bertsort_sql.tables.seed import read_seed


def read_fit(
    path: Path, table: str | None, columns: list[str], suffix: str | None, ordinal: OrdinalOptions
) -> list[Encoding]:
    if not path.exists():
        raise DataError(f"{path} does not exist. Give a DuckDB database, a seed or a Parquet file.")
    is_database = not path.is_dir() and path.suffix.lower() not in (".csv", ".parquet")
    if table is not None and not is_database:
        raise SettingsError(f"{path} is not a DuckDB database, so leave out the table '{table}'.")
    with reading(path, is_database) as connection:
        if is_database:
            fitted = find_table(list_tables(connection), table, path).sql
        else:
            fitted = _file_as_table(connection, path)
        return read_encodings(connection, fitted, columns, suffix, ordinal)


def _file_as_table(connection: duckdb.DuckDBPyConnection, path: Path) -> str:
    if path.is_dir():  # as Spark writes a table
        return f"read_parquet({literal(exact_glob(path) + '/*.parquet')})"
    if path.suffix.lower() == ".parquet":
        return f"read_parquet({literal(exact_glob(path))})"
    connection.register("seed", as_arrow(read_seed(path)))
    return "seed"


def write_export(
    encodings: list[Encoding],
    dialect: SqlDialect,
    rows: str,
    source: Path,
    output: Path | None,
    max_inline: int,
    levels_table: str | None,
) -> None:
    """To `output` or standard output. Levels that are not inline go in a file beside it."""
    n_codes = count_codes(encodings)
    parquet = output.with_suffix(".parquet") if output else None
    is_inline = n_codes <= max_inline and levels_table is None
    if output and (output.suffix != ".sql" or output.resolve() == source.resolve()):
        raise SettingsError(f"--output is {output}. Name a file that ends in .sql.")
    if is_inline:
        query = encoding_query(encodings, dialect, rows)
    elif parquet is None:
        raise SettingsError(
            f"The {n_codes:,} codes go in a Parquet file beside the query, so give --output. "
            f"Up to --max-inline ({max_inline:,}) can be inline, without --levels-table."
        )
    elif parquet.resolve() == source.resolve():
        raise SettingsError(f"The levels would overwrite {source}. Choose another --output.")
    else:
        levels = dialect.table(levels_table) if levels_table else parquet_in_place(parquet, dialect)
        query = encoding_query(encodings, dialect, rows, levels)
        write_levels(encodings, parquet)
        use = f"load it into the table {levels_table}" if levels_table else "the query reads it"
        warn(f"wrote {n_codes:,} codes to {parquet}; {use}")
    if output is None:
        print(query, end="")
        return
    with replacing(output) as draft:
        draft.write_text(query, encoding="utf-8", newline="")
    print(f"Wrote {output}")
