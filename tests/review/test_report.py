"""What `report` finds in a database. These tests need no browser."""

import json
from html.parser import HTMLParser

import duckdb
import pytest

from bertsort_sql.errors import SettingsError
from bertsort_sql.review.page import write_report
from bertsort_sql.tables.lookup import as_arrow, write_state
from tests.cli.command_line import refusal, run
from tests.dbt_project import REPOSITORY
from tests.lookup.lookups import Lookup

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
        connection.from_arrow(as_arrow(lookup.rows)).create("orderings")
        # A stored table with a network, since training one would load torch.
        stored = connection.read_parquet(f"{REPOSITORY}/tests/stored_formats/v3/id_weights.parquet")
        stored.select("* replace (replace(id, 'c', '<b>') as id)").create("weights")
    return folder / "shop.duckdb"


@pytest.fixture(scope="module")
def page(database):
    run("report", database, "--output", database.with_suffix(".html"))
    return Page(database.with_suffix(".html").read_text(encoding="utf-8"))


def test_unsure_orders_come_first(page):
    assert page.texts.index("b_day") < page.texts.index("a_load")


def test_it_shows_passed_over_columns_weights_and_loss_curves(page):
    assert {"id", "7 IDs", "<b>6", "<b>0"} <= set(page.texts)
    assert {"rect", "polyline"} <= set(page.tags)
    assert {"Network and weights together", "Final fit of the weights"} <= set(page.texts)


def test_values_stay_text_and_nothing_is_fetched(page):
    assert {HOSTILE, "<i>"} <= set(page.texts)
    assert not {"link", "img", "iframe"} & set(page.tags)
    assert page.tags.count("script") == 2  # its data, and its own script
    assert not {"src", "href"} & page.attributes


def test_refusals(database, tmp_path):
    duckdb.connect(tmp_path / "empty.duckdb").close()
    assert "Run dbt first" in refusal("report", tmp_path / "empty.duckdb")
    assert "There is no file" in refusal("report", tmp_path / "absent.duckdb")
    (tmp_path / "data.csv").write_text("size\nS\n")
    assert "run `encode` on it" in refusal("report", tmp_path / "data.csv")
    (tmp_path / "saved.csv").write_text("column_name,value,rank,decision\n")
    assert "is an overrides file" in refusal("report", tmp_path / "saved.csv")
    assert "ends in .html" in refusal("report", database, "--output", database)
    assert "Cannot write" in refusal("report", database, "--output", database / "page.html")


def reviews(tmp_path, *statements):
    """The data of each review, for a lookup table that was fitted on a table called `parcels`."""
    lookup = Lookup()
    lookup.fit(["1 kg", "2 kg"], overrides={"x": ["2 kg", "1 kg"]})
    rows = [row.but(state=write_state({"sources": ["parcels"]})) for row in lookup.rows]
    with duckdb.connect(tmp_path / "shop.duckdb") as connection:
        connection.from_arrow(as_arrow(rows)).create("orderings")
        for statement in statements:
            connection.execute(statement)
    run("report", tmp_path / "shop.duckdb", "--output", tmp_path / "page.html")
    texts = Page((tmp_path / "page.html").read_text(encoding="utf-8")).texts
    return [json.loads(text) for text in texts if text.startswith('{"cards"')]


LOADS = "select unnest(['1 kg', '1 kg', '2 kg', null]) as x"
UNKNOWN = [None, None]


@pytest.mark.parametrize(
    ("statement", "rows"),
    [
        (f"create view parcels as {LOADS}", [1, 2]),
        (f"create table letters as {LOADS}", UNKNOWN),
        (f"create table parcels as {LOADS} union all select '9 kg'", UNKNOWN),
        ("create table parcels as select 1 as y", UNKNOWN),
        (
            f"create table parcels as {LOADS}; create schema b; create view b.parcels as {LOADS}",
            UNKNOWN,
        ),
        (f"copy ({LOADS}) to 'x.csv'; create view parcels as from 'x.csv'", UNKNOWN),
    ],
)
def test_rows_are_counted_only_where_the_source_is_certain(tmp_path, statement, rows):
    (review,) = reviews(tmp_path, statement)
    assert [value["rows"] for value in review["cards"][0]["values"]] == rows


def test_each_lookup_table_saves_its_own_file_with_its_seeds_rows(tmp_path):
    other, own = reviews(
        tmp_path,
        "create table letters as select * replace ('y' as column_name) from orderings",
        """create table ours as from (values ('x', '2 kg', 0, 'Ann'), ('z', '+', 0, 'Bo'))
            as given(column_name, value, rank, decision)""",
    )
    assert (own["file_name"], other["file_name"]) == ("ours.csv", "letters_overrides.csv")
    assert own["header"][3:] == ["decision", "own_decision"]
    assert dict(own["earlier"])["z"] == [["z", "%_+", "0", "", "Bo"]]
    assert [line[:3] for line in dict(other["earlier"])["y"]] == [
        ["y", "2 kg", "0"],
        ["y", "1 kg", "1"],
    ]
    with pytest.raises(SettingsError, match="has 2 lookup tables"):
        write_report(tmp_path / "shop.duckdb", tmp_path / "page.html", tmp_path / "ours.csv")
