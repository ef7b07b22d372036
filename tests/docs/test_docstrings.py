"""Runs the examples in the package's docstrings."""

import doctest
from importlib import import_module

import pytest

import bertsort_sql
from tests.dbt_project import REPOSITORY

MODULES = [
    ".".join(path.relative_to(REPOSITORY).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(REPOSITORY.glob("bertsort_sql/**/*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_hold(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = doctest.testmod(import_module(module), verbose=False)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("name", bertsort_sql.__all__)
def test_a_public_name_has_an_example(name):
    public = getattr(bertsort_sql, name)
    is_error = isinstance(public, type) and issubclass(public, Exception)
    assert is_error or ">>> " in public.__doc__
