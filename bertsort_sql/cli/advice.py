"""What would code the columns that a search passed over."""

from bertsort_sql.cli.terminal import counted, shown
from bertsort_sql.files.readers.base import TableFile
from bertsort_sql.lookup.search import search_limits
from bertsort_sql.lookup.summary import ColumnSummary
from bertsort_sql.lookup.two_valued import order_two_values
from bertsort_sql.ordering import SortSettings
from bertsort_sql.tables.notes import NoteKind, note_kinds


def two_valued_advice(
    source: TableFile, columns: list[ColumnSummary], settings: SortSettings
) -> str:
    limits = search_limits(settings)
    nominal = {c.name.lower() for c in columns if NoteKind.LOOKS_NOMINAL in note_kinds(*c.notes)}
    scans = {name: limits for name in source.names if name.lower() in nominal}
    observed = source.observe(scans) if scans else {}
    pairs = [name for name, seen in observed.items() if order_two_values(seen.values, seen.missing)]
    if not pairs:
        return ""
    return f"A yes and a no are the answers in {some(pairs)}. For 1 and 0, add --two-valued."


def some(names: list[str]) -> str:
    return shown(names[0]) + (f" and {counted(len(names) - 1, 'more column')}" if names[1:] else "")
