"""Progress and warnings go to the logger "bertsort_sql". Each way in decides where they appear."""

import logging
import time

LOGGER = logging.getLogger("bertsort_sql")
# For progress bars alone: these would flood a program's own log.
STEPS = logging.getLogger("bertsort_sql.steps")
STEPS.setLevel(logging.DEBUG)
STEPS.propagate = False


def warn(message: str) -> None:
    LOGGER.warning("%s", message)


def report(message: str) -> None:
    LOGGER.info("%s", message)


def advance(task: str, done: int, total: int) -> None:
    """One step of a long piece of work, for a progress bar."""
    STEPS.debug("%s: %d of %d", task, done, total)


class Ticker:
    """Reports at most once every few seconds, so that quick work says nothing."""

    def __init__(self, every_seconds: float = 5.0) -> None:
        self._every_seconds = every_seconds
        self._last = time.monotonic()

    def tick(self, message: str) -> None:
        if time.monotonic() - self._last >= self._every_seconds:
            self._last = time.monotonic()
            report(message)
