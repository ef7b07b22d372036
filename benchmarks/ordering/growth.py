"""How the time of a sort grows from 500 values to 5,000: `python -m benchmarks.ordering.growth`.

Ten times the values should take little more than ten times as long. No model is loaded.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta

from benchmarks.tables import print_table
from bertsort_sql import rank
from bertsort_sql.ordering import likely_typos
from bertsort_sql.ordering.labels.clues import find_clues, find_missing
from bertsort_sql.ordering.labels.readable import readable
from bertsort_sql.ordering.rules.folding import fold

FEW, MANY = 500, 5_000
Work = Callable[[list[str]], None]


def sort_by_rule(ascending: list[str]) -> None:
    shuffled = random.Random(0).sample(ascending, len(ascending))
    with tempfile.TemporaryDirectory() as empty:
        found = rank(shuffled, max_values=MANY, cache_dir=empty, model="small", offline=True)
    if found.model or found.order != ascending:
        raise SystemExit(f"No rule put {ascending[0]!r} and the rest in order.")


def prepare_for_a_model(names: list[str]) -> None:
    """All that is done with labels that no rule orders, but for the model's own work."""
    find_missing(names)
    readable(find_clues(names).words)
    likely_typos(names)


def name(number: int) -> str:
    draw = random.Random(number)
    syllables = [draw.choice("bdfgklmnprstv") + draw.choice("aeiou") for _ in range(4)]
    return "".join(syllables).title()


# What is timed, and the value at each place.
KINDS: dict[str, tuple[Work, Callable[[int], str]]] = {
    "bands": (sort_by_rule, lambda n: f"${10 * n}-${10 * n + 9}"),
    "quantities with units": (sort_by_rule, lambda n: f"{n} kg" if n % 2 else f"{1000 * n} g"),
    "dates": (sort_by_rule, lambda n: f"{date(2000, 1, 1) + timedelta(n):%d %b %Y}"),
    "versions": (sort_by_rule, lambda n: f"v{n // 400}.{n // 20 % 20}.{n % 20}"),
    "numbered labels": (sort_by_rule, lambda n: f"{n + 1}. {3 * n} days"),
    "codes": (sort_by_rule, lambda n: f"T{n // 3}{'abc'[n % 3]}"),
    "names": (prepare_for_a_model, name),
}


def cpu_seconds(work: Work, values: list[str]) -> float:
    fold.cache_clear()
    started = time.process_time()
    work(values)
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="the least time counts")
    repeats = range(parser.parse_args().repeats)

    def row(kind: str) -> list[str]:
        work, value_at = KINDS[kind]
        values = [value_at(n) for n in range(MANY)]
        work(values[:20])  # imports and word lists are loaded once
        few, many = (min(cpu_seconds(work, values[:n]) for _ in repeats) for n in (FEW, MANY))
        return [kind, f"{few:.3f}", f"{many:.2f}", f"{many / few:.1f}"]

    print_table("CPU-seconds", ["kind", f"{FEW} values", f"{MANY:,}", "ratio"], map(row, KINDS))


if __name__ == "__main__":
    main()
