"""The encoding macros and the generic tests, in one build. Overrides keep the model out of it."""

import pytest

from tests.dbt_project import DbtProject

AWKWARD = ["it's", 'say "hi"', "a,b", "back\\", "{{ x }}", "<script>", "<mask>", "A", "A+", "A-"]
LOOKUP = "lookup=ref('orderings')"
CODES = "null_code=-1, unknown_code=-2, non_answer_code=-3"


def encode(arguments, relation="source('raw', 'orders')"):
    return f"{{{{ bertsort_sql.ordinal_encode({relation}, {arguments}) }}}}"


MODELS = {
    "fitted": "select * from {{ source('raw', 'orders') }} where size is distinct from 'XXL'",
    "orderings": """{{ bertsort_sql.orderings(
        ref('fitted'), ['size', 'Stars', 'select', 'Big "Deal"', 'folded', 'nothing', 'only'],
        overrides={'size': ['S', 'M', 'L'], 'stars': [1, 2, 10], 'select': [false, true],
                   'folded': ['m', 'M']},
        enum_order=['Big "Deal"'],
    ) }}""",
    "awkward_orderings": "{{ bertsort_sql.orderings(source('raw', 'awkward'), 'value', "
    f"overrides={{'value': {AWKWARD!r}}}) }}}}",
    "awkward_codes": encode("'value', ref('awkward_orderings')", "source('raw', 'awkward')"),
    "awkward_expression": "select *, {{ bertsort_sql.ordinal_code('value', "
    "ref('awkward_orderings')) }} as code from {{ source('raw', 'awkward') }}",
    "added": encode(f"""['size', 'Stars', 'select', 'Big "Deal"', 'nothing', 'only'], {LOOKUP}"""),
    "folded": encode(f"['folded'], {LOOKUP}", "source('raw', 'shouted')"),
    "every_column": encode(LOOKUP),
    "fewer_columns": encode(LOOKUP, "source('raw', 'exported')"),
    "no_rows": "select * from {{ ref('fitted') }} where false",
    "no_orderings": "{{ bertsort_sql.orderings(ref('no_rows'), ['size']) }}",
    "of_no_rows": encode("['size'], ref('no_orderings')", "ref('no_rows')"),
    "of_no_orderings": encode("['size'], ref('no_orderings')"),
    "replaced": "{{ config(materialized='table') }}" + encode(f"['size'], {LOOKUP}, replace=true"),
    "special": encode(f"['size'], {LOOKUP}, suffix='_code', {CODES}"),
    "scaled": encode(f"['size', 'only'], {LOOKUP}, scale=true"),
    "from_a_file": encode(f"['size'], {LOOKUP}", "source('raw', 'exported')"),
    "passing": "{{ config(materialized='ephemeral') }} select * from {{ ref('fitted') }}",
    "from_ephemeral": encode(f"['size'], {LOOKUP}", "ref('passing')"),
    "appended": "{{ config(materialized='incremental') }}"
    + "with sizes as (select id, size from {{ source('raw', 'orders') }}) "
    + encode(f"['size'], {LOOKUP}", "'sizes'")
    + "{% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}",
    "expressions": f"""select id,
        {{{{ bertsort_sql.ordinal_code('size', {LOOKUP}) }}}} as plain,
        {{{{ bertsort_sql.ordinal_code('size', {LOOKUP}, expression='o.size', {CODES}) }}}} as coded
        from {{{{ source('raw', 'orders') }}}} as o""",
    "decoded": f"""select id,
        {{{{ bertsort_sql.ordinal_decode('size', {LOOKUP}) }}}} as plain,
        {{{{ bertsort_sql.ordinal_decode('size', ref('orderings'), 'size_ord / 2', true) }}}} half
        from {{{{ ref('added') }}}}""",
    "bad_collision": encode(f"['size'], {LOOKUP}, null_code=0"),
    "bad_scaled_collision": encode(f"['size'], {LOOKUP}, unknown_code=0.5, scale=true"),
    "bad_code": "{% if execute %}"
    + encode("['size'], 'x', null_code='none'", "'y'")
    + "{% endif %}",
    "bad_column": encode(f"['sizes'], {LOOKUP}"),
    "bad_unfitted": encode(f"['id'], {LOOKUP}"),
    "bad_name_clash": encode(f"['size'], {LOOKUP}", "ref('added')"),
    "bad_lookup": encode("['size'], lookup=ref('fitted')"),
}


def generic(kind, name, **arguments):
    return {f"bertsort_sql.{kind}": {"name": name, "arguments": arguments}}


def has_rank(name, **arguments):
    return generic("has_rank", name, lookup="ref('orderings')", **arguments)


def order_equals(name, expected, column="size"):
    return generic("order_equals", name, column=column, expected=expected)


SCHEMA = {
    "sources": [
        {
            "name": "raw",
            "schema": "main",
            "tables": [
                {"name": "orders"},
                {"name": "shouted", "identifier": "ORDERS"},
                {"name": "awkward"},
                {"name": "exported", "config": {"meta": {"external_location": "exported.csv"}}},
            ],
        }
    ],
    "models": [
        {
            "name": "added",
            "columns": [
                {"name": "size", "data_tests": [has_rank("fails_on_a_new_value")]},
                {"name": "select", "quote": True, "data_tests": [has_rank("passes_quoted")]},
            ],
        },
        {
            "name": "from_ephemeral",
            "columns": [
                {
                    "name": "size",
                    "data_tests": [
                        has_rank("passes_with_non_answers"),
                        has_rank("fails_on_non_answers", allow_non_answers=False),
                    ],
                }
            ],
        },
        {
            "name": "orderings",
            "data_tests": [
                order_equals("passes_in_order", ["S", "M", "L"]),
                order_equals("passes_booleans", [False, True], "select"),
                order_equals("fails_out_of_order", ["M", "S", "L"]),
                order_equals("fails_with_one_short", ["S", "M"]),
                order_equals("fails_with_one_more", ["S", "M", "L", "XL"]),
                order_equals("fails_on_no_such_column", ["S"], "absent"),
                generic("orderings_reviewed", "passes_overridden"),
            ],
        },
        {
            "name": "doubtful",
            "data_tests": [
                generic("orderings_reviewed", "fails_unsure"),
                generic("orderings_reviewed", "passes_reviewed", reviewed=["SIZE"]),
                generic("orderings_reviewed", "passes_low_bar", min_confidence=0.3),
                generic("orderings_reviewed", "fails_high_bar", min_confidence=0.5),
            ],
        },
    ],
    "unit_tests": [
        {
            "name": "passes_as_a_unit_test",
            "model": "special",
            "given": [
                {
                    "input": "source('raw', 'orders')",
                    # From a list of rows, dbt 1.10 would write the odd names without quotes.
                    "format": "sql",
                    "rows": "select unnest(['big', 'M']) as size",
                },
                {
                    "input": "ref('orderings')",
                    "rows": [{"column_name": "size", "value": "big", "rank": 7}],
                },
            ],
            "expect": {"rows": [{"size": "big", "size_code": 7}, {"size": "M", "size_code": -2}]},
        }
    ],
}
DOUBTFUL = """select * replace (
    if(column_name = 'size', 0.4, 1) as confidence, column_name <> 'size' as is_confident
) from {{ ref('orderings') }}"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    shop = DbtProject(tmp_path_factory.mktemp("encoding"))
    shop.write_profile(plugin={}, settings={"threads": 1})
    shop.query("""
        create table orders (
            id int, size varchar, "Stars" int, "select" boolean,
            "Big ""Deal\"\"" enum('no', 'maybe'),
            folded varchar collate nocase, "nothing" varchar, "only" varchar
        );
        insert into orders values
            (1, 'L', 10, true, 'maybe', 'm', null, 'one'),
            (2, ' s\u00a0', 2, false, 'no', 'M', null, 'one'),
            (3, null, null, null, null, null, null, null),
            (4, '', 1, true, 'no', 'm', null, 'one'),
            (5, 'XXL', 1, true, 'no', 'm', null, 'one'),
            (6, 'M', 1, true, 'no', 'm', null, 'one'),
            (6, 'M', 1, true, 'no', 'm', null, 'one')
    """)
    shop.query("create table awkward as select unnest(?) as value", [AWKWARD])
    shop.write("exported.csv", "id,size\n1,L\n2,S\n")
    shop.write_models(**MODELS, doubtful=DOUBTFUL)
    shop.write_yaml("models/schema.yml", SCHEMA)
    shop.output = shop.dbt("run", succeeds=False)
    shop.built = shop.results()
    shop.query("create table one_row_each as from appended")
    shop.query("insert into orders (id, size) values (7, 'L')")
    shop.dbt("run", "--select", "appended")
    shop.query("delete from orders where id = 7")
    shop.dbt("test", succeeds=False)
    shop.tested = shop.results()
    return shop


def column(shop, model, name):
    return [value for (value,) in shop.query(f"select {name} from {model} order by id")]


def names(shop, model):
    return [row[0] for row in shop.query(f"describe {model}")]


def test_only_the_bad_models_fail(shop):
    failed = {name: r["message"] for name, r in shop.built.items() if r["status"] != "success"}
    assert set(failed) == {name for name in MODELS if name.startswith("bad_")}, failed


def test_no_language_model_had_a_say(shop):
    for lookup in ("orderings", "awkward_orderings"):
        assert shop.query(f"select distinct model from {lookup}") == [(None,)]


def test_null_non_answers_and_unfitted_values_give_null_and_every_row_stays(shop):
    assert column(shop, "added", "size_ord") == [2, 0, None, None, None, 1, 1]
    assert shop.query("from orders except all select * exclude (folded_ord) from folded") == []


def test_columns_of_any_type_and_name(shop):
    assert column(shop, "added", "Stars_ord")[:4] == [2, 1, None, 0]
    assert column(shop, "added", "select_ord")[:3] == [1, 0, None]
    assert column(shop, "added", '"Big ""Deal""_ord"')[:3] == [1, 0, None]
    assert column(shop, "added", "only_ord")[:3] == [0, 0, None]
    assert set(column(shop, "added", "nothing_ord")) == {None}


def test_a_collation_neither_merges_spellings_nor_doubles_rows(shop):
    assert column(shop, "folded", "folded_ord") == [0, 1, None, 0, 0, 0, 0]


def test_awkward_values_stay_text(shop):
    expected = {value: rank for rank, value in enumerate(AWKWARD)}
    assert dict(shop.query("from awkward_codes")) == expected
    assert dict(shop.query("from awkward_expression")) == expected


def test_without_columns_every_fitted_one_is_encoded(shop):
    added = set(names(shop, "every_column")) - set(names(shop, "orders"))
    assert added == {
        f"{c}_ord" for c in ("size", "Stars", "select", 'Big "Deal"', "folded", "only")
    }


def test_without_columns_those_that_the_input_lacks_are_left_out(shop, monkeypatch):
    monkeypatch.chdir(shop.folder)
    assert names(shop, "fewer_columns") == ["id", "size", "size_ord"]


def test_an_empty_lookup_gives_null_with_a_warning_where_there_are_values(shop):
    assert column(shop, "of_no_rows", "size_ord") == []
    assert column(shop, "of_no_orderings", "size_ord") == 7 * [None]
    assert shop.output.count("has no ordering for column 'size'") == 1


def test_replacing_keeps_names_and_places(shop):
    assert names(shop, "replaced") == names(shop, "orders")
    assert column(shop, "replaced", "size") == column(shop, "added", "size_ord")


def test_special_codes(shop):
    assert column(shop, "special", "size_code") == [2, 0, -1, -3, -2, 1, 1]


def test_the_expression_agrees_with_the_select(shop):
    assert column(shop, "expressions", "plain") == column(shop, "added", "size_ord")
    assert column(shop, "expressions", "coded") == column(shop, "special", "size_code")


def test_scaling(shop):
    assert column(shop, "scaled", "size_ord") == [1, 0, None, None, None, 0.5, 0.5]
    assert column(shop, "scaled", "only_ord")[0] == 0


def test_decoding_gives_one_spelling(shop):
    assert column(shop, "decoded", "plain") == ["L", "S", None, None, None, "M", "M"]
    assert column(shop, "decoded", "half") == column(shop, "decoded", "plain")


def test_files_and_ephemeral_models_as_input(shop, monkeypatch):
    monkeypatch.chdir(shop.folder)
    assert column(shop, "from_a_file", "size_ord") == [2, 0]
    assert column(shop, "from_ephemeral", "size_ord") == [2, 0, None, None, 1, 1]


def test_an_incremental_model_appends(shop):
    assert shop.query("select id, size_ord from (from appended except all from one_row_each)") == [
        (7, 2)
    ]
    assert len(column(shop, "appended", "id")) == 8


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("bad_collision", "null_code=0 collides with a rank of column 'size'"),
        ("bad_scaled_collision", "unknown_code=0.5 collides"),
        ("bad_code", "Give a number"),
        ("bad_column", "Column 'sizes' does not exist"),
        ("bad_unfitted", "has no ordering for column 'id'"),
        ("bad_name_clash", "two columns the name 'size_ord'"),
        ("bad_lookup", "is not a lookup table"),
    ],
)
def test_errors_name_the_cause(shop, model, message):
    assert message in shop.built[model]["message"]


def test_a_view_refuses_a_collision_that_arises_later(shop):
    with pytest.raises(Exception, match="null_code=-1 collides"):
        shop.query("begin; update orderings set rank = -1 where value = 'S'; from special")


def test_generic_and_unit_tests_pass_and_fail_as_named(shop):
    statuses = {name: result["status"] for name, result in shop.tested.items()}
    assert len(statuses) == 16
    assert statuses == {name: name[:4] for name in statuses}
