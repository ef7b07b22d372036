"""Predict the target of new rows with a stored network and its weights."""

from collections.abc import Sequence

import duckdb
import numpy as np
import pyarrow as pa

from bertsort_sql.api.id_batches import FittedIds
from bertsort_sql.dialects import DUCKDB
from bertsort_sql.dictionary.learn.fit import scorer
from bertsort_sql.dictionary.learn.model import Model
from bertsort_sql.dictionary.rows.batches import CHUNK_ROWS, Chunk
from bertsort_sql.dictionary.rows.columns import Columns, matrix, refuse_infinite
from bertsort_sql.dictionary.store.reading import StoredWeights
from bertsort_sql.encoding.batch import Batch
from bertsort_sql.encoding.description import Code
from bertsort_sql.encoding.fitted_table import id_table
from bertsort_sql.encoding.ids import IdTable
from bertsort_sql.encoding.levels import Levels
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.lookup.same_value import ROUNDED_IDS
from bertsort_sql.support.progress import Progress
from bertsort_sql.support.scratch import Scratch, unique_name
from bertsort_sql.support.sql_text import identifier, literal


def score(
    session: duckdb.DuckDBPyConnection,
    source: duckdb.DuckDBPyRelation,
    weights: duckdb.DuckDBPyRelation,
    column: str = "prediction",
) -> duckdb.DuckDBPyRelation:
    """Every row and column of `source`, in its order, plus the prediction.

    That is the value for a regression and the greater class's probability for a binary target.
    For a multiclass target it is the likeliest class, with `<column>_<class>` for each probability.
    """
    with Scratch(session) as scratch:
        stored = StoredWeights.open(scratch, weights)
        if stored is None:
            if source.limit(1).fetchall():
                raise DataError("The weights table is empty. Fit it on some rows first.")
            return source.project(f"*, null::double as {identifier(column)}")

        model, columns = stored.model(), Columns.of(source)
        outputs = _outputs(model, column, columns)
        for setting in ("ids", "numeric", "nominal"):
            columns.require(f"the weights' {setting}", getattr(model.settings, setting))
        # Copied once, so that a view gives the same rows to the network and to the result.
        view = scratch.view(source)
        rows = scratch.table(f"select *, row_number() over () as bertsort_row from {view}")
        table = id_table(session.sql(f"from {stored.view}"))
        expected = _predict(scratch, model, table, rows, columns)
        result = unique_name()
        session.execute(f"""
            create temporary table {result} as
            select r.* exclude (bertsort_row), {", ".join(outputs)}
            from {rows} as r join {expected} as p using (bertsort_row) order by bertsort_row""")
        return session.table(result)


def _outputs(model: Model, column: str, columns: Columns) -> list[str]:
    outputs = {column: "p.expected[1]"}
    if model.task.kind == "multiclass":
        classes = ", ".join(map(literal, model.task.classes))
        outputs[column] = f"[{classes}][list_position(p.expected, list_max(p.expected))]"
        for position, name in enumerate(model.task.classes, start=1):
            outputs[f"{column}_{name}"] = f"p.expected[{position}]"
    for name in outputs:
        if name in columns:
            raise SettingsError(f"The rows already have a column '{name}'. Pass another 'column'.")
    return [f"{expression} as {identifier(name)}" for name, expression in outputs.items()]


def _predict(scratch: Scratch, model: Model, table: IdTable, rows: str, columns: Columns) -> str:
    """A table of each `bertsort_row` and the list of what is `expected` of it."""
    settings, task = model.settings, model.task
    ids = table.ids(settings.ids)
    crosses, of_ids = table.crosses(ids), [each.levels for each in ids.values()]
    nominal = list(map(_level_numbers, settings.nominal, model.features.levels))
    looked_up = [*of_ids, *(levels for levels, _ in nominal)]
    inputs = _inputs(scratch, rows, columns, settings.numeric, looked_up)
    result = scratch.table("select 0::bigint as bertsort_row, [0::double] as expected limit 0")
    ((n_rows,),) = scratch.all(f"select count(*) from {rows}")
    if not n_rows:
        return result  # without loading torch

    scores_of, progress = scorer(model), Progress("rows scored", n_rows)
    centres = np.stack([column.centre[-1] for column in model.columns])
    places = np.empty((len(ids), n_rows), np.int32)
    for done in range(0, n_rows, CHUNK_ROWS):
        query = f"from {inputs} where bertsort_row between {done + 1} and {done + CHUNK_ROWS}"
        given = pa.Table.from_batches(scratch.batches(query, CHUNK_ROWS))
        texts = (given[f"text_{at}"].combine_chunks() for at in range(len(looked_up)))
        batch = Batch(dict(zip(looked_up, texts, strict=True)))
        places[:, done : done + CHUNK_ROWS] = list(map(batch.rows, of_ids))
        chunk = Chunk.of_features(
            matrix(given, [f"numeric_{at}" for at in range(len(settings.numeric))], np.float64),
            batch.matrix([[(code,)] for _, code in nominal]).astype(np.int32),
        )
        weights = batch.matrix([[(code,)] for each in ids.values() for code in each.weights])
        scores = scores_of(chunk, weights.reshape(-1, *centres.shape) / task.unit + centres)
        for cross in crosses:
            effects = batch.matrix(list(map(cross.effect, range(task.n_outputs))))
            scores = scores + effects / task.unit
        expected = task.expected(scores) * task.unit + task.mean
        lists = pa.FixedSizeListArray.from_arrays(expected.reshape(-1), task.n_outputs)
        scratch.session.from_arrow(
            pa.table({"bertsort_row": given["bertsort_row"], "expected": lists})
        ).insert_into(result)
        progress.advance(len(given))
    FittedIds(table, of_ids).warn_of_unseen(list(places))
    return result


def _inputs(
    scratch: Scratch, rows: str, columns: Columns, numeric: Sequence[str], looked_up: list[Levels]
) -> str:
    """A view of the numbers and the texts that a score takes, once they have been checked.

    DuckDB writes the texts, as it did for the fit: some of its types do not survive in Arrow.
    """
    numbers = {name: columns.number(name, otherwise="refit") for name in numeric}
    refuse_infinite(scratch.all, rows, numbers, "Make those values NULL.")
    items = [f"{number} as numeric_{at}" for at, number in enumerate(numbers.values())]
    for at, levels in enumerate(looked_up):
        column = identifier(levels.column)
        rounded = f"select 1 from {rows} where {DUCKDB.is_rounded(column)} limit 1"
        if levels.has_long_ids and scratch.all(rounded):
            raise DataError(f"'{levels.column}' {ROUNDED_IDS}")
        items.append(f"{DUCKDB.id_text(f'given.{column}')} as text_{at}")
    return scratch.view(f"select bertsort_row, {', '.join(items)} from {rows} as given")


def _level_numbers(column: str, fitted: list[str | None]) -> tuple[Levels, Code]:
    """A nominal column's levels, and the network's number for each. Any other value has -1."""
    numbers = {text: number for number, text in enumerate(fitted) if text is not None}
    levels, of_null = Levels(column, list(numbers)), fitted.index(None) if None in fitted else -1
    return levels, Code(levels, np.array([*numbers.values(), of_null, -1], float))
