"""The review page in a real browser: what a person can do, and the file that it gives."""

import copy
import json
import random

import pytest

from bertsort_sql.lookup import FitRequest
from bertsort_sql.lookup.summary import summarise
from bertsort_sql.review.counts import columns_to_count, count_values
from bertsort_sql.review.page import write_review
from bertsort_sql.tables.overrides import read_overrides
from tests.lookup.lookups import Lookup

COLUMNS = ["load_in", "load_out"]
LOADS = ", ".join(COLUMNS)
DAYS = ["03/04/2024", "04/03/2024", "05/02/2024"]
AWKWARD = [
    "</script><img src=x onerror=alert(1)>",
    "<!-- {{ 7 * 7 }} $&",
    '=1+1, "quoted"',
    "two\nlines\\",
    "__proto__",
    "blank ",
    "",
    "null",
    "100%25",
    "\u202eשלום\u2028😀",
]


def page_of(lookup, path, overrides=None):
    counts = count_values(lookup.connection, "source", columns_to_count(lookup.rows))
    write_review(path, lookup.rows, "parcels.csv", counts, overrides)
    return path


def with_chance_of_a_scale(lookup, column, chance):
    """Whether a column is a near miss must not depend on the head."""
    lookup = copy.copy(lookup)
    lookup.rows = [r.but(confidence=chance) if r.column_name == column else r for r in lookup.rows]
    return lookup


@pytest.fixture(scope="module")
def parcels(tmp_path_factory):
    lookup = Lookup(cache_dir=tmp_path_factory.mktemp("cache"))
    lookup.connection.execute(f"""
        create table source as select
            unnest(['1 kg', '2 kg', '2 KG', '5 kg', '5 kg', '5 kg', '9 kg', '?']) as load_in,
            unnest(['1 kg', '2 kg', '5 kg']) as load_out,
            unnest({DAYS}) as day,
            unnest(['Paris', 'Lagos', 'Tokyo', 'Lima', 'n/a']) as city,
            1 as id
    """)
    lookup.fit_table(share_scales=True)
    return with_chance_of_a_scale(lookup, "city", 0.1)


@pytest.fixture
def page(parcels, tmp_path):
    return page_of(parcels, tmp_path / "page.html")


def fitted_with(saved, lookup, columns):
    again = copy.copy(lookup)
    request, _ = FitRequest(share_scales=True).with_overrides(read_overrides(saved), columns)
    again.fit_table(**request.model_dump(exclude_unset=True))
    return again


def ranks_in(lines, column):
    return {value: rank for name, value, rank, _ in lines if name == column}


def test_one_card_a_scale_with_the_unsure_first_and_its_rows(visit, page, saved):
    reviewer = visit(page)
    assert reviewer.titles()[:2] == ["day", LOADS]
    loads = reviewer.card(LOADS)
    assert (reviewer.card("day").status(), loads.status()) == ("Please check", "Looks right")
    assert loads.steps() == ["1 kg", "2 kg = 2 KG", "5 kg", "9 kg"]
    assert loads.non_answers() == ["?"]
    assert loads.value("5 kg").locator(".rows").text_content() == "4 answers"
    assert loads.root.get_by_role("checkbox", name="load_out 3 rows").is_checked()
    assert (reviewer.save(saved), reviewer.seen) == ([], ["day", *COLUMNS])
    assert reviewer.header == ["column_name", "value", "rank", "decision"]


def test_the_buttons_correct_every_column_of_a_card(visit, page, saved):
    reviewer = visit(page)
    loads = reviewer.card(LOADS)
    loads.change("2 KG", "Split off 2 KG", "Move down")
    loads.change("9 kg", "Merge with above")
    loads.change("1 kg", "Non-answer")
    loads.change("?", "Put on the scale")
    loads.click("Reverse")
    assert loads.steps() == ["?", "2 KG = 9 kg", "5 kg", "2 kg"]
    lines = reviewer.save(saved)
    expected = {"?": "0", "2 KG": "1", "9 kg": "1", "5 kg": "2", "2 kg": "3", "1 kg": ""}
    assert ranks_in(lines, "load_in") == ranks_in(lines, "load_out") == expected
    assert (len(lines), {line[3] for line in lines}) == (12, {"corrected"})
    loads.change("5 kg", "Merge with below")
    assert loads.steps()[-1] == "5 kg = 2 kg"  # the commoner comes first, and so is the label


def test_the_keyboard_alone_finishes_a_review(visit, page, saved):
    reviewer = visit(page)
    day = reviewer.card("day")
    first, second, third = day.steps()
    reviewer.press("Tab", "Tab", "Tab", "Tab", "Shift+ArrowDown")
    assert day.steps() == [second, first, third]
    assert reviewer.text("[role=status]") == f"“{first}” is now step 2 of 3. All checked."
    reviewer.press("ArrowDown", "m")
    assert day.steps() == [second, f"{first} = {third}"]
    reviewer.press("s", "n", "r")
    assert (day.steps(), day.non_answers()) == ([first, second], [third])
    reviewer.press("Control+z", "n", "Enter", "Tab", "Enter", "Enter")  # Move up, twice
    assert day.steps() == [third, second, first]
    reviewer.press("c")
    with reviewer.page.expect_download():
        reviewer.press("Enter")


def middle(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def test_a_mouse_drags_values(visit, page):
    reviewer = visit(page, 1200, 1200)
    loads, mouse = reviewer.card(LOADS), reviewer.page.mouse
    loads.value("1 kg").drag_to(loads.value("5 kg"))
    loads.value("9 kg").drag_to(loads.value("2 kg"))
    assert loads.steps() == ["9 kg", "2 kg = 2 KG", "5 kg", "1 kg"]
    loads.value("5 kg").drag_to(loads.value("?"))
    loads.value("?").drag_to(loads.value("9 kg"))
    after = ["?", "9 kg", "2 kg = 2 KG", "1 kg"]
    assert (loads.steps(), loads.non_answers()) == (after, ["5 kg"])
    loads.value("?").hover()
    mouse.down()
    mouse.move(**middle(loads.value("1 kg")), steps=2)
    reviewer.press("Escape")
    mouse.up()
    assert loads.steps() == after


def test_a_finger_drags_by_the_grip_on_a_phone(visit, browser, page):
    phone = browser.new_context(offline=True, has_touch=True, is_mobile=True)
    reviewer = visit(page, 320, 900, phone)
    day = reviewer.card("day")
    second, first, third = day.steps()
    # The taps come first: after a quick swipe, Chromium takes a tap as the end of a fling.
    day.value(first).tap()
    day.root.get_by_role("button", name="Move up").tap()
    assert day.steps() == [first, second, third]
    touch = reviewer.page.context.new_cdp_session(reviewer.page)
    start = middle(day.value(first).locator(".grip"))
    path = [start | {"y": middle(day.value(each))["y"]} for each in (second, third)]
    for kind, points in [("Start", [start]), ("Move", path[:1]), ("Move", path[1:]), ("End", [])]:
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    assert day.steps() == [second, third, first]
    assert reviewer.width() == 320


def test_not_a_scale_for_a_card_or_a_column_and_the_other_way_round(visit, page, saved):
    reviewer = visit(page)
    reviewer.card("day").click("Not a scale")
    reviewer.card(LOADS).untick("load_out")
    reviewer.card_left_out("city").click("Make it a scale", "Reverse")
    assert reviewer.save(saved) == [
        ("day", "", "", "not a scale"),
        ("load_out", "", "", "not a scale"),
        *(
            ("city", city, str(rank), "corrected")
            for rank, city in enumerate(["Tokyo", "Paris", "Lima", "Lagos"])
        ),
        ("city", "n/a", "", "corrected"),
    ]


@pytest.mark.parametrize(("width", "height"), [(1200, 1200), (1200, 500), (320, 568), (320, 1200)])
def test_a_button_stays_under_the_pointer_while_its_value_moves(visit, tmp_path, width, height):
    lookup, loads = Lookup(), [f"{number} kg" for number in range(1, 10)]
    lookup.fit(loads, overrides={"x": loads[:-1]})  # the last has a note, and so a taller row
    reviewer = visit(page_of(lookup, tmp_path / "page.html"), width, height)
    card = reviewer.card("x")
    card.value("9 kg").click()
    for label, places in [("Move up", [7, 6, 5, 4, 3, 2, 1, 0]), ("Move down", [1, 2, 3])]:
        spot = middle(card.root.get_by_role("button", name=label))
        for place in places:
            reviewer.page.mouse.click(**spot)
            assert card.steps() == [*loads[:place], "9 kg", *loads[place:-1]]


def test_the_alphabets_order_is_unchecked_and_is_not_saved_so(visit, page, saved):
    reviewer = visit(page)
    city = reviewer.card_left_out("city")
    city.click("Make it a scale")
    assert (city.status(), city.root.get_attribute("data-tone")) == ("Please check", "unsure")
    assert reviewer.bar("progress") == "2 of 2 left to check"
    assert reviewer.refusal_to_save().startswith("city: This is only the order of the alphabet")
    city.click("Confirm")
    assert (city.status(), ranks_in(reviewer.save(saved), "city")["Lagos"]) == ("Corrected", "0")


@pytest.mark.parametrize("edit", ["Non-answer", "Merge with below"])
def test_tidying_a_new_scale_does_not_pass_for_ordering_it(visit, page, edit):
    reviewer = visit(page)
    city = reviewer.card_left_out("city")
    city.click("Make it a scale")
    last = city.steps()[-1]
    city.change("Lagos", edit)
    assert city.status() == "Please check"
    assert reviewer.refusal_to_save().startswith("city: This is only the order of the alphabet")
    city.change(last, "Move up")
    assert city.status() == "Corrected"


def test_a_scale_of_non_answers_is_not_saved(visit, page, saved):
    reviewer = visit(page)
    day = reviewer.card("day")
    for text in DAYS:
        day.change(text, "Non-answer")
    day.click("Confirm")
    assert day.status() == "Please check"
    assert reviewer.refusal_to_save().startswith("day: A scale needs two steps or more")
    assert reviewer.bar("saving") == "1 decision, not saved yet"
    day.click("Not a scale")
    assert reviewer.save(saved) == [("day", "", "", "not a scale")]


def test_a_near_miss_that_was_refused_is_not_offered_again(visit, parcels, page, saved):
    close = with_chance_of_a_scale(parcels, "city", 0.4)
    reviewer = visit(page_of(close, page))
    offer = reviewer.page.get_by_role("heading", name="Could these be scales?")
    assert offer.count() == 1
    reviewer.card("city").root.get_by_role("button", name="Not a scale").dblclick()
    assert reviewer.save(saved) == [("city", "", "", "not a scale")]

    close = fitted_with(saved, close, ["city"])
    assert not any(column.is_near_miss for column in summarise(close.rows))
    reviewer.open(page_of(close, page, saved))
    assert (offer.count(), reviewer.card("city").status()) == (0, "Not a scale")


def test_undoing_what_was_saved_is_unsaved_work(visit, page, saved):
    reviewer = visit(page)
    reviewer.card("day").click("Reverse")
    reviewer.save(saved)
    assert reviewer.bar("saving") == "Saved"
    reviewer.page.get_by_role("button", name="Undo").click()
    assert reviewer.open(page).bar("saving") == "Undone, not saved yet"
    reviewer.card("day").click("Reverse")
    assert reviewer.bar("saving") == "Saved"


def test_the_bar_fits_a_narrow_screen(visit, page):
    reviewer = visit(page, 320, 568)
    bar = reviewer.page.locator(".top")
    at_first = bar.bounding_box()
    reviewer.card(LOADS).click("Reverse")
    parts = [each.bounding_box() for each in bar.locator("b, small, button").all()]
    assert all(part["x"] >= 0 and part["x"] + part["width"] <= 320 for part in parts)
    assert all(text["height"] < 20 for text in parts[:2])  # one line each
    assert bar.bounding_box()["height"] == at_first["height"] < 60
    assert reviewer.width() == 320


def test_tick_boxes_are_explained(visit, tmp_path):
    lookup = Lookup()
    lookup.fit(["Monday", "Friday", "Monday, Friday"])
    reviewer = visit(page_of(lookup, tmp_path / "named.html"))
    assert "no one step fits it" in reviewer.card("x").value("Monday, Friday").text_content()
    lookup.rows = []
    lookup.fit_table()
    reviewer.open(page_of(lookup, tmp_path / "found.html"))
    assert "People could tick several boxes here" in reviewer.text(".reasons")


def test_confirming_keeps_ranks_that_have_gaps(visit, tmp_path, saved):
    lookup = Lookup()
    lookup.fit(["2 kg", "4 kg"])
    lookup.fit(["1 kg", "2 kg", "3 kg", "4 kg"])
    lookup.fit(["9 kg"], new_values="unranked")
    reviewer = visit(page_of(lookup, tmp_path / "page.html"))
    reviewer.card("x").click("Reverse", "Reverse", "Confirm")
    ranks = {"1 kg": "-1", "2 kg": "0", "3 kg": "0.5", "4 kg": "1"}
    assert reviewer.save(saved) == [("x", *pair, "confirmed") for pair in ranks.items()]
    reviewer.card("x").change("9 kg", "Put on the scale")
    assert list(ranks_in(reviewer.save(saved), "x").values()) == list("01234")


def test_unsaved_work_survives_a_reload_and_stays_with_its_fit(visit, parcels, page):
    reviewer = visit(page)
    before = reviewer.card("day").steps()
    other_tab = visit(page, context=reviewer.page.context)
    reviewer.card("day").click("Reverse")
    other_tab.card("day").root.get_by_text("Corrected").wait_for()

    reviewer.open(page_of(parcels, page))
    assert reviewer.card("day").steps() == before[::-1]
    assert reviewer.bar("saving") == "1 decision, not saved yet"
    assert "2024" not in json.dumps(reviewer.page.evaluate("({...localStorage})"))

    moved = [row.but(rank=9) if row.value == before[0] else row for row in parcels.rows]
    write_review(page, moved, "parcels.csv")
    assert reviewer.open(page).card("day").status() == "Please check"

    reviewer.open(page_of(parcels, page)).page.get_by_role("button", name="Undo").click()
    assert reviewer.card("day").steps() == before
    assert reviewer.bar("progress") == "1 of 1 left to check"


def test_a_browser_that_keeps_nothing_says_so(visit, page):
    reviewer = visit(page)
    reviewer.page.evaluate("() => { Storage.prototype.setItem = () => { throw Error('full') } }")
    reviewer.card("day").click("Confirm")
    assert "save before you leave" in reviewer.bar("saving")


def test_a_second_review_keeps_the_first_and_the_users_own_columns(visit, parcels, page, saved):
    saved = saved.with_name("by_hand.csv")
    saved.write_text(
        "column_name,value,rank,why\n"
        f'DAY,{DAYS[1]},0,"day, then month"\nday,{DAYS[0]},1,\n'
        "elsewhere,50%25,0.5,another table's\n"
    )
    reviewer = visit(page_of(parcels, page, saved))
    day = reviewer.card("day")
    assert day.steps() == [DAYS[1], DAYS[0]]  # saved, though not fitted yet
    day.change(DAYS[2], "Non-answer")
    assert reviewer.save(saved) == [
        ("day", DAYS[1], "0", "corrected", "day, then month"),
        ("day", DAYS[0], "1", "corrected", ""),
        ("day", DAYS[2], "", "corrected", ""),
        ("elsewhere", "50%2525", "0.5", "", "another table's"),
    ]
    assert (reviewer.suggested_name, reviewer.header[4:]) == ("by_hand.csv", ["why"])
    assert read_overrides(saved)[3].value == "50%25"


def test_in_an_older_file_seen_is_the_users_own_word(visit, parcels, page, saved):
    lines = [f"day,{day},{rank},seen" for rank, day in enumerate(DAYS)]
    saved.write_text("\n".join(["column_name,value,rank,decision", *lines]))
    reviewer = visit(page_of(parcels, page, saved))
    assert (reviewer.card("day").steps(), reviewer.shown_as_new()) == (DAYS, [])
    assert reviewer.save(saved)[0] == ("day", DAYS[0], "0", "", "seen")
    assert (reviewer.header[4:], reviewer.seen) == (["own_decision"], COLUMNS)


def test_any_text_is_shown_and_saved_as_it_is(visit, tmp_path, saved):
    lookup, name = Lookup(), "=<b>'a', \"b\""
    lookup.connection.execute(
        'create table source as select unnest(?) as "=<b>\'a\', ""b"""', [AWKWARD]
    )
    lookup.fit_table(overrides={name: AWKWARD})
    reviewer = visit(page_of(lookup, tmp_path / "page.html"))
    assert reviewer.card(name).steps() == AWKWARD
    assert reviewer.page.locator("img").count() == 0
    reviewer.card(name).click("Reverse")
    assert not any(cell.startswith("=") for line in reviewer.save(saved) for cell in line)
    assert [(row.column_name, row.value) for row in read_overrides(saved)] == [
        (name, value) for value in reversed(AWKWARD)
    ]


def test_the_policy_stops_a_script_that_is_not_the_pages_own(visit, page):
    html = page.read_text(encoding="utf-8")
    page.write_text(f"{html}<script>document.title = 'taken'</script>", encoding="utf-8")
    reviewer = visit(page)
    assert reviewer.page.title() == "Review the scales in parcels.csv"
    assert "Content Security Policy" in reviewer.faults.pop()


def test_without_scripts_the_orders_can_still_be_read(visit, browser, page):
    context = browser.new_context(offline=True, java_script_enabled=False)
    text = visit(page, context=context).page.locator("main").inner_text()
    assert text.index(DAYS[0]) < text.index("0 1 kg") < text.index("3 9 kg")
    assert "Save decisions" not in text


CLICK_AT_RANDOM = """(card, draws) => {
    for (const draw of draws) {
        const barred = ["scale", "reset"];
        if (card.querySelectorAll(".steps > li").length < 3) barred.push("above", "below", "aside");
        const all = [...card.querySelectorAll("button")];
        const buttons = all.filter(button => !barred.includes(button.dataset.name));
        buttons[Math.floor(draw * buttons.length)].click();
    }
}"""


def test_after_any_clicks_the_fit_gives_what_the_card_showed(visit, parcels, page, saved):
    reviewer, draws = visit(page), random.Random(0)
    loads = reviewer.card(LOADS)
    at_first, seen = loads.steps(), set()
    for _ in range(3):
        loads.root.evaluate(CLICK_AT_RANDOM, [draws.random() for _ in range(25)])
        loads.click("Confirm")
        reviewer.save(saved)
        for column in summarise(fitted_with(saved, parcels, COLUMNS).rows):
            if column.name in COLUMNS:
                steps = [{step.label, *step.other_spellings} for step in column.steps]
                assert steps == [set(step.split(" = ")) for step in loads.steps()]
                assert set(column.non_answers) == set(loads.non_answers())
                assert column.is_confident
        seen.add(str(loads.steps()))
    assert len(seen) == 3
    undo = reviewer.page.get_by_role("button", name="Undo")
    undo.evaluate("button => { while (button.ariaDisabled === 'false') button.click() }")
    assert (loads.steps(), loads.status()) == (at_first, "Looks right")
