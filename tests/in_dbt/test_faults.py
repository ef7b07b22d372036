"""Interruptions and rival processes, through dbt and SQL, with a real model at work."""

import signal
import subprocess
import sys

import duckdb
import pytest

PAPER = {"method": "paper", "model": "small"}
# 'heat' sorts at once. By the paper's method 'slow' takes many minutes, so a signal always finds
# it running, and a process that ends within PATIENCE was stopped.
PATIENCE = 90
HEAT = ["cold", "hot", "warm"]
SLOW = [f"{a}{b}ward" for a in "bcdfghjklmnprstvwxyz" for b in "aeiouy"]
SORT = f"""
import sys, duckdb, bertsort_sql
connection = duckdb.connect(sys.argv[1], read_only=True)
bertsort_sql.register(connection, stop_on_ctrl_c=True, **{PAPER})
for column in sys.argv[2:]:
    print(connection.sql(f"select bert_sort_agg({{column}}) from raw").fetchall(), flush=True)
"""


@pytest.fixture(autouse=True)
def ctrl_c_is_heard():
    """A shell's background job ignores SIGINT, and so would every process that it starts."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


def create_raw(database):
    with duckdb.connect(database) as connection:
        connection.execute(
            "create table raw as select '1 kg' as load, unnest(?) as heat, unnest(?) as slow",
            [HEAT, SLOW],
        )


def signal_at(process, progress, signal_number):
    """Send the signal once the process reports this progress. Returns its output until then."""
    output = ""
    try:
        while progress not in output:
            line = process.stdout.readline()
            assert line, output
            output += line
        process.send_signal(signal_number)
        process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    assert process.returncode != 0
    return output


def test_ctrl_c_and_kill_keep_the_table_and_the_finished_sorts(project):
    def fit(*columns):
        project.write_models(orderings=f"{{{{ bertsort_sql.orderings('raw', {list(columns)}) }}}}")

    create_raw(project.database)
    project.write_profile(plugin=PAPER)
    fit("load")
    project.dbt("run")
    before = project.query("from orderings")

    fit("load", "heat", "slow")
    for signal_number in (signal.SIGINT, signal.SIGKILL):
        signal_at(project.start("run"), "sorting column 'slow'", signal_number)
        assert project.query("from orderings") == before

    fit("load", "heat")
    project.forbid_torch()
    project.dbt("run")
    assert project.query("select count(rank) from orderings where column_name = 'heat'") == [(3,)]


def start_sql(database, *columns):
    command = [sys.executable, "-c", SORT, database, *columns]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def test_two_processes_on_a_read_only_database_share_a_sort_and_ctrl_c_stops_one(
    tmp_path, sort_cache
):
    database = tmp_path / "shop.duckdb"
    create_raw(database)
    before = database.read_bytes()
    brief, stopped = start_sql(database, "heat"), start_sql(database, "heat", "slow")
    answer = brief.communicate()[0].splitlines()[-1]
    assert all(value in answer for value in HEAT)

    assert answer in signal_at(stopped, "sorting the list", signal.SIGINT)
    assert len(list(sort_cache.rglob("*.json"))) == 1
    assert database.read_bytes() == before
