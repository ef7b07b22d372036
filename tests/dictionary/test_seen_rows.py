"""An online fit knows its old rows again, even from a sample of them."""

import pytest

from bertsort_sql.errors import DataError
from bertsort_sql.sources.duckdb_rows import DuckDbSource
from tests.dictionary.fitting import Warehouse, sales


@pytest.fixture
def sampled(monkeypatch):
    monkeypatch.setattr(DuckDbSource, "most_seen_rows", 300)
    return Warehouse(watermark="day").fit("day < 3").fit("day < 8")


def test_the_record_stays_small_and_equals_that_of_one_fit(sampled):
    record = "select seen_hashes, seen_one_in from weights where kind = 'model'"
    ((hashes, one_in),) = sampled.query(record)
    assert (len(hashes), one_in) == (pytest.approx(200, rel=0.2), 8)
    assert Warehouse(watermark="day").fit("day < 8").query(record) == [(hashes, one_in)]


def test_a_sample_finds_a_partial_reload(sampled):
    sampled.load("select * replace (if(day >= 6, day + 10, day) as day) from sales")
    with pytest.raises(DataError, match="learned twice"):
        sampled.fit()


def test_a_sample_estimates_late_rows_among_deletes(sampled, capsys):
    sampled.load("select * replace (if(day = 8, 5, day) as day) from sales").fit("day > 2")
    assert sampled.metric("rows_late")[None] == pytest.approx(200, rel=0.4)
    assert ": about " in capsys.readouterr().err


def test_a_few_updated_rows_draw_a_warning(capsys):
    warehouse = Warehouse(watermark="day").fit("day < 5")
    warehouse.load("select * replace (if(sale_id < 20, 9, day) as day) from sales").fit()
    assert "20 rows past the watermark" in capsys.readouterr().err


def test_rows_that_are_alike_by_chance_are_no_reload():
    rows = sales(n_customers=5).assign(shop=lambda rows: rows.sale_id % 20)
    warehouse = Warehouse(rows, watermark="day", fold_key="shop").fit("day < 5").fit("day >= 5")
    assert sum(warehouse.weights(field="n_rows").values()) == 2000


def test_a_table_of_format_1_says_that_it_cannot_tell(capsys):
    warehouse = Warehouse(watermark="day").fit("day < 5")
    for column in ("seen_hashes", "seen_counts", "seen_one_in"):
        warehouse.query(f"alter table weights drop {column}")
    warehouse.query("update weights set format_version = 1")
    warehouse.fit("day >= 5")
    assert "too old to tell" in capsys.readouterr().err
