"""A base for settings that refuses what it does not know, in plain words."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from bertsort_sql.errors import SettingsError


class StrictSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def parse(cls, given: Mapping[str, Any], where: str = "bertsort_sql settings") -> Self:
        """Check `given`. `where` tells the user which piece of their configuration is meant."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            problems = "; ".join(cls._describe(problem) for problem in error.errors())
            raise SettingsError(f"Invalid {where}: {problems}.") from None

    @classmethod
    def _describe(cls, problem: Mapping[str, Any]) -> str:
        name = ".".join(str(part) for part in problem["loc"])
        if problem["type"] == "extra_forbidden":
            close = get_close_matches(name, cls.model_fields, n=1)
            fix = f"did you mean '{close[0]}'?" if close else f"use {', '.join(cls.model_fields)}"
            return f"'{name}' is not a setting ({fix})"
        if problem["type"] == "missing":
            return f"'{name}' is required"
        reason = problem["msg"].removeprefix("Value error, ")
        return f"'{name}' is {problem['input']!r}: {reason}" if name else reason
