"""A script can tell a command's answer from its failure."""

import pytest
import typer
from typer.testing import CliRunner

from bertsort_sql.cli.exit_status import exits_as_diff_does
from bertsort_sql.cli.options import Dbt, with_groups
from bertsort_sql.errors import DataError


@exits_as_diff_does
def command(outcome: str, *, dbt: Dbt) -> bool:
    if outcome == "refused":
        raise DataError(f"No {dbt.target}.")
    return {"same": False, "changed": True}[outcome]


@pytest.mark.parametrize(
    ("outcome", "status", "said"),
    [("same", 0, ""), ("changed", 1, ""), ("refused", 2, "Error: No dev."), ("bug", 2, "KeyError")],
)
def test_only_an_answer_exits_with_1(outcome, status, said):
    app = typer.Typer()
    app.command()(with_groups(command))
    result = CliRunner().invoke(app, [outcome, "--target=dev"])
    assert result.exit_code == status
    assert said in result.stderr
