import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bertsort_sql.ordering import Sorter, SortSettings
from bertsort_sql.ordering.cache import SortCache
from bertsort_sql.ordering.interruption import SortStopped, resume_sorting, stop_sorting
from bertsort_sql.ordering.result import Ordering, ranked

VERDICT = Ordering(ranked([1, 0]), "model", 0.75, True, -0.5, "a model", "a revision")
# Takes the set's lock, says so, and finishes its sort when it reads a line.
OTHER_PROCESS = """
from bertsort_sql.ordering.cache import SortCache
from bertsort_sql.ordering.result import Ordering, ranked
def sort():
    print("sorting", flush=True)
    input()
    return Ordering(ranked([0, 1]), "theirs", 1.0, True)
SortCache(None).get_or_sort("key", sort)
"""


class CountedSort:
    calls = 0

    def __call__(self):
        self.calls += 1
        return VERDICT


@pytest.fixture
def other_process():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", OTHER_PROCESS], **pipes) as process:
        assert process.stdout.readline() == "sorting\n"
        yield process
        process.kill()


@pytest.fixture
def resuming():
    yield
    resume_sorting()


def test_a_set_is_sorted_once_across_threads_and_runs():
    sort, cache, together = CountedSort(), SortCache(None), threading.Barrier(6)

    def ask(_):
        together.wait()
        return cache.get_or_sort("key", sort)

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(ask, range(6))) == 6 * [VERDICT]
    assert SortCache(None).get_or_sort("key", sort) == VERDICT
    assert sort.calls == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: b"",
        lambda entry: entry[:40],
        lambda entry: b"\xff\xfe[]",
        lambda entry: b"[]",
        lambda entry: entry.replace(b"[1, 0]", b"[0, 1]"),
    ],
)
def test_a_damaged_entry_is_sorted_again_and_mended(sort_cache, damage):
    sort = CountedSort()
    SortCache(None).get_or_sort("key", sort)
    [file] = sort_cache.rglob("*.json")
    file.write_bytes(damage(file.read_bytes()))
    assert [SortCache(None).get_or_sort("key", sort) for _ in range(2)] == 2 * [VERDICT]
    assert sort.calls == 2


def test_a_cache_that_cannot_be_written_warns_once_and_answers(tmp_path, capsys):
    (tmp_path / "a_file").touch()
    cache = SortCache(tmp_path / "a_file" / "cache")
    assert [cache.get_or_sort(key, CountedSort()) for key in "ab"] == 2 * [VERDICT]
    assert capsys.readouterr().err.count("Set BERTSORT_CACHE_DIR") == 1


def test_a_process_waits_for_another_s_sort(other_process):
    threading.Timer(0.3, lambda: print(file=other_process.stdin, flush=True)).start()
    assert SortCache(None).get_or_sort("key", CountedSort()).method == "theirs"


def test_a_killed_process_does_not_block_the_set(other_process):
    threading.Timer(0.3, other_process.kill).start()
    assert SortCache(None).get_or_sort("key", CountedSort()) == VERDICT


def test_a_wait_can_be_stopped(other_process, resuming):
    threading.Timer(0.3, stop_sorting).start()
    with pytest.raises(SortStopped):
        SortCache(None).get_or_sort("key", CountedSort())


def test_a_stop_ends_new_sorts_and_keeps_the_finished(sorter, resuming):
    finished = sorter.order(["dim", "bright"])
    stop_sorting()
    with pytest.raises(SortStopped):
        sorter.order(["damp", "soaked"])
    assert Sorter(sorter.settings).order(["dim", "bright"]) == finished


def test_only_settings_that_can_change_a_result_make_a_new_entry(tiny_bert, sort_cache):
    def entries_after(**settings):
        Sorter(SortSettings(model=tiny_bert, **settings)).order(["low", "high"])
        return len(list(sort_cache.rglob("*.json")))

    assert entries_after() == entries_after(max_values=5, threads=1, zeta=3) == 1
    assert entries_after(method="paper") == 2
    assert entries_after(method="paper", zeta=3) == 3
