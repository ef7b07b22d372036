"""Interruptions and rival processes, through dbt and SQL, with a real model at work."""

import signal
import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pytest

import bertsort_sql

PAPER = {"method": "paper", "model": "small"}
# 'heat' sorts at once. By the paper's method 'slow' takes many minutes, so a signal always finds
# it running, and a process that ends within PATIENCE was stopped.
PATIENCE = 90
LOADING = "loading distilbert"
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


def read_until(process, progress):
    output = ""
    while progress not in output:
        line = process.stdout.readline()
        assert line, output
        output += line
    return output


@contextmanager
def ended_by(signal_number, process):
    """Sends the signal as the block ends."""
    try:
        yield process
        process.send_signal(signal_number)
        process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    assert process.returncode != 0


def test_ctrl_c_and_kill_keep_the_table_and_the_finished_sorts(project):
    def fit(*columns):
        project.write_models(orderings=f"{{{{ bertsort_sql.orderings('raw', {list(columns)}) }}}}")

    create_raw(project.database)
    project.write_profile(plugin=PAPER)
    fit("load")
    project.dbt("run")
    before = project.query("from orderings")

    fit("load", "heat", "slow")
    # Ctrl-C must reach a sort that is under way. For a kill, any moment within the fit will do.
    moments = {signal.SIGINT: "sorting column 'slow'", signal.SIGKILL: LOADING}
    for signal_number, progress in moments.items():
        with ended_by(signal_number, project.start("run")) as process:
            read_until(process, progress)
        assert project.query("from orderings") == before

    fit("load", "heat")
    project.forbid_torch()
    project.dbt("run")
    assert project.query("select count(rank) from orderings where column_name = 'heat'") == [(3,)]


def test_two_processes_on_a_read_only_database_share_a_sort_and_ctrl_c_stops_one(
    tmp_path, sort_cache
):
    database = tmp_path / "shop.duckdb"
    create_raw(database)
    before = database.read_bytes()
    command = [sys.executable, "-c", SORT, database, "heat", "slow"]
    other = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    with ended_by(signal.SIGINT, other), duckdb.connect(database, read_only=True) as connection:
        read_until(other, LOADING)  # It has begun on 'heat', so this process waits for its answer.
        bertsort_sql.register(connection, **PAPER)
        answer = connection.sql("select bert_sort_agg(heat) from raw").fetchall()
        assert sorted(answer[0][0]) == HEAT
        assert str(answer) in read_until(other, "sorting the list")
    assert len(list(sort_cache.rglob("*.json"))) == 1
    assert database.read_bytes() == before
