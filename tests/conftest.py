import gc

import pytest
from dbt_common.tests import enable_test_caching
from hypothesis import settings

from bertsort_sql.support.console import print_log
from tests.dbt_project import DbtProject
from tests.lookup.lookups import Lookup

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40)
settings.load_profile("seeded")
print_log()
# Both speed up dbt where it runs in this process: it parses each macro once, and the collector
# stops walking torch's objects after every few hundred of dbt's.
enable_test_caching()
gc.set_threshold(100_000)


@pytest.fixture(autouse=True)
def sort_cache(tmp_path, monkeypatch):
    """Keeps every test out of the user's own cache."""
    folder = tmp_path / "sort_cache"
    monkeypatch.setenv("BERTSORT_CACHE_DIR", str(folder))
    return folder


@pytest.fixture
def project(tmp_path):
    return DbtProject(tmp_path / "shop")


@pytest.fixture
def lookup():
    return Lookup()
