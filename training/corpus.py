"""Reads the model-labelled corpus.

A line is `hint :: value | value || non-answer | non-answer`, where only the values are required.
A line that starts with "# " names the topic of those after it.
"""

import zlib
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent / "corpus"
_ONE_TOPIC_IN = 25


@dataclass(frozen=True)
class ValueSet:
    values: tuple[str, ...]  # least to most, if ordinal
    is_ordinal: bool
    file: str
    topic: str
    hint: str | None
    non_answers: tuple[str, ...]

    @property
    def language(self) -> str:
        return self.file.split("_")[0]

    @property
    def needs_hint(self) -> bool:
        """In this file the hint decides the order, or its direction."""
        return self.file == "en_hinted"

    @property
    def is_held_out(self) -> bool:
        """Whole topics are held out together, since sets on one topic are near copies."""
        return zlib.crc32(f"{self.file}/{self.topic}".encode()) % _ONE_TOPIC_IN == 0


def read_sets() -> list[ValueSet]:
    """Every set once. Of two with the same values and hint, the first is kept."""
    sets: dict[tuple[str, frozenset[str]], ValueSet] = {}
    for kind in ("ordinal", "nominal"):
        for path in sorted((FOLDER / kind).glob("*.txt")):
            topic = ""
            for line in _lines(path):
                if line.startswith("# "):
                    topic = line[2:]
                    continue
                hint, _, listed = line.rpartition(" :: ")
                on_scale, _, off_scale = listed.partition(" || ")
                values = tuple(on_scale.split(" | "))
                extra = tuple(off_scale.split(" | ")) if off_scale else ()
                members = frozenset(value.casefold() for value in values)
                if len(members) == len(values) > 1:
                    found = ValueSet(
                        values, kind == "ordinal", path.stem, topic, hint or None, extra
                    )
                    sets.setdefault((hint, members), found)
    return list(sets.values())


def read_non_answers() -> dict[str, list[str]]:
    """By language."""
    return {path.stem: _lines(path) for path in sorted((FOLDER / "non_answers").glob("*.txt"))}


def _lines(path: Path) -> list[str]:
    return [line for line in map(str.strip, path.read_text("utf-8").splitlines()) if line]
