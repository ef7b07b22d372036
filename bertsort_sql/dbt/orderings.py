"""The Python half of the `orderings` macro, which reaches it through two SQL functions.

`plan` runs while dbt compiles, and sorts nothing. `fit` runs inside the model's own query and only
returns rows, so the table is replaced in dbt's transaction or not at all. Both take JSON text.
"""

import json
from collections import Counter
from typing import Any

from bertsort_sql.dbt.context import speaking_for
from bertsort_sql.errors import BertsortError, SettingsError
from bertsort_sql.lookup import FitRequest, LookupRow, Source, fit_table, read_rows
from bertsort_sql.lookup.fit import plan_fit
from bertsort_sql.ordering import SortSettings
from bertsort_sql.sources.duckdb_values import observation_sql, read_observed
from bertsort_sql.support.progress import warn
from bertsort_sql.tables.lookup import SAMPLED
from bertsort_sql.tables.overrides import override_rows


def plan(settings: SortSettings, call_json: str, stored: str | None, overrides: str | None) -> str:
    """The query that reads the source, or an error for dbt to show in its own way."""
    call = json.loads(call_json)
    source = Source(call["source_name"], call["types"], lambda _: {})
    try:
        request, ignored = _request(call, overrides)
        planned = plan_fit(source, request, settings, _lasting(call, stored), call["refit"])
        # Only a build can trust the source: under `dbt compile` it may be stale or missing.
        if call["is_building"] and source.types is not None:
            planned.check_columns(call["source"])
        elif call["is_building"] and request.columns is None:
            raise SettingsError(
                f"Cannot list the columns of {call['source']}. Build it as a table or a view "
                "first, or name the columns to fit."
            )
        sql = observation_sql(call["source"], planned.scans(), call["is_table"])
    except BertsortError as error:
        return json.dumps({"error": str(error)})
    return json.dumps({"observation_sql": sql, "ignored": ignored})


def fit(
    settings: SortSettings, call_json: str, stored: str | None, overrides: str | None, observed: str
) -> list[dict[str, Any]]:
    call = json.loads(call_json)
    source = Source(call["source_name"], call["types"], lambda _: read_observed(observed))
    with speaking_for(call["name"]):
        request, _ = _request(call, overrides)
        _warn_of_rounding(json.loads(overrides or "[]"))
        fitted = fit_table(source, request, settings, _lasting(call, stored), call["refit"])
        # A model upstream may well be renamed, so only wholly other values are suspect.
        for mixing in [] if call["refit"] else fitted.mixings:
            if not mixing.shares_a_value:
                warn(f"{mixing}, and now mix with other values. If it is another scale, refit.")
        if call["keepers"] and fitted.renumbered:
            warn(
                f"{', '.join(call['keepers'])} may keep rows with the old codes of "
                f"{', '.join(map(repr, fitted.renumbered))}. Run those that do with --full-refresh."
            )
    return [row.with_state({SAMPLED: call["is_sample"]}).model_dump() for row in fitted.rows]


def _request(call: dict[str, Any], overrides: str | None) -> tuple[FitRequest, list[str]]:
    """It comes with the columns of an overrides table that belong to some other lookup table."""
    arguments = {name: value for name, value in call["arguments"].items() if value is not None}
    request = FitRequest.parse(arguments, "arguments of bertsort_sql.orderings")
    if not overrides:
        return request, []
    return request.with_overrides(override_rows(json.loads(overrides)), call["types"] or [])


def _lasting(call: dict[str, Any], stored: str | None) -> list[LookupRow]:
    rows = read_rows(json.loads(stored or "[]"), call["name"])
    return [row for row in rows if SAMPLED not in row.read_state()]


def _warn_of_rounding(overrides: list[dict[str, Any]]) -> None:
    """A seed that began with whole ranks stays INTEGER, and dbt loads a later 1.5 as 2."""
    rows = [{name.lower(): cell for name, cell in record.items()} for record in overrides]
    whole = Counter((r["column_name"], r["rank"]) for r in rows if isinstance(r["rank"], int))
    if tied := sorted({column for (column, _), n_values in whole.items() if n_values > 1}):
        warn(
            f"the overrides give two values of {', '.join(tied)} one rank, which dbt may have "
            "rounded. Give their seed `column_types: {rank: double}`, and run `dbt seed "
            "--full-refresh`."
        )
