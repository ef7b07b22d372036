"""Columns that share a scale: which do, which must not, and what later nights bring."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bertsort_sql.errors import DataError, SettingsError
from bertsort_sql.lookup import FitRequest, Observed, Source, fit_table
from bertsort_sql.lookup.summary import by_scale, summarise
from bertsort_sql.ordering import SortSettings, sorter
from bertsort_sql.tables.seed import read_seed, write_seed

SIZES = ["XXS", "XS", "S", "M", "L", "XL", "XXL"]
FOUR = {"S": 0, "M": 1, "L": 2, "XL": 3}
AGREE = ["strongly disagree", "disagree", "neutral", "agree", "strongly agree"]


class Table:
    """A lookup table from night to night. A column is its values, with commas between."""

    def __init__(self):
        self.rows = []

    def fit(self, columns, /, refit=False, overrides_file=None, **arguments):
        seen = {
            name: own if isinstance(own, Observed) else Observed(own.split(","), [], "VARCHAR")
            for name, own in columns.items()
        }
        request = FitRequest.parse({"share_scales": True} | arguments)
        if overrides_file is not None:
            request, _ = request.with_overrides(overrides_file, seen)
        types = {name: own.sql_type for name, own in seen.items()}
        source = Source(None, types, lambda scans: {name: seen[name] for name in scans})
        self.rows = fit_table(source, request, SortSettings(model="small"), self.rows, refit).rows
        return self

    def ranks(self, column):
        return {r.value: r.rank for r in self.rows if r.column_name == column and r.value}

    @property
    def scales(self):
        fitted = [column for column in summarise(self.rows) if not column.is_passed_over]
        return sorted("".join(sorted(c.name for c in own)) for own in by_scale(fitted))


def test_a_step_has_one_code_in_every_column():
    columns = {"a": "S,M,L,XL", "b": "S,L,xl,n/a"}
    shared = Table().fit(columns)
    assert shared.ranks("a") == shared.ranks("b") == FOUR | {"xl": 3, "n/a": None}
    assert [r.value for r in shared.rows if r.column_name == "b" and not r.was_seen] == ["M", "XL"]
    assert [r.label for r in shared.rows if r.value == "xl"] == ["XL", "XL"]
    assert Table().fit(columns, share_scales=False).ranks("b")["xl"] == 2


def test_a_scale_is_sorted_once(monkeypatch):
    sorts, sort = [], sorter.sort_labels
    monkeypatch.setattr(sorter, "sort_labels", lambda *given: sorts.append(1) or sort(*given))
    columns = {"taste": AGREE, "price": [*AGREE, "Don't know"], "speed": [*AGREE[3:], "n/a"]}
    table = Table().fit({name: ",".join(values) for name, values in columns.items()})
    assert [v for v, rank in table.ranks("speed").items() if rank is not None] == AGREE
    assert len(sorts) == 1


@pytest.mark.parametrize(
    ("columns", "scales"),
    [
        ("XS,S,M,L | S,M,L,XL", ["ab"]),
        ("S,M,L,XL | S,XL | XL,XXL", ["ab", "c"]),
        ("S,M,n/a,Other | 1 kg,2 kg,n/a,Other", ["a", "b"]),
        ("S,M,L,XL | S,M", ["a", "b"]),  # single, married
        ("1,2,3,4,5 | 1,2,3,4,5 | 2,3,4", ["a", "b", "c"]),
        ("1g,2g,3g,4g | 3g,4g,5g,6g | 5g,6g,7g,8g", ["a", "b", "c"]),
        ("1g,2g,3g,4g,5g | 1g,2g,7g,8g,9g | 1g,2g", ["a", "b", "c"]),
        ("no,maybe,yes | no,yes | No,Yes", ["a", "bc"]),
        ("5g,10g,20g,100g | 10g,20g,100g,300g", ["ab"]),
        ("disagree,neutral,agree,strongly agree | disagree,agree,agre", ["ab"]),
        ("S,M,XL | S,L,XL", ["ab"]),
        ("One,Two,Three,Four or more | One,Two,Three,Four,Five or more", ["a", "b"]),
        ("poor,fair,good,excellent | poor,not so good,good,excellent", ["a", "b"]),
        ("0-9,10-19,20-29,30+ | 0-9,10-19,20-29,25+", ["a", "b"]),
    ],
)
def test_which_columns_share(columns, scales):
    columns = dict(zip("abc", columns.split(" | "), strict=False))
    assert Table().fit(columns, columns=list(columns)).scales == scales


def test_columns_within_the_limit_do_not_break_it_together():
    columns = {"a": "XS,S,M,L", "b": "S,M,L,XL", "c": "s,m,n/a,xs"}
    assert Table().fit(columns, max_values=4).scales == ["ac", "b"]


def test_a_list_of_things_takes_no_scale_down_with_it():
    table = Table().fit({"a": "S,M,L,Paris,Tokyo,Lima,Cairo,Oslo,Delhi,Rome", "b": "S,M,L"})
    assert (table.ranks("a"), table.ranks("b")) == ({}, {"S": 0, "M": 1, "L": 2})
    assert 0 <= summarise(table.rows)[0].score < 0.9


def test_na_among_short_codes_is_missing_where_the_table_uses_it_so():
    table = Table().fit({"b": "aa,bb,cc,NA", "c": "1 kg,2 kg,NA"}, columns=["b", "c"])
    assert table.ranks("b")["NA"] is None


@given(st.lists(st.sets(st.sampled_from(SIZES), min_size=2), min_size=2, max_size=8), st.integers())
def test_no_night_moves_a_rank_and_a_scale_has_one_code_for_a_step(draws, seed):
    choose, table = random.Random(seed), Table()
    for _ in range(3):
        names = choose.sample("abcd", choose.randint(1, 4))
        columns = {name: ",".join(sorted(choose.choice(draws))) for name in names}
        before = {(r.column_name, r.value): (r.rank, r.scale_max) for r in table.rows}
        twin = Table()
        twin.rows = table.rows
        twin.fit(dict(reversed(columns.items())), columns=names)
        table.fit(columns, columns=names)
        after = {(r.column_name, r.value): (r.rank, r.scale_max) for r in table.rows}
        assert before.items() <= after.items()
        assert twin.scales == table.scales
        for scale in table.scales:
            ranks = table.ranks(scale[0])
            assert list(ranks) == sorted(ranks, key=SIZES.index)
            assert all(table.ranks(name) == ranks for name in scale)


def test_later_nights_bring_a_value_and_a_column_and_take_one_away():
    table = Table().fit({"a": "S,M,L,XL", "b": "S,L,XL"})
    first = table.rows
    assert table.fit({"a": "S,M,L,XL", "b": "S,L,XL"}).rows == first
    table.fit({"b": "XS,S", "c": "M,XL"})
    assert table.scales == ["abc"]
    assert table.ranks("a") == table.ranks("c") == {"XS": -1} | FOUR
    assert table.fit({"b": "XXL"}, share_scales=False).ranks("c")["XXL"] == 4
    with pytest.raises(DataError, match="XXS"):
        table.fit({"c": "XXS"}, new_values="fail")


def test_a_table_fitted_without_sharing_keeps_every_rank():
    columns = {"a": "S,M,L,XL", "b": "S,L,XL", "c": "S,M,L,XL"}
    table = Table().fit(columns, share_scales=False).fit(columns)
    assert (table.scales, table.ranks("b")["XL"]) == (["ac", "b"], 2)


def test_naming_a_scale_joins_its_columns_and_warns_of_moved_ranks(caplog):
    columns = {"a": "S,L,XL,XXL", "b": "S,M,L,XL,n/a", "c": "S,M,L"}
    table = Table().fit(columns, share_scales=False)
    table.fit(columns, share_scales=False, scales={"size": ["b", "a"]})
    assert table.ranks("a") == table.ranks("b") == FOUR | {"XXL": 4, "n/a": None}
    assert "'a': 3 stored ranks changed" in caplog.text
    table.fit(columns, scales={"size": ["a", "b"]}, reverse=["size"])
    assert (table.ranks("a")["S"], table.ranks("b")["S"], table.ranks("c")["S"]) == (3, 3, 0)
    assert {row.scale_name for row in table.rows} == {"size", None}


def test_a_scale_of_one_column_takes_it_out_of_another():
    columns = {"a": "S,M,L,XL", "b": "S,L,XL", "c": "S,M,L"}
    table = Table().fit(columns).fit(columns, scales={"own": "a"})
    assert table.scales == table.fit(columns).scales == ["a", "bc"]
    assert table.ranks("a") == table.ranks("b") == FOUR


@pytest.mark.parametrize("nights_before", [0, 1])
def test_a_corrected_column_parts_from_its_scale(nights_before, caplog):
    columns, backwards = {"a": "S,M,L,XL", "b": "S,L,XL"}, ["XL", "L", "M", "S"]
    for correction in ({"overrides": {"b": backwards}}, {"reverse": ["b"]}):
        table = (Table().fit(columns) if nights_before else Table()).fit(columns, **correction)
        assert table.scales == ["a", "b"]
        assert (table.ranks("a"), list(table.ranks("b"))) == (FOUR, backwards)
    assert caplog.text.count("'b' no longer shares a scale with 'a'") == 2 * nights_before


def test_a_parting_that_moves_no_code_is_quiet(caplog):
    columns, tens = {"a": "S,M,L,XL", "b": "S,L,XL"}, {"S": 0, "M": 10, "L": 20, "XL": 30}
    table = Table().fit(columns, overrides={"a": tens, "b": tens})
    assert table.scales == ["ab"]
    table.fit(columns, overrides={"a": tens})
    assert table.ranks("a") == table.ranks("b") == tens
    assert "no longer shares" not in caplog.text


def test_a_column_between_two_overrides_follows_neither():
    columns = dict.fromkeys("abc", "S,M,L,XL")
    overrides = {"a": {"S": 0, "M": 5, "L": 6, "XL": 7}, "b": ["XL", "L", "M", "S"]}
    assert Table().fit(columns, overrides=overrides).ranks("c") == FOUR


@pytest.mark.parametrize("arguments", [{}, {"scales": {"size": ["a", "b"]}}])
def test_a_refit_renumbers_a_scale_of_which_one_column_is_empty(arguments):
    table = Table().fit({"a": "S,L,XL", "b": "S,L,XL"}, **arguments)
    table.fit({"a": Observed([], [], "VARCHAR"), "b": "S,M,L,XL"}, refit=True, **arguments)
    assert (table.ranks("a"), table.ranks("b")) == ({"S": 0, "L": 1, "XL": 2}, FOUR)


def test_a_new_columns_override_does_not_renumber_the_stored():
    table = Table().fit({"a": "S,M,L,XL"})
    table.fit({"a": "S,M,L,XL", "b": "S,M,L,XL"}, overrides={"b": ["XL", "L", "M", "S"]})
    assert (table.scales, table.ranks("a")) == (["a", "b"], FOUR)


def test_a_column_of_another_table_keeps_its_instructions():
    both = dict.fromkeys("ab", "S,M,L,XL")
    table = Table().fit(both, reverse=["a", "b"], non_answers=dict.fromkeys("ab", "M"))
    table.fit({"b": "XS,S"}, reverse=["b"], non_answers={"b": "M"})
    assert table.ranks("a") == table.ranks("b") == {"XL": 0, "L": 1, "S": 2, "XS": 3, "M": None}
    table.fit({"b": "S,M"}, reverse=["b"])
    assert (table.ranks("a")["M"], table.ranks("b")["M"]) == (None, 1.5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"scales": {"x": ["a"], "y": ["A"]}}, "in two scales"),
        ({"scales": {"x": []}}, "at least one column"),
        ({"scales": {"x": ["a", "z"]}}, "'z' does not exist"),
        ({"scales": {"a": ["b"]}}, "has the name of a column"),
        (
            {"scales": {"x": ["a", "b"]}, "overrides": {"a": ["S", "M"], "b": ["M", "S"]}},
            "overrides differ",
        ),
    ],
)
def test_a_faulty_scale_is_refused(arguments, message):
    with pytest.raises(SettingsError, match=message):
        Table().fit({"a": "S,M", "b": "S,M"}, **arguments)


@pytest.mark.parametrize("has_record", [True, False])
def test_a_seed_keeps_its_scales_and_an_edit_of_one_column(tmp_path, has_record, caplog):
    seed, columns = tmp_path / "ranks.csv", {"a": "S,M,L,XL", "b": "S,L,XL", "c": "S,M,XL"}
    table = Table().fit(columns, scales={"50% in, 'x' ": ["a", "b", "c"]})
    write_seed(table.rows, seed)
    if not has_record:
        seed.with_suffix(".fit").unlink()
    assert {row.scale_name for row in read_seed(seed)} == {"50% in, 'x' "}
    seed.write_text(seed.read_text().replace("a,XL,3", "a,XL,9"))
    table.rows = read_seed(seed)
    table.fit(columns)
    assert [table.ranks(name)["XL"] for name in "abc"] == [9, 3, 3]
    assert table.scales == ["a", "bc"]
    assert "'a' no longer shares a scale with 'b'" in caplog.text


@pytest.mark.parametrize(
    ("values", "ranks"),
    [
        ("Y,N,n/a", {"N": 0, "Y": 1, "n/a": None}),
        ("Oui,Non", {"Non": 0, "Oui": 1}),
        ("Checked,Unchecked", {"Unchecked": 0, "Checked": 1}),
        ("By bus,Not selected,NA", {"Not selected": 0, "By bus": 1, "NA": None}),
        ("Other (please say),Not selected", {"Not selected": 0, "Other (please say)": 1}),
        ("Smoker,Non-smoker", {"Non-smoker": 0, "Smoker": 1}),
        ("Not selected,NA", {}),
        ("Female,Male", {}),
    ],
)
def test_two_values_get_codes_on_request(values, ranks):
    assert Table().fit({"a": values}, two_valued=True).ranks("a") == ranks


def test_asking_for_two_values_looks_again_at_a_column_passed_over():
    table = Table().fit({"a": "Tea,Not selected", "b": "Y,N"})
    assert table.fit({"a": "Tea,Not selected", "b": "Y,N"}, two_valued=True).scales == ["a", "b"]


def labelled(labels, **facts):
    return Observed(sorted(labels.split(","))[1:], labels.split(","), "VARCHAR", **facts)


def test_value_labels_give_the_order_and_the_missing_codes():
    table = Table().fit(
        {
            "a": labelled("Oak,Elm,Ash,Felled", missing=["Felled"], is_ordinal=True),
            "b": labelled("Paris,Tokyo,Lima,Cairo"),
            "c": labelled("XL,L,M,S"),
            "d": labelled("1 kg,3 kg,2 kg"),
        }
    )
    assert table.ranks("a") == {"Oak": 0, "Elm": 1, "Ash": 2, "Felled": None}
    assert (table.ranks("b"), list(table.ranks("c"))) == ({}, ["XL", "L", "M", "S"])
    assert [c.name for c in summarise(table.rows) if not c.is_confident] == ["d"]
