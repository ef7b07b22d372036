"""Order one set of values by meaning."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import duckdb
import narwhals as nw
import numpy as np
import pandas as pd
import pyarrow as pa

from bertsort_sql.api.declared_order import as_declared
from bertsort_sql.api.frames import Frame
from bertsort_sql.errors import DataError
from bertsort_sql.lookup.labels import labels_of
from bertsort_sql.ordering import Ordering, Sorter, SortSettings
from bertsort_sql.ordering.chat.second_opinion import ADVICE
from bertsort_sql.sources.arrow_values import Distinct, as_arrow, has_declared_order
from bertsort_sql.support.progress import python_warnings, warn


@python_warnings()
def rank(values: Iterable[Any], hint: str | None = None, **settings: Any) -> Ordering:
    """Each distinct value's rank, and how far to trust it. Missing values are left out.

    `hint` says what the values measure; by default it is a series' name. `settings` are the sort
    settings, such as `model`. An order that the series declares is kept.

    >>> ordering = rank(["10 kg", "500 g", "n/a", "2 kg"])
    >>> ordering.ranks
    {'500 g': 0, '2 kg': 1, '10 kg': 2, 'n/a': None}
    >>> ordering.method, ordering.is_ordinal, ordering.is_confident
    ('quantity', True, True)
    """
    given = _collected(values)
    distinct, ordering = _ordered(given, hint, settings)
    originals, used = _originals(given, distinct), {distinct.texts[at] for at in distinct.in_use()}
    ranks = {originals[text]: n for text, n in ordering.ranks.items() if text in used}
    return replace(ordering, ranks=ranks)


@python_warnings()
def sort(values: Iterable[Any], hint: str | None = None, **settings: Any) -> list[Any]:
    """The distinct values from least to most, with non-answers last. It warns when it is unsure.

    `hint` and `settings` are as in `rank`, which also says how far to trust the order.

    >>> sort(["XL", "S", "M", "S"])
    ['S', 'M', 'XL']
    >>> sort(["Don't know", "65+", "18-34", None, "Under 18", "35-64"])
    ['Under 18', '18-34', '35-64', '65+', "Don't know"]
    """
    ordering = rank(values, hint, **settings)
    _warn_if_unsure(ordering, settings)
    return list(ordering.ranks)


@python_warnings()
def categorical(values: Iterable[Any], hint: str | None = None, **settings: Any) -> Any:
    """An ordered pandas Categorical series, a polars Enum series, or an ordered Arrow dictionary.

    Spellings of one value become one category. A non-answer has no place in the order, so it
    becomes a missing value. It warns when it is unsure.

    >>> sizes = categorical(pd.Series(["XL", "S", "M", "m", "?"]))
    >>> sizes.cat.categories.tolist()
    ['S', 'M', 'XL']
    >>> (sizes >= "M").tolist()
    [True, False, True, True, False]
    """
    given = _collected(values)
    distinct, ordering = _ordered(given, hint, settings)
    _warn_if_unsure(ordering, settings)
    by_rank = labels_of(ordering.ranks)
    labels, places = list(by_rank.values()), {n: place for place, n in enumerate(by_rank)}
    found = [places.get(ordering.ranks.get(text), -1) for text in distinct.texts]
    codes = np.array([*found, -1])[distinct.places]

    if nw.dependencies.is_polars_series(given):
        polars = nw.dependencies.get_polars()
        cells = np.array([*labels, None], dtype=object)[codes].tolist()
        return polars.Series(given.name, cells, polars.Enum(labels))
    originals = _originals(given, distinct)
    categories = [originals[label] for label in labels]
    if isinstance(given, pa.Array | pa.ChunkedArray):
        return pa.DictionaryArray.from_arrays(codes, categories, mask=codes < 0, ordered=True)
    index = given.index if isinstance(given, pd.Series) else None
    ordered = pd.Categorical.from_codes(codes, categories, ordered=True)
    return pd.Series(ordered, index, name=getattr(given, "name", None))


def _collected(values: Any) -> Any:
    if isinstance(values, duckdb.DuckDBPyRelation) and len(values.columns) == 1:
        return Frame.of(values).column(0)
    if isinstance(values, str | bytes) or len(getattr(values, "shape", [0])) != 1:
        raise DataError("Pass the values of one column, as a list or a series.")
    return values if hasattr(values, "__array__") else list(values)


def _ordered(given: Any, hint: str | None, settings: dict[str, Any]) -> tuple[Distinct, Ordering]:
    sorter, name = Sorter(SortSettings.parse(settings, "settings")), getattr(given, "name", None)
    name = name if isinstance(name, str) else ""
    distinct = Distinct.of(array := as_arrow(given), "values")
    if has_declared_order(array):
        return distinct, as_declared(distinct.texts, name or "values", sorter)
    hint = sorter.hint_for(name) if hint is None and name else hint
    return distinct, sorter.order((distinct.texts[place] for place in distinct.in_use()), hint=hint)


def _originals(given: Any, distinct: Distinct) -> dict[str, Any]:
    """By text, the value as it was given."""
    if not isinstance(given, list):
        return dict(zip(distinct.texts, distinct.values.to_pylist(), strict=True))
    places, firsts = np.unique(distinct.places, return_index=True)
    found = zip(places.tolist(), firsts.tolist(), strict=True)
    return {distinct.texts[place]: given[at] for place, at in found if place < len(distinct.texts)}


def _warn_if_unsure(ordering: Ordering, settings: dict[str, Any]) -> None:
    steps = [value for value, place in ordering.ranks.items() if place is not None]
    if len(steps) > 1 and not (ordering.is_confident and ordering.is_ordinal):
        doubt = "check this order" if ordering.is_ordinal else "these values do not look ordinal"
        shown = " < ".join(map(str, steps[:12])) + (" < ..." if len(steps) > 12 else "")
        advice = "" if settings.get("chat_url") else f". {ADVICE}"
        warn(f"{doubt} (confidence {ordering.confidence:.2f}): {shown}{advice}")
