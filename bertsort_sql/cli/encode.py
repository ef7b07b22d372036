"""`bertsort-sql encode`: a copy of a file, with a code beside each ordinal column."""

from itertools import combinations
from pathlib import Path
from typing import Annotated

import typer

from bertsort_sql.cli import options as o
from bertsort_sql.cli.advice import some, two_valued_advice
from bertsort_sql.cli.terminal import (
    counted,
    describe_near_misses,
    describe_scales,
    scales_of,
    shown,
)
from bertsort_sql.errors import DataError, SettingsError, explaining_refit
from bertsort_sql.files.fit import FitOptions
from bertsort_sql.lookup.summary import summarise
from bertsort_sql.support.files import replacing
from bertsort_sql.tables.notes import NoteKind, note_kinds


def encode(
    file: o.File,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="A .csv, .tsv, .xlsx, .parquet, .sav or .dta file."),
    ],
    columns: o.Columns = None,
    seed: Annotated[
        Path | None, typer.Option(help="A .csv file that keeps the ranks for later files.")
    ] = None,
    review: Annotated[
        Path | None, typer.Option(help="An .html page to write, on which to review the orders.")
    ] = None,
    sort_keys: Annotated[
        bool, typer.Option("--sort-keys", help="Also add <column>_sort, to sort a chart by.")
    ] = False,
    tick_boxes: Annotated[
        bool,
        typer.Option("--tick-boxes", help="Add a flag for each choice, where cells join several."),
    ] = False,
    overrides: o.Overrides = None,
    refit: o.Refit = False,
    share: o.Share = False,
    *,
    arguments: o.Fitting,
    reading: o.Reading,
    settings: o.Sorting,
) -> None:
    """Copy a file, and add a column of codes for each ordinal column."""
    # These are slow to import.
    from bertsort_sql.files.encode import fit_file, write_encoded
    from bertsort_sql.files.encoded_columns import ranked_columns, ticked_columns
    from bertsort_sql.files.readers.table_file import open_table
    from bertsort_sql.files.writers import copy_for

    options = FitOptions(settings, arguments, columns or [], overrides, refit, share)
    copy = copy_for(output)
    _check_files(file, output, seed, review, overrides)
    if review:
        from bertsort_sql.review.counts import columns_to_count, count_in_file
        from bertsort_sql.review.page import check_output, write_review

        check_output(review)
    source = open_table(file, reading)

    with replacing(output) as draft, explaining_refit(o.HOW_TO_REFIT):
        draft.touch()  # so that a folder that cannot be written fails before the fit
        ticked = ticked_columns(source, columns or [], settings) if tick_boxes else {}
        fit = fit_file(source, options, seed, leaving=ticked)
        rows = fit.rows_by_file_names()
        makers = [*ranked_columns(source, rows, sort_keys), *ticked.values()]
        encoded = write_encoded(source, makers, copy, draft)
        if review:
            # The page has the seed's names, since its decisions go back into the seed.
            own = {name: fit.name_in_file(name) for name in columns_to_count(fit.rows)}
            in_file = count_in_file(source, [*own.values()])
            counts = {name: in_file[own[name]] for name in own if own[name] in in_file}
            write_review(review, fit.rows, file.name, counts, overrides)
        if fit.change and not fit.change.write():
            raise DataError(f"{seed} changed during the fit, and was left so. Run this again.")

    summaries = summarise(rows)
    print(*filter(None, [describe_scales(summaries), describe_near_misses(summaries)]), sep="\n\n")
    for name, flags in ticked.items():
        choices = ", ".join(shown(column.choice) for column in flags.columns)
        print(f"\nTick boxes in {shown(name)}: {choices}")
    added = counted(len(encoded.new), "column")
    print(f"\nWrote {output}: {counted(encoded.n_rows, 'row')}, with {added} of codes.")
    found = scales_of(summaries)
    if n_unsure := sum(not scale[0].is_confident for scale in found):
        advice = "" if review else " To check them on a page, add --review review.html."
        print(f"Unsure of {n_unsure} of {counted(len(found), 'order')}.{advice}")
    if review:
        print(f"Open {review}. Give the file that it saves as --overrides.")
    if pairs := two_valued_advice(source, summaries, settings):
        print(pairs)
    several = [c.name for c in summaries if NoteKind.TICK_BOXES in note_kinds(*c.notes)]
    if several and not tick_boxes:
        print(f"Several choices are ticked in {some(several)}. For flags, add --tick-boxes.")
    if found and not seed:
        print("A later file may get other codes. To keep these, give both runs --seed ranks.csv.")


def _check_files(
    file: Path, output: Path, seed: Path | None, review: Path | None, overrides: Path | None
) -> None:
    if seed and seed.suffix != ".csv":
        raise SettingsError(f"--seed is {seed}. Name a .csv file.")
    if output.is_dir():
        raise SettingsError(f"--output is the folder {output}. Name a file.")
    roles = {
        "the file to read": file,
        "--output": output,
        "--seed": seed,
        "--review": review,
        "--overrides": overrides,
    }
    given = [(role, path) for role, path in roles.items() if path]
    for (first_role, first), (role, second) in combinations(given, 2):
        both_exist = first.exists() and second.exists()
        if first.samefile(second) if both_exist else first.resolve() == second.resolve():
            raise SettingsError(f"{second} is both {first_role} and {role}. Name another file.")
