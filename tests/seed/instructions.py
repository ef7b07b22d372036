import yaml


def instruct(seed, **instructions):
    """Edit the seed's YAML as its owner would."""
    file = seed.with_suffix(".yml")
    properties = yaml.safe_load(file.read_text())
    properties["seeds"][0]["config"]["meta"]["bertsort"] = instructions
    file.write_text(yaml.safe_dump(properties))
