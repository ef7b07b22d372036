"""The names of months, weekdays, quarters and seasons, in every language that Babel has."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from babel import Locale, localedata

from bertsort_sql.ordering.rules.calendar.index import languages_naming
from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.word_lists import places, unambiguous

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


@dataclass(frozen=True)
class Cycle:
    kind: str
    places: Mapping[str, int]  # each name, folded and without dots, and its place
    is_foreign: bool = False


def plain(text: str) -> str:
    return " ".join(fold(text).replace(".", " ").replace("_", " ").split())


def english_cycles() -> list[Cycle]:
    seasons, zodiac = Cycle("season", places(_SEASONS[0])), Cycle("zodiac", places(_ZODIAC))
    return [*_cycles_of("en"), seasons, zodiac]


def other_cycles(clues: Iterable[str]) -> Iterator[Cycle]:
    """Among them are all that have one of `clues` for a name."""
    for names in _SEASONS[1:]:
        yield Cycle("season", places(names))
    for language in filter(localedata.exists, sorted(languages_naming(clues))):
        yield from _cycles_of(language)


def names_by_language() -> dict[str, set[str]]:
    """What `python -m training.rebuild calendars` puts in the index. Run it after a change here."""
    # Each language once, and once more for each further script, but not for each country.
    locales = set(localedata.locale_identifiers()) - {"en", "root"}
    return {
        language: {name for cycle in _cycles_of(language) for name in cycle.places}
        for language in sorted(locales)
        if all(len(part) == 4 for part in language.split("_")[1:])
    }


@cache
def _cycles_of(language: str) -> list[Cycle]:
    locale = Locale.parse(language)
    cycles = []
    tables = {"month": locale.months, "weekday": locale.days, "quarter": locale.quarters}
    for kind, table in tables.items():
        names = unambiguous(
            (plain(name), place)
            for context in ("format", "stand-alone")
            for width in ("wide", "abbreviated")
            for place, name in table[context][width].items()
        )
        shortest = 2 if (language, kind) == ("en", "weekday") else 3
        # Any start of a name that no other name shares: "Sept", "Tues", "segunda".
        starts = unambiguous(
            (name[:length], place)
            for name, place in names.items()
            for length in range(shortest, len(name))
            if kind != "quarter" and name[:length].isalpha()
        )
        cycles.append(Cycle(kind, starts | names, is_foreign=language != "en"))
    return cycles
