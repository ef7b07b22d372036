"""Lets one thread stop the sorts that others run: Ctrl-C reaches the main thread alone."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from types import FrameType
from typing import ClassVar

from bertsort_sql.errors import BertsortError

POLL_SECONDS = 0.1

_stopped = threading.Event()
_presses_at_start: ContextVar[int | None] = ContextVar("presses_at_start", default=None)


class SortStopped(BertsortError):
    """A sort gave up on Ctrl-C, or because `stop_sorting` was called."""


def stop_sorting() -> None:
    _stopped.set()


def resume_sorting() -> None:
    _stopped.clear()


@dataclass
class _CtrlC:
    """A signal handler that counts the presses on which the program's own handler gave up."""

    presses: ClassVar[int] = 0
    programs_own: Callable[[int, FrameType | None], object]

    def __call__(self, number: int, frame: FrameType | None) -> None:
        try:
            self.programs_own(number, frame)
        except BaseException:
            _CtrlC.presses += 1
            raise


def listen_for_ctrl_c() -> None:
    """DuckDB may call a function on a thread of its own, and then waits for it even on Ctrl-C."""
    handler = signal.getsignal(signal.SIGINT)
    is_main = threading.current_thread() is threading.main_thread()
    if is_main and callable(handler) and not isinstance(handler, _CtrlC):
        signal.signal(signal.SIGINT, _CtrlC(handler))


@contextmanager
def until_ctrl_c() -> Iterator[None]:
    """Sorts in this block stop at the next Ctrl-C. Later blocks are not affected."""
    token = _presses_at_start.set(_CtrlC.presses)
    try:
        yield
    finally:
        _presses_at_start.reset(token)


def raise_if_stopped() -> None:
    if _stopped.is_set() or _presses_at_start.get() not in (None, _CtrlC.presses):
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
