"""What would code the columns that a search passed over."""

from bertsort_sql.cli.terminal import counted, shown
from bertsort_sql.files.readers.base import TableFile
from bertsort_sql.lookup.search import LOOKS_NOMINAL, search_limits
from bertsort_sql.lookup.summary import ColumnSummary
from bertsort_sql.lookup.two_valued import order_two_values
from bertsort_sql.ordering import SortSettings


def two_valued_advice(
    source: TableFile, columns: list[ColumnSummary], settings: SortSettings
) -> str:
    limits = search_limits(settings)
    nominal = {column.name.lower() for column in columns if LOOKS_NOMINAL in column.notes}
    scans = {name: limits for name in source.names if name.lower() in nominal}
    observed = source.observe(scans) if scans else {}
    pairs = [name for name, seen in observed.items() if order_two_values(seen.values, seen.missing)]
    if not pairs:
        return ""
    return f"A yes and a no are the answers in {some(pairs)}. For 1 and 0, add --two-valued."


def some(names: list[str]) -> str:
    return shown(names[0]) + (f" and {counted(len(names) - 1, 'more column')}" if names[1:] else "")
