"""A progress bar for a long fit, in a terminal or a notebook."""

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from bertsort_sql.support.progress import STEPS

QUIET_SECONDS = 2.0  # quick work says nothing
REDRAW_SECONDS = 0.1


class _Bar(logging.Handler):
    def __init__(self, bar: tqdm) -> None:
        super().__init__()
        self._bar, self._thread = bar, threading.get_ident()

    def emit(self, record: Any) -> None:
        if record.thread == self._thread:
            self._bar.desc, done, self._bar.total = record.args
            self._bar.update(done - self._bar.n)


@contextmanager
def progress_bar() -> Iterator[None]:
    is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    layout = "{desc}: {bar} {n_fmt} of {total_fmt} [{elapsed}]"
    with tqdm(
        total=1,
        delay=QUIET_SECONDS,
        leave=False,
        miniters=0,
        mininterval=REDRAW_SECONDS,
        disable=not is_watched,
        bar_format=layout,
    ) as bar:
        handler = _Bar(bar) if is_watched else logging.NullHandler()
        STEPS.addHandler(handler)
        try:
            yield
        finally:
            STEPS.removeHandler(handler)
