"""Snowflake. A cast of a date or a time follows the session's format, so each names its own."""

from bertsort_sql.dialects.jinja import replaced
from bertsort_sql.dialects.typed import TypedEngine
from bertsort_sql.support.sql_types import Kind


class Snowflake(TypedEngine):
    name = "snowflake"
    name_bytes = 255
    reads_exponents_as_decimals = True
    types = {  # noqa: RUF012
        "BLOB": "binary",
        "UUID": "varchar",
        "TIMESTAMP WITH TIME ZONE": "timestamp_tz",
        **dict.fromkeys(["DOUBLE[]", "BIGINT[]"], "array"),
        **dict.fromkeys(["UTINYINT", "USMALLINT", "UINTEGER"], "bigint"),
        **dict.fromkeys(["UBIGINT", "HUGEINT"], "number(38, 0)"),
        **{f"TIMESTAMP{unit}": "timestamp_ntz" for unit in ("", "_S", "_MS", "_NS")},
    }

    def md5_number(self, text: str, digits: int) -> str:
        return f"to_number(substr(md5(coalesce({text}, '')), 1, {digits}), '{'X' * digits}')"

    def regexp_part(self, text: str, pattern: str) -> str:
        # Its patterns are POSIX, in which every bracket captures.
        posix = replaced(pattern, "(?:", "(")
        return f"nullif(regexp_substr({text}, '{posix}', 1, 1, 'e', 1), '')"

    def text_key(self, text: str) -> str:
        # A stored column may have the account's default collation, which would win a comparison.
        return self._exact(self._text(text))

    def ordered_list(self, value: str, position: str, condition: str) -> str:
        item = f"iff({condition}, to_json(to_variant({value})), null)"
        items = f"listagg({item}, ',') within group (order by {position})"
        return f"cast(parse_json('[' || {items} || ']') as array)"

    def one_list(self, values: str, condition: str) -> str:
        return f"parse_json(max(iff({condition}, to_json({values}), null)))"

    def list_item(self, values: str, position: str) -> str:
        return f"cast(get({values}, cast({position} as integer)) as double)"

    def list_length(self, values: str) -> str:
        return f"array_size({values})"

    def paired_rows(self, first: str, second: str, rows: str) -> str:
        return f"""select cast(item.value as bigint) as {first},
                cast(get(listed.{second}, item.index) as bigint) as {second}
            from {rows} as listed, lateral flatten(input => listed.{first}) as item"""

    def most_seen_rows(self) -> str:
        return "20000"  # `train` writes the lists in one statement, of at most a megabyte

    def days_since_1970(self, date: str) -> str:
        return f"datediff(day, date '1970-01-01', {date})"

    def _exact(self, text: str) -> str:
        return f"collate({text}, '')"

    def _id_text(self, column: str, kind: Kind) -> str:
        text = super()._id_text(column, kind)
        # A view cannot ask for a type, and the column may become a decimal under it.
        return f"regexp_replace({text}, '[.]0+$', '')" if kind == "integer" else text

    def _trimmed(self, decimal: str) -> str:
        return f"regexp_replace(regexp_replace({self._exact(decimal)}, '0+$', ''), '[.]$', '')"

    def _date_text(self, column: str) -> str:
        return f"to_char(cast({column} as date), 'YYYY-MM-DD')"

    def _clock_text(self, column: str) -> str:
        return f"to_char(cast({column} as timestamp_ntz), 'YYYY-MM-DD HH24:MI:SS.FF6')"

    def _utc_text(self, column: str) -> str:
        return self._clock_text(f"convert_timezone('UTC', {column})")
