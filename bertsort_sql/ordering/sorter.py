"""The way in: checks the limits, merges spellings, and sorts each set once."""

import threading
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from bertsort_sql.errors import DataError
from bertsort_sql.ordering.cache import SortCache, digest
from bertsort_sql.ordering.interruption import holding
from bertsort_sql.ordering.model_files import MULTILINGUAL_MODEL, find_model
from bertsort_sql.ordering.non_answers import find_non_answers
from bertsort_sql.ordering.result import Ordering, Verdict
from bertsort_sql.ordering.settings import SortSettings
from bertsort_sql.ordering.spelling import spelling_key, tidy

ALGORITHM_VERSION = 0
_one_model_user = threading.Lock()


class Sorter:
    """Safe to share between threads."""

    def __init__(self, settings: SortSettings | None = None) -> None:
        self.settings = settings or SortSettings()
        self._cache = SortCache(self.settings.cache_dir)
        self._remembered: dict[str, Verdict] = {}

    def order(
        self,
        values: Iterable[str],
        method: str | None = None,
        model: str | None = None,
        hint: str | None = None,
        non_answers: Iterable[str] = (),
        name: str | None = None,
    ) -> Ordering:
        settings = self.settings.with_arguments(method, model)
        spellings = defaultdict(list)
        distinct = sorted(set(values))
        if len(distinct) > settings.max_values:
            raise DataError(f"{name or 'The list'} has too many values. Raise `max_values`.")
        if max(map(len, distinct), default=0) > settings.max_value_length:
            raise DataError(f"{name or 'The list'} has a long value. Raise `max_value_length`.")
        for value in distinct:
            spellings[spelling_key(value)].append(value)
        excluded = {spelling_key(value) for value in non_answers}
        keys = [k for k in sorted(spellings) if k not in excluded]
        dropped = find_non_answers(keys)
        keys = [k for i, k in enumerate(keys) if i not in dropped]
        labels = [min(map(tidy, spellings[key])) for key in keys]
        files = find_model(settings.model, settings.offline)

        def sort() -> Verdict:
            from bertsort_sql.ordering.masked_model import load_model
            from bertsort_sql.ordering.paper import PaperSort

            with holding(_one_model_user):
                loaded = load_model(files, settings.offline, settings.device)
                verdict = PaperSort(labels, loaded, settings, f"sorting {name or 'a list'}").run()
            return replace(verdict, model=files.name, model_revision=files.revision)

        key = digest([labels, settings.deciding_the_result(), files.revision, ALGORITHM_VERSION])
        if len(labels) < 2:
            self._remembered[key] = Verdict(list(range(len(labels))), "trivial", 1.0, False)
        if key not in self._remembered:
            self._remembered[key] = self._cache.get_or_sort(key, sort)
        v = self._remembered[key]
        ranks: dict[str, int | None] = {
            value: rank for rank, i in enumerate(v.order) for value in spellings[keys[i]]
        }
        ranks |= {value: None for value in distinct if value not in ranks}
        return Ordering(
            ranks, v.method, v.confidence, v.is_ordinal, v.score, v.model, v.model_revision
        )

    def download(self, multilingual: bool = False) -> None:
        for model in [self.settings.model, *([MULTILINGUAL_MODEL] if multilingual else [])]:
            find_model(model, offline=False).fetch(offline=False)
