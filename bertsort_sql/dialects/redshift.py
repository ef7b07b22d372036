"""Redshift. It ignores trailing blanks when it compares, and its lists are of type SUPER."""

from bertsort_sql.dialects.typed import TypedEngine


class Redshift(TypedEngine):
    name = "redshift"
    inherits = "postgres"
    name_bytes = 127
    casts_booleans_to_text = False
    reads_exponents_as_decimals = True
    inline_text_type = "varchar(65535)"
    types = {  # noqa: RUF012
        "DOUBLE": "double precision",
        "FLOAT": "real",
        "BLOB": "varbyte(16777216)",
        **dict.fromkeys(["VARCHAR", "UUID"], "varchar(65535)"),
        **dict.fromkeys(["DOUBLE[]", "BIGINT[]"], "super"),
        **dict.fromkeys(["TINYINT", "UTINYINT", "USMALLINT", "UINTEGER"], "bigint"),
        **dict.fromkeys(["UBIGINT", "HUGEINT"], "decimal(38, 0)"),
        **dict.fromkeys(["TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS"], "timestamp"),
    }

    def md5_number(self, text: str, digits: int) -> str:
        return f"strtol(substring(md5(coalesce({text}, '')), 1, {digits}), 16)"

    def regexp_part(self, text: str, pattern: str) -> str:
        return f"nullif(regexp_substr({text}, '{pattern}', 1, 1, 'pe'), '')"

    def text_key(self, text: str) -> str:
        return f"({self._exact(self._text(text))} || '|')"

    def ordered_list(self, value: str, position: str, condition: str) -> str:
        item = f"case when {condition} then cast({value} as varchar(32)) end"
        return f"json_parse('[' || listagg({item}, ',') within group (order by {position}) || ']')"

    def one_list(self, values: str, condition: str) -> str:
        return f"json_parse(max(case when {condition} then json_serialize({values}) end))"

    def list_item(self, values: str, position: str) -> str:
        place = f"cast({position} as integer)"
        item = f"json_extract_array_element_text(json_serialize({values}), {place}, true)"
        return f"cast(nullif({item}, '') as double precision)"

    def list_length(self, values: str) -> str:
        return f"get_array_length({values})"

    def paired_rows(self, first: str, second: str, rows: str) -> str:
        return f"""select cast(item as bigint) as {first},
                cast({self.list_item(f"listed.{second}", "place")} as bigint) as {second}
            from {rows} as listed, listed.{first} as item at place"""

    def most_seen_rows(self) -> str:
        return "3000"  # a list is made from one text, of at most 65,535 bytes

    def days_since_1970(self, date: str) -> str:
        return f"datediff(day, date '1970-01-01', {date})"

    def _exact(self, text: str) -> str:
        return f"collate({text}, 'case_sensitive')"

    def _date_text(self, column: str) -> str:
        return f"to_char(cast({column} as date), 'YYYY-MM-DD')"

    def _clock_text(self, column: str) -> str:
        return f"to_char(cast({column} as timestamp), 'YYYY-MM-DD HH24:MI:SS.US')"
