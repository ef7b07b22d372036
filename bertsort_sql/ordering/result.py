"""What a sort returns."""

from dataclasses import dataclass

# At or above this confidence, an ordering is not flagged for review.
CONFIDENT = 0.9


@dataclass(frozen=True)
class Verdict:
    """One method's answer for a list of labels, which it names by position."""

    order: list[int]  # least to most; the labels left out are non-answers
    method: str
    confidence: float
    is_ordinal: bool
    score: float | None = None
    model: str | None = None
    model_revision: str | None = None
    is_plainly_nominal: bool = False


@dataclass(frozen=True)
class Ordering:
    """`ranks` holds each value as given, least to most, then the non-answers with rank None."""

    ranks: dict[str, int | None]
    method: str
    confidence: float
    is_ordinal: bool
    score: float | None
    model: str | None
    model_revision: str | None

    @property
    def is_confident(self) -> bool:
        return self.confidence >= CONFIDENT
