"""DuckDB, whose texts the other engines imitate."""

from collections.abc import Sequence

from bertsort_sql.dialects.base import Engine
from bertsort_sql.lookup.same_value import EXACT_DOUBLE, EXACT_SINGLE, LONGEST_ID
from bertsort_sql.support.sql_types import KIND_PATTERNS, NUMBER_KINDS, Kind


class DuckDb(Engine):
    name = "duckdb"

    def value_text(self, expression: str, kind: Kind | None = None) -> str:
        # Under a collation such as NOCASE, one row would match several spellings.
        return f'cast({expression} as varchar) collate "binary"'

    def id_text(self, column: str, kind: Kind | None = None) -> str:
        number, text = f"try_cast({column} as double)", self.value_text(column)
        return rf"""case
            when typeof({column}) in ('FLOAT', 'DOUBLE')
                and abs({number}) < 1e38 and {number} = floor({number})
                then cast(cast({number} as hugeint) as varchar)
            when typeof({column}) like 'DECIMAL(%)' and contains({text}, '.')
                then rtrim(rtrim(regexp_replace({text}, '^(-?)[.]', '\10.'), '0'), '.')
            when typeof({column}) = 'TIMESTAMP WITH TIME ZONE'
                then cast(make_timestamp(epoch_us(try_cast({column} as timestamptz))) as varchar)
            else {text}
        end"""

    def is_number(self, expression: str, kind: Kind | None = None) -> str:
        types = "|".join(KIND_PATTERNS[each] for each in NUMBER_KINDS)
        return f"regexp_full_match(lower(typeof({expression})), '{types}')"

    def is_rounded(self, column: str, kind: Kind | None = None) -> str:
        least = f"when 'FLOAT' then {EXACT_SINGLE} when 'DOUBLE' then {EXACT_DOUBLE}"
        size = f"abs(try_cast({column} as double))"
        return f"{size} between case typeof({column}) {least} end and {LONGEST_ID}"

    def md5_number(self, text: str, digits: int) -> str:
        return f"cast('0x' || substr(md5(coalesce({text}, '')), 1, {digits}) as bigint)"

    def refusing(self, condition: str, message: str) -> str:
        return f"case when {condition} then error({message}) else true end"

    def text_key(self, text: str) -> str:
        # A stored column has the session's default collation.
        return self.value_text(text)

    def same_id(self, stored: str, text: str) -> str:
        return f"{stored} is not distinct from {text}"

    def quick_hash(self, expressions: Sequence[str]) -> str:
        return f"hash(hash({', '.join(expressions)}))"

    def list_length(self, values: str) -> str:
        return f"len({values})"

    def paired_rows(self, first: str, second: str, rows: str) -> str:
        return f"select unnest({first}) as {first}, unnest({second}) as {second} from {rows}"


DUCKDB = DuckDb()
