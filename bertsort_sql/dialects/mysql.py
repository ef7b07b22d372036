"""MySQL 8.0.19 and later, for export alone: dbt has no current adapter for it."""

from bertsort_sql.dialects.base import EXACT_NUMBER
from bertsort_sql.dialects.typed import TypedEngine
from bertsort_sql.support.sql_types import Kind

_TYPE = "json_type(json_extract(json_array({}), '$[0]'))"


class MySql(TypedEngine):
    name = "mysql"
    most_joins = 60
    may_respell_booleans = True
    values_need_row = True
    types = {"VARCHAR": "char character set utf8mb4", "HUGEINT": "decimal(38, 0)"}  # noqa: RUF012
    kind_tests = {  # noqa: RUF012
        "integer": f"{_TYPE} like '%INTEGER'",
        "decimal": f"{_TYPE} = 'DECIMAL'",
        "float": f"{_TYPE} = 'DOUBLE'",
        "timestamp": f"{_TYPE} = 'DATETIME'",
    }

    def md5_number(self, text: str, digits: int) -> str:
        return f"cast(conv(substr(md5(coalesce({text}, '')), 1, {digits}), 16, 10) as signed)"

    def refusing(self, condition: str, message: str) -> str:
        # Nothing in a query can fail here, so the condition only makes it false.
        return f"NOT COALESCE({condition}, FALSE)"

    def number_in(self, text: str) -> str:
        return f"cast(regexp_substr({text}, '{EXACT_NUMBER}') as double)"

    def _exact(self, text: str) -> str:
        # The one binary collation that also minds trailing blanks.
        return f"({self._text(text)} collate utf8mb4_0900_bin)"

    def _as_kind(self, column: str, kind: Kind) -> str:
        return f"cast({self._text(column)} as double)" if kind == "float" else column

    def _joined(self, text: str, ending: str) -> str:
        return f"concat({text}, {ending})"

    def _without_zeros(self, text: str) -> str:
        return f"regexp_replace({text}, '[.]0*$|([.][0-9]*[1-9])0+$', '$1')"

    def _doubt_of_fraction(self, number: str) -> None:
        return None
