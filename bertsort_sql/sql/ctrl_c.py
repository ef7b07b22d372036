"""Lets Ctrl-C, which reaches the main thread alone, stop a sort that DuckDB runs on another."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType
from typing import ClassVar

from bertsort_sql.ordering.interruption import stopping_when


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
    presses = _CtrlC.presses
    with stopping_when(lambda: _CtrlC.presses != presses):
        yield
