"""What `evaluate` found: a frame with plain verdicts, which a notebook or a page can show."""

import math
import os
from html import escape
from pathlib import Path
from typing import Any, NamedTuple, Self

import pandas as pd

from bertsort_sql.review.page import check_output, write_page
from bertsort_sql.tables.manifest import Role

_LEFT_OUT = "left out: "
_TOO_GOOD = 0.9  # the plan misses some giveaways, and takes a given role on trust
_UNJUDGED = (Role.GIVEAWAY, Role.MISTYPED, Role.UNUSABLE)
_MOST_NAMED = 20


class Gain(NamedTuple):
    fraction: float
    noise: float

    @property
    def sign(self) -> int:
        """0 within the noise."""
        return (self.fraction > self.noise) - (self.fraction < -self.noise)


class Measured(NamedTuple):
    gain: Gain
    alone: Gain | None  # None where the gain is only estimated


class Rival(NamedTuple):
    name: str
    loss: float
    gain: Gain  # ours over it


class Evaluation(pd.DataFrame):
    """A row for each column. A frame that is made from it is a plain one."""

    _metadata = ["comparison", "summary", "method"]  # noqa: RUF012
    comparison: pd.DataFrame
    summary: str
    method: str

    @classmethod
    def of(cls, rows: list[dict[str, Any]], loss: float, rivals: list[Rival], method: str) -> Self:
        verdicts = {1: "TableEncoder wins", 0: "no clear difference", -1: "TableEncoder loses"}
        rivals = sorted(rivals, key=lambda rival: rival.loss)
        found = cls(rows)
        found.comparison = pd.DataFrame(
            [("TableEncoder", loss, 0.0, 0.0, "")]
            + [(name, own, *gain, verdicts[gain.sign]) for name, own, gain in rivals],
            columns=["features", "loss", "gain", "noise", "verdict"],
        )
        found.summary, found.method = _summary(rivals) + _unjudged(rows), method
        return found

    def write_page(self, path: str | os.PathLike[str], name: str = "this table") -> None:
        """One HTML file with charts, which fetches nothing."""
        check_output(Path(path))
        values = {
            "name": name,
            "summary": self.summary,
            "method": self.method,
            "rivals": list(self.comparison.itertuples()),
            "columns": by_gain(self),
            "shown": shown_gain,
            "is_left_out": is_left_out,
        }
        write_page(Path(path), "evaluation.html", values)

    def __repr__(self) -> str:
        return "\n\n".join([super().__repr__(), repr(self.comparison), self.summary])

    def _repr_html_(self) -> str:
        with pd.option_context("display.max_colwidth", None):
            columns = super()._repr_html_() or ""
        words = f"<p><b>{escape(self.summary)}</b><br>{escape(self.method)}</p>"
        return words + self.comparison.to_html(index=False) + columns


def column_row(name: str, role: Role, reason: str, measured: Measured | None) -> dict[str, Any]:
    gain, alone = measured or (Gain(0.0, 0.0), None)
    return {
        "column": name,
        "role": role.value,
        "gain": gain.fraction,
        "noise": gain.noise,
        "gain_alone": alone.fraction if alone else math.nan,
        "verdict": _verdict(measured) if measured else _LEFT_OUT + reason,
    }


def is_left_out(verdict: str) -> bool:
    return verdict.startswith(_LEFT_OUT)


def by_gain(found: Evaluation) -> list[Any]:
    """Its rows, with those that are left out last."""
    return sorted(found.itertuples(), key=lambda row: (is_left_out(row.verdict), -row.gain))


def shown_gain(fraction: float, noise: float | None = None) -> str:
    if math.isnan(fraction):
        return ""
    return f"{fraction:z.1%}" + ("" if noise is None else f" ± {noise:.1%}")


def some_of(names: list[str]) -> str:
    """Quoted, so that spaces show and control characters do not act."""
    n_more = len(names) - _MOST_NAMED
    return ", ".join(map(repr, names[:_MOST_NAMED])) + f" and {n_more:,} more" * (n_more > 0)


def _verdict(measured: Measured) -> str:
    gain, alone = measured
    if alone and alone.fraction > _TOO_GOOD:
        return "predicts nearly all of the target alone: check that it is no leak"
    if not gain.sign and alone and alone.sign > 0:
        return "helps alone, not beside the others"
    verdict = {1: "helps", 0: "no clear gain", -1: "hurts"}[gain.sign]
    return verdict if alone else f"{verdict} (estimated)"


def _summary(rivals: list[Rival]) -> str:
    """Of the rival that we do worst against. They come with the best first."""
    name, _, gain = min(rivals, key=lambda rival: rival.gain.sign)
    side = "less" if gain.fraction >= 0 else "more"
    figure = f"its loss is {shown_gain(abs(gain.fraction), gain.noise)} {side} than with {name}"
    if gain.sign < 0:
        return (
            f"TableEncoder loses: {figure}. Drop any column that hurts, and evaluate again. If it "
            f"still loses, go with {rivals[0].name}."
        )
    if gain.sign == 0:
        return f"TableEncoder is not clearly better: {figure}, which is within the noise."
    if len(rivals) == 1:
        return f"No categorical column was encoded: {figure}."
    return f"TableEncoder wins: {figure}, the best of its rivals."


def _unjudged(rows: list[dict[str, Any]]) -> str:
    """No figure shows what it costs that the plan left a column out."""
    if not (names := [row["column"] for row in rows if row["role"] in _UNJUDGED]):
        return ""
    return (
        f" The plan left out {some_of(names)}, for every rival too. Each verdict says why. To "
        "keep one that is no leak, give it a role in Python, as in roles={'name': 'id'} or "
        "'number'. The command's --id keeps no giveaway."
    )
