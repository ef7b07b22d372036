"""Says which of a benchmark's sets the corpus holds: `python -m training.overlap FILE`."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from benchmarks.ordering.scales import read_scales
from bertsort_sql.ordering.labels.readable import readable
from training.corpus import read_sets

Overlap = Literal["equal to", "contained in"]


def corpus_wordings() -> list[frozenset[str]]:
    """Each corpus set as a model reads it, so that "vhigh" and "very high" are one value."""
    return [frozenset(readable(source.values)) for source in read_sets()]


def overlap(values: Sequence[str], wordings: Sequence[frozenset[str]]) -> Overlap | None:
    wanted = frozenset(readable(values))
    if wanted in wordings:
        return "equal to"
    return "contained in" if any(wanted < known for known in wordings) else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help='lines like {"values": ["low", "high"]}')
    parser.add_argument("--list", action="store_true", help="print the sets, not only counts")
    arguments = parser.parse_args()
    scales, wordings = read_scales(arguments.file), corpus_wordings()
    for kind, is_ordinal in (("ordinal", True), ("nominal", False)):
        found = [(s, overlap(s.values, wordings)) for s in scales if s.is_ordinal == is_ordinal]
        shared = [(scale, how) for scale, how in found if how]
        equal = sum(how == "equal to" for _, how in shared)
        print(f"{kind}: {len(shared)} of {len(found)} lie within a corpus set; {equal} equal one")
        if arguments.list:
            for scale, how in shared:
                print(f"  {scale.id} is {how} a corpus set: {' | '.join(scale.values)}")


if __name__ == "__main__":
    main()
