"""Yes and no, ticked or not: two values, of which one says that the other does not hold."""

import re
from collections.abc import Iterable

from bertsort_sql.ordering import Ordering, spelling_key
from bertsort_sql.ordering.labels.non_answers import find_non_answers
from bertsort_sql.tables.lookup import TWO_VALUED

_NO_AND_YES = {
    tuple(pair.split("/"))
    for pair in (
        "no/yes n/y false/true f/t off/on 0/1 absent/present negative/positive disabled/enabled "
        "inactive/active non/oui faux/vrai nein/ja falsch/wahr nee/ja nej/ja nei/ja no/sí no/si "
        "no/sì não/sim nao/sim nie/tak ne/ano нет/да hayır/evet ei/kyllä όχι/ναι tidak/ya 否/是 "
        "いいえ/はい 아니요/예 아니오/예"
    ).split()
}
# What survey tools write for an empty box. A ticked one often holds the choice's own words.
_UNTICKED = re.compile(r"(?:not |un)(?:selected|checked|ticked|mentioned|quoted|chosen|marked)")
_NEGATION = re.compile(r"(?:not|non|no)\b ?")


def order_two_values(values: Iterable[str], missing: Iterable[str] = ()) -> Ordering | None:
    """0 for no and 1 for yes. None unless the answers are such a pair."""
    keys = {value: spelling_key(value) for value in values}
    texts = sorted(set(keys.values()) - set(map(spelling_key, missing)))
    if unticked := [text for text in texts if _UNTICKED.fullmatch(text)]:
        pair = [*unticked, *_ticked([text for text in texts if text not in unticked])]
    else:
        pair = _answers(texts)
        pair = pair if len(pair) == 2 and _is_no_and_yes(*pair) else pair[::-1]
    if len(pair) != 2 or len(unticked) > 1 or not (unticked or _is_no_and_yes(*pair)):
        return None
    ranks = {value: pair.index(key) if key in pair else None for value, key in keys.items()}
    return Ordering(ranks, TWO_VALUED, 1.0, is_ordinal=True)


def _answers(texts: list[str]) -> list[str]:
    return [text for text in texts if not find_non_answers([text])]


def _ticked(texts: list[str]) -> list[str]:
    """A box may well be called "Other" or "None of the above", and then that is its tick."""
    return _answers(texts) or [text for text in texts if re.match("other|none of|something", text)]


def _is_no_and_yes(no: str, yes: str) -> bool:
    openings = tuple(re.split(r"[,:;]| - ", text)[0] for text in (no, yes))
    negation = _NEGATION.match(no)
    is_negated = bool(negation and no[negation.end() :] in (yes, yes.removeprefix("has ")))
    return openings in _NO_AND_YES or is_negated
