"""Every feature that a weights table offers, as `dictionary_encode(features='all')` names them."""

import json
from collections import Counter
from dataclasses import replace

import duckdb
import pyarrow.compute as pc

from bertsort_sql.dictionary.rows.numbering import rows_of_cross
from bertsort_sql.encoding.fitted import (
    Code,
    Encoding,
    Formula,
    Joint,
    OrdinalOptions,
    Pairs,
    output_names,
    read_encodings,
)
from bertsort_sql.errors import SettingsError
from bertsort_sql.lookup.request import find_name
from bertsort_sql.support.progress import warn
from bertsort_sql.support.sql_text import literal
from bertsort_sql.tables.weights import FIGURES, CrossSummary, FitSummary

WEIGHT_SUFFIX = "_weight"


def check_features(features: object) -> None:
    if features not in ("weight", "all"):
        raise SettingsError(f"features is {features!r}. Give 'weight' or 'all'.")


def read_features(
    connection: duckdb.DuckDBPyConnection,
    table: str,
    columns: list[str],
    suffix: str | None,
    features: str,
    fold: int | None = None,
    ordinal: OrdinalOptions | None = None,
) -> list[Encoding]:
    """As `read_encodings`. With a `fold`, the values are those that were fitted without it."""
    check_features(features)
    present = connection.sql(f"from {table}").columns
    if features == "all" and "weight" not in present:
        raise SettingsError("Only a weights table has features='all'. Leave it out.")
    if fold is not None:
        copies = [f"{by_fold}[{fold + 1}] as {full}" for full, by_fold in FIGURES.values()]
        table = f"(select * replace ({', '.join(copies)}) from {table})"
    weights = read_encodings(connection, table, columns, suffix, ordinal or OrdinalOptions())
    if features == "weight":
        return weights
    ((details,),) = connection.sql(f"select details from {table} where kind = 'model'").fetchall()
    fit = FitSummary.model_validate(json.loads(details)["encoding"])
    if not fit.has_blocks and fold is None:
        warn(
            "This weights table is from an earlier release, and has no counts or spreads: refit it."
        )
    suffix = WEIGHT_SUFFIX if suffix is None else suffix
    return _Reader(connection, table, fit, suffix, weights).read()


class _Reader:
    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        table: str,
        fit: FitSummary,
        suffix: str,
        weights: list[Encoding],
    ) -> None:
        self._connection, self._table, self._fit, self._suffix = connection, table, fit, suffix
        # Another suffix marks every feature, so that two tables can encode one relation.
        self._mark = "" if suffix == WEIGHT_SUFFIX else suffix
        self._encodings, self._joint = (
            list(weights),
            Joint({}, [], [[] for _ in fit.classes or [""]]),
        )
        self._names: list[str] = []
        self._classes = [f"class = {literal(each)}" for each in fit.classes] or ["true"]

    def read(self) -> list[Encoding]:
        encodings = self._encodings
        for at, encoding in enumerate(encodings if self._fit.has_blocks else []):
            figures = [f"max({FIGURES[each][0]})" for each in ("count", "spread")]
            self._add_codes(at, figures, self._weights_of(at))
            names = [f"{encoding.column}_{each}{self._mark}" for each in ("count", "spread")]
            encodings[at] = replace(encodings[at], outputs=[*encoding.outputs, *names])
        outputs = range(len(self._classes))
        if len(encodings) > 1:
            sums = [[(Code(at, n),) for at in range(len(encodings))] for n in outputs]
            self._add_outputs(f"weight_sum{self._mark}", list(map(list, sums)))
        columns = [each.column for each in encodings]
        for cross in self._fit.crosses:
            first, second = (find_name(name, columns) for name in cross.columns)
            if first and second:
                self._add_cross(cross, (columns.index(first), columns.index(second)))
        names = [name for each in encodings for name in each.outputs] + self._names
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            raise SettingsError(
                f"Two features would be named '{twice[0]}'. Rename an ID column, or pass another "
                "suffix."
            )
        return [*encodings[:-1], replace(encodings[-1], joint=self._joint)]

    def _add_cross(self, cross: CrossSummary, places: tuple[int, int]) -> None:
        source, outputs = len(self._encodings) + len(self._joint.pairs), range(len(self._classes))
        numbers = [
            f"max(weight) filter (step = {step + 1} and {chosen})"
            for chosen in self._classes
            for step in range(cross.size)
        ]
        first, second = (
            self._add_codes(at, numbers, rows_of_cross("vector", *names))
            for at, names in zip(places, (cross.columns, cross.columns[::-1]), strict=True)
        )
        products: Formula = list(zip(first, second, strict=True))
        affinities = [products[n * cross.size : (n + 1) * cross.size] for n in outputs]
        weights: list[Formula] = [[(Code(source, 2 + n),)] for n in outputs]
        sums = [[*((Code(at, n),) for at in places), *affinities[n], *weights[n]] for n in outputs]

        for n in outputs:
            self._joint.crossed[n].extend(affinities[n] + weights[n])
        stem = "_".join(self._encodings[at].column for at in places)
        self._add_outputs(f"{stem}_affinity{self._mark}", affinities)
        self._add_outputs(f"{stem}{self._suffix}", weights)
        self._add_output(f"{stem}_count{self._mark}", [(Code(source, 2 + len(outputs)),)])
        self._add_outputs(f"{stem}_sum{self._mark}", sums)
        self._add_pairs(cross, places)

    def _add_pairs(self, cross: CrossSummary, places: tuple[int, int]) -> None:
        # A pair is found by its IDs' numbers, since no joiner keeps all pairs of texts apart.
        number = "row_number() over (order by id)"
        own, other = (self._add_codes(at, [number], self._weights_of(at))[0] for at in places)
        first, second = (
            f"(select id, {number} as n from {self._table} where {self._weights_of(at)} group by 1)"
            for at in places
        )
        figures = [f"max(weight) filter ({chosen})" for chosen in self._classes]
        codes = ["a.n", "b.n", *figures, f"max({FIGURES['count'][0]})"]
        levels = self._connection.sql(f"""
            select '' as level_text, {_as_codes(codes, 0)}
            from (from {self._table} where {rows_of_cross("pair", *cross.columns)}) as pairs
            join {first} as a on a.id is not distinct from pairs.id
            join {second} as b on b.id is not distinct from pairs.other_id
            group by a.n, b.n having count(weight) + count({FIGURES["count"][0]}) > 0
            order by a.n, b.n""").to_arrow_table()
        self._joint.pairs.append(Pairs(json.dumps(cross.columns), (own, other), levels))

    def _add_outputs(self, stem: str, formulas: list[Formula]) -> None:
        names = output_names(stem, self._fit.classes, self._fit.class_name_holders)
        for name, formula in zip(names, formulas, strict=True):
            self._add_output(name, formula)

    def _add_output(self, name: str, formula: Formula) -> None:
        self._names.append(name)
        self._joint.outputs[name] = formula

    def _weights_of(self, at: int) -> str:
        return f"lower(id_column) = lower({literal(self._encodings[at].column)})"

    def _add_codes(self, at: int, figures: list[str], chosen: str) -> list[Code]:
        """Give an encoding a code for each aggregate of the `chosen` rows, which every ID has."""
        if not figures:
            return []
        encoding = self._encodings[at]
        known = len(encoding.unknown_codes)
        found = self._connection.sql(f"""
            select id, {_as_codes(figures, known)} from {self._table} where {chosen}
            group by id order by id""").to_arrow_table()
        is_null, zeros, levels = pc.is_null(found["id"]), [0.0] * len(figures), encoding.levels
        of_null = [list(row.values())[1:] for row in found.filter(is_null).to_pylist()]
        for name in found.column_names[1:]:
            levels = levels.append_column(name, found[name].filter(pc.invert(is_null)))
        self._encodings[at] = replace(
            encoding,
            levels=levels,
            null_codes=[*encoding.null_codes, *(of_null[0] if of_null else zeros)],
            unknown_codes=[*encoding.unknown_codes, *zeros],
        )
        return [Code(at, known + place) for place in range(len(figures))]


def _as_codes(figures: list[str], known: int) -> str:
    named = enumerate(figures, known + 1)
    return ", ".join(f"coalesce({figure}, 0)::double as code_{number}" for number, figure in named)
