"""ClickHouse. Its types hold no NULL unless they say so, and a list is never NULL."""

import re

from bertsort_sql.dialects.dialect import Rows
from bertsort_sql.dialects.typed import TypedEngine
from bertsort_sql.support.sql_types import Kind

# Without these an unmatched join gives 0, an alias hides its column, and a cast loses digits.
_STANDARD_SETTINGS = (
    "join_use_nulls = 1, prefer_column_name_to_alias = 1, precise_float_parsing = 1, "
    "cast_string_to_date_time_mode = 'best_effort'"
)
_TYPE_STARTS = "match(toTypeName({}), '^(LowCardinality[(])?(Nullable[(])?"


class ClickHouse(TypedEngine):
    name = "clickhouse"
    query_bytes = 262_000
    may_move_dates = True
    nullable_function = "toNullable"
    other_types = "Nullable({})"
    types = {  # noqa: RUF012
        "DOUBLE[]": "Array(Float64)",
        "BIGINT[]": "Array(Int64)",
        "DATE": "Nullable(Date32)",
        "TIMESTAMP WITH TIME ZONE": "Nullable(DateTime64(6, 'UTC'))",
        **dict.fromkeys(["VARCHAR", "BLOB"], "Nullable(String)"),
        **dict.fromkeys(["UTINYINT", "USMALLINT", "UINTEGER"], "Nullable(Int64)"),
        **dict.fromkeys(["UBIGINT", "HUGEINT"], "Nullable(Int128)"),
        **{f"TIMESTAMP{unit}": "Nullable(DateTime64(6))" for unit in ("", "_S", "_MS", "_NS")},
    }
    kind_tests = {  # noqa: RUF012
        "integer": f"{_TYPE_STARTS}U?Int[0-9]')",
        "decimal": f"{_TYPE_STARTS}Decimal')",
        "float": f"{_TYPE_STARTS}Float')",
        "zoned": f"{_TYPE_STARTS}DateTime.*[A-Z]')",
        "timestamp": f"{_TYPE_STARTS}DateTime')",
    }
    single_test = f"{_TYPE_STARTS}Float32')"

    def packed_rows(self, rows: Rows, are_texts: dict[str, bool]) -> str:
        columns = ", ".join(
            f"CAST(level.{place} AS Nullable({'String' if is_text else 'Float64'})) AS {name}"
            for place, (name, is_text) in enumerate(are_texts.items(), 1)
        )
        tuples = ",".join(f"({','.join(map(_cell, row))})" for row in rows)
        return f"SELECT {columns} FROM (SELECT arrayJoin([{tuples}]) AS level)"

    def time_text(self, column: str) -> str:
        in_utc = self._utc_text(self._as_kind(column, "zoned"))
        return f"if({self.kind_tests['zoned'].format(column)}, {in_utc}, {self._text(column)})"

    def whole_query(self, sql: str) -> str:
        # In brackets, so that a model's own settings can follow.
        return f"select * from (\nselect * from ({sql}\n) settings {_STANDARD_SETTINGS}\n)"

    def create_table(self, name: str, query: str) -> str:
        return f"create table {name} engine = MergeTree order by tuple() as {query}"

    def md5_number(self, text: str, digits: int) -> str:
        first = f"reinterpretAsUInt64(reverse(substring(MD5(ifNull({text}, '')), 1, 8)))"
        return f"toInt64(bitShiftRight({first}, {64 - 4 * digits}))"

    def refusing(self, condition: str, message: str) -> str:
        return f"throwIf(ifNull({condition}, 0), {message}) = 0"

    def regexp_part(self, text: str, pattern: str) -> str:
        return f"nullif(extract({text}, '{pattern}'), '')"

    def variance(self, number: str) -> str:
        return f"varPopStable({number})"

    def look_up(self, rows: str, key: str, value: str, wanted: str) -> str:
        # groupArray skips NULL, but not a tuple that holds one.
        pairs = f"groupArray(tuple({key}, toNullable({value})))"
        return f"""(select arrayMap(pair -> pair.2, arraySort({pairs})) from {rows})[
            indexOf((select arrayMap(pair -> pair.1, arraySort({pairs})) from {rows}), {wanted})
        ]"""

    def ordered_list(self, value: str, position: str, condition: str) -> str:
        pairs = f"groupArrayIf(tuple({position}, {value}), {condition})"
        return f"arrayMap(pair -> pair.2, arraySort({pairs}))"

    def one_list(self, values: str, condition: str) -> str:
        return f"anyIf({values}, ifNull({condition}, 0))"

    def no_list(self) -> str:
        return "[]"

    def list_item(self, values: str, position: str) -> str:
        return f"arrayElementOrNull({values}, 1 + {position})"

    def list_length(self, values: str) -> str:
        return f"length({values})"

    def paired_rows(self, first: str, second: str, rows: str) -> str:
        return f"select {first}, {second} from {rows} array join {first}, {second}"

    def days_since_1970(self, date: str) -> str:
        return f"dateDiff('day', toDate32('1970-01-01'), {date})"

    def _text(self, column: str) -> str:
        return f"toString({column})"

    def _as_kind(self, column: str, kind: Kind) -> str:
        if kind == "zoned":  # a column's own zone is lost in its text
            return f"accurateCastOrNull({column}, 'DateTime64(6, \\'UTC\\')')"
        return f"toFloat64OrNull({self._text(column)})" if kind == "float" else column

    def _without_zeros(self, text: str) -> str:
        return rf"replaceRegexpOne({text}, '[.]0*$|([.][0-9]*[1-9])0+$', '\\1')"

    def _whole_text(self, number: str) -> str:
        # Past 64 bits the cast is off by a few, and the float's own digits come closer.
        cast = self._text(f"toInt128(if(abs({number}) < 1e38, {number}, 0))")
        return f"if(abs({number}) between 1e19 and 9e20, {self._text(number)}, {cast})"

    def _fraction_text(self, number: str) -> str:
        # ClickHouse writes out from 0.000001 to 1e21, and pads no exponent.
        text, digits = self._text(number), f"extract({self._text(number)}, '[1-9][0-9]*')"
        exponent = f"""if(
            abs({number}) < 1,
            '-0' || toString(length(extract({text}, '[.](0*)')) + 1),
            '+' || toString(length({digits}) - 1)
        )"""
        mantissa = rf"replaceRegexpOne({digits}, '^(.)', '\\1.')"
        return rf"""multiIf(
            match({text}, '^-?(0[.]0000|[0-9]{{17}})'),
            if({number} < 0, '-', '') || {self._without_zeros(mantissa)} || 'e' || {exponent},
            replaceRegexpOne(replaceRegexpOne({text}, 'e([0-9])', 'e+\\1'), 'e-([0-9])$', 'e-0\\1')
        )"""

    def _doubt_of_fraction(self, number: str) -> None:
        return None

    def _utc_text(self, column: str) -> str:
        return f"toString({column}, 'UTC')"


def _cell(content: str | float | None) -> str:
    if not isinstance(content, str):
        return "NULL" if content is None else repr(content)
    escaped = re.sub(r"[\x00-\x1f\\'{]", lambda found: f"\\x{ord(found[0]):02x}", content)
    return f"'{escaped}'"
