"""The names of months, weekdays, quarters and seasons, in every language that Babel has."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from babel import Locale, localedata

from bertsort_sql.ordering.rules.calendar.index import languages_naming
from bertsort_sql.ordering.rules.folding import fold

_SEASONS = (
    "spring summer autumn/fall winter",
    "primavera verano/verao/estate otono/outono/autunno invierno/inverno",
    "printemps ete automne hiver",
    "fruhling/fruhjahr/lente/var sommer/zomer/sommar herbst/herfst/host winter/vinter",
    "весна лето осень зима",
    "wiosna lato jesien zima",
    "春/春季/春天 夏/夏季/夏天 秋/秋季/秋天 冬/冬季/冬天",
    "봄 여름 가을 겨울",
)
_ZODIAC = "aries taurus gemini cancer leo virgo libra scorpio sagittarius capricorn aquarius pisces"
_SHORTEST_CUT = {"month": 3, "weekday": 2}


@dataclass(frozen=True)
class Cycle:
    kind: str
    places: Mapping[str, int]  # each name, folded and without dots, and its place
    is_foreign: bool = False


def plain(text: str) -> str:
    return " ".join(fold(text).replace(".", " ").replace("_", " ").split())


def english_cycles() -> list[Cycle]:
    return [*_cycles_of("en"), _listed("season", _SEASONS[0]), _listed("zodiac", _ZODIAC)]


def other_cycles(clues: Iterable[str]) -> Iterator[Cycle]:
    """Among them are all that have one of `clues` for a name."""
    for names in _SEASONS[1:]:
        yield _listed("season", names)
    for language in filter(localedata.exists, sorted(languages_naming(clues))):
        yield from _cycles_of(language)


def names_by_language() -> dict[str, set[str]]:
    """What `python -m training.rebuild calendars` puts in the index. Run it after a change here."""
    return {
        language: {name for cycle in _cycles_of(language) for name in cycle.places}
        for language in _languages()
    }


def _languages() -> list[str]:
    """Each language once, and once more for each further script."""
    names = localedata.locale_identifiers()
    chosen = [n for n in names if all(len(part) == 4 for part in n.split("_")[1:])]
    return sorted(set(chosen) - {"en", "root"})


def _listed(kind: str, names: str) -> Cycle:
    entries = enumerate(names.split())
    return Cycle(kind, {name: place for place, entry in entries for name in entry.split("/")})


@cache
def _cycles_of(language: str) -> list[Cycle]:
    locale = Locale.parse(language)
    cycles = []
    tables = {"month": locale.months, "weekday": locale.days, "quarter": locale.quarters}
    for kind, table in tables.items():
        meanings: dict[str, set[int]] = {}
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for place, name in table[context][width].items():
                    meanings.setdefault(plain(name), set()).add(place)
        places = {name: min(found) for name, found in meanings.items() if len(found) == 1}
        cycles.append(Cycle(kind, _shortened(places, kind, language) | places, language != "en"))
    return cycles


def _shortened(places: Mapping[str, int], kind: str, language: str) -> dict[str, int]:
    """Any start of a name that no other name shares: "Sept", "Tues", "segunda"."""
    if kind not in _SHORTEST_CUT:
        return {}
    shortest = _SHORTEST_CUT[kind] if language == "en" else 3
    meanings: dict[str, set[int]] = {}
    for name, place in places.items():
        for length in range(shortest, len(name)):
            meanings.setdefault(name[:length], set()).add(place)
    return {cut: min(found) for cut, found in meanings.items() if len(found) == 1 and cut.isalpha()}
