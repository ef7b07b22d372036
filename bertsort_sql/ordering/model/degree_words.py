"""Short lists of English words that show which end of a scale a label is at."""

import re

from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.quantities.vocabulary import NOTHINGS

LOW_WORDS = frozenset(
    "no not never none nothing rarely seldom hardly barely slightly little few less least low "
    "lower lowest small short light mild minor weak poor bad worse worst below under cold slow "
    "early young junior basic beginner disagree oppose disapprove dissatisfied unlikely".split()
)
HIGH_WORDS = frozenset(
    "yes always often all every daily lot many much more most extremely completely high higher "
    "highest large big long heavy severe major strong good great excellent better best above "
    "over hot fast late old senior advanced expert agree favor favour support approve".split()
)
_UNWELCOME = frozenset(
    "negative terrible awful horrible difficult hard minimum bottom left".split()
)
_NEGATING_PREFIXES = ("un", "dis", "in", "im", "ir", "il", "des", "mal", "on", "nie", "не")


def lowness(text: str, opposite: str) -> int:
    """2 if the text is negated, 1 if it holds a word for little or bad, else 0."""
    own, others = (set(re.findall(r"[\w']+", fold(label))) for label in (text, opposite))
    own -= others
    negations = {prefix + word for word in others for prefix in _NEGATING_PREFIXES}
    if own & (NOTHINGS - {"free"} | negations) or any(word.endswith("n't") for word in own):
        return 2
    return int(bool(own & (LOW_WORDS | _UNWELCOME)))
