"""What `bertsort-sql export` reads: a saved fit or one fitted table, as a list of features."""

import re
from pathlib import Path
from typing import NamedTuple

import duckdb

from bertsort_sql.cli.export_module import start_of
from bertsort_sql.encoding.description import Feature
from bertsort_sql.encoding.fitted_table import FittedTable, describe, fitted_table
from bertsort_sql.encoding.ranks import OrdinalOptions
from bertsort_sql.encoding.sql.dialect import finite
from bertsort_sql.encoding.whole_table import describe_fit, describe_saved
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.files.readers.database import find_table, list_tables, reading
from bertsort_sql.lookup.request import find_name
from bertsort_sql.support.files import exact_glob
from bertsort_sql.tables.saved_fit import SavedFit, read_fit
from bertsort_sql.tables.seed import read_seed

_ZIP = b"PK\x03\x04"


class TableOptions(NamedTuple):
    """Those that change one fitted table's features. A saved fit has settled them."""

    suffix: str | None
    features: str | None
    max_levels: int | None
    ordinal: OrdinalOptions

    def given(self) -> list[str]:
        values = {"suffix": self.suffix, "features": self.features, "max_levels": self.max_levels}
        values |= self.ordinal._asdict()
        return [_flag(name) for name, it in values.items() if it is not None and it is not False]


def read_features(
    path: Path, table: str | None, columns: list[str], options: TableOptions, max_gb: float
) -> list[Feature]:
    for code in options.ordinal.special_codes().values():
        finite(code)
    if not path.exists():
        raise DataError(
            f"{path} does not exist. Give a saved fit, a DuckDB database, a seed or a Parquet file."
        )
    if not _is_saved_fit(path):
        return _of_table(_stored_table(path, table), columns, options)
    fit = read_fit(path, max_gb)
    if table is not None:
        return _of_table(_saved_table(fit, table, path), columns, options)
    if given := options.given():
        raise SettingsError(
            f"Leave out {', '.join(given)}: a saved fit gives the features that it was saved with. "
            "To export one of its tables otherwise, name that table after the file."
        )
    features = describe_saved(fit, str(path))
    if not features:
        raise DataError(f"{path} gives no features. Save a fit whose tables have been built.")
    return _of_columns(fit, features, columns) if columns else features


def _is_saved_fit(path: Path) -> bool:
    return path.suffix.lower() == ".zip" or start_of(path, len(_ZIP)) == _ZIP


def _of_table(table: FittedTable, columns: list[str], options: TableOptions) -> list[Feature]:
    suffix, features, max_levels, ordinal = options
    try:
        return describe(table, columns, suffix, features or "weight", ordinal, max_levels)
    except SettingsError as error:  # which names an option as the macro's argument is named
        option = rf"\b({'|'.join([*OrdinalOptions._fields, 'max_levels'])})(?=[=,:])"
        raise SettingsError(re.sub(option, lambda found: _flag(found[1]), str(error))) from None


def _flag(argument: str) -> str:
    return f"--{argument.replace('_', '-')}"


def _of_columns(fit: SavedFit, features: list[Feature], columns: list[str]) -> list[Feature]:
    """Those that need no other column. `columns` may spell a name in another case."""
    used = dict.fromkeys(name for feature in features for name in feature.columns)
    for name in columns:
        if not find_name(name, used):
            raise SettingsError(f"'{name}' gives no feature. Choose from: {', '.join(used)}.")
    if spellings := {find_name(name, used): name for name in columns if name not in used}:
        for column in fit.manifest.columns:
            column.name = spellings.get(column.name, column.name)
        features = describe_fit(fit)
    return [feature for feature in features if set(feature.columns) <= set(columns)]


def _saved_table(fit: SavedFit, wanted: str, path: Path) -> FittedTable:
    if not (name := find_name(wanted, fit.tables)):
        raise SettingsError(
            f"{path} has no table '{wanted}'. Leave it out for all the features, or name one of: "
            f"{', '.join(fit.tables)}."
        )
    with duckdb.connect() as connection:
        return fitted_table(connection.from_arrow(fit.tables[name]))


def _stored_table(path: Path, table: str | None) -> FittedTable:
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
