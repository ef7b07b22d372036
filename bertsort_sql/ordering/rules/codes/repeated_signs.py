"""Orders ratings that repeat a sign: "$$", "★★☆", "--", "++"."""

import re
from collections.abc import Sequence

from bertsort_sql.ordering.rules.folding import fold
from bertsort_sql.ordering.rules.reading import Reading, by_keys, has_ties


def read_repeated_signs(labels: Sequence[str]) -> Reading | None:
    texts = [re.sub(r"[\s☆\ufe0f]", "", fold(label)) for label in labels]
    signs = set("".join(texts))
    if signs <= set("-0+") and "+" in signs:
        keys = {i: text.count("+") - text.count("-") for i, text in enumerate(texts)}
    elif len(signs) == 1 and not any(sign.isalnum() for sign in signs):
        keys = dict(enumerate(map(len, texts)))
    else:
        return None
    return None if has_ties(keys) else by_keys(keys, "code")
