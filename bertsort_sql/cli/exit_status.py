"""For a command whose status 1 is an answer, as diff(1)'s is. Its errors get 2."""

import sys
import traceback
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import typer

from bertsort_sql.errors import BertsortError

P = ParamSpec("P")


def exits_as_diff_does(command: Callable[P, bool]) -> Callable[P, None]:
    """`command` returns whether it found anything."""

    @wraps(command)
    def run(*arguments: P.args, **options: P.kwargs) -> None:
        try:
            has_found = command(*arguments, **options)
        except BertsortError as error:
            print(f"Error: {error}", file=sys.stderr)
            raise typer.Exit(2) from None
        except Exception:  # Python's own status for it is 1
            traceback.print_exc()
            raise typer.Exit(2) from None
        raise typer.Exit(int(has_found))

    return run
