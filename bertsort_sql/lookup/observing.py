"""What a fit asks of a column, and what it gets."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Scan:
    """Reading one value or one character past a limit is enough to know that it is broken."""

    max_values: int
    max_value_length: int
    wants_declared_order: bool = False


@dataclass(frozen=True)
class Observed:
    values: list[str] = field(default_factory=list)
    declared: list[str] = field(default_factory=list)  # an ENUM's values, in declared order
    sql_type: str = ""
