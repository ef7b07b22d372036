"""What a user asks of a fit: the arguments of the `orderings` macro."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    FiniteFloat,
    PrivateAttr,
    model_validator,
)

from bertsort_sql.ordering import SortSettings, caseless_key, spelling_key
from bertsort_sql.support.strict_settings import StrictSettings
from bertsort_sql.tables.overrides import SEEN, OverrideRow


def _as_sql_text(value: Any) -> Any:
    """The text that SQL's cast gives, so that `[false, true]` and `[1, 2]` match their columns."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


def _as_list(given: Any) -> Any:
    return [given] if isinstance(given, str) else given


def _without_repeats(names: list[str]) -> list[str]:
    _refuse_repeats(name.lower() for name in names)
    return names


def _as_ranks(order: Any) -> Any:
    if isinstance(order, Mapping):
        return order
    if not isinstance(order, list) or not all(isinstance(v, str | int | float) for v in order):
        raise ValueError("an order is a list of values, or a mapping from value to rank")
    values = [_as_sql_text(value) for value in order]
    _refuse_repeats(values)
    return {value: rank for rank, value in enumerate(values)}


def _refuse_repeats(items: Iterable[str]) -> None:
    for item, count in Counter(items).items():
        if count > 1:
            raise ValueError(f"'{item}' is listed twice")


Value = Annotated[str, BeforeValidator(_as_sql_text)]
Values = Annotated[list[Value], BeforeValidator(_as_list)]
Names = Annotated[list[str], BeforeValidator(_as_list), AfterValidator(_without_repeats)]
Ranks = Annotated[dict[Value, FiniteFloat | None], BeforeValidator(_as_ranks)]
NewValues = Literal["place", "unranked", "fail"]
# The arguments that list columns, or that say something of each by its name.
BY_COLUMN = ("overrides", "non_answers", "reverse", "hints", "enum_order", "not_scales")


@dataclass(frozen=True)
class Instructions:
    """All that a person has said about one column."""

    override: Mapping[str, float | None] = field(default_factory=dict)
    non_answers: list[str] = field(default_factory=list)
    reverse: bool = False
    hint: str | None = None
    enum_order: bool = False
    new_values: NewValues = "place"
    two_valued: bool = False
    is_reviewed: bool = False  # the override is a decision from the review page

    @classmethod
    def merged(cls, all_said: list["Instructions"]) -> "Instructions":
        """What is said of any column of a scale is said of them all. Only in a scale that a
        person named can they differ."""
        fullest_last = sorted((said.override for said in all_said), key=len)
        return cls(
            override={value: rank for ranks in fullest_last for value, rank in ranks.items()},
            non_answers=list(dict.fromkeys(v for said in all_said for v in said.non_answers)),
            reverse=any(said.reverse for said in all_said),
            hint=next((said.hint for said in all_said if said.hint), None),
            enum_order=any(said.enum_order for said in all_said),
            new_values=all_said[0].new_values,
            two_valued=all_said[0].two_valued,
            is_reviewed=any(said.is_reviewed for said in all_said),
        )

    @property
    def preferred_spellings(self) -> set[str]:
        """Where a review merges a typo with the value that was meant, that one comes first."""
        firsts = {rank: value for value, rank in reversed([*self.override.items()])}
        return set(firsts.values() if self.is_reviewed else self.override)

    @property
    def choices(self) -> frozenset[tuple[str, float | None]]:
        return frozenset(self._chosen().items())

    @property
    def correction(self) -> tuple[Hashable, ...]:
        """Equal for columns of which the same is said. All of it is false where nothing is."""
        return self.choices, self.reverse, self.hint or None, self.enum_order, self.is_reviewed

    def uncorrected(self) -> "Instructions":
        return Instructions(new_values=self.new_values, two_valued=self.two_valued)

    def agrees_with(self, other: "Instructions") -> bool:
        """Whether one's order holds the other's, and neither ranks a non-answer of the other."""
        mine, theirs = (
            {spelling_key(v): rank for v, rank in said._chosen().items()} for said in (self, other)
        )
        ranked = [{v for v, rank in ranks.items() if rank is not None} for ranks in (mine, theirs)]
        is_nested = ranked[0] <= ranked[1] or ranked[1] <= ranked[0]
        return is_nested and all(mine[v] == theirs[v] for v in mine.keys() & theirs.keys())

    @property
    def sets_the_order(self) -> bool:
        return any(rank is not None for rank in self.override.values())

    @property
    def gives_the_order(self) -> bool:
        """Whether the column needs no sort, and so no other column's values."""
        return self.sets_the_order or self.enum_order

    def pinned(self, values: Iterable[str], key: Callable[[str], str]) -> dict[str, float | None]:
        """The ranks that a person chose for `values`. An exact spelling beats an equal `key`."""
        chosen = self._chosen()
        by_key = {key(value): rank for value, rank in reversed(chosen.items())}
        return {
            value: chosen[value] if value in chosen else by_key[key(value)]
            for value in values
            if by_key and key(value) in by_key
        }

    def _chosen(self) -> dict[str, float | None]:
        return dict.fromkeys(self.non_answers) | dict(self.override)


class FitRequest(StrictSettings):
    columns: Names | None = None
    overrides: dict[str, Ranks] = Field(default_factory=dict)
    non_answers: dict[str, Values] = Field(default_factory=dict)
    reverse: Names = Field(default_factory=list)
    hints: dict[str, str] = Field(default_factory=dict)
    enum_order: Names = Field(default_factory=list)
    new_values: NewValues = "place"
    share_scales: bool = False
    scales: dict[str, Names] = Field(default_factory=dict)
    two_valued: bool = False
    not_scales: Names = Field(default_factory=list)
    method: str | None = None
    model: str | list[str] | None = None
    max_values: int | None = None
    max_value_length: int | None = None
    chat_url: str | None = None
    chat_model: str | None = None
    # The columns on which an overrides file has a decision. None without such a file.
    _reviewed: frozenset[str] | None = PrivateAttr(None)

    @model_validator(mode="after")
    def _check_columns(self) -> Self:
        if self.columns == []:
            raise ValueError("'columns' is empty; name a column, or leave it out to find them")
        _refuse_repeats(name.lower() for name in self.scales)
        for name, count in Counter(map(str.lower, self.scale_members())).items():
            if count > 1:
                raise ValueError(f"'{name}' is in two scales; keep it in one")
        if empty := [name for name, members in self.scales.items() if not (name and members)]:
            raise ValueError(f"the scale '{empty[0]}' needs a name and at least one column")
        fitted = {name.lower() for name in [*(self.columns or []), *self.scale_members()]}
        for name in self.mentioned_columns():
            if self.columns is not None and name.lower() not in fitted:
                raise ValueError(
                    f"'{name}' has instructions but is not among the columns "
                    f"({', '.join(self.columns)}); add it there, or correct its name"
                )
        for name in [*self.mentioned_columns(), *self.scale_members()]:
            _check_for_contradictions(name, self.instructions(name))
        return self

    def scale_members(self) -> list[str]:
        return [column for members in self.scales.values() for column in members]

    def mentioned_columns(self) -> list[str]:
        """Those that have instructions of their own."""
        names = (name for argument in BY_COLUMN for name in getattr(self, argument))
        columns = [name for name in names if not find_name(name, self.scales)]
        return list({name.lower(): name for name in columns}.values())

    @property
    def has_overrides_file(self) -> bool:
        return self._reviewed is not None

    def taken_out(self) -> set[str]:
        """The columns that are not scales, in lower case."""
        whole = [own for name, own in self.scales.items() if find_name(name, self.not_scales)]
        return {name.lower() for names in (self.not_scales, *whole) for name in names}

    def instructions(self, column: str) -> Instructions:
        """Its own, or else those that stand under the name of its scale."""
        names = [column, *(name for name, own in self.scales.items() if find_name(column, own))]

        def found(among: Iterable[str]) -> str | None:
            return next(filter(None, (find_name(name, among) for name in names)), None)

        def entry(by_name: Mapping[str, Any]) -> Any:
            name = found(by_name)
            return by_name[name] if name else None

        return Instructions(
            override=entry(self.overrides) or {},
            non_answers=entry(self.non_answers) or [],
            reverse=bool(found(self.reverse)),
            hint=entry(self.hints),
            enum_order=bool(found(self.enum_order)),
            new_values=self.new_values,
            two_valued=self.two_valued,
            is_reviewed=bool(found(self._reviewed or ())),
        )

    def with_overrides(
        self, rows: Iterable[OverrideRow], table_columns: Iterable[str]
    ) -> tuple[Self, list[str]]:
        """This request under an overrides file, and the file's columns that are not its own.

        The file wins over `overrides`, and a row with a decision over every other argument.
        """
        names = [*(self.columns or table_columns), *self.scales, *self.scale_members()]
        known, by_column = set(map(str.lower, names)), defaultdict(list)
        for row in rows:
            if row.decision != SEEN:
                by_column[row.column_name.lower()].append(row)
        listed = {own[0].column_name: own for key, own in by_column.items() if key in known}
        ignored = [own[0].column_name for key, own in by_column.items() if key not in known]
        ranks = {
            name: {row.value: row.rank for row in own}
            for name, own in listed.items()
            if own[0].value is not None
        }
        reviewed = {name for name in listed if any(row.decision for row in listed[name])}
        kept = {name: own for name, own in self.overrides.items() if not find_name(name, listed)}
        still_out = [name for name in self.not_scales if not find_name(name, listed)]
        checked = self.parse(
            self.model_dump(exclude_unset=True)
            | {"overrides": kept | {name: ranks[name] for name in ranks if name not in reviewed}}
            | {"not_scales": [*still_out, *(name for name in listed if name not in ranks)]},
            "overrides",
        )
        request = checked.model_copy(update={"overrides": kept | ranks})
        request._reviewed = frozenset(reviewed)
        return request, ignored

    def sort_settings(self, base: SortSettings) -> SortSettings:
        """`base`, with the settings that this request gives for itself."""
        names = {"method", "model", "max_values", "max_value_length", "chat_url", "chat_model"}
        own = self.model_dump(include=names, exclude_none=True)
        return SortSettings.parse(base.model_dump(exclude_unset=True) | own, "arguments")


def _check_for_contradictions(name: str, instructions: Instructions) -> None:
    if instructions.sets_the_order and instructions.reverse:
        raise ValueError(
            f"'{name}' has an override and is reversed; list the override from least to most "
            "and take the column out of 'reverse'"
        )
    non_answers = set(map(caseless_key, instructions.non_answers))
    for value, rank in instructions.override.items():
        if rank is not None and caseless_key(value) in non_answers:
            raise ValueError(f"'{value}' of '{name}' is both ranked and a non-answer; choose one")


def find_name(name: str, names: Iterable[str]) -> str | None:
    """The entry of `names` that means the column `name`. SQL ignores the case of a name."""
    if isinstance(names, Mapping | frozenset) and name in names:  # a wide table asks this often
        return name
    return next((other for other in names if other.lower() == name.lower()), None)
