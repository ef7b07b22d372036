"""Progress and warnings go to the logger "bertsort_sql". Each way in decides where they appear.

A function that users call from Python has its warnings made Python's own, by `python_warnings`.
"""

import logging
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from bertsort_sql.errors import BertsortWarning

LOGGER = logging.getLogger("bertsort_sql")
DRAW_BAR: ContextVar[Callable[["Progress"], None] | None] = ContextVar("draw_bar", default=None)
_SECONDS_A_LINE = 5.0  # so quick work says nothing

_is_called_from_python = ContextVar("is_called_from_python", default=False)
_BETWEEN_CALLER_AND_WARNING = ("bertsort_sql", "contextlib", "sklearn", "joblib")


@contextmanager
def python_warnings() -> Iterator[None]:
    """Inside it, `warn` gives a BertsortWarning and logs nothing. It is also a decorator."""
    token = _is_called_from_python.set(True)
    try:
        yield
    finally:
        _is_called_from_python.reset(token)


def warn(message: str) -> None:
    if _is_called_from_python.get():
        warn_caller(message)
    else:
        LOGGER.warning("%s", message)


def warn_caller(message: str) -> None:
    """A Python warning, at the user's own line."""
    frame, level = sys._getframe(), 1
    while frame.f_back and _package_of(frame.f_globals) in _BETWEEN_CALLER_AND_WARNING:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, BertsortWarning, stacklevel=level)


def _package_of(names: dict[str, str]) -> str:
    return names.get("__name__", "").partition(".")[0]


def report(message: str) -> None:
    LOGGER.info("%s", message)


class Progress:
    """Counts the steps of a piece of work, for a line every few seconds and for any bar."""

    def __init__(self, task: str, total: int | None = None) -> None:
        self.task, self.done, self.total = task, 0, total
        self._last_line = time.monotonic()
        self.advance(0)

    def advance(self, steps: int = 1) -> None:
        self.done += steps
        if self.total and (draw := DRAW_BAR.get()):
            draw(self)
        if time.monotonic() - self._last_line >= _SECONDS_A_LINE:
            self._last_line = time.monotonic()
            of_total = f"of {self.total:,}" if self.total else "so far"
            report(f"{self.task}: {self.done:,} {of_total}")
