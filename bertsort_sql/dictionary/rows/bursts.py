"""Warn where random folds would split rows that come in bursts, as the lines of an invoice do."""

from bertsort_sql.dictionary.rows.columns import Columns
from bertsort_sql.dictionary.rows.source import RowSource
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.support.progress import warn

_SAMPLED_ROWS = 100_000
_FEWEST_ROWS = 200
_MOST_CLOCKS = 3
_GRAINS = {"day": 10, "minute": 16}  # the characters of a time's text that give each
_TIMES_CHANCE = 5


def clocks_to_check(columns: Columns) -> list[str]:
    return [each for each in columns.names if columns.is_time(each)][:_MOST_CLOCKS]


def warn_of_bursts(source: RowSource, settings: DictionarySettings, n_rows: int, name: str) -> None:
    """Most rows must share an ID and a moment with another fold key's, far beyond chance."""
    columns, engine = source.columns, source.engine
    ids = set(map(str.lower, settings.ids))
    clocks = [each for each in clocks_to_check(columns) if each.lower() not in ids]
    if settings.time or not settings.warn_of_bursts or not clocks or n_rows < _FEWEST_ROWS:
        return
    texts = {"fold_text": settings.fold_column}
    texts |= {f"id_{at}": each for at, each in enumerate(settings.ids)}
    texts |= {f"clock_{at}": each for at, each in enumerate(clocks)}
    select = [f"{engine.id_text(columns.sql(each))} as {alias}" for alias, each in texts.items()]
    rows = source.chosen(", ".join(select), settings.where)
    for at, id_column in enumerate(settings.ids):
        # All the rows of some IDs, since a sample of rows would thin the bursts out.
        is_chosen = f"{engine.quick_hash([f'id_{at}'])} % {1 + n_rows // _SAMPLED_ROWS} = 0"
        for place, clock in enumerate(clocks):
            chosen = f"""select id_{at} as id, clock_{place} as clock, fold_text from {rows}
                where {is_chosen} and id_{at} is not null and clock_{place} is not null"""
            for grain in _GRAINS:
                if (fraction := _fraction_in_bursts(source, chosen, grain)) > 0.5:
                    warn(
                        f"{name}: rows come in bursts: {fraction:.0%} share their '{id_column}' "
                        f"and their '{clock}' {grain} with others. Random folds split a burst, so "
                        "a model will trust these features more than later rows deserve. Set "
                        f"`time: {clock}`, or make the burst the fold_key. If "
                        "new rows will join the same bursts, set `warn_of_bursts: false`."
                    )
                    return


def _fraction_in_bursts(source: RowSource, rows: str, grain: str) -> float:
    """Of the IDs' fold keys, those in a burst. 0 where chance could account for them."""
    ((n_keys, in_bursts, together, by_chance),) = source.ask(f"""
        select sum(n), sum(case when n > 1 then n else 0 end), sum(n * (n - 1)),
            sum(n * (of_id - 1) * (of_moment - n) / greatest(of_all - of_id, 1))
        from (
            select n, sum(n) over (partition by id) as of_id,
                sum(n) over (partition by moment) as of_moment, sum(n) over () as of_all
            from (
                select id, substring(clock, 1, {_GRAINS[grain]}) as moment,
                    cast(count(distinct fold_text) as double) as n
                from ({rows}) group by 1, 2
            )
        )""")
    if (n_keys or 0) < _FEWEST_ROWS or together <= _TIMES_CHANCE * by_chance:
        return 0.0
    return in_bursts / n_keys
