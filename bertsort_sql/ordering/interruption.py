"""Lets one thread stop the sorts that others run: Ctrl-C reaches the main thread alone."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from bertsort_sql.errors import BertsortError

POLL_SECONDS = 0.1

_stopped = threading.Event()


class SortStopped(BertsortError):
    """A sort gave up because `stop_sorting` was called."""


def stop_sorting() -> None:
    _stopped.set()


def resume_sorting() -> None:
    _stopped.clear()


def raise_if_stopped() -> None:
    if _stopped.is_set():
        raise SortStopped("Sorting was interrupted. Finished sorts are kept: run again to go on.")


@contextmanager
def holding(lock: threading.Lock) -> Iterator[None]:
    """Like `with lock`, but a waiting thread can be stopped."""
    while not lock.acquire(timeout=POLL_SECONDS):
        raise_if_stopped()
    try:
        raise_if_stopped()
        yield
    finally:
        lock.release()
