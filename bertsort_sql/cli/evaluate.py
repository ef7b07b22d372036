"""`bertsort-sql evaluate`: what each column is worth to a boosted model."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bertsort_sql.cli import options as o
from bertsort_sql.cli.terminal import shown
from bertsort_sql.support.progress import LOGGER

if TYPE_CHECKING:
    from bertsort_sql.review.evaluation import Evaluation


def evaluate(
    source: o.TableOrFile,
    target_column: Annotated[str, typer.Option(help="The column to predict.")],
    ids: o.Ids = None,
    fold_key: o.FoldKey = None,
    time: o.Time = None,
    no_time: o.NoTime = False,
    label_delay: o.LabelDelay = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A page to write, with charts.")
    ] = None,
    share_scales: o.ShareScales = True,
    two_valued: o.TwoValued = False,
    *,
    reading: o.Reading,
    dbt: o.Dbt,
    settings: o.Sorting,
) -> None:
    """Measure what each column is worth to a boosted model, beside other encodings."""
    # These are slow to import.
    from bertsort_sql.api.evaluation import call
    from bertsort_sql.cli.rows import read_rows
    from bertsort_sql.review.page import check_output

    if output:
        check_output(output)
    sorting = settings.model_dump(exclude_defaults=True)
    arguments: dict[str, Any] = {
        "target": target_column,
        "fold_key": fold_key,
        "time": o.clock_of(time, no_time),
        "label_delay": o.delay_of(label_delay),
        "orderings": o.fit_arguments(share_scales, None, two_valued) | sorting,
    }
    rows = read_rows(source, reading, dbt)
    with warnings.catch_warnings():
        warnings.showwarning = _log
        found = call.evaluate(
            rows, roles=call.roles_of_ids(rows, ids or [], arguments), **arguments
        )
    print(_describe(found))
    if output:
        found.write_page(output, Path(source).name)
        print(f"Wrote {output}")


def _log(message: Warning | str, *_: Any, **__: Any) -> None:
    """The encoder gives Python's own warnings, which would show a line of our source."""
    LOGGER.warning("%s", message)


def _describe(found: "Evaluation") -> str:
    from bertsort_sql.review.evaluation import by_gain, is_left_out, shown_gain

    columns = [("column", "role", "gain", "alone", "verdict")]
    for row in by_gain(found):
        gain = "" if is_left_out(row.verdict) else shown_gain(row.gain, row.noise)
        alone = shown_gain(row.gain_alone)
        columns.append((shown(row.column), row.role, gain, alone, shown(row.verdict)))
    rivals = [("features", "loss", "TableEncoder's gain", "verdict")]
    for row in found.comparison.itertuples():
        gain = shown_gain(row.gain, row.noise) if row.verdict else ""
        rivals.append((row.features, f"{row.loss:.5g}", gain, row.verdict))
    parts = [shown(found.method), _aligned(columns, "<<>><"), _aligned(rivals, "<>><")]
    return "\n\n".join([*parts, found.summary])


def _aligned(rows: Sequence[Sequence[str]], sides: str) -> str:
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    layout = "".join(f"  {{:{side}{width}}}" for side, width in zip(sides, widths, strict=True))
    return "\n".join(layout.format(*row).rstrip() for row in rows)
