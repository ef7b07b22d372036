"""Which rows there are: how many are new, and the hashes by which a later run knows them again."""

from collections import Counter
from typing import NamedTuple, Self

from bertsort_sql.dictionary.rows.training_rows import TrainingRows
from bertsort_sql.dictionary.store.seen_rows import Tallies
from bertsort_sql.errors import DataError


class Census(NamedTuple):
    new: int  # rows to learn from
    skipped: int  # rows that would be new, but for a NULL target
    old: int  # rows with a target that are not past the watermark
    watermark: str | None  # the greatest among the new rows
    fingerprint: str  # changes when anything that the fit would read changes

    @classmethod
    def of(cls, rows: TrainingRows, is_online: bool) -> Self:
        """An online fit is told which rows are new, so its fingerprint need not read them."""
        read = ["label", "fold_text", *rows.names("id", "numeric", "nominal")]
        read += ["row_weight"] if rows.settings.row_weight else []
        parts = [read, [*read, "group_text"]] if rows.settings.group_column else [read]
        digests = ", ".join(
            f"{0 if is_online else f'sum({rows.engine.quick_hash(part)})'} as d{at}"
            for at, part in enumerate(parts)
        )
        ((watermark, _, new, skipped, old, *digest),) = rows.ask(f"""
            select {rows.engine.moment_text("latest")}, * from (
                select max(arrival) filter (where is_new and has_target) as latest,
                    count(*) filter (where is_new and has_target) as n_new,
                    count(*) filter (where is_new and not has_target) as n_skipped,
                    count(*) filter (where not is_new and has_target) as n_old,
                    {digests}
                from {rows.eligible})""")
        old += rows.source.left_behind.n_rows if rows.source.left_behind else 0
        if not (new or old or rows.ask(f"select 1 from {rows.source.table} limit 1")):
            raise DataError("The training table is empty. Give it rows first.")
        return cls(new, skipped, old, watermark, ":".join(map(str, [new, skipped, *digest])))


def tally(rows: TrainingRows, one_in: int) -> Tallies:
    """The rows with a target, by hash. Only multiples of `one_in` are counted."""
    found = rows.ask(f"""
        select row_hash, is_new, count(*)
        from (select {rows.row_hash} as row_hash, is_new from {rows.eligible} where has_target)
        where row_hash % {one_in} = 0 group by row_hash, is_new""")
    old = Counter({row_hash: n for row_hash, is_new, n in found if not is_new})
    if rows.source.left_behind:
        old.update(rows.source.left_behind.counts(one_in, rows.swaps))
    return Tallies(old, Counter({row_hash: n for row_hash, is_new, n in found if is_new}))
