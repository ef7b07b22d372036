"""What a user asks of a fit: the arguments of the `orderings` macro."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, FiniteFloat, model_validator

from bertsort_sql.errors import SettingsError
from bertsort_sql.ordering import SortSettings, caseless_key
from bertsort_sql.support.strict_settings import StrictSettings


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


@dataclass(frozen=True)
class Instructions:
    """All that a person has said about one column."""

    override: Mapping[str, float | None]
    non_answers: list[str]
    reverse: bool
    hint: str | None
    enum_order: bool
    new_values: NewValues

    @property
    def sets_the_order(self) -> bool:
        return any(rank is not None for rank in self.override.values())

    def pinned(self, values: Iterable[str], key: Callable[[str], str]) -> dict[str, float | None]:
        """The ranks that a person chose for `values`. An exact spelling beats an equal `key`."""
        chosen = dict.fromkeys(self.non_answers) | dict(self.override)
        by_key = {key(value): rank for value, rank in reversed(chosen.items())}
        return {
            value: chosen[value] if value in chosen else by_key[key(value)]
            for value in values
            if key(value) in by_key
        }


class FitRequest(StrictSettings):
    columns: Names | None = None
    overrides: dict[str, Ranks] = Field(default_factory=dict)
    non_answers: dict[str, Values] = Field(default_factory=dict)
    reverse: Names = Field(default_factory=list)
    hints: dict[str, str] = Field(default_factory=dict)
    enum_order: Names = Field(default_factory=list)
    new_values: NewValues = "place"
    method: str | None = None
    model: str | list[str] | None = None
    max_values: int | None = None
    max_value_length: int | None = None

    @model_validator(mode="after")
    def _check_columns(self) -> Self:
        if self.columns == []:
            raise ValueError("'columns' is empty; name a column, or leave it out to find them")
        for name in self.mentioned_columns():
            if self.columns is not None and not find_name(name, self.columns):
                raise ValueError(
                    f"'{name}' has instructions but is not among the columns "
                    f"({', '.join(self.columns)}); add it there, or correct its name"
                )
            _check_for_contradictions(name, self.instructions(name))
        return self

    def mentioned_columns(self) -> list[str]:
        names = [*self.overrides, *self.non_answers, *self.reverse, *self.hints, *self.enum_order]
        return list({name.lower(): name for name in names}.values())

    def instructions(self, column: str) -> Instructions:
        def entry(by_column: Mapping[str, Any]) -> Any:
            name = find_name(column, by_column)
            return by_column[name] if name else None

        return Instructions(
            override=entry(self.overrides) or {},
            non_answers=entry(self.non_answers) or [],
            reverse=bool(find_name(column, self.reverse)),
            hint=entry(self.hints),
            enum_order=bool(find_name(column, self.enum_order)),
            new_values=self.new_values,
        )

    def sort_settings(self, base: SortSettings) -> SortSettings:
        """`base`, with the settings that this request gives for itself."""
        names = {"method", "model", "max_values", "max_value_length"}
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
    return next((other for other in names if other.lower() == name.lower()), None)


def overrides_from_table(records: Iterable[Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    """Turn a seed's rows into the mapping that `overrides` takes."""
    overrides: dict[str, dict[str, Any]] = defaultdict(dict)
    for record in records:
        fields = {name.strip().lower(): value for name, value in record.items()}
        if not {"column_name", "value", "rank"} <= fields.keys():
            raise SettingsError(
                "The overrides table needs the columns column_name, value and rank, and has "
                f"{', '.join(record)}."
            )
        if not isinstance(fields["column_name"], str) or not isinstance(fields["value"], str):
            raise SettingsError(
                f"The overrides table has the row {dict(record)}, whose column_name or value is "
                "NULL or not text. Fill both in, and give the seed "
                "`column_types: {value: varchar}` so that dbt keeps '007' as it is written."
            )
        column = find_name(fields["column_name"], overrides) or fields["column_name"]
        if fields["value"] in overrides[column]:
            raise SettingsError(
                f"The overrides table lists '{fields['value']}' twice for '{column}'. Keep one row."
            )
        overrides[column][fields["value"]] = fields["rank"]
    return dict(overrides)
