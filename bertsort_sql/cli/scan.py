"""`bertsort-sql scan`: the search that `orderings` makes, on a file and with nothing stored."""

import json
from typing import Annotated, Any

import typer

from bertsort_sql.cli import options as o
from bertsort_sql.cli.advice import two_valued_advice
from bertsort_sql.cli.terminal import describe_near_misses, describe_scales, scales_of, shown
from bertsort_sql.files.fit import SHARING, FitOptions, fit_values
from bertsort_sql.lookup.summary import ColumnSummary, summarise


def scan(
    file: o.File,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    overrides: o.Overrides = None,
    *,
    arguments: o.Fitting,
    reading: o.Reading,
    settings: o.Sorting,
) -> None:
    """Find a table's scales, and print the dbt models that encode them."""
    from bertsort_sql.files.readers.table_file import open_table  # slow to import

    source, arguments = open_table(file, reading), SHARING | arguments
    options = FitOptions(settings, arguments, overrides=overrides)
    columns = summarise(fit_values(source, options).rows)
    if as_json:
        print(json.dumps(_findings(columns), indent=2))
        return
    print(_describe(columns))
    if pairs := two_valued_advice(source, columns, settings):
        print(f"\n{pairs}")
    if ordinal := [column for column in columns if not column.is_passed_over]:
        from bertsort_sql.cli.recipe import recipe

        print(f"\n{recipe(source, ordinal, arguments, overrides)}")


def _describe(columns: list[ColumnSummary]) -> str:
    others = [
        f"  {shown(column.name)}: {column.notes[0]}"
        for column in columns
        if column.is_passed_over and not column.is_near_miss
    ]
    passed_over = "\n".join(["Passed over:", *others]) if others else ""
    parts = [describe_scales(columns), describe_near_misses(columns), passed_over]
    return "\n\n".join(filter(None, parts))


def _findings(columns: list[ColumnSummary]) -> dict[str, Any]:
    passed_over = [
        {
            "column": column.name,
            "reason": column.notes[0],
            "score": column.score,
            "is_near_miss": column.is_near_miss,
        }
        for column in columns
        if column.is_passed_over
    ]
    return {"scales": list(map(_scale, scales_of(columns))), "passed_over": passed_over}


def _scale(columns: list[ColumnSummary]) -> dict[str, Any]:
    first = columns[0]
    return {
        "name": first.scale_name or first.name,
        "columns": [column.name for column in columns],
        "order": [step.label for step in first.steps],
        "ranks": {
            v: step.rank for step in first.steps for v in [step.label, *step.other_spellings]
        },
        "non_answers": first.non_answers,
        "methods": first.methods,
        "confidence": first.confidence,
        "is_confident": first.is_confident,
        "notes": first.notes,
    }
