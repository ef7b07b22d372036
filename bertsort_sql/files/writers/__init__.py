"""A copy of a user's table with columns of codes added."""

from pathlib import Path

from bertsort_sql.errors import SettingsError
from bertsort_sql.files.writers.base import Copy
from bertsort_sql.files.writers.csv_copy import CsvCopy, TsvCopy
from bertsort_sql.files.writers.parquet_copy import ParquetCopy
from bertsort_sql.files.writers.spss_copy import SpssCopy
from bertsort_sql.files.writers.stata_copy import StataCopy
from bertsort_sql.files.writers.workbook_copy import WorkbookCopy

_BY_EXTENSION: dict[str, type[Copy]] = {
    ".csv": CsvCopy,
    ".tsv": TsvCopy,
    ".xlsx": WorkbookCopy,
    ".parquet": ParquetCopy,
    ".sav": SpssCopy,
    ".dta": StataCopy,
}


def copy_for(output: Path) -> type[Copy]:
    if output.suffix.lower() not in _BY_EXTENSION:
        raise SettingsError(
            f"--output is {output}. Its extension picks the format: {', '.join(_BY_EXTENSION)}."
        )
    return _BY_EXTENSION[output.suffix.lower()]
