"""The newest version of each stored format, and the one refusal of a newer one."""

from typing import NamedTuple

from bertsort_sql.errors import VersionError

# A fit's record of its rows is a sample past this many.
MOST_SEEN_ROWS = 50_000
# What a saved fit's tables may take in memory, unless the user allows more.
MAX_GB = 2.0

UPGRADE = (
    "Upgrade both the Python package (`pip install --upgrade` with its git URL) and the macros "
    "(`revision` in packages.yml). It was left as it is."
)


class Format(NamedTuple):
    version: int

    def check(self, found: object, subject: str) -> None:
        """`found` is the greatest version stored in `subject`, if it has any."""
        if isinstance(found, int) and found > self.version:
            raise VersionError(
                f"{subject} has format version {found}, and this bertsort_sql reads up to "
                f"{self.version}. {UPGRADE}"
            )


LOOKUP = Format(1)
SEED = Format(2)
ENCODER = Format(3)  # the weights table and the SQL encoders' tables, which one macro reads
LEVELS = Format(1)  # the file beside an exported query
CODE_RECORD = Format(1)  # the table beside an incremental model
SAVED_FIT = Format(1)  # the zip file and its manifest. The tables inside have their own.
