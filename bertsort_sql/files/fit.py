"""A command's options and a table's values, as a fit takes them. No seed is read or written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from bertsort_sql.errors import DataError
from bertsort_sql.lookup import Fit, FitRequest, LookupRow, Observed, Scan, Source, fit_table
from bertsort_sql.lookup.request import BY_COLUMN, find_name
from bertsort_sql.ordering import SortSettings
from bertsort_sql.support.progress import warn
from bertsort_sql.tables.overrides import read_overrides

SHARING = {"share_scales": True}  # the default of `scan` and `encode`


class ValueSource(Protocol):
    """A file, or a table that dbt can reach."""

    name: str

    def column_types(self, limits: Scan) -> dict[str, str]: ...
    def observe(self, scans: Mapping[str, Scan]) -> dict[str, Observed]: ...


class Renamed:
    """A source whose columns go by other names. `originals` has their own, by the new name."""

    def __init__(self, values: ValueSource, name: str, originals: Mapping[str, str]) -> None:
        self._values, self.name, self.originals = values, name, originals
        self._names = {own.lower(): name for name, own in originals.items()}

    def new_name(self, own: str) -> str:
        return self._names.get(own.lower(), own)

    def column_types(self, limits: Scan) -> dict[str, str]:
        return {self.new_name(own): t for own, t in self._values.column_types(limits).items()}

    def observe(self, scans: Mapping[str, Scan]) -> dict[str, Observed]:
        own = {name: self.originals.get(name, name) for name in scans}
        found = self._values.observe({own[name]: scan for name, scan in scans.items()})
        return {name: found[own[name]] for name in scans}


@dataclass(frozen=True)
class FitOptions:
    settings: SortSettings
    arguments: Mapping[str, Any] = field(default_factory=dict)  # as `orderings` takes them
    columns: Sequence[str] = ()
    overrides: Path | None = None  # an overrides file
    refit: bool = False
    share: bool = False


def fit_values(
    values: ValueSource,
    options: FitOptions,
    instructions: Mapping[str, Any] | None = None,
    stored: Sequence[LookupRow] = (),
) -> Fit:
    """`instructions` and `stored` are a seed's. The options win over its instructions."""
    given = {**(instructions or {}), **settings_to_store(options.settings), **options.arguments}
    request = FitRequest.parse(given, "options or meta.bertsort of the seed")
    limits = request.sort_settings(options.settings)
    types = values.column_types(Scan(limits.max_values, limits.max_value_length))
    fitted = {row.column_name.lower() for row in stored}
    request = _for_this_table(request, options.columns, types, fitted)
    if options.overrides:
        request, ignored = request.with_overrides(read_overrides(options.overrides), types)
        if strays := [name for name in ignored if name.lower() not in fitted]:
            warn(f"{options.overrides} also has {', '.join(strays)}, which this fit leaves alone.")

    named = [*(request.columns or []), *request.scale_members()]
    in_any_case = Renamed(values, values.name, {n: find_name(n, types) or n for n in named})
    source = Source(values.name, types, in_any_case.observe)
    fit = fit_table(source, request, options.settings, stored, options.refit, options.share)
    if not (fit.rows or stored):
        raise DataError(f"'{values.name}' has no values to fit. Load it, or choose another.")
    return fit


def settings_to_store(settings: SortSettings) -> dict[str, Any]:
    """Those that the user gave and that `meta.bertsort` can hold."""
    return settings.model_dump(include=set(FitRequest.model_fields), exclude_unset=True)


def _for_this_table(
    request: FitRequest, named: Sequence[str], types: Mapping[str, str], fitted: set[str]
) -> FitRequest:
    """Without the instructions for fitted columns that this run is not about."""
    given = request.model_dump(exclude_unset=True) | ({"columns": [*named]} if named else {})
    others = fitted - {name.lower() for name in [*(given.get("columns") or types), *request.scales]}
    for key in given.keys() & BY_COLUMN:
        own = [name for name in given[key] if name.lower() not in others]
        given[key] = own if isinstance(given[key], list) else {n: given[key][n] for n in own}
    return FitRequest.parse(given, "columns or meta.bertsort of the seed")
