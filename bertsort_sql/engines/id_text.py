"""An ID's canonical text and a row's fold, as SQL.

The macros `id_text` and `hash_bucket` say the same in Jinja, and a test holds the two together.
Stored tables depend on both, so neither may ever change.
"""

FOLD_DIGITS = 8


def id_text(column: str) -> str:
    """Numbers lose their type (2, 2.0 and 2.00 are '2'); text stays as it is ('007')."""
    as_double = f"try_cast({column} as double)"
    # Under a collation such as NOCASE, one row would match several spellings.
    as_text = f'cast({column} as varchar) collate "binary"'
    return f"""case
        when typeof({column}) in ('FLOAT', 'DOUBLE')
            and abs({as_double}) < 1e38 and {as_double} = floor({as_double})
            then cast(cast({as_double} as hugeint) as varchar)
        when typeof({column}) like 'DECIMAL(%)' and contains({as_text}, '.')
            then rtrim(rtrim(regexp_replace({as_text}, '^(-?)[.]', '\\10.'), '0'), '.')
        when typeof({column}) = 'TIMESTAMP WITH TIME ZONE'
            then cast(make_timestamp(epoch_us(try_cast({column} as timestamptz))) as varchar)
        else {as_text}
    end"""


def md5_number(text: str, digits: int) -> str:
    """The first hexadecimal digits of the text's MD5, as a whole number. NULL counts as ''."""
    return f"cast('0x' || substr(md5(coalesce({text}, '')), 1, {digits}) as bigint)"


def hash_bucket(text: str, n_buckets: int) -> str:
    return f"{md5_number(text, FOLD_DIGITS)} % {n_buckets}"
