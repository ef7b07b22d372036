"""BigQuery. It stores a NULL list as an empty one."""

import re
from functools import cache
from itertools import groupby
from unicodedata import ucd_3_2_0

from bertsort_sql.dialects.typed import TypedEngine
from bertsort_sql.support.sql_types import Kind


@cache
def refused_in_names() -> str:
    """A pattern for one character. Besides letters and digits, a name may hold marks, such as the
    vowels of Hindi and Thai, and dashes. This table of them is the same in every Python."""

    def is_allowed(code: int) -> bool:
        return ucd_3_2_0.category(chr(code)) in ("Mn", "Mc", "Me", "Pc", "Pd")

    runs = (list(run) for allowed, run in groupby(range(2**16), is_allowed) if allowed)
    ranges = "".join(rf"\u{run[0]:04x}-\u{run[-1]:04x}" for run in runs)
    return rf"[^\w &%=+:'<>#|{ranges}]"


class BigQuery(TypedEngine):
    name = "bigquery"
    name_bytes = 300
    query_bytes = 1_000_000
    types = {  # noqa: RUF012
        "BLOB": "bytes",
        "DOUBLE[]": "array<float64>",
        "BIGINT[]": "array<int64>",
        "TIMESTAMP WITH TIME ZONE": "timestamp",
        **dict.fromkeys(["VARCHAR", "UUID"], "string"),
        **dict.fromkeys(["FLOAT", "DOUBLE"], "float64"),
        **dict.fromkeys(["INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER"], "int64"),
        **dict.fromkeys(["UBIGINT", "HUGEINT", "DECIMAL"], "bignumeric"),
        **{f"TIMESTAMP{unit}": "datetime" for unit in ("", "_S", "_MS", "_NS")},
    }
    kind_tests = {  # noqa: RUF012
        "integer": "typeof({}) = 'INT64'",
        "decimal": "typeof({}) like '%NUMERIC'",
        "float": "typeof({}) in ('FLOAT64', 'DOUBLE')",
        "timestamp": "typeof({}) = 'DATETIME'",
        "zoned": "typeof({}) = 'TIMESTAMP'",
    }

    def allowed_name(self, name: str) -> str:
        return re.sub(refused_in_names(), "_", name)

    def md5_number(self, text: str, digits: int) -> str:
        return f"cast('0x' || substr(to_hex(md5(coalesce({text}, ''))), 1, {digits}) as int64)"

    def refusing(self, condition: str, message: str) -> str:
        return f"if({condition}, error({message}), true)"

    def regexp_part(self, text: str, pattern: str) -> str:
        return f"nullif(regexp_extract({text}, '{pattern}'), '')"

    def text_key(self, text: str) -> str:
        # A stored column may have its dataset's default collation, which would win a comparison.
        return self._exact(self._text(text))

    def ordered_list(self, value: str, position: str, condition: str) -> str:
        return f"array_agg(if({condition}, {value}, null) ignore nulls order by {position})"

    def one_list(self, values: str, condition: str) -> str:
        return f"array_concat_agg(if({condition}, {values}, null))"

    def list_item(self, values: str, position: str) -> str:
        # The emulator counts from 0 only if it can see that the position is a whole number.
        return f"{values}[safe_offset(cast({position} as int64))]"

    def list_length(self, values: str) -> str:
        return f"array_length({values})"

    def paired_rows(self, first: str, second: str, rows: str) -> str:
        return f"""select item as {first}, {self.list_item(f"listed.{second}", "nth")} as {second}
            from {rows} as listed cross join unnest(listed.{first}) as item with offset as nth"""

    def days_since_1970(self, date: str) -> str:
        return f"unix_date({date})"

    def _exact(self, text: str) -> str:
        return f"collate({text}, '')"

    def _as_kind(self, column: str, kind: Kind) -> str:
        sql_type = {"float": "float64", "zoned": "timestamp"}.get(kind)
        return f"safe_cast({self._text(column)} as {sql_type})" if sql_type else column

    def _whole_text(self, number: str) -> str:
        return f"if({number} = 0, '0', format('%.0f', {number}))"

    def _fraction_text(self, number: str) -> str:
        short, longer, longest = (f"format('%.{digits}g', {number})" for digits in (15, 16, 17))
        return f"""case {number}
            when safe_cast({short} as float64) then {short}
            when safe_cast({longer} as float64) then {longer}
            else {longest}
        end"""

    def _doubt_of_fraction(self, number: str) -> None:
        return None

    def _utc_text(self, column: str) -> str:
        return self._text(f"datetime({column}, 'UTC')")
