"""`bertsort-sql scan`: the search that `orderings` makes, on a file and with nothing stored."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from bertsort_sql.cli import options as o
from bertsort_sql.cli.advice import two_valued_advice
from bertsort_sql.cli.terminal import describe_near_misses, describe_scales, scales_of, shown
from bertsort_sql.files.readers.options import ReadOptions
from bertsort_sql.files.seed_fit import SeedJob, fitted_rows
from bertsort_sql.lookup.summary import ColumnSummary, summarise


def scan(
    file: o.File,
    table: Annotated[str | None, typer.Argument(help="As --table.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    overrides: o.Overrides = None,
    share_scales: o.ShareScales = True,
    scales: o.Scales = None,
    two_valued: o.TwoValued = False,
    sheet: o.Table = None,
    delimiter: o.Delimiter = None,
    encoding: o.Encoding = None,
    header_line: o.HeaderLine = None,
    header_rows: o.HeaderRows = None,
    method: o.Method = None,
    model: o.Model = None,
    offline: o.Offline = False,
    max_values: o.MaxValues = None,
    max_value_length: o.MaxValueLength = None,
    chat_url: o.ChatUrl = None,
    chat_model: o.ChatModel = None,
) -> None:
    """Find a table's scales, and print the dbt models that encode them."""
    from bertsort_sql.files.readers.table_file import open_table  # slow to import

    settings = o.sort_settings(
        method, model, offline, max_values, max_value_length, chat_url, chat_model
    )
    arguments = o.fit_arguments(share_scales, scales, two_valued)
    options = ReadOptions(table or sheet, delimiter, encoding, header_line, header_rows)
    source = open_table(file, options)
    job = SeedJob(Path(), [], settings, overrides=overrides, arguments=arguments)
    columns = summarise(fitted_rows(job, source, {}, [], is_file=True))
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
