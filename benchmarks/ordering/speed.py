"""Times 'auto' against scoring every order: `python -m benchmarks.ordering.speed`.

Times are CPU-seconds with the model loaded and nothing cached. Only ratios carry to other machines.
"""

import argparse
import math
import random
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import permutations
from pathlib import Path

import torch

from benchmarks.tables import print_table
from bertsort_sql.ordering import Sorter, SortSettings
from bertsort_sql.ordering.masked_model import MaskedModel, load_model
from bertsort_sql.ordering.model_files import find_model
from training.corpus import read_sets
from training.examples import reaches_the_model

_PLAIN_BATCH = 32
_GROWTH_SIZES = (5, 20, 50)
# Fifty words on one scale, of which each size takes an even spread.
_FEELINGS = (
    "horrific atrocious abysmal appalling dreadful terrible horrible awful miserable wretched "
    "lousy bad poor weak flawed disappointing lacking underwhelming subpar mediocre passable "
    "tolerable average adequate acceptable okay fair decent satisfactory fine solid nice good "
    "pleasing commendable admirable impressive great excellent terrific superb wonderful splendid "
    "fantastic outstanding brilliant exceptional magnificent phenomenal perfect"
).split()


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


@torch.inference_mode()
def score_every_order(model: MaskedModel, values: Sequence[str]) -> None:
    """Every masked sentence of every order, through the whole model in padded batches."""
    sentences = [
        ", ".join((*order[:i], model.tokenizer.mask_token, *order[i + 1 :])) + "."
        for order in permutations(values)
        for i in range(len(order))
    ]
    for start in range(0, len(sentences), _PLAIN_BATCH):
        batch = sentences[start : start + _PLAIN_BATCH]
        model.network(**model.tokenizer(batch, padding=True, return_tensors="pt").to(model.device))


def compare_with_every_order(sorter: Sorter, sets_a_size: int) -> None:
    plain = load_model(find_model("default", offline=False), offline=False, device=None)
    candidates = [
        source.values
        for source in read_sets()
        if source.is_ordinal and source.language == "en" and reaches_the_model(source)
    ]
    rows = []
    for size in (3, 4, 5):
        sets = random.Random(size).sample([c for c in candidates if len(c) == size], sets_a_size)
        ours = sum(cpu_seconds(partial(sorter.order, values)) for values in sets)
        theirs = sum(cpu_seconds(partial(score_every_order, plain, values)) for values in sets)
        rows.append((str(size), ours / sets_a_size, theirs / sets_a_size))
    rows.append(("the mix", sum(row[1] for row in rows) / 3, sum(row[2] for row in rows) / 3))
    print_table(
        f"CPU-seconds a set, over {sets_a_size} corpus sets of each size",
        ["values", "'auto'", "every order", "ratio"],
        [(name, f"{a:.2f}", f"{b:.1f}", f"1/{b / a:.1f}") for name, a, b in rows],
    )


def measure_growth(sorter: Sorter) -> None:
    rows, last = [], None
    for size in _GROWTH_SIZES:
        values = [_FEELINGS[i * len(_FEELINGS) // size] for i in range(size)]
        seconds = cpu_seconds(partial(sorter.order, values))
        power = f"{math.log(seconds / last[1], size / last[0]):.2f}" if last else ""
        rows.append((size, f"{seconds:.1f}", power))
        last = size, seconds
    print_table("Growth; 2 is quadratic", ["values", "CPU-seconds", "power since the last"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="for 'auto'; every order is scored with the default")
    parser.add_argument("--sets", type=int, default=3, help="of each size")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as empty_cache:
        sorter = Sorter(SortSettings(model=arguments.model, cache_dir=Path(empty_cache)))
        sorter.order(["dry", "damp", "moist", "wet", "soaked"])  # loads and warms the model
        measure_growth(sorter)
        compare_with_every_order(sorter, arguments.sets)


if __name__ == "__main__":
    main()
