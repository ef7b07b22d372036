"""Chooses how a list of labels is ordered: by rule, by a trained head, or by likelihood."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from bertsort_sql.ordering.interruption import holding, one_torch_user
from bertsort_sql.ordering.labels.clues import find_clues, find_missing
from bertsort_sql.ordering.labels.missing_codes import Missing
from bertsort_sql.ordering.labels.non_answers import find_non_answers
from bertsort_sql.ordering.labels.readable import readable, without_kebab_case
from bertsort_sql.ordering.model.files import ModelFiles
from bertsort_sql.ordering.model.head_sort import head_sort
from bertsort_sql.ordering.model.heads import load_head
from bertsort_sql.ordering.model.judgement import Judge
from bertsort_sql.ordering.parallel import cores_to_use
from bertsort_sql.ordering.result import Ordering, ranked
from bertsort_sql.ordering.settings import SortSettings
from bertsort_sql.support.progress import Progress

if TYPE_CHECKING:
    from bertsort_sql.ordering.model.masked_model import MaskedModel


@dataclass(frozen=True)
class Request:
    settings: SortSettings
    files: ModelFiles
    hint: str | None
    subject: str  # how messages name the set


def sort_labels(labels: Sequence[str], request: Request) -> Ordering:
    is_paper = request.settings.method == "paper"
    missing = (
        Missing(frozenset(find_non_answers(labels, "paper"))) if is_paper else find_missing(labels)
    )
    answers = [i for i in range(len(labels)) if i not in missing.positions]
    if len(answers) < 2:
        return Ordering(ranked(answers), "trivial", missing.confidence, is_ordinal=False)
    ordering = (_paper if is_paper else _auto)([labels[i] for i in answers], request)
    confidence = min(ordering.confidence, missing.confidence)
    return replace(
        ordering, ranks=ranked(answers[i] for i in ordering.order), confidence=confidence
    )


def _paper(labels: Sequence[str], request: Request) -> Ordering:
    with _using(request.files, request.settings) as model:
        from bertsort_sql.ordering.paper.algorithm import PaperSort

        ordering = PaperSort(labels, model, request.settings, f"sorting {request.subject}").run()
    return _credited(ordering, request.files)


def _auto(labels: Sequence[str], request: Request) -> Ordering:
    clues = find_clues(labels)
    if (reading := clues.reading) and reading.settles(len(labels)):
        return Ordering(
            ranked(reading.order), reading.method, reading.confidence, reading.is_ordinal
        )

    texts = readable(without_kebab_case(clues.words))
    task, preset = f"sorting {request.subject}", request.files.preset
    if preset and preset.head_file:
        head = load_head(request.files, preset.head_file, request.settings)
        cores = cores_to_use(request.settings.threads)
        judge = Judge(head, request.hint, cores, Progress(f"{task}, passes"))
        ordering = head_sort(judge, texts, clues)
    else:
        with _using(request.files, request.settings) as model:
            from bertsort_sql.ordering.model.likelihood_sort import LikelihoodSort

            ordering = LikelihoodSort(model, texts, request.hint, task).run(clues.as_one_reading())
    return _credited(ordering, request.files)


@contextmanager
def _using(files: ModelFiles, settings: SortSettings) -> Iterator["MaskedModel"]:
    """The loaded model, for this thread alone. torch is first imported here."""
    with holding(one_torch_user):
        from bertsort_sql.ordering.model.masked_model import load_model, torch_threads

        with torch_threads(settings.threads):
            yield load_model(files, settings.offline, settings.device)


def _credited(ordering: Ordering, files: ModelFiles) -> Ordering:
    return replace(ordering, model=files.name, model_revision=files.revision)
