"""Training rows in another warehouse. Those to learn from are copied to the scratch space."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import duckdb

from bertsort_sql.dictionary.rows.bursts import clocks_to_check
from bertsort_sql.dictionary.rows.columns import Columns
from bertsort_sql.dictionary.rows.source import LeftBehind
from bertsort_sql.dictionary.rows.twins import Twins
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.lookup.same_value import Swaps
from bertsort_sql.sources.duckdb_rows import DuckDbSource
from bertsort_sql.sources.transfer import Transfer
from bertsort_sql.sources.warehouse_tables import (
    SCRATCH_TYPES,
    WarehouseTable,
    cell_for_reading,
    pull_query,
)
from bertsort_sql.support.scratch import Scratch
from bertsort_sql.support.sql_text import identifier
from bertsort_sql.support.sql_types import NUMBER_KINDS, Kind, kind_of


class _Column(NamedTuple):
    sql: str
    kind: Kind


class WarehouseRows:
    def __init__(
        self,
        transfer: Transfer,
        table: WarehouseTable,
        settings: DictionarySettings,
        after: str | None,
        weights: str,
    ) -> None:
        """`after` is the watermark in the table `weights`. Rows that are not past it stay put."""
        self._transfer, self._engine, self._settings = transfer, transfer.engine, settings
        self._table, self._weights = table.sql, weights
        # Under a delay, a row that is not past the watermark may be yet to be learned.
        self._after = None if settings.label_delay else after
        self._columns = {
            name.lower(): _Column(transfer.identifier(name), kind_of(sql_type))
            for name, sql_type in table.types.items()
        }
        columns = Columns(table.types)
        for setting, names in settings.columns_by_setting.items():
            columns.require(setting, names)
        wanted = [*settings.columns, *(clocks_to_check(columns) if after is None else [])]
        self._wanted = list(dict.fromkeys(map(str.lower, wanted)))

    def pull(self, session: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyRelation:
        cells = ", ".join(f"{self._cell(name)} as cell_{n}" for n, name in enumerate(self._wanted))
        types = {identifier(name): kind for name, kind in self._pulled_types().items()}
        query = f"select {cells} from {self._rows()} and {self._is_new()}"
        return pull_query(self._transfer, session, query, types)

    def source(self, pulled: duckdb.DuckDBPyRelation, scratch: Scratch) -> DuckDbSource:
        columns = Columns(dict.fromkeys(self._columns, "UNREAD") | self._pulled_types())
        old = None
        if self._after is not None:
            old = _LeftBehind(self._transfer, scratch.session, self._old_hashes)
        return _PulledSource(pulled, scratch, columns, old, int(self._engine.most_seen_rows()))

    def _pulled_types(self) -> dict[str, str]:
        return {name: self._scratch_type(name) for name in self._wanted}

    def _scratch_type(self, name: str) -> str:
        """A key comes as the text that the macros will give it, unless it has to be compared."""
        roles = {
            setting
            for setting, names in self._settings.columns_by_setting.items()
            if name in map(str.lower, names)
        }
        kind = self._columns[name].kind
        is_text = kind in NUMBER_KINDS and roles <= {"ids", "nominal", "fold_key"}
        return "VARCHAR" if is_text else SCRATCH_TYPES.get(kind, "VARCHAR")

    def _cell(self, name: str) -> str:
        column, sql_type = self._columns[name], self._scratch_type(name)
        if sql_type != "DOUBLE" and name in map(str.lower, self._settings.ids):
            return self._engine.sure_id_text(column.sql, name, column.kind)
        return cell_for_reading(self._engine, *column, sql_type)

    def _rows(self) -> str:
        condition = self._settings.where or "1 = 1"
        return f"(select * from {self._table}) as bertsort_input where ({condition}\n)"

    def _is_new(self) -> str:
        if self._after is None or self._settings.watermark is None:
            return "1 = 1"
        name = self._settings.watermark.lower()
        column, sql_type = self._columns[name], self._scratch_type(name)
        stored = f"cast({self._engine.literal(self._after)} as {self._engine.sql_type(sql_type)})"
        arrival = self._engine.id_text(*column) if sql_type == "VARCHAR" else column.sql
        return f"{arrival} > {stored}"

    def _old_hashes(self, swaps: Mapping[int, Swaps]) -> str:
        settings, target = self._settings, self._columns[self._settings.target.lower()]
        identity = [self._columns[name.lower()] for name in (settings.fold_column, *settings.ids)]
        texts = [f"text_{place}" for place in range(len(identity))]
        items = [
            f"{self._engine.id_text(*each)} as {text}"
            for each, text in zip(identity, texts, strict=True)
        ]
        joins = []
        for position, own in swaps.items():
            twins, name = Twins(self._engine, position, own), settings.ids[position]
            stored = f"""select max(id) as twin from {self._weights}
                where id_column = {self._engine.literal(name)}
                group by {self._engine.text_key("id")}"""
            joins.append(twins.join(stored, texts[position + 1]))
            texts[position + 1] = twins.as_stored(texts[position + 1])
        is_known = f"{target.sql} is not null"
        if target.kind in ("float", "decimal"):  # PostgreSQL's decimals have NaN too
            is_known = self._engine.is_finite(self._cell(settings.target.lower()))
        return f"""(
            select {self._engine.row_hash(texts)} as row_hash from (
                select {", ".join(items)} from {self._rows()}
                    and {is_known} and case when {self._is_new()} then 0 else 1 end = 1
            ) as bertsort_texts {" ".join(joins)}
        ) as bertsort_old"""


class _PulledSource(DuckDbSource):
    def __init__(
        self,
        pulled: duckdb.DuckDBPyRelation,
        scratch: Scratch,
        columns: Columns,
        left_behind: LeftBehind | None,
        most_seen_rows: int,
    ) -> None:
        super().__init__(pulled, scratch)
        self.columns, self.left_behind, self.most_seen_rows = columns, left_behind, most_seen_rows

    def chosen(self, select: str, where: str | None) -> str:
        return super().chosen(select, None)  # the warehouse has applied it


class _LeftBehind:
    """The old rows, of which only counts leave the warehouse."""

    def __init__(
        self,
        transfer: Transfer,
        session: duckdb.DuckDBPyConnection,
        hashes: Callable[[Mapping[int, Swaps]], str],
    ) -> None:
        self._transfer, self._session, self._hashes = transfer, session, hashes
        ((self.n_rows,),) = self._numbers(f"select count(*) as n_rows from {hashes({})}", "n_rows")

    def counts(self, one_in: int, swaps: Mapping[int, Swaps]) -> dict[int, int]:
        query = f"""select row_hash, count(*) as n_rows from {self._hashes(swaps)}
            where mod(row_hash, {one_in}) = 0 group by row_hash"""
        return dict(self._numbers(query, "row_hash", "n_rows"))

    def _numbers(self, query: str, *names: str) -> list[Any]:
        types = dict.fromkeys(names, "BIGINT")
        return pull_query(self._transfer, self._session, query, types).fetchall()
