"""How far int8 moves the answers: `python -m benchmarks.ordering.precision FILE`."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.ordering.answers import answer_all
from benchmarks.ordering.scales import read_scales
from benchmarks.tables import print_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help='lines like {"values": ["low", "high"]}')
    scales = read_scales(parser.parse_args().file)
    rounded, exact = (answer_all(scales, "auto", precision=each) for each in ("int8", "float32"))
    pairs = [
        (one.ordering, other.ordering)
        for one, other in zip(rounded, exact, strict=True)
        if one.ordering.model and (one.ordering.is_ordinal or other.ordering.is_ordinal)
    ]
    moves = np.array([abs(one.confidence - other.confidence) for one, other in pairs])
    changed = [
        max(one.confidence, other.confidence)
        for one, other in pairs
        if (one.ranks, one.is_ordinal) != (other.ranks, other.is_ordinal)
    ]
    print_table(
        f"int8 against float32, on {len(pairs)} sets that the model calls ordinal",
        ["measure", "result"],
        [
            *(
                [f"move in confidence, {name}", f"{np.percentile(moves, percent):.3f}"]
                for name, percent in (("median", 50), ("95th percentile", 95), ("largest", 100))
            ),
            ["confident in one alone", sum(a.is_confident != b.is_confident for a, b in pairs)],
            ["with another answer", len(changed)],
            ["the highest confidence among those", f"{max(changed, default=0):.2f}"],
        ],
    )


if __name__ == "__main__":
    main()
