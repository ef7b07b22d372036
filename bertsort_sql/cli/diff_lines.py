"""What `diff` prints."""

from collections.abc import Iterator, Sequence

from bertsort_sql.api.changes.compare import Comparison
from bertsort_sql.api.changes.findings import (
    Features,
    Finding,
    KnownIds,
    Moves,
    Prior,
    Ranks,
    Reading,
    Roles,
    Uncounted,
)
from bertsort_sql.api.changes.numbers import Touched, touches_every_row
from bertsort_sql.api.changes.subjects import Ids, Subject
from bertsort_sql.api.frames import Frame
from bertsort_sql.cli.terminal import counted, shown

_MOST_LISTED = 8


def counted_lines(comparison: Comparison, frames: Sequence[Frame], source: str) -> list[str]:
    counts, in_all = comparison.count_rows(frames)
    rows = [_rows(count) if count else f"not in {source}" for count in counts]
    doubts = [
        f"But in {shown(name)}, either fit knows only {known.n_rows:,} of "
        f"{counted(known.of_rows, 'value')}, so its count says little. See whether they are "
        "written as they were at the fit: `bertsort-sql check` names them."
        for name, known in comparison.strange_columns(frames).items()
    ]
    total = f"Counted in {source}: {_rows(in_all)} get other features."
    return _lines(comparison, rows, "\n".join([total, *doubts]))


def estimated_lines(comparison: Comparison) -> list[str]:
    rows, fractions = [], []
    for change, count in zip(comparison.changes, comparison.estimate_rows(), strict=True):
        if touches_every_row(change.subject):
            rows.append("every row")
            fractions.append(1.0)
        elif count:
            rows.append(f"about {_rows(count)}")
            fractions.append(count.n_rows / count.of_rows)
        else:
            rows.append("the old fit has no counts")
    if not fractions:
        return _lines(comparison, rows, "To count the rows that this touches, give --data.")
    least = "at least " * (max(fractions) < 1) + _percent(max(fractions))
    return _lines(
        comparison,
        rows,
        f"Estimated from the old fit's counts: {least} of rows get other features. "
        "To count them, give --data.",
    )


def _lines(comparison: Comparison, rows: list[str], in_all: str) -> list[str]:
    lines, changes = [], comparison.changes
    for change, own in zip(changes, rows, strict=True):
        lines.append(_title(change.subject) + f": {own}" * change.shows_in_new_rows)
        noun = _noun(change.subject)
        lines += [f"  {line}" for each in change.findings for line in _finding(each, noun)]
    for table, finding in comparison.others:
        lines.append(f"The table {shown(table)}" if table else "All columns")
        lines += [f"  {line}" for line in _finding(finding, "")]
    lines.append("")
    findings = [finding for change in changes for finding in change.findings]
    if any(change.shows_in_new_rows for change in changes):
        lines.append(in_all)
    else:
        lines.append("The rows that this touches cannot be counted.")
    if any(isinstance(each, Features) for each in findings):
        lines.append("Features come or go, so a model that takes them must be retrained.")
    return lines


def _title(subject: Subject) -> str:
    title = " x ".join(map(shown, subject.columns)) or "The sum of the weights"
    return title + (f", in {shown(subject.table_name)}" if subject.table_name else "")


def _noun(subject: Subject) -> str:
    if len(subject.columns) == 2:
        return "pair"
    return "level" if all(piece.gives_flags for piece in subject.new.values()) else "ID"


def _finding(finding: Finding, noun: str) -> Iterator[str]:
    match finding:
        case Roles(old, new):
            roles = " -> ".join(column.role if column else "no such column" for column in finding)
            yield f"role: {roles}" + (
                f" ({shown(new.reason)})" if old and new and new.reason else ""
            )
        case Features(lost, added):
            yield from _new_and_lost("feature", list(map(shown, added)), list(map(shown, lost)))
        case Ranks():
            yield from _ranks(finding)
        case KnownIds(lost, added):
            yield from _new_and_lost(noun, list(map(_id, added)), list(map(_id, lost)))
        case Moves(feature, n_ids, n_moved, mean_move, deviation, largest):
            against = f"against a standard deviation of {deviation:.3g}"
            yield (
                f"{shown(feature)} moved for {n_moved:,} of {counted(n_ids, noun)}, by "
                f"{mean_move:.3g} on average, {against if deviation else 'and was constant'}"
            )
            yield "  most: " + ", ".join(f"{_id(ids)} ({_move(a, b)})" for ids, a, b in largest)
        case Prior(feature, before, after):
            yield f"{shown(feature)} of an unseen {noun}: {_move(before, after)}"
        case Reading(before, after):
            yield f"it was read as {before}, and now as {after}"
        case Uncounted():
            yield f"{finding.value} (no rows are counted for this)"
        case _:
            yield finding.value


def _ranks(ranks: Ranks) -> Iterator[str]:
    def rank(number: float | None) -> str:
        return "non-answer" if number is None else f"{number:.12g}"

    added = [f"{shown(text)} ({rank(ranks.after[text])})" for text in ranks.new]
    lost = [f"{shown(text)} ({rank(ranks.before[text])})" for text in ranks.lost]
    yield from _new_and_lost("level", added, lost)
    if moved := [f"{shown(text)} ({rank(a)} -> {rank(b)})" for text, a, b in ranks.moved]:
        yield f"{counted(len(moved), 'rank')} moved: {_listed(moved)}"
        before, after = _order(ranks.before), _order(ranks.after)
        yield from [f"  before: {before}", f"  after:  {after}"] if before != after else []


def _order(ranks: dict[str, float | None]) -> str:
    """With the first text of each rank."""
    labels = {rank: text for text, rank in reversed(ranks.items()) if rank is not None}
    return " < ".join(map(shown, reversed(labels.values())))


def _new_and_lost(noun: str, added: list[str], lost: list[str]) -> Iterator[str]:
    for word, texts in (("new", added), ("lost", lost)):
        if texts:
            yield f"{counted(len(texts), f'{word} {noun}')}: {_listed(texts)}"


def _listed(texts: list[str]) -> str:
    return ", ".join(texts[:_MOST_LISTED] + ["..."] * (len(texts) > _MOST_LISTED))


def _id(ids: Ids) -> str:
    return " x ".join("NULL" if text is None else shown(text) for text in ids)


def _move(before: float, after: float) -> str:
    """With as many digits as it takes to tell the two apart."""
    digits = next((n for n in range(3, 17) if f"{before:.{n}g}" != f"{after:.{n}g}"), 17)
    return " -> ".join(f"{float(f'{number:.{digits}g}'):.15g}" for number in (before, after))


def _rows(touched: Touched) -> str:
    fraction = touched.n_rows / (touched.of_rows or 1)
    return f"{touched.n_rows:,} of {counted(touched.of_rows, 'row')} ({_percent(fraction)})"


def _percent(fraction: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 0 < fraction < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < fraction < 1 else f"{fraction:.0%}"
