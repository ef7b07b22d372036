"""Trino."""

import json
import re

from bertsort_sql.dialects.dialect import Rows
from bertsort_sql.dialects.typed import TypedEngine
from bertsort_sql.support.sql_types import Kind


class Trino(TypedEngine):
    name = "trino"
    query_bytes = 1_000_000
    types = {  # noqa: RUF012
        "FLOAT": "real",
        "BLOB": "varbinary",
        "DOUBLE[]": "array(double)",
        "BIGINT[]": "array(bigint)",
        "TIMESTAMP WITH TIME ZONE": "timestamp(6) with time zone",
        **dict.fromkeys(["UTINYINT", "USMALLINT", "UINTEGER"], "bigint"),
        **dict.fromkeys(["UBIGINT", "HUGEINT"], "decimal(38, 0)"),
        **{f"TIMESTAMP{unit}": "timestamp(6)" for unit in ("", "_S", "_MS", "_NS")},
    }
    kind_tests = {  # noqa: RUF012
        "integer": "typeof({}) in ('tinyint', 'smallint', 'integer', 'bigint')",
        "decimal": "typeof({}) like 'decimal%'",
        "float": "typeof({}) in ('real', 'double')",
        "timestamp": "typeof({}) like 'timestamp(%)'",
        "zoned": "typeof({}) like 'timestamp%zone'",
    }
    single_test = "typeof({}) = 'real'"

    def packed_rows(self, rows: Rows, are_texts: dict[str, bool]) -> str:
        packed = json.dumps(rows, separators=(",", ":"), ensure_ascii=False)
        escaped = re.sub("['{]", lambda found: f"\\u{ord(found[0]):04x}", packed)
        fields = ", ".join(
            f"{name} {'varchar' if is_text else 'double'}" for name, is_text in are_texts.items()
        )
        return f"SELECT * FROM UNNEST(CAST(json_parse('{escaped}') AS array(row({fields}))))"

    def md5_number(self, text: str, digits: int) -> str:
        return f"from_base(substr(to_hex(md5(to_utf8(coalesce({text}, '')))), 1, {digits}), 16)"

    def refusing(self, condition: str, message: str) -> str:
        return f"if({condition}, cast(fail({message}) as boolean), true)"

    def look_up(self, rows: str, key: str, value: str, wanted: str) -> str:
        return f"element_at((select map_agg({key}, {value}) from {rows}), {wanted})"

    def one_list(self, values: str, condition: str) -> str:
        return f"arbitrary({values}) filter (where {condition})"

    def list_item(self, values: str, position: str) -> str:
        return f"element_at({values}, 1 + {position})"

    def most_seen_rows(self) -> str:
        return "20000"  # `train` writes the lists in one statement, of at most a megabyte

    def days_since_1970(self, date: str) -> str:
        return f"date_diff('day', date '1970-01-01', {date})"

    def _as_kind(self, column: str, kind: Kind) -> str:
        if kind == "zoned":
            return f"try_cast({self._text(column)} as timestamp(9) with time zone)"
        return f"try_cast(format('%s', {column}) as double)" if kind == "float" else column

    def _fraction_text(self, number: str) -> str:
        # A cast would round a real. This is Java's text: 1.5E-4 for 0.00015, 1.0E-7 for 1e-07.
        text = f"format('%s', {number})"
        signed = f"replace(replace(replace({text}, '.0E', 'E'), 'E', 'e+'), '+-', '-')"
        return f"""if(
            regexp_like({text}, 'E(-4|[0-9]|1[0-5])$'),
            rtrim({self._text(f"cast({text} as decimal(38, 21))")}, '0'),
            regexp_replace({signed}, 'e-([0-9])$', 'e-0$1')
        )"""

    def _doubt_of_fraction(self, number: str) -> None:
        return None

    def _utc_text(self, column: str) -> str:
        return self._text(f"cast({column} at time zone 'UTC' as timestamp(9))")
