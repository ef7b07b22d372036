"""Turns a label into a run of numbers and words."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import zip_longest

from bertsort_sql.ordering.rules import vocabulary as words


@dataclass(frozen=True)
class Number:
    value: float
    is_spelled: bool = False
    is_ordinal: bool = False


Token = Number | str

_PIECES = re.compile(
    r"(?P<clock>\d{1,2}:\d\d(?::\d\d)?)"
    r"|(?P<fraction>(?:\d+ )?\d/\d{1,2}(?![\d/]))"
    r"|(?P<digits>(?:\d{1,3}(?:[ ']\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))"
    r"(?:[.,]\d+)*(?:e[-+]?\d{1,2}\b)?)(?P<nth>(?:st|nd|rd|th|er|eme)\b)?"
    r"|[^\W\d_]+(?:'t)?|[<>≤≥/'\"¢$€£¥₹−]"
)
# A dash is a minus where no range can be meant: at the start, or after a sign or "to".
_MINUS = re.compile(r"(^|[(\[<>≤≥=:;] ?|\bto |\band |\bthan |\d ?- ?)-(?=[$€£]?\.?\d|inf)")
_INTERVAL = re.compile(r"[(\[] *([-+\w.]+), *([-+\w.]+) *[)\]]")
_SHARE = re.compile(r"(?P<end>top|bottom)[ _]?(?P<percent>\d+(?:\.\d+)?) ?(?:%|percent|pct)")
_COUNTED = words.TIMES | {unit + "s" for unit in words.UNITS}
_UNSPACED_SCRIPT = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]+")
_UNSPACED_WORDS = re.compile(
    "|".join(
        sorted(
            filter(_UNSPACED_SCRIPT.fullmatch, [*words.UNITS, *words.MULTIPLIERS, *words.TIMES]),
            key=len,
            reverse=True,
        )
    )
)


def fold(label: str) -> str:
    """Lower case, with no accents on Latin letters, and plain digits and dashes."""
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", label)
    text = unicodedata.normalize("NFKD", text).casefold().replace("⁄", "/")
    text = re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", text)
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    return unicodedata.normalize("NFC", re.sub(r"[‐-―−]", "-", text))


def tokenize(label: str, decimal_mark: str) -> list[Token] | None:
    """None if a number in it cannot be written that way under this decimal mark."""
    tokens: list[Token] = []
    for piece in _PIECES.finditer(_with_signs(label)):
        if piece["clock"]:
            parts = map(int, piece["clock"].split(":"))
            tokens.append(Number(sum(part / 60**i for i, part in enumerate(parts))))
        elif piece["fraction"]:
            *whole, above, below = map(int, re.split("[ /]", piece["fraction"]))
            if not below:
                return None
            tokens.append(Number(sum(whole) + above / below))
        elif piece["digits"]:
            value = _read_digits(piece["digits"], decimal_mark)
            if value is None:
                return None
            if tokens[-2:-1] == ["−"] and tokens[-1] in ("$", "€", "£"):
                tokens[-2:] = tokens[:-3:-1]
            if tokens[-1:] == ["−"]:
                tokens.pop()
                value = -value
            tokens.append(Number(value, is_ordinal=bool(piece["nth"])))
        elif piece[0]:
            tokens.append(piece[0])
    return _read_number_words(tokens)


def _with_signs(label: str) -> str:
    text = fold(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", label))
    if interval := _INTERVAL.fullmatch(text):
        low, high = interval.groups()
        text = f"<{high}" if "inf" in low else f">{low}" if "inf" in high else f"{low} to {high}"
    if share := _SHARE.fullmatch(text):
        percent = float(share["percent"])
        text = f">{100 - percent:f}%" if share["end"] == "top" else f"<{percent:f}%"
    text = re.sub(r"^(hour|day|week|month|year)[ _]?(\d{1,3})$", r"\2 \1", text)
    text = re.sub(r"(?<=\d)_(?=\d)", "-", text).replace("_", " ")
    text = re.sub(r"(?<=[a-z]{2})\.", " ", re.sub(r"(?<![a-z])([ap])\.m\b", r"\1m", text))
    # "5more" and "under18" come apart; "1st" and "1e5" stay whole.
    text = re.sub(r"(?<=\d)(?=[a-z]{2})(?!(?:st|nd|rd|th|er|eme)\b)|(?<=[a-z]{2})(?=\d)", " ", text)
    text = re.sub(r"(?<=\d) an\b(?! h)", " ans", text)  # the French year, not "5 an hour"
    text = re.sub(r"\b(bi|semi|half)[- ](?=weekly|monthly|annual|yearly)", r"\1", text)
    text = _MINUS.sub(r"\1−", " ".join(text.split()))
    for pattern, sign in words.BOUNDS:
        text = pattern.sub(sign, text)
    return _UNSPACED_WORDS.sub(r" \g<0> ", text)


def _read_digits(text: str, decimal_mark: str) -> float | None:
    group_mark = "," if decimal_mark == "." else r"\."
    grouped = rf"[1-9]\d{{0,2}}(?:{group_mark}\d{{2,3}})*{group_mark}\d{{3}}"
    text = re.sub("[ ']", "", text)
    if not re.fullmatch(rf"(?:{grouped}|\d*)(?:[{decimal_mark}]\d+)?(?:e[-+]?\d+)?", text):
        return None
    return float(re.sub(group_mark, "", text).replace(",", "."))


def _read_number_words(tokens: list[Token]) -> list[Token]:
    """Reads "twenty-first", "two hundred and five", "three quarters", "twice" and "a few"."""
    read: list[Token] = []
    for token, following in zip_longest(tokens, tokens[1:]):
        last = read[-1] if read else None
        if isinstance(token, Number):
            read.append(token)
        elif token in words.FRACTIONS and (parts := _parts_taken(token, read)):
            _append_fraction(read, parts * words.FRACTIONS[token])
        elif token == "second" and (isinstance(last, Number) or last in words.PER):
            read.append(token)  # the unit
        elif token in words.CARDINALS or token in words.ORDINALS:
            is_ordinal = token in words.ORDINALS
            value = words.ORDINALS[token] if is_ordinal else words.CARDINALS[token]
            read.append(Number(value + _pop_leading_part(read, value), True, is_ordinal))
        elif token in ("hundred", "thousand") and isinstance(last, Number) and last.is_spelled:
            read[-1] = Number(last.value * words.MULTIPLIERS[token], True)
        elif token in words.REPETITIONS:
            read += [Number(words.REPETITIONS[token], True), "times"]
        elif token in words.VAGUE_COUNTS and (following in _COUNTED or token == "couple"):
            read.append(Number(words.VAGUE_COUNTS[token], True))
        else:
            read.append(token)
    return read


def _parts_taken(fraction: str, read: list[Token]) -> float:
    """How many halves, thirds or quarters. Zero where the word is no fraction: "third grade"."""
    last = read[-1] if read else None
    if last == "a" and not any(token in words.TIMES for token in read):  # not "once a quarter"
        return 1.0
    if isinstance(last, Number) and last.is_spelled and not last.is_ordinal and last.value < 4:
        return last.value
    return 1.0 if fraction == "half" and not isinstance(last, Number) else 0.0


def _append_fraction(read: list[Token], value: float) -> None:
    if read and (isinstance(read[-1], Number) or read[-1] == "a"):
        read.pop()
    if len(read) > 1 and read[-1] == "and" and isinstance(whole := read[-2], Number):
        value += whole.value
        del read[-2:]
    read.append(Number(value, True))


def _pop_leading_part(read: list[Token], value: float) -> float:
    """Takes back the "twenty" of "twenty one", or the "one hundred and" before "five"."""
    after_and = len(read) > 1 and read[-1] == "and"
    lead = read[-2] if after_and else read[-1] if read else None
    if not (isinstance(lead, Number) and lead.is_spelled and lead.value >= 20):
        return 0.0
    if not (lead.value % 100 == 0 or (lead.value % 10 == 0 and value < 10 and not after_and)):
        return 0.0
    del read[-2 if after_and else -1 :]
    return lead.value
