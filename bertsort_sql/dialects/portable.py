"""Any adapter that has no module here: standard SQL and dbt's cross-database macros.

It exists only as macros. What it assumes of an engine is put to the test before a query relies on
it, in macros/internal/engines/portable.sql.
"""

from functools import reduce
from string import digits as decimal_digits

from bertsort_sql.dialects.jinja import call
from bertsort_sql.dialects.typed import TypedEngine


class Portable(TypedEngine):
    name = "default"
    types = {  # noqa: RUF012
        "VARCHAR": call("dbt.type_string"),
        "DOUBLE": "double precision",
        "FLOAT": "real",
        "HUGEINT": "numeric(38, 0)",
    }

    def whole_query(self, sql: str) -> str:
        return call("bertsort_sql._require_exact_texts") + sql

    def md5_number(self, text: str, digits: int) -> str:
        digest = call("dbt.hash", f"coalesce({text}, '')")
        places = (f"lower(substring({digest}, {place + 1}, 1))" for place in range(digits))
        values = (call("dbt.position", place, "'123456789abcdef'") for place in places)
        terms = (
            f"cast({each} as bigint) * {16 ** (digits - n)}" for n, each in enumerate(values, 1)
        )
        return f"({' + '.join(terms)})"

    def regexp_part(self, text: str, pattern: str) -> str:
        return call("bertsort_sql._lacks_patterns")

    def list_item(self, values: str, position: str) -> str:
        return call("bertsort_sql._require_lists_from_one") + super().list_item(values, position)

    def days_since_1970(self, date: str) -> str:
        return call("dbt.datediff", "cast('1970-01-01' as date)", date, "day")

    def number_in(self, text: str) -> str:
        signs = reduce(lambda rest, digit: f"replace({rest}, '{digit}', '')", decimal_digits, text)
        unsigned = f"replace({text}, '-', '')"
        return f"""cast(case
            when {signs} in ('', '-', '.', '-.') and length({text}) <= 15
                and {unsigned} <> '' and {text} not like '_%-%' and {text} not like '%.'
                and ({unsigned} not like '0_%' or {unsigned} like '0.%')
            then {text}
        end as {self.sql_type("DOUBLE")})"""
