"""Rebuilds the shipped weights from the corpus: `python -m training.rebuild [part ...]`.

A run that was killed goes on from its last checkpoint.
"""

import argparse
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch

from bertsort_sql.ordering.cache import digest
from bertsort_sql.ordering.model.files import ModelFiles
from bertsort_sql.ordering.model.heads.head_file import HeadShape, StoredHead
from bertsort_sql.ordering.model.heads.torch_head import TorchHead
from bertsort_sql.ordering.model.masked_model import load_model, torch_threads
from bertsort_sql.ordering.model.presets import CALENDAR_INDEX, PRESETS, Preset
from bertsort_sql.ordering.rules.calendar.index import write_index
from bertsort_sql.ordering.rules.calendar.names import names_by_language
from training.calibrate import calibrate, straighten_odds
from training.corpus import ValueSet, read_sets
from training.examples import ExampleMaker, as_a_head_gets_it
from training.fit_head import fit_head
from training.rounding import fit_rounding, in_bytes
from training.strays import Strays

SEED = 0
CHECKPOINTS = Path(__file__).parent / "checkpoints"
_LISTS_TO_FIT_ROUNDING = 120


@dataclass(frozen=True)
class Recipe:
    shape: HeadShape
    rounds: tuple[float, ...]  # the share of the sets that each round shows, the worst first
    # A model of English alone sees a few, and so learns to be unsure of what it cannot read.
    other_languages_one_in: int = 1
    last_round: float = 0.0  # the share of the sets that is then shown again, with stray values


RECIPES = {
    "default": Recipe(
        HeadShape(first_adapted_layer=6, layers=18), rounds=(1.0, 0.45), last_round=0.1
    ),
    "small": Recipe(
        HeadShape(first_adapted_layer=1, layers=6), rounds=(1.0, 0.5), other_languages_one_in=8
    ),
}
PARTS = ["calendars", *RECIPES]


def rebuild_head(
    preset: Preset, recipe: Recipe, sets: Sequence[ValueSet], checkpoints: Path
) -> StoredHead:
    one_in = recipe.other_languages_one_in
    chosen = [s for i, s in enumerate(sets) if s.language == "en" or i % one_in == 0]
    usable = list(filter(None, map(as_a_head_gets_it, chosen)))
    practice = [source for source in usable if not source.is_held_out]
    held_out = [source for source in usable if source.is_held_out]
    sample = random.Random(SEED).sample(practice, min(len(practice), _LISTS_TO_FIT_ROUNDING))
    typical = list(map(ExampleMaker(SEED).messy, sample))

    model = load_model(ModelFiles.of(preset), offline=False, device="cpu")
    torch.manual_seed(SEED)
    head = TorchHead(model, recipe.shape)
    # Another model, recipe or corpus starts anew.
    run = digest([preset.revision, asdict(recipe), list(map(asdict, chosen))])[:12]
    checkpoints.mkdir(parents=True, exist_ok=True)
    with in_bytes(head, fit_rounding(head, typical)):
        fit_head(head, practice, recipe.rounds, checkpoints / f"{run}.pt", SEED)
        if recipe.last_round:
            last = checkpoints / f"{run}-last.pt"
            fit_head(head, practice, [recipe.last_round], last, SEED + 100, Strays(practice))
        straighten_odds(head, held_out)
        calibration = calibrate(head, held_out)
    weights = {name: tensor.numpy() for name, tensor in head.state_dict().items()}
    return StoredHead(recipe.shape, calibration, weights, fit_rounding(head, typical))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument(
        "--into", type=Path, default=CALENDAR_INDEX.parent, help="a folder; by default the package"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(unknown)}")
    arguments.into.mkdir(parents=True, exist_ok=True)
    for part in arguments.parts or PARTS:
        if part == "calendars":
            write_index(names_by_language(), arguments.into / CALENDAR_INDEX.name)
        else:
            with torch_threads(1):  # as the products in bytes do; more would only wait
                head = rebuild_head(PRESETS["auto"][part], RECIPES[part], read_sets(), CHECKPOINTS)
            head.write(arguments.into / f"{part}.safetensors")


if __name__ == "__main__":
    main()
