"""Follows docs/how-to/use-another-warehouse.md."""

from tests.dbt_project import publish
from tests.docs.reader import Reader, examples


def test_the_walk(engines, tmp_path):
    server = engines["postgres"].server
    (tmp_path / "shop").mkdir()
    reader = Reader(tmp_path / "shop", publish(tmp_path / "bertsort_sql.git"))
    reader.env |= {
        "PGHOST": server.host,
        "PGPORT": str(server.port),
        "PGUSER": server.user,
        "PGPASSWORD": server.password,
        "PGDATABASE": server.database,
    }
    reader.follow(examples("how-to/use-another-warehouse.md"))
    assert engines["postgres"].rows("select count(*) as n from shop.sale_features") == [{"n": 2000}]
