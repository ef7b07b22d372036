"""Ctrl-C reaches a sort on another thread, as one that DuckDB runs may be."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from bertsort_sql.ordering.interruption import SortStopped, raise_if_stopped
from bertsort_sql.sql.ctrl_c import listen_for_ctrl_c, until_ctrl_c


def press_during_a_sort(handler):
    """The outcome of the sort."""
    started, pressed = threading.Event(), threading.Event()

    @until_ctrl_c()
    def sort():
        started.set()
        pressed.wait()
        raise_if_stopped()
        return "sorted"

    inherited = signal.signal(signal.SIGINT, handler)
    try:
        listen_for_ctrl_c()
        with ThreadPoolExecutor() as pool:
            outcome = pool.submit(sort)
            started.wait()
            with suppress(KeyboardInterrupt):
                signal.raise_signal(signal.SIGINT)
            pressed.set()
        return outcome.result()
    finally:
        signal.signal(signal.SIGINT, inherited)


def test_ctrl_c_stops_the_running_sort_and_no_later_one():
    with pytest.raises(SortStopped):
        press_during_a_sort(signal.default_int_handler)
    with until_ctrl_c():
        raise_if_stopped()


def test_a_program_that_carries_on_after_ctrl_c_keeps_its_sort():
    heard = []
    assert press_during_a_sort(lambda number, _: heard.append(number)) == "sorted"
    assert heard == [signal.SIGINT]
