"""One fit of a lookup table, whether it is dbt's, a seed's, a file's or an estimator's."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from bertsort_sql.lookup.observing import Observed, Scan
from bertsort_sql.lookup.origins import Mixing, Origins
from bertsort_sql.lookup.request import FitRequest
from bertsort_sql.lookup.table_fit import TableFit
from bertsort_sql.ordering import SortSettings
from bertsort_sql.tables.lookup import LookupRow


class Source(NamedTuple):
    """The table whose values are to be ranked."""

    name: str | None  # it is recorded with their ranks. A frame has none.
    types: Mapping[str, str] | None  # None if it cannot be described, as for a CTE
    observe: Callable[[Mapping[str, Scan]], Mapping[str, Observed]]  # by the names asked for


class Fit(NamedTuple):
    rows: list[LookupRow]  # the next lookup table
    observed: Mapping[str, Observed]  # the columns that had to be read
    renumbered: Counter[str]  # by column, how many stored ranks have changed
    mixings: list[Mixing]  # the caller decides whether these are a warning or an error


def fit_table(
    source: Source,
    request: FitRequest,
    settings: SortSettings,
    stored: Sequence[LookupRow] = (),
    refit: bool = False,
    share: bool = False,
) -> Fit:
    """The table that follows `stored`. Nothing is written. With `share`, the source is meant to
    share ranks with other tables' columns of the same names.

    >>> def table(*loads):
    ...     return Source("parcels", {"load": "TEXT"}, lambda _: {"load": Observed([*loads])})
    >>> first = fit_table(table("2 kg", "500 g", "10 kg"), FitRequest(), SortSettings())
    >>> later = fit_table(table("5 kg"), FitRequest(), SortSettings(), first.rows)
    >>> {row.value: row.rank for row in later.rows}
    {'500 g': 0.0, '2 kg': 1.0, '5 kg': 1.5, '10 kg': 2.0}
    """
    origins = Origins(stored, source.name)
    fit = TableFit(request, origins.rows_to_fit(), source.types, settings, refit)
    if source.types is not None:
        fit.check_columns(source.name or "the table")
    observed = source.observe(fit.scans())
    rows = fit.rows(observed)
    mixings = [] if share else origins.mixings(rows, observed)
    return Fit(origins.recorded(rows, observed, share), observed, fit.renumbered(rows), mixings)


def plan_fit(
    source: Source,
    request: FitRequest,
    settings: SortSettings,
    stored: Sequence[LookupRow],
    refit: bool,
) -> TableFit:
    """For a caller that must know what `fit_table` will read before it can call it."""
    rows = Origins(stored, source.name).rows_to_fit()
    return TableFit(request, rows, source.types, settings, refit)
