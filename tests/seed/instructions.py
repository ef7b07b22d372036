import shutil
from pathlib import Path

import yaml

FORMAT_1 = Path(__file__).parents[1] / "stored_formats/v1/ranks.csv"


def copy_format_1(seed):
    """The stored seed and its YAML. It is named `ranks`."""
    seed.parent.mkdir(exist_ok=True)
    for suffix in (".csv", ".yml"):
        shutil.copy(FORMAT_1.with_suffix(suffix), seed.with_suffix(suffix))
    return seed


def instruct(seed, **instructions):
    """Edit the seed's YAML as its owner would."""
    file = seed.with_suffix(".yml")
    properties = yaml.safe_load(file.read_text())
    properties["seeds"][0]["config"]["meta"]["bertsort"] = instructions
    file.write_text(yaml.safe_dump(properties))
