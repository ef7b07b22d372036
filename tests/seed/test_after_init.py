"""`fit` on the seed that `init` wrote."""

from pathlib import Path

from bertsort_sql.tables.seed import read_seed
from tests.cli.command_line import run
from tests.files.reading import rows_of, write_csv

SEED = "seeds/sales_orderings.csv"


def sales(sizes):
    yield ["Sale ID", "Shirt {{ size }}", "bin", "refund", "Load"]
    for n in range(90):
        load = n * n % 7 % 3 + 1
        yield [n, sizes[n % len(sizes)], f"{n % 5:03}", f"{load}0 g", f"{load} kg"]


def test_fit_finds_nothing_to_change_and_knows_the_files_headings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_csv(Path("sales.csv"), sales(["S", "M", "L"]))
    run("init", "sales.csv", "--target-column=Load", "--model=small")
    assert run("fit", "sales.csv", "--seed", SEED, "--check") == f"{SEED} is up to date.\n"
    assert "up to date" in run("fit", "seeds/sales_rows.csv", "--seed", SEED, "--check")

    write_csv(Path("june.csv"), sales(["S", "XL"]))
    run("fit", "june.csv", "--seed", SEED)
    ranked = [(row.column_name, row.value) for row in read_seed(Path(SEED)) if row.value]
    assert ranked == [("shirt_size", size) for size in ("S", "M", "L", "XL")]

    write_csv(Path("july.csv"), sales(["M", "XL"]))
    before = Path(SEED).read_text()
    run("encode", "july.csv", "--output=out.csv", "--seed", SEED)
    codes = [row[5:] for row in rows_of(Path("out.csv"))[:3]]
    assert codes == [["Shirt {{ size }}_ord"], ["1"], ["3"]]
    assert Path(SEED).read_text() == before
