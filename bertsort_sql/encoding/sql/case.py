"""Features as bare CASE expressions, for a BI tool's calculated field."""

from sqlglot import exp

from bertsort_sql.encoding.cells import Part
from bertsort_sql.encoding.description import Feature, Term
from bertsort_sql.encoding.levels import MISSING, UNKNOWN, Levels
from bertsort_sql.encoding.sql.dialect import SqlDialect, number, text
from bertsort_sql.encoding.sql.matching import is_nan, ways_to_a_level
from bertsort_sql.encoding.sql.parts import part_sql
from bertsort_sql.errors import SettingsError


def case_expressions(features: list[Feature], dialect: SqlDialect) -> str:
    """One expression alone, or several as the named items of a select."""
    if not all(feature.is_of_one_column for feature in features):
        raise SettingsError(
            "Sums and crosses take more than one column, which a bare CASE cannot. Export a query, "
            "or one column at a time."
        )
    cases = named_cases(features, dialect)
    items = [cases[0].this] if len(cases) == 1 else cases
    return ",\n".join(map(dialect.write, items)) + "\n"


def named_cases(features: list[Feature], dialect: SqlDialect) -> list[exp.Alias]:
    return [
        exp.Alias(this=_case(each.formula[0][0], dialect), alias=dialect.identifier(each.name))
        for each in features
    ]


def _case(term: Term, dialect: SqlDialect) -> exp.Expr:
    if isinstance(term, Part):
        column = exp.column(dialect.identifier(term.cells.column))
        return exp.cast(part_sql(term, column, dialect), "double")
    assert isinstance(term.table, Levels)
    column = exp.column(dialect.identifier(term.table.column))
    of_null, of_unknown = term.at(MISSING), term.at(UNKNOWN)
    case: exp.Expr = exp.cast(number(of_unknown), "double")  # which types every branch
    for way in reversed(ways_to_a_level(column, term.table, [term], dialect)):
        levels = [
            exp.If(this=way.stored(text(row["level_text"])), true=number(row["code_1"]))
            for row in way.table.rows.to_pylist()
        ]
        case = exp.Case(this=way.wanted, ifs=levels, default=case)
    if of_null == of_unknown:
        return case
    is_missing = exp.or_(column.is_(exp.null()), is_nan(column, term.table, dialect))
    return exp.Case(ifs=[exp.If(this=is_missing, true=number(of_null))], default=case)
