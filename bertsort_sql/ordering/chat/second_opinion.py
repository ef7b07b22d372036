"""Takes the sets that we are unsure of to a chat model, if the user has set one."""

import random
import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from bertsort_sql.ordering.cache import SortCache, digest
from bertsort_sql.ordering.interruption import raise_if_stopped
from bertsort_sql.ordering.labels.spelling import spelling_key
from bertsort_sql.ordering.result import NEAR_MISS, Ordering, ranked
from bertsort_sql.ordering.settings import SortSettings
from bertsort_sql.support.progress import report

# Why a set is sorted: a person named it, a search met it, or a fit tries two columns as one.
Occasion = Literal["named", "search", "trial"]

ADVICE = "A chat model can check unsure orders: set `chat_url` and `chat_model`."
_SURE, _UNSURE = 0.95, 0.6
_NO_OPINION = Ordering({}, "chat", 0.0, is_ordinal=False)


class SecondOpinion:
    """Safe to share between threads."""

    def __init__(self, settings: SortSettings, cache: SortCache) -> None:
        self._url, self._model, self._cache = settings.chat_url, settings.chat_model, cache
        self._lock, self._sets_sent, self._has_advised = threading.Lock(), 0, False

    def on(
        self, local: Ordering, values: Sequence[str], hint: str | None, occasion: Occasion
    ) -> Ordering:
        """`local` ranks positions in `values`, which has one spelling of each value."""
        if not _is_worth_asking(local, occasion):
            return local
        if not self._url:
            if local.is_ordinal:
                self._advise_once()
            return local
        # Nothing of the local sort is in the key, so a new release sends no set again.
        key = digest(["chat", self._url, self._model, [*map(spelling_key, values)], hint])
        opinion = self._cache.get_or_sort(key, lambda: self._ask_twice(values, hint))
        if opinion == _NO_OPINION:
            return local
        bears_us_out = opinion.order == local.order and opinion.is_ordinal >= local.is_ordinal
        if bears_us_out or opinion.is_confident:
            return replace(opinion, confidence=_SURE)
        return replace(opinion, chance_of_a_scale=local.chance_of_a_scale)

    def _ask_twice(self, values: Sequence[str], hint: str | None) -> Ordering:
        """Forwards and backwards, so that a model which echoes its input disagrees with itself."""
        from bertsort_sql.ordering.chat.client import Chat  # slow to import

        shuffled, replies = random.Random(0).sample([*values], len(values)), []
        with Chat(str(self._url), str(self._model)) as chat:
            for arrangement in (shuffled, shuffled[::-1]):
                raise_if_stopped()
                replies.append(chat.ask(arrangement, hint))
        one, other = (r and (r.is_scale, r.order) for r in replies)
        self._count_a_set(agree=bool(one and one == other))
        if not one or one != other:
            return _NO_OPINION
        is_scale, order = one
        confidence = _SURE if all(reply and reply.is_sure for reply in replies) else _UNSURE
        ranks = ranked(map(values.index, order))
        return Ordering(ranks, "chat", confidence, is_scale, model=self._model)

    def _count_a_set(self, agree: bool) -> None:
        outcome = "it gave one answer twice" if agree else "it gave no answer that counts"
        with self._lock:
            self._sets_sent += 1
            sets = f"{self._sets_sent} set{'s' * (self._sets_sent > 1)}"
            report(f"sent {sets} to {self._model} so far; for this one, {outcome}")

    def _advise_once(self) -> None:
        with self._lock:
            if not self._has_advised:
                self._has_advised = True
                report(ADVICE)


def _is_worth_asking(local: Ordering, occasion: Occasion) -> bool:
    if local.is_confident or local.method in ("paper", "trivial") or occasion == "trial":
        return False
    return occasion == "named" or local.is_ordinal or (local.chance_of_a_scale or 0) >= NEAR_MISS
