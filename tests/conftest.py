import gc
import os
from functools import cache

import parsedatetime
import pytest
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.tests import enable_test_caching
from hypothesis import settings

from bertsort_sql.support.console import print_log
from tests.dbt_project import DbtProject
from tests.lookup.lookups import Lookup

os.environ["DO_NOT_TRACK"] = "1"
pytest.register_assert_rewrite("tests.nights", "tests.drift")  # whose classes several files run
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40)
settings.load_profile("seeded")
print_log()

# What follows speeds up dbt where it runs in this process. Its own cache goes by a macro's text.
enable_test_caching()
# The collector would walk torch's objects after every few hundred of dbt's.
gc.set_threshold(100_000)
# Each command would search every loaded module, many times, for a name to put in a warning.
BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")
# The result of each query would build the patterns of English dates anew.
parsedatetime.Constants = cache(parsedatetime.Constants)

SLOW = ("docs", "in_dbt", "nights", "macros", "review", "seed", "stored_formats")


def pytest_collection_modifyitems(items):
    """The slow files go first, so that neither worker is left alone with one at the end."""
    items.sort(key=lambda item: not item.nodeid.removeprefix("tests/").startswith(SLOW))


@pytest.fixture(autouse=True, scope="module")
def sort_cache_of_fixtures(tmp_path_factory):
    """A module's fixtures run before `sort_cache` does."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BERTSORT_CACHE_DIR", str(tmp_path_factory.mktemp("sort_cache")))
        yield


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
