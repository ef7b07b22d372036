"""The nights of tests/nights, on PostgreSQL and Spark."""

import pytest

from tests.nights import codes, means, moments


@pytest.fixture(scope="class", params=["postgres", "spark"])
def engine(request, engines, spark):
    yield engines[request.param]
    spark.conf.set("spark.sql.session.timeZone", "UTC")
    spark.conf.unset("spark.sql.ansi.enabled")


class TestMoments(moments.Moments):
    @pytest.fixture(scope="class")
    @classmethod
    def night(cls, tmp_path_factory, engine):
        return moments.build(tmp_path_factory.mktemp("moments"), engine)


class TestCodes(codes.Codes):
    @pytest.fixture(scope="class")
    @classmethod
    def nights(cls, tmp_path_factory, engine):
        return codes.build(tmp_path_factory.mktemp("codes"), engine)


class TestMeans(means.Means):
    @pytest.fixture(scope="class")
    @classmethod
    def nights(cls, tmp_path_factory, engine):
        return means.build(tmp_path_factory.mktemp("means"), engine)
