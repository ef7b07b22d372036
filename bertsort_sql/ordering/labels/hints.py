"""Turns a column's name into words that tell the model what the column measures."""

import re

_WORD_BREAK = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])|[_.-]"
)
# These say how a column is stored, and nothing of what it holds.
_SAY_NOTHING = frozenset(
    "col column field var variable val value values attr attribute feature item question ques "
    "answer response code cd id key label lbl desc description name text txt str cat category "
    "enum raw ord unnamed data".split()
)
_UNPRONOUNCEABLE = re.compile(r"[b-df-hj-np-tv-xz]+|.*[b-df-hj-np-tv-xz]{6}.*")
_LONGEST_NAME = 4  # more words than this are a question, which is kept whole


def hint_from_name(column_name: str) -> str | None:
    """Gives "job satisfaction" for "JobSatisfaction_cd", and None for "q17"."""
    words = _WORD_BREAK.sub(" ", column_name).lower().split()
    if len(column_name.split()) > _LONGEST_NAME:
        return " ".join(column_name.split())
    telling = [
        word
        for word in (word.strip("\"'`[]():?#") for word in words)
        if any(map(str.isalpha, word))
        and word not in _SAY_NOTHING
        and not _UNPRONOUNCEABLE.fullmatch(word)
    ]
    # Two characters are a word in Chinese, and a prefix in "qa_3".
    has_a_word = any(len(word.encode(errors="replace")) > 2 for word in telling)
    return " ".join(telling) if has_a_word else None
