"""Turns a label into a run of numbers, words and signs. No character but a space is dropped."""

import re

from bertsort_sql.ordering.labels.patterns import CAMEL_BREAK, CURRENCY_SIGNS, LETTER, MILLI, NTH
from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.quantities import vocabulary as words
from bertsort_sql.ordering.rules.quantities.notation import Notation
from bertsort_sql.ordering.rules.quantities.number_words import Number, Token, read_number_words
from bertsort_sql.ordering.rules.quantities.units import UNITS

_NTH = rf"(?:{NTH}|er|ere|eme)\b"
_PIECES = re.compile(
    r"(?P<clock>\d{1,3}:[0-5]\d(?::[0-5]\d)?(?:\.\d+)?(?![\d:]))"
    r"|(?P<fraction>(?:[1-9]\d?[ -])?\d{1,4}(?:\.\d)?/\d{1,4}(?![\d/]|[.,]\d))"
    r"|(?P<digits>(?:\d{1,3}(?:[ ']\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))"
    rf"(?:[.,]\d+)*(?:e[-+]?\d{{1,2}}\b)?)(?P<nth>{_NTH})?"
    rf"|°[cf]\b|{LETTER}+(?:'t)?|\S"
)
# A dash is a minus where no range can be meant: at the start, after a sign, or on its own side
# of a space that follows a word.
_MINUS = re.compile(
    r"(^|[(\[<>≤≥=:;~] ?|^[^\d]*[^\W\d] |\b(?:to|and|than|bis|a) |[\d%] ?- ?)"
    rf"-(?=[{CURRENCY_SIGNS}]?\.?\d|inf)"
)
_CODE = re.compile(r"\b[a-z]\d")
_PERCENTILE = re.compile(r"(?P<end>top|bottom)[ _]?(?P<percent>\d+(?:\.\d+)?) ?(?:%|percent|pct)")
_ISO_DURATION = re.compile(r"p(?=.*\d)((?:\d+[ymwd])*)(?:t((?:\d+[hms])+))?")
_UNSPACED_SCRIPT = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]+")
_UNSPACED_WORDS = re.compile(
    "|".join(
        sorted(
            filter(_UNSPACED_SCRIPT.fullmatch, [*UNITS, *words.MULTIPLIERS, *words.FILLER]),
            key=lambda word: (-len(word), word),
        )
    )
)
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^(hour|day|week|month|year)[ _]?(-?\d{1,3})$", r"\2 \1"),
        (r"(?<=[a-z])\((?:s|es|e|n|en)\)", ""),
        (r"(?<=\d)_(?=\d)", "-"),
        (r"_", " "),
        (r"(?<![a-z])([ap])\.m\b\.?", r"\1m"),
        (r"(?<=:\d\d) ?([ap])\b(?! ?\d)", r"\1m"),
        (r"(?<![\d.,])(\d\d?)h([0-5]\d)\b(?! ?m)", r"\1:\2 h"),
        (r"(?<=[a-z]{2})\.", " "),
        (r"\b((?:19|20)\d\d)/(\d\d|\d{4})\b", r"\1-\2"),
        (r"\b([12]\d\d)0'?s\b", r"\g<1>0-\g<1>9"),
        (r"(?:° ?|\bdeg(?:rees?)? ?)(c|f)(?:elsius|ahrenheit)?\b", r"°\1"),
        (r"(?<![a-z])([a-z]\d+)e(?=\d)", r"\1 e "),  # "S2E1" holds no exponent
        (r"\ban? (\w+) and a half\b", r"1.5 \1"),
        (r"\b(\d+|one|two|three) ([a-z]+) and a half\b", r"\1 and a half \2"),
        (r"\bil y a\b", "hace"),
        (r"(?<=\S) y (?=[\w$€])(?!mas|menos)", " and "),  # Spanish, not a year
        (r"\bpiu volte\b", "diverse volte"),
        (r"\bper ?cent\b|\bpct\b", "%"),
        (r"\bfl +oz\b", "floz"),
        (r"(?<![a-z])km/h\b", "kph"),
        (r"\bsq(?:uare)? +f(?:ee|oo)?t\b|(?<![a-z])ft2\b", "sqft"),
        (r"\bsq +(k?m)\b|(?<=\d) ?(k?m)2\b", r"sq\1\2"),
        (r"(?<=\d)(?:''|′′|[”“])", '"'),
        (r"(?<=\d)[′’]", "'"),
        # "5more" and "under18" come apart; "1st" and "1e5" stay whole.
        (rf"(?<=\d)(?=[a-z]{{2}})(?!{_NTH})|(?<=[a-z]{{2}})(?=\d)", " "),
        (r"(?<=\d) an\b(?! h)", " ans"),  # the French year, not "5 an hour"
        (r"\b(bi|semi|half)[- ](?=weekly|monthly|annual|yearly)", r"\1"),
        (r"(?<=[a-z])-(?=[a-z])(?!noon|mid)", " "),
        (r"^(?:每|毎|매)?(周|週|주|月|월|年|天|日)[にに]? ?(\d.*(?:次|回|번|회).*)", r"\2 per \1"),
        (r"^(?:每|毎|매)(?=[周週주月월年天日일]$)", "per "),
        (r"per [月월]", "per month"),
        (rf"^([^\d]*[{CURRENCY_SIGNS}]) ?-(?=\.?\d)", r"-\1"),
        (r"^\(([^\d()]{0,4}\d[\d.,]* ?[^\d\s()-]{0,3})\)$", r"-\1"),  # an accountant's minus
        (r"\b(?:minus|negative) (?=\W?\d)", "-"),
        (r"\s+", " "),
    )
]


def tokenize(label: str, notation: Notation) -> list[Token] | None:
    """None if a number in it cannot be written that way in this notation."""
    tokens: list[Token] = []
    for piece in _PIECES.finditer(_respelled(label)):
        if not (piece["clock"] or piece["fraction"] or piece["digits"]):
            # The letters of "E11" and "I10" are no words. In capitals they are in no word list.
            is_a_code = piece[0] in words.FILLER and _CODE.match(piece.string, piece.start())
            tokens += filter(None, [piece[0].upper() if is_a_code else piece[0]])
            continue
        value = _value(piece, notation)
        if value is None:
            return None
        if tokens[-2:-1] == ["−"] and tokens[-1] in words.CURRENCIES:
            tokens[-2:] = tokens[:-3:-1]
        if tokens[-1:] in (["−"], ["+"]):
            value = -value if tokens.pop() == "−" else value
        tokens.append(Number(value, is_ordinal=bool(piece["nth"]), is_clock=bool(piece["clock"])))
    tokens = read_number_words(tokens, notation.cardinals)
    match tokens:
        case ["minus" | "negative", Number() as number, *rest]:
            tokens = [Number(-number.value, number.is_spelled), *rest]
    return _with_odds(tokens)


def _respelled(label: str) -> str:
    text = re.sub(r"(?<=\d)\.?[ºª]\B|(?<=\d)\.?[ºª](?![CF])", "th ", label).replace("º", "°")
    text = fold(re.sub(CAMEL_BREAK, " ", re.sub(MILLI, " milli ", text))).strip()
    if part := _PERCENTILE.fullmatch(text):
        percent = float(part["percent"])
        text = f">{100 - percent:f}%" if part["end"] == "top" else f"<{percent:f}%"
    if duration := _ISO_DURATION.fullmatch(text):
        days, time = duration[1].replace("m", "mo").replace("w", "wk"), duration[2] or ""
        text = days + time.replace("m", "min")
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    text = _MINUS.sub(r"\1−", _MINUS.sub(r"\1−", text.strip()))
    for pattern, sign in words.BOUNDS:
        text = pattern.sub(sign, text)
    return _UNSPACED_WORDS.sub(r" \g<0> ", text)


def _value(piece: re.Match[str], notation: Notation) -> float | None:
    if piece["clock"]:
        parts = [float(part) for part in piece["clock"].split(":")]
        first = int(notation.counts_minutes and len(parts) == 2)
        return sum(part / 60**i for i, part in enumerate(parts, first))
    if piece["fraction"]:
        *whole, above, below = map(float, re.split("[ /-]", piece["fraction"]))
        return sum(whole) + above / below if below else None
    return _read_digits(piece["digits"], notation.decimal_mark)


def _read_digits(text: str, decimal_mark: str) -> float | None:
    group_mark = "," if decimal_mark == "." else r"\."
    grouped = rf"[1-9]\d{{0,2}}(?:{group_mark}\d{{2,3}})*{group_mark}\d{{3}}"
    text = re.sub("[ ']", "", text)
    if not re.fullmatch(rf"(?:{grouped}|\d*)(?:[{decimal_mark}]\d+)?(?:e[-+]?\d+)?", text):
        return None
    value = float(re.sub(group_mark, "", text).replace(",", "."))
    return value if value < 1e200 else None  # units must not take it to infinity


def _with_odds(tokens: list[Token]) -> list[Token]:
    """Makes "1 in 10" and "3 out of 5" one number. "2 in 3 days" is a rate."""
    for joint in (["in"], ["per"], ["of"], ["out", "of"]):
        match tokens[-len(joint) - 2 :]:
            case [Number() as part, *between, Number() as whole] if between == joint:
                if 0 < whole.value >= part.value:
                    return [*tokens[: -len(joint) - 2], Number(part.value / whole.value)]
    return tokens
