"""Fitted encoders as a few lines of HTML, for a notebook."""

import duckdb
import pyarrow as pa

from bertsort_sql.lookup.summary import ColumnSummary
from bertsort_sql.review.rendering import render
from bertsort_sql.review.weights_summary import summarise_weights


def orderings_html(title: str, columns: list[ColumnSummary]) -> str:
    return render("notebook.html", title=title, columns=columns, weights=None)


def weights_html(title: str, table: pa.Table) -> str:
    with duckdb.connect() as connection:
        connection.from_arrow(table).create("weights")
        summary = summarise_weights(connection, "weights", title)
    return render("notebook.html", title=title, columns=[], weights=summary)
