"""The HTML report, on a lookup table and a weights table fitted without dbt."""

from html.parser import HTMLParser

import duckdb
import pyarrow as pa
import pytest

from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.engines.duckdb_rows import train_on_duckdb
from tests.on_duckdb.command_line import refusal, run
from tests.on_duckdb.lookups import Lookup

HOSTILE = "<script>alert('x')</script> {{ 7 * 7 }}"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= dict(attributes).keys()

    def handle_data(self, data):
        self.texts.append(data.strip())


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    lookup = Lookup(cache_dir=folder)
    lookup.connection.execute("""
        create table source as select
            unnest(['1 kg', '2 kg', '?']) as a_load,
            unnest(['03/04/2024', '04/03/2024']) as b_day,
            unnest(['plain']) as "<i>",
            1 as id
    """)
    lookup.fit_table(overrides={"<i>": ["plain", HOSTILE]})
    with duckdb.connect(folder / "shop.duckdb") as connection:
        connection.register("fitted", pa.Table.from_pylist([r.model_dump() for r in lookup.rows]))
        connection.execute("create table orderings as from fitted")
        sales = connection.sql("""
            select i, '<b>' || i % 20 as customer, i % 7 as price, i % 20 + sin(i) as margin
            from range(600) as numbers(i)
        """)
        settings = {"target": "margin", "ids": ["customer"], "fold_key": "i", "numeric": ["price"]}
        train_on_duckdb(connection, sales, DictionarySettings.parse(settings)).to_table("weights")
    return folder / "shop.duckdb"


@pytest.fixture(scope="module")
def page(database):
    run("report", database, "--output", database.with_suffix(".html"))
    return Page(database.with_suffix(".html").read_text(encoding="utf-8"))


def test_doubtful_orders_come_first_with_an_override_to_paste(page):
    assert page.texts.index("b_day") < page.texts.index("a_load")
    (override,) = (text for text in page.texts if text.startswith("overrides="))
    given = eval(override.removeprefix("overrides="))
    assert given.keys() == {"b_day"}
    assert sorted(given["b_day"].values()) == [0, 1]


def test_it_shows_passed_over_columns_weights_and_loss_curves(page):
    assert {"not text: INTEGER", "20 IDs", "<b>19", "<b>0"} <= set(page.texts)
    assert {"rect", "polyline"} <= set(page.tags)


def test_values_stay_text_and_nothing_is_fetched(page):
    assert {HOSTILE, "<i>"} <= set(page.texts)
    assert not {"script", "link", "img", "iframe"} & set(page.tags)
    assert not {"src", "href"} & page.attributes


def test_refusals(database, tmp_path):
    duckdb.connect(tmp_path / "empty.duckdb").close()
    assert "Run dbt first" in refusal("report", tmp_path / "empty.duckdb")
    assert "There is no file" in refusal("report", tmp_path / "absent.duckdb")
    assert "ends in .html" in refusal("report", database, "--output", database)
    assert "Cannot write" in refusal("report", database, "--output", tmp_path / "no/page.html")
