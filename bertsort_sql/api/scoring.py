"""Predict the target of new rows with a stored network and its weights."""

from dataclasses import replace

import duckdb
import numpy as np
import pyarrow as pa
from sqlglot import exp

from bertsort_sql.api.id_batches import FittedIds
from bertsort_sql.dictionary.learn.fit import scorer
from bertsort_sql.dictionary.learn.model import Model
from bertsort_sql.dictionary.rows.batches import CHUNK_ROWS, Chunk
from bertsort_sql.dictionary.rows.columns import Columns, matrix, refuse_infinite
from bertsort_sql.dictionary.store.reading import StoredWeights
from bertsort_sql.encoding.fitted import Encoding
from bertsort_sql.encoding.python.codes import Codes
from bertsort_sql.encoding.sql.dialect import SqlDialect
from bertsort_sql.encoding.sql.features import read_features
from bertsort_sql.encoding.sql.query import encoding_query, levels_table
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.sources.arrow_values import as_arrow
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
        # Copied once, so that a view gives the same rows to the network and to the result.
        view = scratch.view(source)
        rows = scratch.table(f"select *, row_number() over () as bertsort_row from {view}")
        inputs = _inputs(scratch, stored, model, rows, columns)
        expected = _predict(scratch, model, inputs)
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


def _inputs(
    scratch: Scratch, stored: StoredWeights, model: Model, rows: str, columns: Columns
) -> str:
    """A table of the numbers that the network reads, in the order of `bertsort_row`."""
    settings = model.settings
    for setting in ("ids", "numeric", "nominal"):
        columns.require(f"the weights' {setting}", getattr(settings, setting))
    numbers = {name: columns.number(name, otherwise="refit") for name in settings.numeric}
    refuse_infinite(scratch.all, rows, numbers, "Make those values NULL.")

    # Under names of their own, which no column of the user's can clash with.
    keys = {name: f"key_{at}" for at, name in enumerate([*settings.ids, *settings.nominal])}
    own = [f"{number} as numeric_{at}" for at, number in enumerate(numbers.values())]
    own += [f"{identifier(name)} as {key}" for name, key in keys.items()]
    given = scratch.view(f"select bertsort_row, {', '.join(own)} from {rows}")
    features = "all" if settings.crosses else "weight"
    outputs, encodings = range(model.task.n_outputs), []
    for at, each in enumerate(read_features(scratch.session, stored.view, [], None, features)):
        joint = each.joint and each.joint._replace(
            outputs={f"crossed_{n}": each.joint.crossed[n] for n in outputs}
        )
        names = [f"weight_{at}_{n}" for n in outputs]
        _warn_of_unseen(scratch, stored.view, each, given, keys[each.column])
        encodings.append(replace(each, column=keys[each.column], outputs=names, joint=joint))
    for at, (name, levels) in enumerate(zip(settings.nominal, model.features.levels, strict=True)):
        encodings.append(_level_codes(keys[name], at, levels))
    table = exp.to_table(scratch.view(scratch.session.from_arrow(levels_table(encodings))))
    joined = encoding_query(encodings, SqlDialect("duckdb"), given, table)
    return scratch.table(f"from ({joined}) order by bertsort_row")


def _warn_of_unseen(scratch: Scratch, weights: str, ids: Encoding, rows: str, key: str) -> None:
    fitted = scratch.session.sql(f"select id_column, id, n_rows from {weights}").to_arrow_table()
    given = scratch.session.sql(f"select {key} from {rows}").to_arrow_table()[0]
    FittedIds(fitted, [ids]).warn_of_unseen([Codes(ids).rows_of_ids(as_arrow(given), ids.column)])


def _level_codes(column: str, position: int, levels: list[str | None]) -> Encoding:
    codes = {level: float(code) for code, level in enumerate(levels)}
    of_null = codes.pop(None, -1.0)
    table = pa.table(
        [pa.array(codes, pa.string()), pa.array(codes.values(), pa.float64())],
        ["level_text", "code_1"],
    )
    return Encoding(column, [f"nominal_{position}"], table, [of_null], [-1.0], is_id=True)


def _predict(scratch: Scratch, model: Model, inputs: str) -> str:
    """A table of each `bertsort_row` and the list of what is `expected` of it."""
    settings, task = model.settings, model.task
    centres = np.stack([column.centre[-1] for column in model.columns])
    weights = [f"weight_{at}_{output}" for at, output in np.ndindex(centres.shape)]
    result = scratch.table("select 0::bigint as bertsort_row, [0::double] as expected limit 0")
    ((n_rows,),) = scratch.all(f"select count(*) from {inputs}")
    if not n_rows:
        return result  # without loading torch
    scores_of, progress = scorer(model), Progress("rows scored", n_rows)
    for done in range(0, n_rows, CHUNK_ROWS):
        query = f"from {inputs} where bertsort_row between {done + 1} and {done + CHUNK_ROWS}"
        batch = pa.Table.from_batches(scratch.batches(query, CHUNK_ROWS))
        progress.advance(len(batch))
        chunk = Chunk.of_features(
            matrix(batch, [f"numeric_{at}" for at in range(len(settings.numeric))], np.float64),
            matrix(batch, [f"nominal_{at}" for at in range(len(settings.nominal))], np.int32),
        )
        effects = matrix(batch, weights, np.float64).reshape(-1, *centres.shape) / task.scale
        scores = scores_of(chunk, effects + centres)
        if settings.crosses:
            crossed = [f"crossed_{output}" for output in range(task.n_outputs)]
            scores = scores + matrix(batch, crossed, np.float64) / task.scale
        expected = task.expected(scores) * task.scale + task.mean
        lists = pa.FixedSizeListArray.from_arrays(expected.reshape(-1), task.n_outputs)
        scratch.session.from_arrow(
            pa.table({"bertsort_row": batch["bertsort_row"], "expected": lists})
        ).insert_into(result)
    return result
