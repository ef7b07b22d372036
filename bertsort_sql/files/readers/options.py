"""What a user can say about a file, and the limits past which one is refused."""

from dataclasses import dataclass
from pathlib import Path

from bertsort_sql.errors import DataError

MOST_COLUMNS = 16_384  # as in a workbook
LONGEST_LINE = 2**24  # characters
READ_FORMATS = "CSV, xlsx, Parquet, SPSS, Stata or SAS"


@dataclass(frozen=True)
class ReadOptions:
    table: str | None = None  # of a database, or the sheet of a workbook
    delimiter: str | None = None
    encoding: str | None = None
    header_line: int | None = None  # 0: the file has no header
    header_rows: int | None = None


def check_width(n_columns: int, path: Path) -> None:
    if n_columns > MOST_COLUMNS:
        raise DataError(
            f"{path} has {n_columns:,} columns, and the limit is {MOST_COLUMNS:,}. Check that each "
            "record is a row, or split the table."
        )
