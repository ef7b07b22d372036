"""What `bertsort-sql fit` says about the seed that it has fitted."""

from pathlib import Path

from bertsort_sql.cli.terminal import order_of, shown
from bertsort_sql.lookup import LookupRow
from bertsort_sql.lookup.summary import summarise


def describe_fit(seed: Path, before: list[LookupRow], after: list[LookupRow]) -> str:
    if after == before:
        return f"{seed} is up to date."
    known = set(before)
    changed = {row.column_name for row in after if row not in known}
    lines = []
    for column in summarise([row for row in after if row.column_name in changed]):
        if column.is_passed_over:
            lines.append(f"  {shown(column.name)}: passed over, {column.notes[0]}")
            continue
        lines.append(order_of(column))
    return "\n".join([*lines, f"Wrote {seed}. Review it, then load it with `dbt seed`."])
