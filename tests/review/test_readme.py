import csv
import re

from tests.cli.command_line import run
from tests.dbt_project import REPOSITORY


def test_the_opening_table_is_what_the_opening_command_gives(tmp_path, monkeypatch):
    readme = (REPOSITORY / "README.md").read_text(encoding="utf-8")
    command = re.search(r"^bertsort-sql (encode .*)", readme, re.MULTILINE)[1]
    table = re.search(r"(^\|.*\n)+", readme, re.MULTILINE)[0]
    header, _, *rows = (line.strip("| ").split(" | ") for line in table.splitlines())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "seeds").symlink_to(REPOSITORY / "seeds")
    run(*command.split(), "--model=small")
    with open("coded.csv", encoding="utf-8", newline="") as file:
        coded = [[row[name] for name in header] for row in csv.DictReader(file)]
    assert rows
    assert [row for row in rows if row not in coded] == []
