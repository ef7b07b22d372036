"""The bytes of SQL that each macro writes for one more column of text, on each engine."""

import argparse
import tempfile
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path

import duckdb

from benchmarks.tables import print_table
from bertsort_sql.dictionary.settings import DictionarySettings
from bertsort_sql.sources.duckdb_rows import train_on_duckdb
from tests.warehouses.engines import PROJECT, WITH_DBT, DuckDb, Engine, project_for

COLUMNS = ["customer", "product", "shop"]
SALES = """select n as sale_id, date '2024-01-01' + n::int as sold_on, n % 7 + sin(n) as margin,
    'c' || n % 20 as customer, 'p' || n % 21 as product, 's' || n % 22 as shop
    from range(200) as t(n)"""
RANKS = """select column_name, 'c' || n as value, n::double as rank, 'ranked' as status
    from unnest($columns) as c(column_name), range(3) as t(n)"""
FITS = {
    "means": "target_means({rows}, {columns}, 'margin', 'sale_id')",
    "history": "target_history({rows}, {columns}, 'margin', 'sold_on')",
    "counts": "level_counts({rows}, {columns})",
}
WEIGHTS = "source('raw', 'weights'), 'sale_id'"
ENCODINGS = {
    "ordinal_encode": "ordinal_encode({rows}, {columns}, source('raw', 'ranks'))",
    "dictionary_encode": f"dictionary_encode({{rows}}, {{columns}}, {WEIGHTS})",
    "with every feature": f"dictionary_encode({{rows}}, {{columns}}, {WEIGHTS}, features='all')",
    "target_encode": "target_encode({rows}, {columns}, ref('means'), 'sale_id')",
    "point_in_time_encode": "point_in_time_encode({rows}, {columns}, ref('history'), 'sold_on')",
    "frequency_encode": "frequency_encode({rows}, {columns}, ref('counts'))",
    "one_hot_encode, 20 levels": "one_hot_encode({rows}, {columns}, ref('counts'))",
    "hash_encode, 16 flags": "hash_encode({rows}, {columns}, 16, one_hot=true)",
}


def model(call: str, columns: list[str]) -> str:
    return "{{ bertsort_sql." + call.format(rows="source('raw', 'sales')", columns=columns) + " }}"


def load_tables(engine: Engine, folder: Path) -> None:
    session = duckdb.connect()
    settings = DictionarySettings.parse({"target": "margin", "ids": COLUMNS, "fold_key": "sale_id"})
    tables = {
        "sales": session.sql(SALES),
        "ranks": session.sql(RANKS, params={"columns": COLUMNS}),
        "weights": train_on_duckdb(session, session.sql(SALES), settings),
    }
    for name, table in tables.items():
        table.write_parquet(str(folder / f"{name}.parquet"))
        engine.load(name, folder / f"{name}.parquet")


def sizes_on(engine: Engine, folder: Path) -> list[str]:
    """For each encoding: the bytes for one column, and what each further one adds."""
    load_tables(engine, folder)
    project = project_for(folder / "project", [engine], ["sales", "ranks", "weights"])
    project.write_yaml("dbt_project.yml", PROJECT | {"models": {"+materialized": "table"}})
    project.write_models(**{name: model(call, COLUMNS) for name, call in FITS.items()})
    for n, call in enumerate(ENCODINGS.values()):
        project.write_models(**{f"of_{n}_{k}": model(call, COLUMNS[:k]) for k in (1, 3)})
    for command in (["run", "--select", *FITS], ["compile"]):
        outcomes = engine.dbt(project, *command)
        assert all(status == "success" for status, _ in outcomes.values()), outcomes
    size = {file.stem: file.stat().st_size for file in folder.glob("**/compiled/**/of_*.sql")}
    pairs = ((size[f"of_{n}_1"], size[f"of_{n}_3"]) for n in range(len(ENCODINGS)))
    return [f"{one:,} + {(three - one) // 2:,}" for one, three in pairs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs="+", choices=WITH_DBT)
    names, found = parser.parse_args().engines, []
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            with (
                nullcontext(DuckDb(folder / "warehouse.duckdb"))
                if name == "duckdb"
                else import_module(f"tests.warehouses.servers.{name}").start(folder)
            ) as engine:
                found.append(sizes_on(engine, folder))
    title = "Bytes for the first column + for each further one"
    print_table(title, ["macro", *names], zip(ENCODINGS, *found, strict=True))


if __name__ == "__main__":
    main()
