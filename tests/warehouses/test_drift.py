"""On other engines too, the profile and its test give what Python does."""

import pytest

from tests.drift.nights import SameAsPython, Shop
from tests.warehouses.engines import WITH_DBT, on

pytestmark = pytest.mark.filterwarnings("ignore::bertsort_sql.BertsortWarning")


@pytest.fixture(scope="module")
def new_shop(tmp_path_factory, engine):
    return lambda: Shop(tmp_path_factory.mktemp("shop"), engine)


@on(*WITH_DBT, but=["duckdb", "fusion", "spark", "trino"])
class TestSameAsPython(SameAsPython):
    pass
