"""The second opinion through a search, the estimator, the command line and dbt."""

import json

import pandas as pd
import pytest
from typer.testing import CliRunner

import bertsort_sql
from bertsort_sql import BertSortEncoder
from bertsort_sql.cli.app import app
from tests.ordering.chat.chat_server import ChatServer

pytestmark = pytest.mark.filterwarnings("ignore::bertsort_sql.errors.BertsortWarning")

TIERS = ["Tier 1", "Tier 2", "Tier 3"]
PEOPLE = ["Amara Okafor", "Erik Lindqvist", "John Smith"]
TABLE = pd.DataFrame({"tier": TIERS, "size": ["S", "M", "L"], "owner": PEOPLE})


@pytest.fixture
def server():
    with ChatServer() as server:
        yield server


def test_a_search_sends_only_its_unsure_scales_and_a_list_of_columns_more(server):
    settings = server.settings | {"model": "small"}
    codes = BertSortEncoder(**settings).set_output(transform="pandas").fit_transform(TABLE)
    assert codes["tier"].tolist() == [2, 1, 0]
    assert server.sets == [TIERS, TIERS]
    BertSortEncoder(columns=list(TABLE), **settings).fit(TABLE)
    assert server.sets == [PEOPLE, PEOPLE, TIERS, TIERS]


def test_columns_that_are_only_tried_as_one_or_are_no_scales_are_not_sent(server):
    table = pd.DataFrame({"a": TIERS, "b": ["Tier 2", "Tier 3", "Tier 4"]})
    BertSortEncoder(not_scales=["b"], **server.settings).fit(table)
    assert server.sets == [TIERS, TIERS]


def test_a_near_miss_is_looked_at_again_once_there_is_a_chat_model(server, monkeypatch):
    monkeypatch.setattr("bertsort_sql.ordering.chat.second_opinion.NEAR_MISS", 1e-9)
    encoder = BertSortEncoder(model="small").fit(TABLE)
    encoder.set_params(**server.settings).partial_fit(TABLE)
    assert server.sets == [PEOPLE, PEOPLE]
    rows = encoder.table_.to_pylist()
    assert {row["method"] for row in rows if row["column_name"] == "owner"} == {"chat"}
    assert [row["value"] for row in rows if row["column_name"] == "tier"] == TIERS


def test_python_functions(server):
    assert bertsort_sql.sort(TIERS, **server.settings) == TIERS[::-1]


def test_the_command_line(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE[["tier", "size"]].to_csv("plans.csv", index=False)

    def run(*arguments):
        chat = ["--chat-url", server.settings["chat_url"], "--chat-model", "mock"]
        done = CliRunner().invoke(app, [*arguments, *chat], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    assert json.loads(run("sort", "--json", *TIERS))["method"] == "chat"
    assert json.loads(run("scan", "plans.csv", "--json"))["scales"][0]["order"] == TIERS[::-1]
    run("encode", "plans.csv", "--output", "coded.csv")
    assert pd.read_csv("coded.csv")["tier_ord"].tolist() == [2, 1, 0]
    run("fit", "plans.csv", "--seed", "ranks.csv")
    assert "tier,Tier 3,0," in (tmp_path / "ranks.csv").read_text()
    assert len(server.requests) == 4  # with no hint, and with the column's


def test_dbt(server, project):
    project.env["BERTSORT_CHAT_API_KEY"] = "sk-in-no-file"
    project.write_profile(plugin=server.settings)
    fit = "{{ bertsort_sql.orderings(ref('plans')%s) }}"
    project.write_models(
        plans=f"select unnest({TIERS}) as tier",
        asked=fit % "",
        other=fit % ", chat_model='other'",
        private=fit % ", chat_url=''",
    )
    output = project.dbt("run", "--log-level-file", "debug")
    query = "select value, method, model from %s where rank = 0"
    assert [project.query(query % name)[0] for name in ("asked", "other", "private")] == [
        ("Tier 3", "chat", "mock"),
        ("Tier 3", "chat", "other"),
        ("Tier 1", "quantity", None),
    ]
    assert "sent 1 set to mock" in output
    assert {r["headers"]["authorization"] for r in server.requests} == {"Bearer sk-in-no-file"}
    files = [file for file in project.folder.rglob("*") if file.is_file()]
    assert not any(b"sk-in-no-file" in file.read_bytes() for file in files)
