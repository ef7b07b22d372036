"""Progress and warnings, as plain lines on standard error.

Lines survive dbt's log capture and CI logs, where a redrawn bar does not.
"""

import os
import sys
import time


def warn(message: str) -> None:
    print(f"bertsort_sql: {message}", file=sys.stderr, flush=True)


def report(message: str) -> None:
    if os.environ.get("BERTSORT_QUIET", "0") in ("", "0"):
        warn(message)


class Ticker:
    """Reports at most once every few seconds, so that quick work says nothing."""

    def __init__(self, every_seconds: float = 5.0) -> None:
        self._every_seconds = every_seconds
        self._last = time.monotonic()

    def tick(self, message: str) -> None:
        if time.monotonic() - self._last >= self._every_seconds:
            self._last = time.monotonic()
            report(message)
