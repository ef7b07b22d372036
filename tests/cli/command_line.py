"""Runs `bertsort-sql` in this process, which saves starting Python each time."""

from functools import cache

from typer import testing
from typer.testing import CliRunner

from bertsort_sql.cli.app import app
from bertsort_sql.errors import BertsortError

# Or each run would build every command anew, which takes longer than a small `encode` does.
testing._get_command = cache(testing._get_command)


def run(*arguments):
    """What a command that succeeds prints on standard output."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def finding(*arguments):
    """What `diff` or `check` prints when it finds something."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 1, result.output
    return result.stdout


def refusal(*arguments):
    """The message with which a command gives up."""
    error = CliRunner().invoke(app, list(map(str, arguments))).exception
    assert isinstance(error, BertsortError), error
    return str(error)
