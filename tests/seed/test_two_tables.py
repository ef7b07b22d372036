"""One seed that serves several tables of a database, whose names stay the same between fits."""

import duckdb
import pytest

from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.files.fit import FitOptions
from bertsort_sql.files.readers.typed_file import DatabaseTable
from bertsort_sql.files.seed_fit import fit_seed
from bertsort_sql.ordering import SortSettings
from bertsort_sql.tables.seed import read_seed, write_seed


@pytest.fixture
def seed(tmp_path):
    fit(seed := tmp_path / "ranks.csv", "parcels", ["500 g", "2 kg", "10 kg", "?"])
    return seed


def fit(seed, table, values, column="weight", instructions=(), **options):
    with duckdb.connect(database := seed.with_name("shop.duckdb")) as connection:
        connection.execute(
            f"create or replace table {table} as select unnest(?) {column}", [values]
        )
    options = FitOptions(SortSettings(model="small"), **{"columns": [column]} | options)
    return fit_seed(seed, DatabaseTable(database, table), options, dict(instructions))


def ranks(seed, column="weight"):
    return {row.value: row.rank for row in read_seed(seed) if row.column_name == column}


def test_ranks_stay_until_an_instruction_or_a_refit_moves_them(seed):
    first_lines, weights = set(seed.read_text().splitlines()), ["5 kg", "10 KG"]
    fit(seed, "parcels", weights)
    assert ranks(seed) == {"500 g": 0, "2 kg": 1, "5 kg": 1.5, "10 kg": 2, "10 KG": 2, "?": None}
    assert first_lines < set(seed.read_text().splitlines())

    for_codes = {"overrides": {"code": ["b", "a"]}}
    for_both = for_codes | {"reverse": ["weight"]}
    with pytest.raises(SettingsError, match="'code' has instructions"):
        fit(seed, "parcels", weights, instructions=for_both)
    fit(seed, "codes", ["a", "b"], "code", for_codes)
    fit(seed, "parcels", weights, instructions=for_both, refit=True)
    assert ranks(seed) == {"10 KG": 0, "5 kg": 1}
    assert ranks(seed, "code") == {"b": 0, "a": 1}


def test_two_tables_share_a_columns_ranks_only_on_purpose(seed):
    before, weights = seed.read_text(), ["2 kg", "3 t", "4 t"]
    for options in ({}, {"columns": []}, {"columns": [], "refit": True}):
        with pytest.raises(DataError, match=r"were fitted on parcels.* --share"):
            fit(seed, "trucks", weights, **options)
    assert seed.read_text() == before

    fit(seed, "trucks", weights, share=True)
    fit(seed, "parcels", ["5 kg"])
    assert {"3 t", "5 kg"} < ranks(seed).keys()


def test_a_seed_that_names_no_source_refuses_only_values_that_do_not_fit(seed):
    write_seed([row.but(state=None) for row in read_seed(seed)], seed)
    assert not fit(seed, "parcels", ["2 kg"]).added
    with pytest.raises(DataError, match="nothing in common"):
        fit(seed, "shirts", ["S", "M", "L"])
    fit(seed, "parcels", ["5 kg"])
    with pytest.raises(DataError, match="were fitted on parcels"):
        fit(seed, "trucks", ["3 t"], columns=[])
