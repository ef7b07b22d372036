"""From the page, through its saved file, to rebuilt features: in dbt, on files and in Python."""

import pandas as pd

from bertsort_sql import BertSortEncoder
from bertsort_sql.tables.overrides import COLUMN_TYPES
from tests.cli.command_line import run

DAYS = ["03/04/2024", "04/03/2024", "05/02/2024"]
# Each of these is something else to dbt's seed loader or to a spreadsheet.
TAGS = ["007", "NA", "true", "x ", "=1+1", "null"]
ENCODE = ["encode", "parcels.csv", "--output=coded.csv", "--model=small"]
PARCELS = pd.DataFrame(
    {
        "shirt": ["S", "M", "XL"] * 2,
        "coat": ["XL", "M", "S"] * 2,
        "load": ["1 kg", "2 kg", "5 kg"] * 2,
        "batch": ["Q1 2024", "Q2 2024"] * 3,
    }
)


def test_two_reviews_in_dbt(visit, project):
    project.write_profile(plugin={"model": "small"})
    project.query(
        "create table parcels as select unnest(?) as day, unnest(?) as tag, unnest(?) as size",
        [DAYS, TAGS, ["S", "M", "XL"]],
    )
    project.write_yaml(
        "models/schema.yml",
        {
            "sources": [{"name": "main", "tables": [{"name": "parcels"}]}],
            "models": [{"name": "orderings", "data_tests": ["bertsort_sql.orderings_reviewed"]}],
        },
    )
    source, page = "source('main', 'parcels')", project.folder / "page.html"
    saved = project.folder / "seeds/overrides.csv"

    def build(overrides, succeeds=True):
        project.write_models(
            orderings=f"{{{{ bertsort_sql.orderings({source}, overrides={overrides}) }}}}",
            features=f"{{{{ bertsort_sql.ordinal_encode({source}, lookup=ref('orderings')) }}}}",
        )
        project.dbt("build", succeeds=succeeds)
        run("report", project.database, "--output", page)
        return visit(page)

    def in_order(column):
        found = f"select {column} from features where {column}_ord is not null"
        return [value for (value,) in project.query(f"{found} order by {column}_ord")]

    reviewer = build({"tag": TAGS}, succeeds=False)  # the test of the unsure order fails
    assert reviewer.card("size").value("XL").locator(".rows").text_content() == "1 row"
    days = reviewer.card("day").steps()
    reviewer.card("day").click("Confirm")
    reviewer.card("tag").click("Reverse")
    reviewer.card("size").click("Not a scale")
    first = reviewer.save(saved)
    project.write_yaml(
        "seeds/overrides.yml",
        {"seeds": [{"name": "overrides", "config": {"column_types": COLUMN_TYPES}}]},
    )

    reviewer = build("ref('overrides')")
    assert (in_order("day"), in_order("tag")) == (days, TAGS[::-1])
    assert "size_ord" not in [name for name, *_ in project.query("describe features")]
    assert reviewer.bar("progress") == "Nothing to check"
    assert reviewer.save(saved) == first
    reviewer.card("day").change(days[0], "Non-answer")
    reviewer.card("size").click("Make it a scale", "Confirm")
    second = reviewer.save(saved)
    assert {line for line in first if line[0] == "tag"} < set(second)
    assert {("day", days[0], "", "corrected"), ("size", "XL", "2", "corrected")} < set(second)
    assert ("size", "", "", "not a scale") not in second


def test_one_file_serves_encode_fit_and_the_estimator(visit, saved):
    PARCELS.to_csv("parcels.csv", index=False)
    run(*ENCODE, "--review=page.html")
    reviewer = visit("page.html")
    reviewer.card("shirt, coat").click("Reverse")
    reviewer.card("batch").click("Not a scale")
    reviewer.save(saved)
    codes = {"shirt": [2, 1, 0] * 2, "coat": [0, 1, 2] * 2, "load": [0, 1, 2] * 2}

    run(*ENCODE, "--overrides=overrides.csv")
    coded = pd.read_csv("coded.csv").drop(columns=PARCELS.columns)
    assert coded.to_dict("list") == {f"{name}_ord": own for name, own in codes.items()}

    expected = PARCELS.to_dict("list") | codes
    encoder = BertSortEncoder(overrides="overrides.csv")
    assert encoder.fit_transform(PARCELS).to_dict("list") == expected

    run("fit", "parcels.csv", "--seed=ranks.csv", "--overrides=overrides.csv")
    encoder = BertSortEncoder.from_table(pd.read_csv("ranks.csv"))
    assert encoder.transform(PARCELS).to_dict("list") == expected

    # The seed alone remembers the first review, should its file not be given.
    run("report", "ranks.csv", "--data=parcels.csv", "--output=page.html")
    reviewer.open("page.html").card("load").click("Reverse")
    reviewer.save(saved)
    encoded = BertSortEncoder(overrides="overrides.csv").fit_transform(PARCELS)
    assert encoded.to_dict("list") == expected | {"load": [2, 1, 0] * 2}


def test_a_scale_that_the_file_names_can_be_corrected_again(visit, saved):
    PARCELS.assign(hat=PARCELS.shirt).to_csv("parcels.csv", index=False)
    saved.write_text("column_name,value,rank\nsize,XL,0\nsize,M,1\nsize,S,2\n")
    encode = [*ENCODE, "--scale=size=shirt,coat,hat"]
    run(*encode, f"--overrides={saved}", "--review=page.html")
    reviewer = visit("page.html")
    reviewer.card("size").click("Reverse")
    reviewer.card("size").untick("hat")
    reviewer.save(saved)
    run(*encode, f"--overrides={saved}")
    coded = pd.read_csv("coded.csv")
    assert (list(coded.shirt_ord[:3]), list(coded.coat_ord[:3])) == ([0, 1, 2], [2, 1, 0])
    assert "hat_ord" not in coded
