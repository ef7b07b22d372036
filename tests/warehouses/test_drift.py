"""On other engines too, the profile and its test give what Python does."""

import pytest

from tests.drift.nights import PLANTED, SameAsPython, Shop, planted
from tests.drift.sales import profile_call, sales
from tests.nights.nightly import raw
from tests.warehouses.engines import WITH_DBT, on

pytestmark = pytest.mark.filterwarnings("ignore::bertsort_sql.BertsortWarning")


@pytest.fixture(scope="module")
def new_shop(tmp_path_factory, engine):
    return lambda: Shop(tmp_path_factory.mktemp("shop"), engine)


@on(*WITH_DBT, but=["duckdb", "fusion", "spark", "trino"])
class TestSameAsPython(SameAsPython):
    pass


@on("fusion")
def test_fusion_tells_drift_from_a_quiet_night(engine, new_shop):
    shop, old, new = new_shop(), sales(range(28)), sales(range(28, 35))
    shop.load(drift_sales=old)
    shop.project.write_models(profile=profile_call(raw("drift_sales"), old))
    shop.watch("quiet", new)
    shop.watch("drifted", planted(new, PLANTED["first"]))
    outcomes = engine.run(shop.project, "build").outcomes
    assert (outcomes["in_quiet"][1], outcomes["in_drifted"][1]) == ("Pass", "Warn")
