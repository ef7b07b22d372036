"""Spark.

It checks the types of every branch of a CASE, so a column of unknown type goes through text.
`typeof` is a constant, and the optimiser drops the branches that it rules out.
"""

from collections.abc import Sequence

from bertsort_sql.dialects.base import Engine
from bertsort_sql.lookup.same_value import EXACT_DOUBLE, EXACT_SINGLE, LONGEST_ID
from bertsort_sql.support.sql_types import Kind

_GROUP = r"\$1"  # a Databricks notebook would take a bare $1 for a widget, and drop it


def _exact_text(expression: str) -> str:
    """By way of bytes, which sheds a collation in SQL that Spark 3 reads too."""
    return f"cast(cast(cast({expression} as string) as binary) as string)"


class Spark(Engine):
    name = "spark"
    variables = r"\$\{\S+\}"
    types = {  # noqa: RUF012
        "BLOB": "binary",
        "DOUBLE[]": "array<double>",
        "BIGINT[]": "array<bigint>",
        "UTINYINT": "smallint",
        "USMALLINT": "integer",
        "UINTEGER": "bigint",
        "TIMESTAMP WITH TIME ZONE": "timestamp",
        **dict.fromkeys(["VARCHAR", "UUID"], "string"),
        **dict.fromkeys(["UBIGINT", "HUGEINT"], "decimal(38, 0)"),
        **{f"TIMESTAMP{unit}": "timestamp_ntz" for unit in ("", "_S", "_MS", "_NS")},
    }

    def value_text(self, expression: str, kind: Kind | None = None) -> str:
        if kind == "text":
            return _exact_text(expression)
        # DuckDB writes 10000000.0 for 1.0E7, 1.5e-07 for 1.5E-7, nan and inf. Outside ANSI mode,
        # which dbt-spark turns off, a small decimal has an exponent too.
        text = _exact_text(expression)
        plain = f"cast(try_cast({text} as decimal(38, 22)) as string)"
        return f"""case
            when typeof({expression}) like 'decimal%' and {text} like '%E-%' then concat(
                regexp_extract({text}, '^(-?)'), '0.',
                repeat('0', cast(substring_index({text}, '-', -1) as int) - 1),
                regexp_replace({text}, 'E.*|[-.]', '')
            )
            when typeof({expression}) not in ('float', 'double') then {text}
            when {text} rlike 'E(-4|[0-9]|1[0-5])$'
                then regexp_replace({plain}, '([.][0-9]+?)0*$', '{_GROUP}')
            else regexp_replace(
                replace(replace(replace(replace(
                    lower({text}), 'inity', ''), '.0e', 'e'), 'e', 'e+'), '+-', '-'),
                'e-([0-9])$', 'e-0{_GROUP}'
            )
        end"""

    def id_text(self, column: str, kind: Kind | None = None) -> str:
        text, type_name = _exact_text(column), f"typeof({column})"
        exact = f"if({type_name} = 'float', try_cast({text} as float), try_cast({text} as double))"
        # to_json is the one way to a moment's text in UTC that every other type gets through too.
        in_utc = "map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')"
        return f"""case
            when {column} is null then null
            when {type_name} in ('float', 'double') and abs({exact}) < 1e38 and {exact} % 1 = 0
                then cast(coalesce(
                    try_cast({exact} as bigint), try_cast({text} as decimal(38, 0))
                ) as string)
            when {type_name} like 'decimal%' then regexp_replace(
                {self.value_text(column)}, '[.]0*$|([.][0-9]*[1-9])0+$', '{_GROUP}'
            )
            when {type_name} = 'timestamp' then regexp_extract(
                to_json(array({column}), {in_utc}), '"(.*:[0-9]{{2}}([.][0-9]*[1-9])?)'
            )
            else {self.value_text(column)}
        end"""

    def is_number(self, expression: str, kind: Kind | None = None) -> str:
        return f"typeof({expression}) rlike '^((tiny|small|big)?int|float|double|decimal.*)$'"

    def is_rounded(self, column: str, kind: Kind | None = None) -> str:
        least = f"when 'float' then {EXACT_SINGLE} when 'double' then {EXACT_DOUBLE}"
        size = f"abs(try_cast(cast({column} as string) as double))"
        return f"{size} between case typeof({column}) {least} end and {LONGEST_ID}"

    def md5_number(self, text: str, digits: int) -> str:
        return f"cast(conv(substr(md5(coalesce({text}, '')), 1, {digits}), 16, 10) as bigint)"

    def refusing(self, condition: str, message: str) -> str:
        return f"if({condition}, cast(raise_error({message}) as boolean), true)"

    def text_key(self, text: str) -> str:
        # A text may have the default collation of its table or of the session. Bytes have none.
        return f"cast(cast({text} as string) as binary)"

    def same_id(self, stored: str, text: str) -> str:
        return f"{self.text_key(stored)} is not distinct from {self.text_key(text)}"

    def look_up(self, rows: str, key: str, value: str, wanted: str) -> str:
        # Spark restricts where a correlated subquery may stand.
        pairs = f"map_from_entries(collect_list(struct({key}, {value})))"
        return f"try_element_at((select {pairs} from {rows}), {wanted})"

    def ordered_list(self, value: str, position: str, condition: str) -> str:
        entries = f"collect_list(named_struct('position', {position}, 'item', {value}))"
        return f"""case when count_if({condition}) > 0 then transform(
            array_sort({entries} filter (where {condition})), entry -> entry.item
        ) end"""

    def list_item(self, values: str, position: str) -> str:
        return f"get({values}, cast({position} as int))"

    def list_length(self, values: str) -> str:
        return f"size({values})"

    def paired_rows(self, first: str, second: str, rows: str) -> str:
        return f"select inline(arrays_zip({first}, {second})) as ({first}, {second}) from {rows}"

    def moment_text(self, column: str, kind: Kind | None = None) -> str:
        in_utc = f"concat({self.id_text(column)}, '+00')"
        return f"if(typeof({column}) = 'timestamp', {in_utc}, {self.value_text(column)})"

    def days_since_1970(self, date: str) -> str:
        return f"unix_date({date})"

    def quick_hash(self, expressions: Sequence[str]) -> str:
        # xxhash64 skips a NULL, and so could not tell which column it was in.
        parts = ", ".join(f"{each}, {each} is null" for each in expressions)
        return f"cast(xxhash64({parts}) as decimal(19, 0))"

    def literal(self, text: str) -> str:
        # In hexadecimal, since Spark acts on ${x} even inside a literal.
        return f"cast(x'{text.encode().hex()}' as string)"


class Databricks(Spark):
    name = "databricks"
    inherits = "spark"
    variables = r"\$(\{\S+\}|\w+)"
