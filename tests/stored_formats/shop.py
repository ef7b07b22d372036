"""A project that stores one table of every format.

When a format changes, keep the old folders and write a new one:
`python -m tests.stored_formats.shop tests/stored_formats/v4`.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import duckdb

from tests.cli.command_line import run
from tests.dbt_project import DbtProject

FITTED = ["orderings", "id_weights", "means", "counts", "history"]
SALES = """
    select n as sale_id, n // 20 as day, 'c' || n % 7 as customer, n % 5 as price,
        ['2 kg', '10 kg', '?', 'null', '500 g', '5 kg'][1 + n % if(n < 120, 5, 6)] as load,
        n % 7 + n % 5 + sin(n) as margin
    from range({}) as t(n)"""

_TRAINING = {"target": "margin", "ids": ["customer"], "fold_key": "sale_id", "watermark": "day"}
_NETWORK = {"numeric": ["price"], "nominal": ["load"], "hidden": [4], "epochs": 2}
_MACROS = {
    "orderings": "orderings(ref('sales'), ['load'])",
    "means": "target_means(ref('sales'), ['customer'], 'margin', 'sale_id')",
    "counts": "level_counts(ref('sales'), ['customer'])",
    "history": "target_history(ref('sales'), ['customer'], 'margin', 'day')",
    "by_lookup": "ordinal_encode(ref('sales'), ['load'], lookup=ref('orderings'), scale=true)",
    "by_seed": "ordinal_encode(ref('sales'), ['load'], lookup=ref('ranks'))",
    "by_weights": "dictionary_encode(ref('sales'), ['customer'], ref('id_weights'), 'sale_id')",
    "by_means": "target_encode(ref('sales'), ['customer'], ref('means'), 'sale_id')",
    "by_counts": "frequency_encode(ref('sales'), ['customer'], ref('counts'))",
    "by_history": "point_in_time_encode(ref('sales'), ['customer'], ref('history'), 'day')",
}
_PYTHON_CALLS = {
    "id_weights": 'train_dictionary(dbt, session, dbt.ref("sales"), dbt.config.get("meta"))',
    "by_network": 'score_dictionary(session, dbt.ref("sales"), dbt.ref("id_weights"))',
}
_PYTHON_MODEL = """import bertsort_sql


def model(dbt, session):
    dbt.config(materialized="table")
    return bertsort_sql.{}
"""
ENCODED = [name for name in _MACROS | _PYTHON_CALLS if name not in FITTED]


def write_shop(project):
    project.write_profile(plugin={"model": "small"})
    project.write_models(
        sales=SALES.format(120),
        **{name: f"{{{{ bertsort_sql.{call} }}}}" for name, call in _MACROS.items()},
    )
    for name, call in _PYTHON_CALLS.items():
        project.write(f"python_models/{name}.py", _PYTHON_MODEL.format(call))
    config = {"meta": {"bertsort": _TRAINING | _NETWORK}}
    project.write_yaml("models/schema.yml", {"models": [{"name": "id_weights", "config": config}]})


def store(folder):
    with tempfile.TemporaryDirectory() as scratch:
        project = DbtProject(scratch)
        write_shop(project)
        project.query(f"create view sales as {SALES.format(120)}")  # dbt cannot, without the seed
        places = [f"--project-dir={scratch}", f"--profiles-dir={scratch}"]
        run("fit", "sales", "load", f"--seed={scratch}/seeds/ranks.csv", "--model=small", *places)
        project.dbt("build")
        shutil.copytree(project.folder / "seeds", folder, dirs_exist_ok=True)
        with duckdb.connect(project.database) as connection:
            for table in FITTED + ENCODED:
                connection.table(table).write_parquet(str(folder / f"{table}.parquet"))


if __name__ == "__main__":
    store(Path(sys.argv[1]))
