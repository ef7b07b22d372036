"""The exported query: every row and column of the input, and the joins for each encoded column."""

from pathlib import Path

from sqlglot import exp

from bertsort_sql import __version__
from bertsort_sql.encoding.cells import Part
from bertsort_sql.encoding.description import Code, Feature, Pairs, Term, codes_by_table, evaluate
from bertsort_sql.encoding.levels import MISSING, UNKNOWN, Levels
from bertsort_sql.encoding.sql.case import named_cases
from bertsort_sql.encoding.sql.dialect import JINJA, SqlDialect, number, text
from bertsort_sql.encoding.sql.inline import inline_table
from bertsort_sql.encoding.sql.joined import PAIR_KEYS, Joined, by_pair, name_endings
from bertsort_sql.encoding.sql.matching import (
    comparable,
    exactly,
    is_nan,
    may_merge,
    refusing,
    ways_to_a_level,
)
from bertsort_sql.encoding.sql.parts import part_sql
from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.support.files import exact_glob

_ROWS = "bertsort_rows"
_TWO_FITS = "bertsort_sql: the levels table holds two fits. Empty it, and load the file again."


def encoding_query(
    features: list[Feature], dialect: SqlDialect, rows: str, levels: exp.Table | None = None
) -> str:
    """`rows` names the table to encode. `levels` holds `levels_table`; None inlines them.

    A column that is passed becomes a double where `*` can replace it, and elsewhere stays as it is.
    """
    features = [each for each in features if dialect.has_star_replace or not each.is_passed]
    star = exp.Star()
    query = exp.Select(expressions=[exp.Column(this=star, table=exp.to_identifier(_ROWS))])
    query.from_(exp.alias_(dialect.table(rows), _ROWS, table=True), copy=False)
    joins = _Joins(features, dialect, levels)
    is_too_many = len(joins.clauses) > dialect.facts.most_joins
    if is_too_many and all(feature.is_of_one_column for feature in features):
        items = named_cases(features, dialect)
    else:
        items = []
        for feature in features:
            value = evaluate(feature.formula, joins.value_of, number(0), _add)
            value = exp.cast(value, "double", copy=False)
            items.append(exp.Alias(this=value, alias=dialect.identifier(feature.name)))
        for table, condition in joins.clauses:
            query.join(table, on=condition, join_type="left", copy=False)
    for feature, item in zip(features, items, strict=True):
        if feature.is_passed:
            star.append("replace", item)
        else:
            query.select(item, copy=False)
    heading = f"-- Written by bertsort-sql {__version__} for {dialect.name}.\n"
    if not dialect.facts.asks_for_types:
        heading += (
            "-- Levels are matched by their text. Check any column that is not text, a whole\n"
            "-- number or a boolean.\n"
        )
    sql = dialect.write(query)
    if JINJA.match(rows) and any(
        JINJA.search(name.name) for name in query.find_all(exp.Identifier)
    ):
        raise DataError("A column's name holds {{, {% or {#, which dbt would run. Rename it.")
    return f"{heading}{sql}\n"


def _add(left: exp.Expr, right: exp.Expr) -> exp.Expr:
    """sqlglot's own + would nest a long sum in brackets."""
    return exp.Add(this=left, expression=right)


class _Joins:
    """A join for each way to a column's level, and for each cross's pairs."""

    def __init__(self, features: list[Feature], dialect: SqlDialect, loaded: exp.Table | None):
        self._dialect, self._loaded = dialect, loaded
        self._codes = codes_by_table(features)
        self._endings = name_endings(self._codes)
        self._aliases: dict[Levels | Pairs, list[str]] = {table: [] for table in self._codes}
        self.clauses: list[tuple[exp.Expr, exp.Expr]] = []
        for at, levels in enumerate((t for t in self._codes if isinstance(t, Levels)), 1):
            self._join_levels(levels, f"bertsort_{at}")
        for at, pairs in enumerate(t for t in self._codes if isinstance(t, Pairs)):
            self._join_pairs(pairs, f"bertsort_pairs_{at}")

    def value_of(self, term: Term) -> exp.Expr:
        if isinstance(term, Part):
            return part_sql(term, self._column(term.cells.column), self._dialect)
        return self._code(term)

    def _code(self, code: Code) -> exp.Expr:
        aliases, place = self._aliases[code.table], self._codes[code.table].index(code) + 1
        of_unknown = code.at(UNKNOWN)
        otherwise = number(of_unknown)
        if isinstance(code.table, Pairs):
            found = [exp.column(f"code_{len(PAIR_KEYS) + place}", alias) for alias in aliases]
            return exp.Coalesce(this=found[0], expressions=[otherwise]) if found else otherwise
        by_alias = {alias: exp.column(f"code_{place}", alias) for alias in aliases}
        if by_alias and of_unknown is None:  # which a join that finds nothing gives anyway
            otherwise = by_alias.popitem()[1]
        cases = [exp.If(this=_is_missed(alias).not_(), true=it) for alias, it in by_alias.items()]
        if code.at(MISSING) != of_unknown:
            column = self._column(code.table.column)
            cases.insert(0, exp.If(this=column.is_(exp.null()), true=number(code.at(MISSING))))
            if nan := is_nan(column, code.table, self._dialect):  # last, as it takes a cast
                cases.append(exp.If(this=nan, true=number(code.at(MISSING))))
        return exp.Case(ifs=cases, default=otherwise) if cases else otherwise

    def _column(self, name: str) -> exp.Column:
        return exp.column(self._dialect.identifier(name), _ROWS)

    def _join_levels(self, levels: Levels, first: str) -> None:
        column, codes = self._column(levels.column), self._codes[levels]
        ways = ways_to_a_level(column, levels, codes, self._dialect, not self._loaded)
        for way, alias in zip(ways, [first, f"{first}_spelled"], strict=False):
            level, wanted = exp.column("level_text", alias), way.wanted
            if alias != first:  # worked out only for the few rows that need it
                wanted = exp.Case(ifs=[exp.If(this=_is_missed(first), true=wanted)])
            same: exp.Expr = exp.EQ(this=way.stored(level), expression=wanted)
            if may_merge(way.table.rows["level_text"], self._dialect):
                same = exp.and_(same, exp.MD5(this=way.stored(level)).eq(exp.MD5(this=wanted)))
            self._aliases[levels].append(alias)
            self.clauses.append((self._from_item(levels, way.table, alias), same))

    def _join_pairs(self, pairs: Pairs, alias: str) -> None:
        if len(pairs.numbers):
            keys = zip(PAIR_KEYS, (pairs.first, pairs.second), strict=True)
            same = [exp.column(name, alias).eq(self.value_of(key)) for name, key in keys]
            table = self._from_item(pairs, by_pair(pairs, self._codes[pairs]), alias)
            self._aliases[pairs].append(alias)
            self.clauses.append((table, exp.and_(*same)))

    def _from_item(self, owner: Levels | Pairs, table: Joined, alias: str) -> exp.Expr:
        """The table itself, or its rows among the loaded ones: one for each level or pair.

        They may have been loaded twice, which does no harm, or beside another fit's, which fails.
        """
        dialect = self._dialect
        if not self._loaded:
            return inline_table(table.rows, dialect, alias)
        own: dict[str, exp.Expr] = {name: exp.column(name) for name in table.rows.column_names}
        own["level_text"] = exactly(exp.column("level_text"), dialect)
        paired = PAIR_KEYS if isinstance(owner, Pairs) else []
        key = [own[name] for name in paired] or [comparable(own["level_text"], dialect)]
        keys = {f"key_{at}": each for at, each in enumerate(key)}
        loaded = (
            exp.select(*(exp.alias_(each, name) for name, each in (keys | own).items()))
            .distinct()
            .from_(self._loaded.copy())
            .where(exp.column("column_name").eq(text(table.name + self._endings[owner])))
        )
        columns: dict[str, exp.Expr] = {n: exp.Max(this=exp.column(n, "loaded")) for n in own}
        if nullable := dialect.facts.nullable_function:
            columns = {name: exp.func(nullable, each) for name, each in columns.items()}
        return (
            exp.select(*(each.as_(name) for name, each in columns.items()))
            .from_(loaded.subquery("loaded"))
            .group_by(*keys)
            .having(refusing(exp.Count(this=exp.Star()) > 1, _TWO_FITS, dialect))
            .subquery(alias)
        )


def _is_missed(alias: str) -> exp.Is:
    return exp.column("level_text", alias).is_(exp.null())


def parquet_in_place(path: Path, dialect: SqlDialect) -> exp.Table:
    """The file as a table, for the dialects that can read one where it lies."""
    if dialect.name == "duckdb":
        return exp.Table(
            this=exp.Anonymous(this="read_parquet", expressions=[text(exact_glob(path))])
        )
    if dialect.name == "spark":
        return exp.table_(dialect.identifier(path.resolve().as_posix()), db="parquet")
    raise SettingsError(
        f"{dialect.name} cannot read a Parquet file in place. With --levels-table, name the table "
        "into which you will load it; or raise --max-inline."
    )
