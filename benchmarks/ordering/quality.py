"""Scores the sorters on sets whose order is known: `python -m benchmarks.ordering.quality FILE`."""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from benchmarks.ordering.answers import ALPHABETICAL, Answer, answer_all
from benchmarks.ordering.measures import group_of, measures
from benchmarks.ordering.scales import Scale, read_scales
from benchmarks.tables import print_table

METHODS = ["auto", "paper", ALPHABETICAL]


def sample_each_group(scales: Sequence[Scale], size: int) -> list[Scale]:
    groups = defaultdict(list)
    for scale in scales:
        groups[group_of(scale)].append(scale)
    return [
        scale
        for group in groups.values()
        for scale in random.Random(0).sample(group, min(size, len(group)))
    ]


def print_scores(title: str, scales: Sequence[Scale], answers: dict[str, list[Answer]]) -> None:
    chosen = [[a for a in found if a.scale in scales] for found in answers.values()]
    rows = [[name, *(measure(found) for found in chosen)] for name, measure in measures(scales)]
    filled = [[cell or "" for cell in row] for row in rows if any(row[1:])]
    print_table(f"{title}; counts in brackets", ["measure", *answers], filled)


def print_failures(answers: Sequence[Answer]) -> None:
    for answer in answers:
        scale, found = answer.scale, answer.ordering
        left_out = {value for value, rank in found.ranks.items() if rank is None}
        if not answer.is_wholly_right if scale.is_ordinal else found.is_ordinal:
            kind = "ordinal" if found.is_ordinal else "nominal"
            print(f"{scale.id} ({group_of(scale)}): {found.method}, {kind}, {found.confidence:.2f}")
            print(f"  wanted {scale.values}, unranked {scale.unranked}")
            print(f"  found  {[v for v in found.ranks if v not in left_out]}, {sorted(left_out)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help='lines like {"values": ["low", "high"]}')
    parser.add_argument("--field", default="values", help="the key that holds the values")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--model", help="a preset, a hub name or a folder")
    parser.add_argument("--names", action="store_true", help="make a hint of each set's `column`")
    parser.add_argument("--paper-sample", type=int, help="give 'paper' this many sets of a kind")
    parser.add_argument(
        "--development",
        type=re.compile,
        help="a pattern for the sources used in development, which are scored apart",
    )
    parser.add_argument(
        "--failures",
        action="store_true",
        help="list the first method's mistakes; with --development, on those sources alone",
    )
    arguments = parser.parse_args()

    scales = read_scales(arguments.file, arguments.field)
    answers = {}
    for method in arguments.methods:
        is_sampled = method == "paper" and arguments.paper_sample
        given = sample_each_group(scales, arguments.paper_sample) if is_sampled else scales
        answers[method] = answer_all(given, method, arguments.names, model=arguments.model)

    print_scores("All sets", scales, answers)
    open_to_view = scales
    if arguments.development:
        open_to_view = [scale for scale in scales if arguments.development.search(scale.source)]
        print_scores("Development sources", open_to_view, answers)
        print_scores("Other sources", [s for s in scales if s not in open_to_view], answers)
    if arguments.failures:
        print_failures([a for a in answers[arguments.methods[0]] if a.scale in open_to_view])


if __name__ == "__main__":
    main()
