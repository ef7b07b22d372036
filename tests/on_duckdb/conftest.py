import pytest

from tests.on_duckdb.lookups import Lookup


@pytest.fixture
def lookup():
    return Lookup()
