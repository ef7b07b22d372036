"""Shows the package's log as plain lines on standard error, unless an edge takes the warnings.

Lines survive dbt's log capture and CI logs, where a redrawn bar does not.
"""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from bertsort_sql.support.progress import LOGGER

_on_warning: ContextVar[Callable[[str], None] | None] = ContextVar("on_warning", default=None)


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        is_quiet = os.environ.get("BERTSORT_QUIET", "0") not in ("", "0")
        if record.levelno >= logging.WARNING or not is_quiet:
            sys.stderr.write(f"bertsort_sql: {record.getMessage()}\n")


_LINES = _Lines(logging.INFO)


def _is_for_the_log(record: logging.LogRecord) -> bool:
    """An edge that takes the warnings gets them alone: dbt's root logger would repeat each line."""
    if (receive := _on_warning.get()) is None:
        return True
    if record.levelno >= logging.WARNING:
        receive(record.getMessage())
    else:
        _LINES.handle(record)
    return False


def print_log() -> None:
    LOGGER.addHandler(_LINES)
    LOGGER.addFilter(_is_for_the_log)
    if not LOGGER.isEnabledFor(logging.INFO):
        LOGGER.setLevel(logging.INFO)


@contextmanager
def warnings_to(receive: Callable[[str], None] | None) -> Iterator[None]:
    """Hands this thread's warnings to `receive`, which may stop the work by raising."""
    print_log()
    token = _on_warning.set(receive)
    try:
        yield
    finally:
        _on_warning.reset(token)
