"""An encoding as bare CASE expressions, for a BI tool's calculated field."""

from sqlglot import exp

from bertsort_sql.encoding.fitted import Encoding
from bertsort_sql.encoding.sql.dialect import SqlDialect, number, text
from bertsort_sql.encoding.sql.matching import ways_to_a_level
from bertsort_sql.errors import SettingsError


def case_expressions(encodings: list[Encoding], dialect: SqlDialect) -> str:
    """One expression alone, or several as the named items of a select."""
    if any(encoding.joint and encoding.joint.outputs for encoding in encodings):
        raise SettingsError(
            "Sums and crosses take more than one column, which a bare CASE cannot. Export a query, "
            "or one column at a time."
        )
    cases = named_cases(encodings, dialect)
    items = [cases[0].this] if len(cases) == 1 else cases
    return ",\n".join(map(dialect.write, items)) + "\n"


def named_cases(encodings: list[Encoding], dialect: SqlDialect) -> list[exp.Alias]:
    return [
        exp.Alias(this=_case(encoding, output, dialect), alias=dialect.identifier(name))
        for encoding in encodings
        for output, name in enumerate(encoding.outputs)
    ]


def _case(encoding: Encoding, output: int, dialect: SqlDialect) -> exp.Expr:
    column = exp.column(dialect.identifier(encoding.column))
    of_null, of_unknown = encoding.null_codes[output], encoding.unknown_codes[output]
    case: exp.Expr = exp.cast(number(of_unknown), "double")  # which types every branch
    for way in reversed(ways_to_a_level(column, encoding, dialect)):
        levels = [
            exp.If(this=way.stored(text(row["level_text"])), true=number(row[f"code_{output + 1}"]))
            for row in way.levels.to_pylist()
        ]
        case = exp.Case(this=way.wanted, ifs=levels, default=case)
    if of_null == of_unknown:
        return case
    return exp.Case(ifs=[exp.If(this=column.is_(exp.null()), true=number(of_null))], default=case)
