import pytest

from tests.warehouse.lookups import Lookup


@pytest.fixture
def lookup():
    return Lookup()
