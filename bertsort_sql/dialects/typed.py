"""An engine that writes DuckDB's texts with other SQL for each kind of column."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from bertsort_sql.dialects.base import Engine
from bertsort_sql.lookup.same_value import EXACT_DOUBLE, EXACT_SINGLE, LONGEST_ID
from bertsort_sql.support.sql_types import NUMBER_KINDS, Kind

_UNSURE_FLOAT = (
    "'bertsort_sql: a float key has no sure text on this warehouse. Round it or cast it upstream.'"
)


class NeedsKindError(Exception):
    """A query cannot ask for a type on this engine, and the answer depends on it."""


class TypedEngine(Engine):
    # Conditions on `{}` by which a query tells kinds apart, where the engine has any. The kinds
    # that are left out must cast to the right text as they are.
    kind_tests: ClassVar[Mapping[Kind, str]] = {}
    single_test: ClassVar[str | None] = None  # likewise, for a float of 32 bits

    @property
    def asks_for_types(self) -> bool:
        return bool(self.kind_tests)

    def value_text(self, expression: str, kind: Kind | None = None) -> str:
        return self._exact(self._by_kind(self._value_text, expression, kind))

    def id_text(self, column: str, kind: Kind | None = None) -> str:
        if kind is None and not self.kind_tests:
            raise NeedsKindError
        return self._exact(self._by_kind(self._id_text, column, kind))

    def is_number(self, expression: str, kind: Kind | None = None) -> str:
        if kind or not self.kind_tests:
            return "true" if kind in NUMBER_KINDS else "false"
        tests = dict.fromkeys(self.kind_tests[each].format(expression) for each in NUMBER_KINDS)
        return f"({' or '.join(tests)})"

    def is_rounded(self, column: str, kind: Kind | None = None) -> str:
        if kind != "float" and (kind or not self.kind_tests):
            return "false"
        most = f"cast('{LONGEST_ID}' as {self.sql_type('DOUBLE')})"
        if not self.kind_tests:
            # Adding 1 then adds 0 or 2. The sum has the column's precision, whichever that is.
            added = f"abs({column}) + cast(1 as {self.sql_type('FLOAT')}) - abs({column})"
            return f"({added} in (0, 2) and abs({column}) <= {most})"
        least = str(EXACT_DOUBLE)
        if self.single_test:
            least = f"if({self.single_test.format(column)}, {EXACT_SINGLE}, {least})"
        if kind:
            return f"abs({column}) between {least} and {most}"
        is_float, number = self.kind_tests["float"].format(column), self._as_kind(column, "float")
        return f"({is_float} and abs({number}) between {least} and {most})"

    def moment_text(self, column: str, kind: Kind | None = None) -> str:
        # A rounded time could be too late, and an ID's text is exact or an error.
        return self.id_text(column, kind) if kind == "float" else self.value_text(column, kind)

    def column_as_double(self, column: str, kind: Kind | None = None) -> str:
        flag = f"case when {column} then 1 when not {column} then 0 end"
        return f"cast({flag if kind == 'boolean' else column} as {self.sql_type('DOUBLE')})"

    def _by_kind(self, write: Callable[[str, Kind], str], column: str, kind: Kind | None) -> str:
        if kind:
            return write(column, kind)
        plain = write(column, "other")
        cases = [
            f"when {test.format(column)} then {text}"
            for each, test in self.kind_tests.items()
            if (text := write(self._as_kind(column, each), each)) != plain
        ]
        return "\n".join(["case", *cases, f"else {plain}", "end"]) if cases else plain

    def _value_text(self, column: str, kind: Kind) -> str:
        match kind:
            case "float":
                whole = self._joined(self._whole_text(column), "'.0'")
                return self._float_text(column, "1e16", whole, self._fraction_text(column))
            case "boolean":
                return f"case when {column} then 'true' when not {column} then 'false' end"
            case "date":
                return self._date_text(column)
            case "timestamp":
                return self._without_zeros(self._clock_text(column))
            case "zoned":
                return self._joined(self._id_text(column, kind), "'+00'")
        return self._text(column)

    def _id_text(self, column: str, kind: Kind) -> str:
        match kind:
            case "float":
                text = self._fraction_text(column)
                if doubt := self._doubt_of_fraction(column):
                    text = f"case when {self.refusing(doubt, _UNSURE_FLOAT)} then {text} end"
                most = f"cast('1e38' as {self.sql_type('DOUBLE')})"
                return self._float_text(column, most, self._whole_text(column), text)
            case "decimal":
                return self._without_zeros(self._text(column))
            case "zoned":
                return self._without_zeros(self._utc_text(column))
        return self._value_text(column, kind)

    def _float_text(self, number: str, whole_below: str, whole: str, fraction: str) -> str:
        return f"""case
            when {self.is_finite(number)} then case
                when abs({number}) < {whole_below} and {number} = floor({number}) then {whole}
                else {fraction}
            end
            when {number} < 0 then '-inf'
            when -abs({number}) < 0 then 'inf'
            when {number} is not null then 'nan'
        end"""

    # An engine overrides those of the rest that it writes otherwise.

    def _text(self, column: str) -> str:
        return f"cast({column} as {self.sql_type('VARCHAR')})"

    def _joined(self, text: str, ending: str) -> str:
        return f"({text} || {ending})"

    def _exact(self, text: str) -> str:
        """Without any collation that the column has."""
        return text

    def _as_kind(self, column: str, kind: Kind) -> str:
        """The column with that kind's type. It must compile whatever the column's type is."""
        return column

    def _without_zeros(self, text: str) -> str:
        return f"""case
            when {text} like '%.%' and lower({text}) not like '%e%'
            then {self._trimmed(text)} else {text}
        end"""

    def _trimmed(self, decimal: str) -> str:
        return f"rtrim(rtrim({decimal}, '0'), '.')"

    def _whole_text(self, number: str) -> str:
        return self._text(f"cast({number} as {self.sql_type('HUGEINT')})")

    def _fraction_text(self, number: str) -> str:
        """Of a finite float that `_whole_text` does not write. DuckDB's is Python's `repr`."""
        return self._without_zeros(self._text(number))

    def _doubt_of_fraction(self, number: str) -> str | None:
        """When `_fraction_text` may be wrong. A plain text of up to 15 digits that reads back as
        the number is the shortest one."""
        text = self._fraction_text(number)
        return f"""cast({text} as {self.sql_type("DOUBLE")}) <> {number} or abs({number}) < 1e-4
            or length({text}) > 16 or lower({text}) like '%e%'"""

    def _date_text(self, column: str) -> str:
        return self._text(column)

    def _clock_text(self, column: str) -> str:
        """As in 2024-01-31 09:30:00, with any number of decimals."""
        return self._text(column)

    def _utc_text(self, column: str) -> str:
        return self._clock_text(f"({column} at time zone 'UTC')")
