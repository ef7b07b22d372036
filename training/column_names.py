"""Invents column names, which reach the model as hints."""

import random
import re
import string

# Names that fit a scale and an unordered set alike.
_VAGUE = (
    "answer response category class code label group status type level option choice result "
    "outcome flag description value_label selection recode summary attribute reply state"
).split()
_PREFIXES = "q3 q21b v12 sec4 resp cust hh pt acct dim src cur w2 pre post".split()
_SUFFIXES = "cd code cat desc lbl txt r 2 w1 grp name id final".split()


def restyled(hint: str, draw: random.Random, keep_legible: bool) -> str:
    """The hint as a table would spell it: "job level" as "cur_job_level" or "JOBLVL2"."""
    words = hint.split()
    if len(words) > 4 or draw.random() < 0.5:
        return hint
    if not keep_legible and draw.random() < 0.4:
        clipped = [_clipped(word, draw) for word in words]
        return draw.choice(("", "_")).join(clipped) + draw.choice(("", "", "1", "2"))
    if not keep_legible and draw.random() < 0.3:
        return "".join(words)
    if draw.random() < 0.5:
        return "_".join([draw.choice(_PREFIXES), *words])
    return "_".join([*words, draw.choice(_SUFFIXES)])


def uninformative(draw: random.Random) -> str:
    """A name that says nothing about the values, such as "status" or "kdrq12"."""
    if draw.random() < 0.55:
        return restyled(draw.choice(_VAGUE), draw, keep_legible=False)
    letters = "".join(draw.choices(string.ascii_lowercase, k=draw.randint(3, 6)))
    return letters + draw.choice(("", str(draw.randint(1, 300))))


def _clipped(word: str, draw: random.Random) -> str:
    if draw.random() < 0.4:
        word = word[0] + re.sub("[aeiou]", "", word[1:])
    return word[: draw.randint(3, 5)]
