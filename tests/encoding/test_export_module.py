"""`bertsort-sql export --format python`: its files, and what is peculiar to the module."""

import ast
import math
import os
import py_compile
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bertsort_sql import TableEncoder
from bertsort_sql.encoding.description import Code, Feature
from bertsort_sql.encoding.levels import Levels
from bertsort_sql.encoding.python.module import whole_module
from tests.cli.command_line import refusal, run
from tests.encoding.awkward_tables import exported_module, imported

PIECES = [*"'\"\\\r\n\0{}%#é\u2028", '"""', "'''", "{call}", "')\n1 / 0\n('", "x" * 70]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
ROW = {"size": "M", "Price": 2}
FEATURES = {"size_ord": 1.0, "Price": 2.0}


def saved(path, *sizes):
    rows = pd.DataFrame({"size": sizes, "Price": np.arange(len(sizes)) / 2})
    TableEncoder({"size": "scale", "Price": "number"}).fit(rows).save(path)
    return path


@pytest.fixture(scope="module")
def fit(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("fit") / "fit.zip", "S", "M", "XL")


@pytest.fixture(scope="module")
def refit(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("refit") / "fit.zip", "XS", "S", "M", "XL")


@pytest.fixture(scope="module")
def module(fit):
    return exported_module(fit)


def with_data(fit, output):
    return ["export", fit, "--format=python", "--max-inline=0", "--output", output]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@given(st.lists(TEXTS, min_size=1, max_size=4, unique=True), TEXTS, TEXTS)
def test_any_text_stays_data(texts, column, name):
    code = Code(Levels(column, texts), np.arange(len(texts) + 2.0))
    source, names = whole_module([Feature.of(name, code)]), {}
    assert source.isascii()
    exec(source, names)
    found = [names["transform"]({column: text}) for text in [*texts, None, "new"]]
    assert found == [{name: place} for place in code.values]


def test_it_runs_anywhere_with_the_standard_library_alone(fit, tmp_path):
    output = tmp_path / "a [b]" / 'it\'s """{x}\\\né*.py'
    run(*with_data(fit, output))
    moved = output.parent.rename(tmp_path / "moved")
    (moved / output.name).rename(moved / "features.py")
    code = (
        "import os, sys; sys.path.append('moved'); import features; os.chdir('..')\n"
        f"print(features.transform({ROW}))"
    )
    shown = subprocess.check_output([sys.executable, "-I", "-S", "-c", code], cwd=tmp_path)
    assert ast.literal_eval(shown.decode()) == FEATURES


def test_a_small_fit_is_one_file_which_may_be_printed(fit, tmp_path):
    run(*with_data(fit, output := tmp_path / "features.py"))
    run("export", fit, "--format=python", "-o", output)
    assert contents(tmp_path) == {"features.py": run("export", fit, "--format=python").encode()}


def test_a_single_fitted_table_with_its_options(fit, tmp_path):
    pq.write_table(TableEncoder.load(fit).fit_.tables["orderings"], path := tmp_path / "t.parquet")
    transform = exported_module(path, "--scale", "--unknown-code=-1").transform
    assert [transform({"size": it}) for it in "ML"] == [{"size_ord": 0.5}, {"size_ord": -1}]


def test_keys_may_be_extra_or_in_another_case(module):
    assert (("size", "Price"), tuple(FEATURES)) == (module.COLUMNS, module.FEATURES)
    row = {"price": 2, 7: [], "SIZE": "S", "size": "M"}
    assert list(module.transform(row).items()) == list(FEATURES.items())
    assert module.transform(pd.Series(ROW)) == FEATURES
    assert row == {"price": 2, 7: [], "SIZE": "S", "size": "M"}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({}, "no key 'size', 'Price'"),
        (defaultdict(int, size="M"), "no key 'Price'"),
        ([ROW], "Give one row, as a dict"),
        (ROW | {"Price": "2,5"}, "'Price' is encoded as numbers, but holds '2,5'"),
        (ROW | {"Price": np.timedelta64(2, "ns")}, "'Price' holds a value of type timedelta64"),
        (ROW | {"size": np.array(["M"])}, "'size' holds a value of type ndarray"),
    ],
)
def test_a_row_that_cannot_be_read_is_an_error(module, row, cause):
    with pytest.raises(module.RowError, match=cause):
        module.transform(row)


def test_a_new_value_of_a_scale_is_nan_with_a_warning(module):
    with pytest.warns(module.NewValueWarning, match="'size' has a value that the fit lacks"):
        assert math.isnan(module.transform(ROW | {"size": "L"})["size_ord"])


def test_threads_share_a_module(module):
    rows = [{"size": ["S", "M", "XL"][n % 3], "Price": n} for n in range(2000)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(module.transform, rows))
    assert found == [{"size_ord": n % 3, "Price": n} for n in range(2000)]


def test_data_that_is_missing_or_of_another_export_is_noticed(fit, refit, tmp_path):
    run(*with_data(fit, output := tmp_path / "features.py"))
    run(*with_data(refit, tmp_path / "other.py"))
    own, other = sorted(tmp_path.glob("*.bin"))
    other.replace(own)
    with pytest.raises(ImportError, match="is damaged, or is of another export"):
        imported(output)
    own.unlink()
    with pytest.raises(ImportError, match="Copy the data file"):
        imported(output)


def test_an_export_in_the_same_second_is_not_hidden_by_bytecode(fit, refit, tmp_path):
    output = tmp_path / "features.py"
    for path, code in [(fit, 1), (refit, 2)]:
        run(*with_data(path, output))
        os.utime(output, (0, 0))
        assert imported(output).transform(ROW)["size_ord"] == code
        py_compile.compile(output)


def test_an_export_removes_only_the_data_that_nothing_reads(fit, refit, tmp_path):
    output, kept = tmp_path / "features.py", tmp_path / "last_week.py"
    (tmp_path / "features.0123abcd.bin").write_text("the user's")
    run(*with_data(fit, output))
    output.rename(kept)
    run(*with_data(refit, output))
    assert [imported(path).transform(ROW)["size_ord"] for path in (kept, output)] == [1, 2]
    kept.unlink()
    run(*with_data(refit, output))
    assert len(list(tmp_path.glob("*.bin"))) == 2
    assert (tmp_path / "features.0123abcd.bin").read_text() == "the user's"


@pytest.mark.parametrize("pattern", ["*.py", "*.bin"])
def test_an_export_overwrites_no_file_of_the_users(fit, tmp_path, pattern):
    run(*with_data(fit, output := tmp_path / "features.py"))
    next(tmp_path.glob(pattern)).write_text("the user's")
    before = contents(tmp_path)
    assert "which no export wrote" in refusal(*with_data(fit, output))
    assert contents(tmp_path) == before


@pytest.mark.parametrize("suffix", [".py", ".bin"])
def test_a_failed_export_leaves_the_earlier_pair(fit, refit, tmp_path, monkeypatch, suffix):
    run(*with_data(fit, output := tmp_path / "features.py"))
    before, replace = contents(tmp_path), Path.replace

    def on_a_full_disk(draft, target):
        if target.suffix == suffix:
            raise OSError("No space left on device")
        replace(draft, target)

    monkeypatch.setattr(Path, "replace", on_a_full_disk)
    assert "No space left" in refusal(*with_data(refit, output))
    assert contents(tmp_path) == before


def test_a_loaded_fit_transforms_without_torch(tmp_path):
    rows = pd.DataFrame({"size": ["S", "M", "XL"] * 50, "shop": np.arange(150) % 7})
    encoder = TableEncoder({"size": "scale", "shop": "id"}).fit(rows, np.sin(np.arange(150)))
    encoder.save(tmp_path / "fit.zip")
    code = """import sys
from bertsort_sql import TableEncoder
features = TableEncoder.load("fit.zip").transform([["M", 3]])
print(features[0, 0], {"torch", "transformers", "onnxruntime"} & sys.modules.keys())"""
    shown = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert shown == "1.0 set()\n"
