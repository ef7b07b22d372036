"""A seed under two fits at once and under a kill, and what a rewritten file keeps."""

import os
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from bertsort_sql.files.fit import FitOptions
from bertsort_sql.files.readers.table_file import open_table
from bertsort_sql.files.seed_fit import fit_seed
from bertsort_sql.ordering import SortSettings
from bertsort_sql.support.files import replacing
from bertsort_sql.tables.seed import read_seed, write_seed
from tests.seed.instructions import copy_format_1

SEED = Path("seeds/ranks.csv")
OPTIONS = FitOptions(SortSettings(model="small"))


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def file_of(column, sizes="S M L"):
    path = Path(f"{column}.csv")
    path.write_text("\n".join([column, *sizes.split(), ""]))
    return open_table(path)


def fit(file, **instructions):
    fit_seed(SEED, file, OPTIONS, instructions, is_file=True)
    return {row.value: row.rank for row in read_seed(SEED)}


def test_fits_that_read_one_seed_at_once_all_get_their_columns_in():
    names = ["shirt", "coat", "vest", "hat"]
    all_have_read = threading.Barrier(len(names))

    class Slow:
        def __init__(self, column):
            file = file_of(column)
            self.name, self.column_types, self._file = file.name, file.column_types, file
            self._waits = iter([all_have_read.wait])

        def observe(self, scans):
            next(self._waits, lambda: None)()
            return self._file.observe(scans)

    runs = [threading.Thread(target=fit_seed, args=(SEED, Slow(n), OPTIONS, {})) for n in names]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, runs))
    assert {row.column_name for row in read_seed(SEED)} == set(names)
    assert sorted(os.listdir("seeds")) == ["ranks.csv", "ranks.fit", "ranks.yml"]


@contextmanager
def killed_after(files_replaced):
    lives, replace = [True] * files_replaced, Path.replace

    def mortal(draft, target):
        if target.parent.name == "seeds" and not (lives and lives.pop()):
            raise KeyboardInterrupt
        return replace(draft, target)

    with pytest.MonkeyPatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(Path, "replace", mortal)
        yield


@pytest.mark.parametrize("files_replaced", [0, 1, 2])
def test_a_kill_during_a_migration_leaves_a_seed_that_is_whole(files_replaced):
    rows = read_seed(copy_format_1(SEED))
    with killed_after(files_replaced):
        write_seed(rows, SEED)
    assert read_seed(SEED) == rows
    assert "post_hook" in SEED.with_suffix(".yml").read_text()  # which loads either format


@pytest.mark.parametrize("files_replaced", [0, 1, 2])
@pytest.mark.parametrize(
    ("before", "after", "order"),
    [
        (None, {"reverse": ["size"]}, "XL L M S"),
        ({}, {"reverse": ["size"]}, "XL L M S"),
        ({"reverse": ["size"]}, {}, "S M L XL"),
        ({}, {"overrides": {"size": ["M", "S", "L", "XL"]}}, "M S L XL"),
    ],
)
def test_a_kill_between_the_files_loses_no_instruction(before, after, order, files_replaced):
    if before is not None:
        fit(file_of("size"), **before)
    file = file_of("size", "S M L XL")
    with killed_after(files_replaced):
        fit(file, **after)
    for _ in range(2):
        assert list(fit(file, **after)) == order.split()
    assert SEED.with_suffix(".yml").exists()
    if "reverse" in after:
        assert list(fit(file)) == order.split()[::-1]


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_a_rewritten_file_keeps_its_mode_and_its_link(mode):
    real, link = Path("real.txt"), Path("link.txt")
    real.write_text("old")
    real.chmod(mode)
    link.symlink_to(real)
    with replacing(link) as draft:
        draft.write_text("new")
        assert draft.stat().st_mode & 0o077 == 0
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", mode)


def test_the_record_of_a_private_seed_is_private():
    fit(file_of("size"))
    SEED.chmod(0o600)
    SEED.with_suffix(".fit").unlink()
    fit(file_of("size", "S XL"))
    assert {path.stat().st_mode & 0o777 for path in (SEED, SEED.with_suffix(".fit"))} == {0o600}
