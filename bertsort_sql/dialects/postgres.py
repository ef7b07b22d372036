"""PostgreSQL.

It checks the types of every branch of a CASE, and works out constants even in branches that no row
takes. So a column of unknown type goes through text, and the CASE stands inside each cast that
could fail.
"""

from bertsort_sql.dialects.base import Engine
from bertsort_sql.lookup.same_value import EXACT_DOUBLE, EXACT_SINGLE, LONGEST_ID
from bertsort_sql.support.sql_types import Kind

_PLAIN_KINDS = ("text", "integer", "boolean")


class Postgres(Engine):
    name = "postgres"
    name_bytes = 63
    inline_code_type = "double"
    types = {  # noqa: RUF012
        "DOUBLE": "double precision",
        "DOUBLE[]": "double precision[]",
        "FLOAT": "real",
        "BLOB": "bytea",
        "UINTEGER": "bigint",
        "USMALLINT": "integer",
        **dict.fromkeys(["TINYINT", "UTINYINT"], "smallint"),
        **dict.fromkeys(["UBIGINT", "HUGEINT"], "numeric"),
        **dict.fromkeys(["TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS"], "timestamp"),
    }

    def value_text(self, expression: str, kind: Kind | None = None) -> str:
        if kind in _PLAIN_KINDS:
            return f'({expression})::text collate "C"'
        # DuckDB writes 2.0 for 2, nan and inf, and an exponent only from 1e+16.
        number = _text_if(expression, "float4", "float8")
        return rf"""coalesce(
            regexp_replace(
                case when abs({number}::numeric) < 1e16 and {number} like '%e+%'
                    then {number}::numeric::text else replace(lower({number}), 'inity', '')
                end,
                '^(-?[0-9]+)$', E'\\1.0'
            ),
            ({expression})::text
        ) collate "C" """

    def id_text(self, column: str, kind: Kind | None = None) -> str:
        if kind in _PLAIN_KINDS:
            return self.value_text(column, kind)
        number, exact = _text_if(column, "float4", "float8", "numeric"), _float(column)
        return f"""case
            when {number} is null then {self.time_text(column)}
            when abs({exact}) < 9.2e18 and {exact} = floor({exact}) then {exact}::bigint::text
            when {exact} is null or (abs({exact}) >= 1 and abs({exact}) < 1e38)
                then trim_scale({number}::numeric)::text
            else replace(lower({number}), 'inity', '')
        end collate "C" """

    def time_text(self, column: str) -> str:
        in_utc = f"({_text_if(column, 'timestamptz')}::timestamptz at time zone 'UTC')::text"
        return f"coalesce({in_utc}, ({column})::text)"

    def is_number(self, expression: str, kind: Kind | None = None) -> str:
        return _is(expression, "int2", "int4", "int8", "float4", "float8", "numeric")

    def is_rounded(self, column: str, kind: Kind | None = None) -> str:
        if kind not in (None, "float"):
            return "false"
        least = f"case when {_is(column, 'float4')} then {EXACT_SINGLE} else {EXACT_DOUBLE} end"
        return f"abs({column if kind else _float(column)}) between {least} and {LONGEST_ID}"

    def md5_number(self, text: str, digits: int) -> str:
        first = f"substr(md5(convert_to(coalesce({text}, ''), 'UTF8')), 1, {digits})"
        return f"('x' || lpad({first}, 16, '0'))::bit(64)::bigint"

    def refusing(self, condition: str, message: str) -> str:
        # The planner leaves concat alone.
        return super().refusing(condition, f"concat({message})")

    def regexp_part(self, text: str, pattern: str) -> str:
        return f"nullif(substring({text} from '{pattern}'), '')"

    def column_as_double(self, column: str, kind: Kind | None = None) -> str:
        return f"""coalesce(
            {_float(column)},
            {_text_if(column, "bool")}::boolean::integer,
            case when not {_is(column, "bool")} then ({column})::text end::float8
        )"""

    def look_up(self, rows: str, key: str, value: str, wanted: str) -> str:
        # A correlated subquery would run for each row.
        return f"""(select array_agg({value} order by {key}) from {rows})[
            array_position((select array_agg({key} order by {key}) from {rows}), {wanted})
        ]"""


def _is(expression: str, *types: str) -> str:
    listed = ", ".join(f"'{name}'::regtype" for name in types)
    return f"pg_typeof({expression}) in ({listed})"


def _text_if(expression: str, *types: str) -> str:
    return f"case when {_is(expression, *types)} then ({expression})::text end"


def _float(column: str) -> str:
    """A real or a double as a double, exactly. NULL for any other type."""
    return f"coalesce({_text_if(column, 'float8')}::float8, {_text_if(column, 'float4')}::float4)"
