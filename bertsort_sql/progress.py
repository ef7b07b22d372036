"""Progress and warnings, as plain lines on standard error unless an edge takes the warnings.

Lines survive dbt's log capture and CI logs, where a redrawn bar does not.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


def _print(message: str) -> None:
    print(f"bertsort_sql: {message}", file=sys.stderr, flush=True)


_on_warning: ContextVar[Callable[[str], None]] = ContextVar("on_warning", default=_print)


@contextmanager
def warnings_to(receive: Callable[[str], None]) -> Iterator[None]:
    """Hands this thread's warnings to `receive`, which may stop the work by raising."""
    token = _on_warning.set(receive)
    try:
        yield
    finally:
        _on_warning.reset(token)


def warn(message: str) -> None:
    _on_warning.get()(message)


def report(message: str) -> None:
    if os.environ.get("BERTSORT_QUIET", "0") in ("", "0"):
        _print(message)


class Ticker:
    """Reports at most once every few seconds, so that quick work says nothing."""

    def __init__(self, every_seconds: float = 5.0) -> None:
        self._every_seconds = every_seconds
        self._last = time.monotonic()

    def tick(self, message: str) -> None:
        if time.monotonic() - self._last >= self._every_seconds:
            self._last = time.monotonic()
            report(message)
