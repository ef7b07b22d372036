"""`bertsort-sql init`: what it chooses, and that dbt builds what it writes."""

from datetime import date, timedelta
from pathlib import Path

import duckdb
import jinja2
import numpy as np
import pytest
import yaml
from dbt.adapters.duckdb.connections import DuckDBConnectionManager

from bertsort_sql.dbt.init.names import column_names
from bertsort_sql.tables.seed import read_seed
from tests.cli.command_line import refusal, run
from tests.dbt_project import DbtProject
from tests.files.reading import write_csv

SIZES = ["S", "M", "L", "XL"]
NOTES = ["Null", " null", " ", "~", "~Null", "'a'", "# 1", "a\\"]
QUESTION = 'Which "size" {{ fits }} best?'


def sales(n_rows=400):
    """One column of each kind. No text of up to 12 characters needs a language model."""
    random = np.random.default_rng(0)
    yield [
        "Sale ID",
        QUESTION,
        "Select",
        "select_other",
        "zip",
        "price",
        "refund",
        "Margin",
        "note",
    ]
    for n in range(n_rows):
        margin = round(n % 40 / 4 + random.normal(0, 3), 3)
        channel, price = ["web's", "shop, {{ x }}"][n % 3 > 0], "NA" if n == 9 else n % 17
        yield [
            2**33 + n,
            SIZES[n % 7 % 4],
            channel,
            n % 2,
            f"{n % 40:05}",
            price,
            -2 * margin,
            margin,
            NOTES[n] if n < len(NOTES) else f"note {n}",
        ]


def chosen(output):
    """By column, its encoding."""
    lines = output.partition("\n\n")[0].splitlines()
    return {line.split()[0]: line.strip().partition(" ")[2].strip()[:10].strip() for line in lines}


VISITS = """
    create table "Raw Visits" as select
        'c' || n % 30 as "Customer #", n % 11 as "from", (n % 3 + 1) || ' kg' as "{% load %}",
        [n] as pages, if(n % 5 = 0, 'test', 'train') as "Split",
        if(hash(n) % 30 < n % 30, '1 kg', '2 kg') as bought
    from range(900) as t(n)"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A file makes an empty folder a project, a source joins it, and dbt builds both at once."""
    scratch = tmp_path_factory.mktemp("init")
    project = DbtProject(scratch / "runner", link_package=False)
    project.folder = folder = scratch / "new"
    project.database = folder / "warehouse.duckdb"
    options = ["--model=small", "--max-value-length=12", "--project-dir", folder]
    file = write_csv(scratch / "Sales.csv", sales())
    with pytest.MonkeyPatch.context() as patch:
        said = {"sales": run("init", file, "--target-column=margin", *options)}

        (macros,) = yaml.safe_load((folder / "packages.yml").read_text())["packages"]
        (folder / "dbt_packages").mkdir()
        (folder / "dbt_packages/bertsort_sql").symlink_to(macros["local"])  # as `dbt deps` does
        project.query(VISITS)
        table = {"name": "visits", "identifier": "Raw Visits"}
        source = {"name": "raw", "schema": "main", "tables": [table]}
        project.write_yaml("models/sources.yml", {"sources": [source]})
        patch.chdir(folder)
        said["visits"] = run("init", "raw.visits", "--target-column=bought", *options)
    DuckDBConnectionManager.close_all_connections()  # `init` ran dbt in this process
    project.dbt("build")
    return project, said


def test_each_column_of_a_file_gets_its_encoding(built):
    project, said = built
    assert chosen(said["sales"]) == {
        "sale_id": "none",
        "which_size_fits_best": "ordinal",
        "select_": "one-hot",
        "select_other": "none",
        "zip": "ID weights",
        "price": "none",
        "refund": "left out",
        "margin": "none",
        "note": "none",
    }
    with duckdb.connect(project.database) as connection:
        features = connection.sql("from sales_features order by sale_id").df()
    assert "refund" not in features
    assert (features.sale_id[0], features.zip[7]) == (2**33, "00007")
    assert list(features.note[: len(NOTES)]) == NOTES
    assert features.price.isna().sum() == 1
    assert list(features.which_size_fits_best_ord[:5]) == [0, 1, 2, 3, 0]
    assert list(features["select__is_web's"][:4]) == [1, 0, 0, 1]
    assert features.zip_weight.corr(features.zip.astype(int)) > 0.8
    # Out of fold, an ID has a weight for each fold. Fitted on every row, it would have one.
    assert features.groupby("zip").zip_weight.nunique().min() > 1


def test_a_source_with_no_key_gets_folds_too(built):
    project, said = built
    assert "fitted where split = 'train'" in said["visits"]
    assert "folds are drawn by a hash of each row" in said["visits"]
    assert project.query("""
        select count(*), max(load_ord), count(distinct customer_weight) > 30
        from visits_features where split = 'train'
    """) == [(720, 2, True)]


def test_a_later_fit_gives_the_target_no_code(built):
    project, _ = built
    seed = project.folder / "seeds/visits_orderings.csv"
    run("fit", project.database, "--table=visits_input", "--seed", seed, "--check")
    run("fit", project.database, "--table=visits_input", "--seed", seed)
    assert {row.column_name for row in read_seed(seed) if row.value} == {"load"}


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_csv(Path("sales.csv"), ([row[0], *row[4:8]] for row in sales()))


@pytest.mark.parametrize(
    ("options", "key"), [([], None), (["--fold-key=sold_on"], None), (["--fold-key=till"], "till")]
)
def test_folds_are_spans_of_time_where_there_is_a_clock(here, options, key):
    days = ["", *(date(2024, 1, 1) + timedelta(n // 30) for n in range(299))]
    rows = [[day, n % 30, n // 2, n * n % 13] for n, day in enumerate(days)]
    write_csv(here, [["sold_on", "shop_id", "till", "amount"], *rows])
    assert "folds are spans of 'sold_on'" in run("init", here, "--target-column=amount", *options)
    weights = yaml.safe_load(Path("models/sales/sales.yml").read_text())["models"][0]
    settings = weights["config"]["meta"]["bertsort"]
    assert (settings["time"], settings.get("fold_key")) == ("sold_on", key)


def test_a_target_of_numbers_is_never_learned_as_classes(here):
    def write(*amounts):
        rows = [[n % 31, amounts[n * n % 7 % len(amounts)]] for n in range(300)]
        write_csv(here, [["shop_id", "amount"], *rows])

    write("2.5", "2.50", "3.25")
    assert "would be learned as classes" in refusal("init", here, "--target-column=amount")
    write("0.0", "-0.0", "1.5")
    run("init", here, "--target-column=amount")
    assert "amount: DOUBLE" in Path("seeds/sales_rows.yml").read_text()


def test_a_key_is_no_fold_key_where_copies_of_a_row_have_their_own(here):
    random = np.random.default_rng(0)
    rows = np.column_stack([random.integers(n, size=900) for n in (300, 10_000, 2)])
    rows = rows.repeat(1 + 2 * rows[:, 2], axis=0).tolist()
    header = ["row_id", "shop_id", "cents", "bought"]
    write_csv(here, [header, *([n, *row] for n, row in enumerate(rows))])
    assert "drawn by 'shop_id' and 'cents'" in run("init", here, "--target-column=bought")
    assert "row_id as varchar" not in Path("models/sales/sales_input.sql").read_text().lower()


def test_rows_that_share_their_outcome_share_a_fold(here):
    outcomes = np.random.default_rng(0).normal(size=150).round(3)
    rows = [[n, n // 3, n // 3 % 30, outcomes[n // 3]] for n in range(450)]
    write_csv(here, [["line_id", "order_id", "shop_id", "amount"], *rows])
    assert "folds are drawn by 'order_id'" in run("init", here, "--target-column=amount")
    model = jinja2.Template(Path("models/sales/sales_input.sql").read_text())
    lines = duckdb.sql(
        model.render(config=lambda **_: "", ref=lambda name: f"'seeds/{name}.csv'")
    ).df()
    assert list(lines) == ["line_id", "shop_id", "amount", "fold_key"]
    assert set(lines.groupby(lines.line_id // 3).fold_key.nunique()) == {1}


def test_true_and_false_are_no_scale_as_pandas_and_a_spreadsheet_write_them(here):
    rows = [[n % 2 == 0, ["TRUE", "FALSE", ""][n % 3], n % 5] for n in range(30)]
    write_csv(here, [["member", "gift", "amount"], *rows])
    assert run("init", here).count("true or false") == 2
    assert Path("seeds/sales_rows.yml").read_text().count("BOOLEAN") == 2
    assert Path("seeds/sales_rows.csv").read_text().splitlines()[2] == '"false","false","1"'


def test_a_mistake_writes_nothing(here):
    Path("seeds").mkdir()
    Path("seeds/sales_rows.yml").write_text("mine")
    mistakes = {
        (): "sales_rows.yml exists, and init overwrites nothing",
        ("--target=margin",): "give it as --target-column",
        ("--target-column=Margn",): "Did you mean 'Margin'?",
        ("--id=zip",): "need --target-column",
        ("--target-column=margin", "--fold-key=margin"): "cannot be an ID or the fold key",
    }
    for options, cause in mistakes.items():
        assert cause in refusal("init", here, *options)
    assert Path("seeds/sales_rows.yml").read_text() == "mine"
    assert sorted(path.name for path in Path().rglob("*.*")) == ["sales.csv", "sales_rows.yml"]


def test_names_are_plain_short_and_distinct():
    asked = "How comfortable do you think someone else would be if they saw you: "
    names = ["Größe (cm)", "order", "1stFlrSF", "?", "a b", "a-b", asked + "pray", asked + "fast"]
    assert column_names(names, "snowflake") == [
        "grosse_cm",
        "order_",
        "c_1st_flr_sf",
        "column3",
        "a_b",
        "a_b_2",
        "how_comfortable_do_pray",
        "how_comfortable_do_fast",
    ]
