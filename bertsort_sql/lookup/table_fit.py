"""A whole lookup table: which columns to read, which to fit, and which to pass over."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime

from bertsort_sql.errors import DataError, SettingsError, did_you_mean
from bertsort_sql.lookup.observing import Observed, Scan
from bertsort_sql.lookup.request import FitRequest, Instructions, find_name
from bertsort_sql.lookup.scale import Column, Scale, is_enum, is_text, with_plain_non_answers
from bertsort_sql.lookup.search import Search, excess_of
from bertsort_sql.lookup.sharing import names_of, scales_of
from bertsort_sql.lookup.tick_boxes import choices_ticked
from bertsort_sql.ordering import Sorter, SortSettings
from bertsort_sql.support.progress import warn
from bertsort_sql.tables.lookup import LookupRow, by_column
from bertsort_sql.tables.notes import NoteKind


class TableFit:
    """Its mappings go by the column's name in lower case."""

    def __init__(
        self,
        request: FitRequest,
        stored: list[LookupRow],
        column_types: Mapping[str, str] | None,
        settings: SortSettings,
        refit: bool = False,
    ) -> None:
        """`column_types` is None where the source cannot be described, as for a CTE."""
        self._request, self._types, self._refit = request, column_types or {}, refit
        self._sorter = Sorter(request.sort_settings(settings))
        self._now = datetime.now(UTC).replace(tzinfo=None)
        self._search = Search(request, self._sorter.settings, self._now)
        self._stored = dict(by_column(stored))

        # A scale may reach into another table that the same lookup table serves.
        elsewhere = self._stored.keys() - _by_key(column_types or self._stored).keys()
        members = [name for name in request.scale_members() if name.lower() not in elsewhere]
        self._named = _by_key([*members, *(request.columns or request.mentioned_columns())])
        self._columns = _by_key(request.columns or self._types)
        self._columns |= {n.lower(): n for n in members if n.lower() not in self._columns}
        self._taken_out = request.taken_out()

    def check_columns(self, source: str) -> None:
        """Refuse names that the source lacks. `source` names it in the message."""
        for name in self._named.values():
            declared = find_name(name, self._types)
            if declared is None:
                fix = did_you_mean(name, self._types) or " Correct the name."
                raise SettingsError(
                    f"Column '{name}' does not exist in {source}.{fix} "
                    f"Its columns are: {', '.join(self._types)}."
                )
            if self._request.instructions(name).enum_order and not is_enum(self._types[declared]):
                raise SettingsError(
                    f"Column '{name}' of {source} is {self._types[declared]}, not an ENUM. "
                    "Take it out of 'enum_order', or give it an override."
                )
        for name, members in self._request.scales.items():
            if find_name(name, self._types) and not find_name(name, members):
                raise SettingsError(
                    f"The scale '{name}' has the name of a column of {source} that is not in it. "
                    "Rename the scale, or add that column."
                )

    def scans(self) -> dict[str, Scan]:
        """The columns whose distinct values the fit needs."""
        wanted = {
            key
            for key, name in self._columns.items()
            if key not in self._taken_out
            and (
                not self._is_candidate(key)
                or (is_text(self._types[name]) and not self._is_settled(key))
            )
        }
        if self._refit or not all(map(self._stored_values, wanted)):
            wanted.update(filter(self._may_lend, self._taken_out & self._columns.keys()))
        return {name: self._scan(name) for key, name in self._columns.items() if key in wanted}

    def rows(self, observed: Mapping[str, Observed]) -> list[LookupRow]:
        """The next table. Every limit is checked before the first sort."""
        for name, seen in observed.items():
            is_asked_for = not (self._is_candidate(name.lower()) or name.lower() in self._taken_out)
            if is_asked_for and (excess := excess_of(seen, self._scan(name))):
                raise DataError(
                    f"Column '{name}' has {excess}, so it is unlikely to be a scale. "
                    "Leave it out of the lookup table, or raise that setting."
                )
        kept = [seen for name, seen in observed.items() if name.lower() not in self._taken_out]
        is_fresh = self._refit and any(seen.values for seen in kept)
        table = {} if is_fresh else dict(self._stored)
        absent = [key for key in table if key not in self._columns and self._stored_values(key)]
        columns = [self._absent(key) for key in absent]
        for key, name in self._columns.items():
            table[key] = self._ruled_out(name, observed.get(name))
            if not table[key] or key in self._taken_out:
                columns.append(self._present(name, observed.get(name) or Observed()))

        # A column that is empty at a refit keeps its ranks, and must not pass them on.
        empty = [c for c in columns if is_fresh and c.stored and not c.is_taken_out]
        apart = [Scale([column], self._sorter) for column in empty]
        scales = self._scales([c for c in columns if not (is_fresh and c.stored)]) + apart
        names = zip(scales, names_of(scales, table), strict=True)
        work = {scale.columns[0].name: (scale, name) for scale, name in names}
        leads = [column.name for column in columns if column.name in work]
        for fitted in self._sorter.for_each_column(lambda n: self._rows_of(*work[n]), leads):
            table |= fitted
        rows = [row for own in table.values() for row in own]
        self._warn_of_changes(rows)
        return rows

    def renumbered(self, rows: list[LookupRow]) -> Counter[str]:
        """By column, how many of `rows` take a stored rank away from its value."""
        stored = {(c, row.value): row.rank for c, own in self._stored.items() for row in own}
        return Counter(
            row.column_name
            for row in rows
            if stored.get((row.column_name.lower(), row.value)) not in (None, row.rank)
        )

    def _warn_of_changes(self, rows: list[LookupRow]) -> None:
        renumbered, by_scale = self.renumbered(rows), defaultdict(list)
        scales = {row.column_name: row.scale_name or row.column_name for row in rows}
        for name in renumbered:
            by_scale[scales[name]].append(name)
        rebuild = "Tables and models that were built on the old codes must be built again."
        for names in by_scale.values():
            listed = ", ".join(f"'{name}'" for name in names)
            warn(f"{listed}: {renumbered[names[0]]} stored ranks changed. {rebuild}")
        for key in sorted(self._taken_out & self._columns.keys()):
            if self._stored_values(key):
                warn(f"'{self._columns[key]}' is not a scale, so its ranks are gone. {rebuild}")

    def _ruled_out(self, name: str, seen: Observed | None) -> list[LookupRow]:
        """The rows of a column that needs no sort to be passed over; else none."""
        key, search = name.lower(), self._search
        if key in self._taken_out:
            return self._verdict(search.not_a_scale(name))
        if not self._is_on_trial(key, seen):
            return []
        if seen is None and self._is_settled(key):
            return self._stored[key]
        if not is_text(self._types[name]):
            note = NoteKind.NOT_TEXT.text(self._types[name])
            return self._verdict(search.skipped(name, note), seen)
        verdict = search.at_a_glance(name, seen or Observed())
        return self._verdict(verdict, seen) if verdict else []

    def _verdict(self, row: LookupRow, seen: Observed | None = None) -> list[LookupRow]:
        stored = self._stored.get(row.column_name.lower(), [])
        is_unchanged = [(r.note, r.state) for r in stored] == [(row.note, row.state)]
        return stored if is_unchanged and not self._starts_afresh(seen) else [row]

    def _present(self, name: str, seen: Observed) -> Column:
        key = name.lower()
        stored = [] if self._starts_afresh(seen) else self._stored_values(key)
        is_searched = self._request.columns is None and not stored
        limits = self._search.limits if is_searched else self._scan(name)
        return Column(
            name,
            stored,
            Observed() if excess_of(seen, self._scan(name)) else seen,
            self._request.instructions(name),
            is_named=not (self._is_candidate(key) or key in self._taken_out),
            is_taken_out=key in self._taken_out,
            stays_alone=bool(excess_of(seen, limits) or choices_ticked(seen.values)),
        )

    def _may_lend(self, key: str) -> bool:
        """Whether a column that is taken out has to be read, so that new columns get the codes
        that they would have beside it."""
        sql_type = self._types.get(find_name(key, self._types) or "", "VARCHAR")
        is_in_a_scale = bool(find_name(key, self._request.scale_members()))
        could_share = is_in_a_scale or (self._request.share_scales and is_text(sql_type))
        return could_share and (self._refit or not self._stored_values(key))

    def _absent(self, key: str) -> Column:
        """It follows its scale, and stays under the instructions that gave its ranks."""
        stored = self._stored_values(key)
        state = stored[0].read_state()
        instructions = Instructions(
            reverse=state.get("reverse", False),
            enum_order=state.get("enum_order", False),
            hint=state.get("hint"),
        )
        return Column(stored[0].column_name, stored, Observed(), instructions, is_absent=True)

    def _scales(self, columns: list[Column]) -> list[Scale]:
        known = {column.name.lower() for column in columns}
        named = {
            name: own
            for name, members in self._request.scales.items()
            if (own := [member for member in members if member.lower() in known])
        }
        if self._request.share_scales:
            columns = with_plain_non_answers(columns, self._sorter)
        return scales_of(columns, named, self._sorter, self._request.share_scales)

    def _rows_of(self, scale: Scale, name: str | None) -> dict[str, list[LookupRow]]:
        if all(column.is_absent for column in scale.columns):
            return {c.name.lower(): [r.in_scale(name) for r in c.stored] for c in scale.columns}
        on_trial = [c for c in scale.columns if self._is_on_trial(c.name.lower(), c.observed)]
        table: dict[str, list[LookupRow]] = {}
        if on_trial and not scale.is_ordinal:
            for column in on_trial:
                verdict = self._search.passing_over(column.name, scale)
                table[column.name.lower()] = self._verdict(verdict, column.observed)
            asked = [column for column in scale.columns if column.name.lower() not in table]
            if not asked:
                return table
            scale, name = replace(scale, columns=asked), asked[0].name if asked[1:] else None
        return table | {key.lower(): rows for key, rows in scale.rows(name, self._now).items()}

    def _stored_values(self, key: str) -> list[LookupRow]:
        return [row for row in self._stored.get(key, []) if row.value is not None]

    def _starts_afresh(self, seen: Observed | None) -> bool:
        return self._refit and seen is not None and bool(seen.values)

    def _is_candidate(self, key: str) -> bool:
        """Whether a search has yet to accept this column. Nobody named it, and it has no ranks."""
        is_fitted = bool(self._stored_values(key)) and not self._refit
        return self._request.columns is None and key not in self._named and not is_fitted

    def _is_on_trial(self, key: str, seen: Observed | None) -> bool:
        """A refit that finds a candidate empty leaves it its ranks."""
        is_new = self._starts_afresh(seen) or not self._stored_values(key)
        return is_new and self._is_candidate(key)

    def _is_settled(self, key: str) -> bool:
        return not self._refit and self._search.is_settled(self._stored.get(key, []))

    def _scan(self, name: str) -> Scan:
        if self._is_candidate(name.lower()):
            return self._search.limits
        settings = self._sorter.settings
        wants_declared_order = self._request.instructions(name).enum_order
        return Scan(settings.max_values, settings.max_value_length, wants_declared_order)


def _by_key(names: Iterable[str]) -> dict[str, str]:
    return {name.lower(): name for name in names}
