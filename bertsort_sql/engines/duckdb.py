"""DuckDB, whose texts the other engines imitate."""

from collections.abc import Sequence

from bertsort_sql.engines.base import Engine


class DuckDb(Engine):
    name = "duckdb"

    def value_text(self, expression: str) -> str:
        # Under a collation such as NOCASE, one row would match several spellings.
        return f'cast({expression} as varchar) collate "binary"'

    def id_text(self, column: str) -> str:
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

    def is_number(self, expression: str) -> str:
        types = "U?((TINY|SMALL|BIG|HUGE)INT|INTEGER)|FLOAT|DOUBLE|DECIMAL.*[)]"
        return f"regexp_full_match(typeof({expression}), '{types}')"

    def md5_number(self, text: str, digits: int | str) -> str:
        return f"cast('0x' || substr(md5(coalesce({text}, '')), 1, {digits}) as bigint)"

    def fail(self, message: str, sql_type: str) -> str:
        return f"error({message})"

    def quick_hash(self, expressions: Sequence[str]) -> str:
        return f"hash(hash({', '.join(expressions)}))"

    def fold_value(self, values: str, key_text: str) -> str:
        return f"{values}[1 + {self.hash_bucket(key_text, f'len({values})')}]"


DUCKDB = DuckDb()
