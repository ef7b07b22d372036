"""Rebuilds the shipped weights from the corpus: `python -m training.rebuild [part ...]`."""

import argparse
import random
from dataclasses import dataclass

import torch

from bertsort_sql.ordering.head import Head, HeadShape
from bertsort_sql.ordering.masked_model import load_model
from bertsort_sql.ordering.model_files import find_model
from bertsort_sql.ordering.shipped import HEADS
from training.calibrate import calibrate
from training.corpus import ValueSet, read_sets
from training.examples import reaches_the_model
from training.fit_head import fit_head
from training.fit_language import fit_language

SEED = 0


@dataclass(frozen=True)
class Recipe:
    shape: HeadShape
    epochs: int
    is_multilingual: bool = False

    def is_for(self, source: ValueSet) -> bool:
        return (source.language != "en") == self.is_multilingual

    def epoch(self, sets: list[ValueSet], draw: random.Random) -> list[ValueSet]:
        own = [source for source in sets if self.is_for(source)]
        if not self.is_multilingual:
            return own
        # There is far more English, and what it teaches carries over to other languages.
        return own + draw.sample([s for s in sets if not self.is_for(s)], 2 * len(own))


RECIPES = {
    "default": Recipe(HeadShape(first_adapted_layer=6, layers=18), epochs=2),
    "small": Recipe(HeadShape(first_adapted_layer=1, layers=6), epochs=3),
    "multilingual": Recipe(HeadShape(first_adapted_layer=2, layers=10), 5, is_multilingual=True),
}
PARTS = ["language", *RECIPES]


def rebuild_head(preset: str, sets: list[ValueSet], precision: torch.dtype) -> None:
    recipe, files = RECIPES[preset], find_model(preset, offline=False)
    model = load_model(files, offline=False, device=None)
    model.network.to(precision)
    torch.manual_seed(SEED)
    head, draw = Head(model, recipe.shape), random.Random(SEED)
    training = [source for source in sets if not source.is_held_out]
    fit_head(head, [recipe.epoch(training, draw) for _ in range(recipe.epochs)], SEED)
    head.save(HEADS[files.name])  # so that a fault in calibration does not cost the training
    head.calibration = calibrate(head, [s for s in sets if s.is_held_out and recipe.is_for(s)])
    head.save(HEADS[files.name])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--float32", action="store_true", help="for processors with no bfloat16")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(unknown)}")
    sets = [source for source in read_sets() if reaches_the_model(source)]
    for part in arguments.parts or PARTS:
        if part == "language":
            fit_language(sets)
        else:
            rebuild_head(part, sets, torch.float32 if arguments.float32 else torch.bfloat16)


if __name__ == "__main__":
    main()
