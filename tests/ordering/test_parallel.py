import threading
import time

import pytest

from bertsort_sql.ordering import Sorter, SortSettings
from bertsort_sql.ordering.interruption import SortStopped, raise_if_stopped, stopping_when
from bertsort_sql.ordering.parallel import cores_to_use, in_parallel
from bertsort_sql.support.progress import DRAW_BAR


def sort_for_ever(_item):
    for _ in range(2000):
        raise_if_stopped()
        time.sleep(0.005)
    pytest.fail("nothing stopped the sort")


def test_columns_run_at_once_come_back_in_order_and_are_counted():
    counted, all_running = [], threading.Barrier(3, timeout=10)
    token = DRAW_BAR.set(lambda at: counted.append((at.task, at.done, at.total)))

    def work(name):
        all_running.wait()
        return name.upper()

    assert Sorter(SortSettings(threads=3)).for_each_column(work, "abc") == ["A", "B", "C"]
    DRAW_BAR.reset(token)
    assert counted == [("columns", done, 3) for done in range(4)]


def test_an_error_stops_the_other_sorts():
    started, stopped = threading.Event(), []

    def work(item):
        if item == "bad":
            started.wait(10)
            raise ValueError(item)
        started.set()
        with pytest.raises(SortStopped):
            sort_for_ever(item)
        stopped.append(item)

    with pytest.raises(ValueError, match="bad"):
        list(in_parallel(work, ["bad", "slow"], 2))
    assert stopped == ["slow"]


def test_what_stops_the_caller_stops_its_threads():
    with stopping_when(lambda: True), pytest.raises(SortStopped):
        list(in_parallel(sort_for_ever, "ab", 2))


def test_the_setting_outranks_the_environment(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert (cores_to_use(5), cores_to_use(None)) == (5, 3)
    monkeypatch.setenv("OMP_NUM_THREADS", "0")
    assert cores_to_use(None) >= 1
