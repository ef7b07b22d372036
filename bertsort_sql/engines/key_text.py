"""A column as the text that a fitted table stores, on the engines where that has been run.

Each says in Python what the macros `value_text` and `id_text` say for its engine, and
macros/internal/engines explains them. A test holds both to DuckDB's texts.
"""

from collections.abc import Callable

from bertsort_sql.engines.id_text import id_text as duckdb_id


def _postgres_text_if(column: str, types: str) -> str:
    listed = ", ".join(f"'{name}'::regtype" for name in types.split(","))
    return f"case when pg_typeof({column}) in ({listed}) then {column}::text end"


def _postgres_value(column: str) -> str:
    number = _postgres_text_if(column, "float4,float8")
    return rf"""coalesce(
        regexp_replace(
            case when abs({number}::numeric) < 1e16 and {number} like '%e+%'
                then {number}::numeric::text else replace(lower({number}), 'inity', '')
            end,
            '^(-?[0-9]+)$', E'\\1.0'
        ),
        {column}::text
    ) collate "C" """


def _postgres_id(column: str) -> str:
    number = _postgres_text_if(column, "float4,float8,numeric")
    moment = _postgres_text_if(column, "timestamptz")
    exact = f"""coalesce(
        {_postgres_text_if(column, "float8")}::float8, {_postgres_text_if(column, "float4")}::float4
    )"""
    return f"""case
        when {number} is null
            then coalesce(({moment}::timestamptz at time zone 'UTC')::text, {column}::text)
        when abs({exact}) < 9.2e18 and {exact} = floor({exact}) then {exact}::bigint::text
        when {exact} is null or (abs({exact}) >= 1 and abs({exact}) < 1e38)
            then trim_scale({number}::numeric)::text
        else replace(lower({number}), 'inity', '')
    end collate "C" """


def _spark_value(column: str) -> str:
    text = f"cast({column} as string)"
    plain = f"cast(try_cast({text} as decimal(38, 22)) as string)"
    return f"""case
        when typeof({column}) like 'decimal%' and {text} like '%E-%' then concat(
            regexp_extract({text}, '^(-?)'), '0.',
            repeat('0', cast(substring_index({text}, '-', -1) as int) - 1),
            regexp_replace({text}, 'E.*|[-.]', '')
        )
        when typeof({column}) not in ('float', 'double') then {text}
        when {text} rlike 'E(-4|[0-9]|1[0-5])$'
            then regexp_replace({plain}, '([.][0-9]+?)0*$', '$1')
        else regexp_replace(
            replace(replace(replace(replace(
                lower({text}), 'inity', ''), '.0e', 'e'), 'e', 'e+'), '+-', '-'),
            'e-([0-9])$', 'e-0$1'
        )
    end"""


def _spark_id(column: str) -> str:
    text = f"cast({column} as string)"
    exact = f"if(typeof({column}) = 'float', try_cast({text} as float), try_cast({text} as double))"
    in_utc = "map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')"
    return f"""case
        when {column} is null then null
        when typeof({column}) in ('float', 'double') and abs({exact}) < 1e38 and {exact} % 1 = 0
            then cast(coalesce(
                try_cast({exact} as bigint), try_cast({text} as decimal(38, 0))
            ) as string)
        when typeof({column}) like 'decimal%'
            then regexp_replace({_spark_value(column)}, '[.]0*$|([.][0-9]*[1-9])0+$', '$1')
        when typeof({column}) = 'timestamp' then regexp_extract(
            to_json(array({column}), {in_utc}), '"(.*:[0-9]{{2}}([.][0-9]*[1-9])?)'
        )
        else {_spark_value(column)}
    end"""


_VALUE_TEXT: dict[str, Callable[[str], str]] = {
    "duckdb": lambda column: f'cast({column} as varchar) collate "binary"',
    "postgres": _postgres_value,
    "spark": _spark_value,
}
_ID_TEXT = {"duckdb": duckdb_id, "postgres": _postgres_id, "spark": _spark_id}

EXACT_DIALECTS = frozenset(_VALUE_TEXT)


def key_text(column: str, dialect: str, is_id: bool) -> str:
    """On one line. `column` is SQL already, and its own spaces are kept."""
    template = (_ID_TEXT if is_id else _VALUE_TEXT)[dialect]("\0")
    return " ".join(template.split()).replace("\0", column)


# A double holds 15 digits. No number has a leading zero, so '007' is not one.
EXACT_NUMBER = "^(-?(?:(?:0|[1-9][0-9]{0,14})(?:[.][0-9]+)?|[.][0-9]+)(?:e[+-][0-9]{1,2})?)$"
_IS_NUMBER = {
    "duckdb": "regexp_full_match(typeof(\0), "
    "'U?((TINY|SMALL|BIG|HUGE)INT|INTEGER)|FLOAT|DOUBLE|DECIMAL.*[)]')",
    "postgres": _postgres_text_if("\0", "int2,int4,int8,float4,float8,numeric") + " is not null",
    "spark": "typeof(\0) rlike '^((tiny|small|big)?int|float|double|decimal.*)$'",
}


def key_number(column: str, dialect: str) -> str:
    """The column as a double where it counts as a number, as the macro `_number_of` has it."""
    text = key_text(column, dialect, is_id=False)
    digits = f"nullif(regexp_extract({text}, '{EXACT_NUMBER}', 1), '')"
    if dialect == "postgres":
        digits = f"substring({text} from '{EXACT_NUMBER}')"
    is_number = _IS_NUMBER[dialect].replace("\0", column)
    return (
        f"case when {is_number} or {text} not like '%.%' and {text} not like '%e%' "
        f"then cast({digits} as {'float8' if dialect == 'postgres' else 'double'}) end"
    )
