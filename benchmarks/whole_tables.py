"""How many of a whole table's ordinal columns a search finds, and gets wholly right.

    python -m benchmarks.whole_tables FOLDER KEY.jsonl

docs/results/whole-tables.md has the method and the key's format.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from benchmarks.tables import print_table
from bertsort_sql.files.fit import FitOptions, fit_values
from bertsort_sql.files.readers.table_file import open_table
from bertsort_sql.lookup.summary import ColumnSummary, by_scale, summarise
from bertsort_sql.ordering import SortSettings

COUNTED = ["ordinal", "found", "wholly right", "wrong and confident", "false", "scales", "flags"]


def is_wholly_right(column: ColumnSummary, held: set[str], entry: dict[str, Any]) -> bool:
    """`held` has the column's own values: its scale may have more."""
    steps = [held.intersection([step.label, *step.other_spellings]) for step in column.steps]
    orders = [entry["values"], *entry.get("also", [])]
    orders += [] if entry.get("directed", True) else [order[::-1] for order in orders]
    return any(
        list(filter(None, steps)) == [{value} for value in order if value in held]
        for order in orders
    )


def measure(
    path: Path, key: dict[int, dict[str, Any]], settings: SortSettings, shares: bool
) -> Counter[str]:
    table = open_table(path)
    rows = fit_values(table, FitOptions(settings, {"share_scales": shares})).rows
    fitted = {column.name: column for column in summarise(rows) if not column.is_passed_over}
    counts: Counter[str] = Counter()
    for position, name in enumerate(table.names):
        entry, column = key.get(position, {"kind": "nominal"}), fitted.get(name)
        held = {row.value or "" for row in rows if row.column_name == name and row.was_seen}
        fault = None
        if entry["kind"] == "ordinal":
            is_right = column is not None and is_wholly_right(column, held, entry)
            counts.update({"ordinal": 1, "found": column is not None, "wholly right": is_right})
            counts["wrong and confident"] += bool(column and column.is_confident and not is_right)
            fault = None if is_right else "wrong" if column else "missed"
        elif entry["kind"] == "nominal" and column:
            counts["false"] += 1
            fault = "false"
        if fault:
            order = " < ".join(step.label for step in column.steps) if column else ""
            print(f"{path.name}, {name[:40]}: {fault} {order}")
    scales = by_scale(list(fitted.values()))
    counts.update(scales=len(scales), flags=sum(not own[0].is_confident for own in scales))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("key", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--no-sharing", action="store_true")
    arguments = parser.parse_args()
    keys: dict[str, dict[int, dict[str, Any]]] = defaultdict(dict)
    for entry in map(json.loads, arguments.key.read_text(encoding="utf-8").splitlines()):
        keys[entry["table"]][entry["position"]] = entry
    settings = SortSettings(model=arguments.model)
    results = {
        name: measure(arguments.folder / name, key, settings, not arguments.no_sharing)
        for name, key in keys.items()
    }
    rows = [[name, *(counts[each] for each in COUNTED)] for name, counts in results.items()]
    print_table("Columns", ["table", *COUNTED], rows)


if __name__ == "__main__":
    main()
