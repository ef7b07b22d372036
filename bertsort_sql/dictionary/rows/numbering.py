"""Tables that give each stored or new ID and pair a code, so that no ID's text enters Python."""

from typing import NamedTuple, Self

import numpy as np

from bertsort_sql.dictionary.rows.training_rows import TrainingRows
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.support.scratch import Scratch
from bertsort_sql.support.sql_text import literal


class Numbering(NamedTuple):
    ids: list[str]  # for each ID column: text, code, last_seen, stored_rows and stored_at
    pairs: list[str]  # for each cross: text, other_text, own, other, code, last_seen and n_rows
    n_ids: list[int]
    n_pairs: list[int]

    @classmethod
    def of(
        cls, scratch: Scratch, rows: TrainingRows, settings: DictionarySettings, stored: str | None
    ) -> Self:
        """`stored` is a view of the weights table to build on."""
        ids = [_ids(scratch, rows, *each, stored) for each in enumerate(settings.ids)]
        pairs = [_pairs(scratch, rows, settings, cross, ids, stored) for cross in settings.crosses]
        sizes = [scratch.all(f"select count(*) from {table}")[0][0] for table in ids + pairs]
        return cls(ids, pairs, sizes[: len(ids)], sizes[len(ids) :])

    def pair_ids(self, scratch: Scratch, position: int) -> np.ndarray:
        query = f"select own, other from {self.pairs[position]} order by code"
        return np.column_stack(list(scratch.session.sql(query).fetchnumpy().values()))


def rows_of_cross(kind: str, column: str, other: str) -> str:
    """The condition for a weights table's pairs, or for the vectors of `column`."""
    return f"kind = '{kind}' and subject = {literal(column)} and other_column = {literal(other)}"


def _ids(scratch: Scratch, rows: TrainingRows, position: int, name: str, stored: str | None) -> str:
    def numbered(query: str) -> str:
        return scratch.table(f"""
            select *, row_number() over (order by text nulls last) - 1 as code
            from ({query}) order by code""")

    found = f"select text, last_seen from {rows.distinct_ids(position)}"
    unstored = "null::bigint as stored_rows, null::timestamp as stored_at"
    if not stored:  # in a view, since a column of NULLs takes as much memory as any
        return scratch.view(f"select *, {unstored} from {numbered(found)}")
    return numbered(f"""
        select text, max(last_seen) as last_seen, max(stored_rows) as stored_rows,
            max(stored_at) as stored_at
        from (
            select *, {unstored} from ({found}) union all
            select id, last_seen, n_rows, fitted_at from {stored} where id_column = {literal(name)}
        )
        group by text""")


def _pairs(
    scratch: Scratch,
    rows: TrainingRows,
    settings: DictionarySettings,
    cross: tuple[str, str],
    id_tables: list[str],
    stored: str | None,
) -> str:
    first, second = map(settings.ids.index, cross)
    found = f"select text, other_text, last_seen, n_rows from {rows.distinct_pairs(first, second)}"
    if stored:
        found += f""" union all select distinct id, other_id, last_seen, n_rows from {stored}
            where {rows_of_cross("pair", *cross)}"""
    return scratch.table(f"""
        select pairs.*, a.code as own, b.code as other,
            row_number() over (order by a.code, b.code) - 1 as code
        from (
            select text, other_text, max(last_seen) as last_seen, sum(n_rows)::bigint as n_rows
            from ({found}) group by all
        ) as pairs
        join {id_tables[first]} as a on a.text is not distinct from pairs.text
        join {id_tables[second]} as b on b.text is not distinct from pairs.other_text
        order by code""")
