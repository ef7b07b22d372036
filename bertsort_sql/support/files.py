"""Users' files: replaced whole or not at all, and named exactly."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bertsort_sql.errors import DataError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` if the block ends well."""
    target = path.resolve()  # a link stays a link
    draft = target.with_name(f".{target.name}.{os.getpid()}.draft")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(target)
    except OSError as error:
        reason = error.strerror or error
        raise DataError(f"Cannot write {path}: {reason}. Check the path and its folder.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def exact_glob(path: Path) -> str:
    """The absolute path for DuckDB, which would read some characters of it as a pattern."""
    return re.sub(r"[*?[]", r"[\g<0>]", str(path.resolve()))
