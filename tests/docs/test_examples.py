"""Runs the examples of the manual and of the README."""

import ast
import doctest

import pytest

from bertsort_sql import train_dictionary
from tests.dbt_project import REPOSITORY, publish
from tests.docs.reader import DOCS, EXAMPLE, Reader, check_query, examples

IN_AN_EMPTY_FOLDER = [
    "start/file.md",
    "start/python.md",
    "how-to/choose-a-model.md",
    "how-to/encode-a-survey.md",
    "how-to/encode-a-table.md",
    "how-to/generate-models.md",
    "how-to/go-to-production.md",
    "how-to/learn-from-new-rows.md",
    "reference/evaluate.md",
    "reference/python.md",
]
# These go on from start/dbt.md. One `dbt build` serves all their queries.
IN_THE_PROJECT = [
    "how-to/correct-orders.md",
    "how-to/keep-codes.md",
    "how-to/sort-a-chart.md",
    "how-to/encode-ids.md",
    "how-to/respect-time.md",
    "how-to/encode-in-sql.md",
    "how-to/test-features.md",
    "how-to/serve-a-fit.md",
    "reference/macros.md",
    "reference/lookup-tables.md",
    "reference/weights.md",
    "reference/warehouses.md",
]
IN_TESTS_OF_WAREHOUSES = ["how-to/use-another-warehouse.md", "how-to/use-spark.md"]


@pytest.mark.parametrize("page", IN_AN_EMPTY_FOLDER)
def test_a_page_that_stands_alone(page, tmp_path):
    Reader(tmp_path).follow(examples(page))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The reader of start/dbt.md, who has then written and built every page's models."""
    url = publish(tmp_path_factory.mktemp("published") / "bertsort_sql.git")
    reader = Reader(tmp_path_factory.mktemp("shop"), url)
    reader.follow(examples("start/dbt.md"))
    reader.follow(each for each in examples(*IN_THE_PROJECT) if each.language != "sql" or each.path)
    reader.run("dbt build")
    return reader


@pytest.mark.parametrize(
    "query",
    [each for each in examples(*IN_THE_PROJECT) if each.language == "sql" and not each.path],
    ids=lambda each: each.code[:50],
)
def test_a_query_gives_what_its_page_says(project, query):
    project.follow([query])


def test_the_review_page_of_the_project_shows_its_weights(project):
    project.run("bertsort-sql report warehouse.duckdb --output features.html")
    assert "Weights in main.id_weights" in (project.folder / "features.html").read_text()


def test_the_sql_functions(tmp_path):
    (registering, *queries), reader = examples("reference/sql-functions.md"), Reader(tmp_path)
    reader.follow([registering])
    assert queries
    for query in queries:
        check_query(reader.names["connection"], query)


def test_the_readme_opens_with_orders_that_are_right_and_confident(tmp_path):
    (tmp_path / "examples").symlink_to(REPOSITORY / "examples")
    first = next(each for each in examples("../README.md") if "bertsort-sql" in each.code)
    reader = Reader(tmp_path)
    reader.follow(
        [first, first._replace(code=f"{first.code.splitlines()[0]} --seed ranks.csv", text=None)]
    )
    assert first.text
    seed = (tmp_path / "ranks.csv").read_text()
    assert ",sure," in seed
    assert "unsure" not in seed


def test_the_model_that_dbt_builds_is_the_one_in_the_docstring():
    (built,) = (it.code for it in examples("how-to/encode-ids.md") if it.language == "python")
    shown = doctest.DocTestParser().get_examples(train_dictionary.__doc__)
    assert ast.dump(ast.parse("".join(each.source for each in shown))) == ast.dump(ast.parse(built))


def test_every_page_with_an_example_is_run():
    """Those of the results are benchmarks, and those for contributors change the package."""
    pages = [
        path
        for part in ("start", "ideas", "how-to", "reference")
        for path in DOCS.glob(f"{part}/*.md")
    ]
    found = {
        path.relative_to(DOCS).as_posix()
        for path in pages
        if EXAMPLE.search(path.read_text("utf-8"))
    }
    listed = {*IN_AN_EMPTY_FOLDER, *IN_THE_PROJECT, *IN_TESTS_OF_WAREHOUSES}
    assert found == {*listed, "start/dbt.md", "reference/sql-functions.md"}
