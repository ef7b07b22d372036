"""`bertsort-sql check`."""

from bertsort_sql.cli import options as o
from bertsort_sql.cli.exit_status import exits_as_diff_does
from bertsort_sql.cli.terminal import counted, shown
from bertsort_sql.tables.formats import MAX_GB


@exits_as_diff_does
def check(
    fit: o.Fit,
    source: o.TableOrFile,
    max_gb: o.MaxGb = MAX_GB,
    *,
    reading: o.Reading,
    dbt: o.Dbt,
) -> bool:
    """Compare new rows with those of a saved fit. Exit with 1 if a column has drifted."""
    # These are slow to import.
    from bertsort_sql.api.drift.checking import check_frame
    from bertsort_sql.cli.rows import read_for_fits
    from bertsort_sql.tables.manifest import FEATURE_ROLES
    from bertsort_sql.tables.saved_fit import read_fit

    saved = read_fit(fit, max_gb)
    (frame,), has_types = read_for_fits(source, reading, dbt, [saved])
    report = check_frame(saved, frame, has_types)

    no_features = {it.name for it in saved.manifest.columns if it.role not in FEATURE_ROLES}
    report = report[report["drifted"] | ~report["column"].isin(no_features)]
    drifted = report[report["drifted"]]
    for (finding, fix), rows in drifted.groupby(["finding", "fix"], sort=False):
        print(f"{', '.join(map(shown, rows['column']))}: {shown(finding.rstrip('.'))}.\n  {fix}")
    for unchecked, rows in report[report["unchecked"] != ""].groupby("unchecked"):
        print(f"Not checked in {', '.join(map(shown, rows['column']))}: {unchecked}.")
    of_all = f"of {counted(len(report), 'column')}"
    print(f"{len(drifted) or 'None'} {of_all} drifted, in {counted(frame.n_rows, 'row')}.")
    return len(drifted) > 0
