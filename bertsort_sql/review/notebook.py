"""Fitted encoders as a few lines of HTML, for a notebook."""

from collections.abc import Mapping

import duckdb
import pyarrow as pa

from bertsort_sql.lookup.summary import ColumnSummary
from bertsort_sql.review.rendering import render
from bertsort_sql.review.weights_summary import summarise_weights
from bertsort_sql.tables.manifest import Manifest


def orderings_html(title: str, columns: list[ColumnSummary]) -> str:
    return render("notebook.html", title=title, columns=columns, weights=None)


def plan_html(title: str, manifest: Manifest, features: Mapping[str, list[str]]) -> str:
    """`features` are their names, by column."""
    return render("plan.html", title=title, manifest=manifest, features=features)


def weights_html(title: str, table: pa.Table) -> str:
    with duckdb.connect() as connection:
        connection.from_arrow(table).create("weights")
        summary = summarise_weights(connection, "weights", title)
    return render("notebook.html", title=title, columns=[], weights=summary)
