"""Shows the package's log as plain lines on standard error, unless an edge takes the warnings.

Lines survive dbt's log capture and CI logs, where a redrawn bar does not.
"""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from bertsort_sql.progress import LOGGER

_on_warning: ContextVar[Callable[[str], None] | None] = ContextVar("on_warning", default=None)


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        is_warning, receive = record.levelno >= logging.WARNING, _on_warning.get()
        if is_warning and receive:
            receive(record.getMessage())
        elif is_warning or os.environ.get("BERTSORT_QUIET", "0") in ("", "0"):
            print(f"bertsort_sql: {record.getMessage()}", file=sys.stderr, flush=True)


_LINES = _Lines(logging.INFO)


def print_log() -> None:
    LOGGER.addHandler(_LINES)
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
