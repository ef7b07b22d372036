"""The way in: checks the limits, merges spellings, and sorts each set once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from bertsort_sql.errors import DataError
from bertsort_sql.ordering.cache import SortCache, digest
from bertsort_sql.ordering.chat.second_opinion import Occasion, SecondOpinion
from bertsort_sql.ordering.labels.hints import hint_from_name
from bertsort_sql.ordering.labels.spelling import (
    caseless_key,
    refusing_surrogates,
    spelling_key,
    tidy,
)
from bertsort_sql.ordering.methods import Request, sort_labels
from bertsort_sql.ordering.model.files import find_model
from bertsort_sql.ordering.model.presets import find_preset, weights_digest
from bertsort_sql.ordering.parallel import Result, cores_to_use, in_parallel
from bertsort_sql.ordering.result import Ordering
from bertsort_sql.ordering.settings import SortSettings
from bertsort_sql.support.progress import Progress

# Raise this with any change that can alter a result, so that no cache keeps the old one.
ALGORITHM_VERSION = 9


class Sorter:
    """Safe to share between threads."""

    def __init__(self, settings: SortSettings | None = None) -> None:
        self.settings = settings or SortSettings()
        self._cache = SortCache(self.settings.cache_dir)
        self._second_opinion = SecondOpinion(self.settings, self._cache)

    def order(
        self,
        values: Iterable[str],
        method: str | None = None,
        model: str | list[str] | None = None,
        hint: str | None = None,
        non_answers: Iterable[str] = (),
        name: str | None = None,
        occasion: Occasion = "named",
    ) -> Ordering:
        """`hint` says what the values measure. `name` is how messages speak of them."""
        settings = self.settings.with_arguments(method, model)
        subject = name or "the list"
        distinct = sorted(set(values))
        _check_limits(distinct, settings, subject)
        with refusing_surrogates():
            for text in [*distinct, hint or ""]:
                text.encode()

        key_of = caseless_key if settings.method == "paper" else spelling_key
        spellings = defaultdict(list)
        for value in distinct:
            spellings[key_of(value)].append(value)
        excluded = {key_of(value) for value in non_answers}
        groups = [spellings[key] for key in sorted(spellings.keys() - excluded)]

        labels = [min(map(tidy, group)) for group in groups]
        hint = tidy(hint or "") or None
        requests = [
            Request(settings, find_model(one, settings.method, settings.offline), hint, subject)
            for one in settings.models
        ]
        ordering = max((self._sort_once(labels, request) for request in requests), key=_merit)
        as_written = [min(group, key=tidy) for group in groups]
        ordering = self._second_opinion.on(ordering, as_written, hint, occasion)

        ranks: dict[str, int | None] = {
            value: rank for rank, group in enumerate(ordering.order) for value in groups[group]
        }
        ranks |= {value: None for value in distinct if value not in ranks}
        return replace(ordering, ranks=ranks)

    def for_each_column(self, work: Callable[[str], Result], names: Sequence[str]) -> list[Result]:
        """What `work` gives for each name, in order. It may sort, and runs on every core."""
        # torch spreads a single pass over the cores, so its columns take turns.
        is_in_torch = self.settings.method == "paper" or not self._has_only_presets()
        threads = 1 if is_in_torch else cores_to_use(self.settings.threads)
        results: list[Result] = []
        progress = Progress("columns", len(names))
        for result in in_parallel(work, names, threads):
            results.append(result)
            progress.advance()
        return results

    def hint_for(self, column_name: str) -> str | None:
        """Only the presets were trained on names, many of which say nothing."""
        return hint_from_name(column_name) if self._has_only_presets() else None

    def download(self, *more_models: str) -> None:
        for model in [*self.settings.models, *more_models]:
            find_model(model, self.settings.method, offline=False).fetch(offline=False)

    def _has_only_presets(self) -> bool:
        return all(find_preset(model, "auto") for model in self.settings.models)

    def _sort_once(self, labels: Sequence[str], request: Request) -> Ordering:
        settings = request.settings
        algorithm = [ALGORITHM_VERSION, weights_digest() if settings.method == "auto" else None]
        model = [request.files.name, request.files.revision]
        key = digest([labels, request.hint, settings.deciding_the_result(), model, algorithm])
        return self._cache.get_or_sort(key, lambda: sort_labels(labels, request))


def _merit(ordering: Ordering) -> float:
    """The paper compares models by its score. Other methods' scores share no scale."""
    return (ordering.score or 0.0) if ordering.method == "paper" else ordering.confidence


def _check_limits(distinct: Sequence[str], settings: SortSettings, subject: str) -> None:
    if len(distinct) > settings.max_values:
        raise DataError(
            f"Cannot sort {subject}: it has more than {settings.max_values} distinct values, "
            "which is too many for a scale. If it is one, raise the setting `max_values`."
        )
    longest = max(distinct, key=len, default="")
    if len(longest) > settings.max_value_length:
        raise DataError(
            f"Cannot sort {subject}: the value that starts {longest[:30]!r} has {len(longest)} "
            f"characters, and the limit is {settings.max_value_length}. If it is a step on a "
            "scale, raise the setting `max_value_length`."
        )
