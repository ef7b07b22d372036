"""Takes off the wording that all labels have in common: "Level 3", "Jan Units Sold"."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.numbered_names import judged_by_wording
from bertsort_sql.ordering.rules.quantities.zeros import starts_as_a_zero
from bertsort_sql.ordering.rules.reading import LIKELY, Reading, Rule

# A word or a number, with its signs, or else one character.
_PIECE = re.compile(
    r"(?:[^\W\d_]-(?=\d)|(?<![^\W_])[-−+.])?[^\W_]+(?:[.,:/]\d[^\W_]*)*(?:[-+]+(?![^\W_]))?|."
)


def within_common_wording(rule: Rule) -> Rule:
    """The same rule, applied to what is left of the labels. It must read all of that."""

    def read(labels: Sequence[str]) -> Reading | None:
        cores, wording = _cores_and_wording(labels)
        reading = rule(cores) if cores != [*labels] else None
        if not (reading and reading.is_complete(len(labels))):
            return None
        # The wording may turn numbers round, or make a name of a season: "Spring Street".
        is_plain = reading.is_gapless or (reading.method == "calendar" and len(labels) > 3)
        return reading if is_plain else judged_by_wording(reading.at_most(LIKELY), wording)

    return read


def _cores_and_wording(labels: Sequence[str]) -> tuple[list[str], set[str]]:
    """Parts "Stage II", "Stage IV" into "II", "IV" and the folded words that they share.

    A zero in words may go without them, as "never" goes without "in the past 12 months".
    """
    everything = range(len(labels))
    for chosen in (everything, [i for i in everything if not starts_as_a_zero(fold(labels[i]))]):
        rests = [_PIECE.findall(labels[i]) for i in chosen]
        wording: list[str] = []
        for _ in ("start", "end"):
            shared = shared_start(map(fold, rest[:-1]) for rest in rests) if rests[1:] else []
            rests, wording = [rest[len(shared) :][::-1] for rest in rests], wording + shared
        if wording:
            cores = {i: "".join(rest).strip() for i, rest in zip(chosen, rests, strict=True)}
            return [cores.get(i, labels[i]) for i in everything], {*filter(str.isalpha, wording)}
    return list(labels), set()


def codes_and_wording(labels: Sequence[str]) -> tuple[list[str], set[str]]:
    """The same, with each code folded and closed up: "BBB +" is "bbb+"."""
    cores, wording = _cores_and_wording(labels)
    return [re.sub(r"[ _]", "", fold(core)) for core in (cores if wording else labels)], wording


def shared_start(sequences: Iterable[Iterable[str]]) -> list[str]:
    """The letters, or the words, that all of them start with."""
    columns = zip(*sequences, strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
