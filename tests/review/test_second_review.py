"""What a review's file does to the next `encode`, and to the next page."""

import pandas as pd
import pytest

from tests.cli.command_line import run

OUTFITS = {
    "shirt": ["S", "M", "L", "XL"],
    "coat": ["S", "L", "XL", "S"],
    "load": ["1 kg", "2 kg", "5 kg", "9 kg"],
}


@pytest.fixture(params=[[], ["--seed=ranks.csv"]], ids=["alone", "seed"])
def encode(request, visit, saved):
    """Gives the columns of codes, and the page. It uses the last file that was saved."""

    def encode(columns):
        pd.DataFrame(columns).to_csv("in.csv", index=False)
        options = ["--model=small", "--review=page.html", *request.param]
        if saved.exists():
            options.append("--overrides=overrides.csv")
        run("encode", "in.csv", "--output=out.csv", *options)
        codes = pd.read_csv("out.csv").drop(columns=list(columns)).to_dict("list")
        return codes, visit("page.html")

    return encode


def test_a_column_that_is_made_a_scale_is_the_only_one_to_change(encode, saved):
    trips = {
        "start": ["Paris", "Lagos", "Tokyo", "Lima"],
        "end": ["Paris", "Lagos", "Tokyo", "Paris"],
        "load": OUTFITS["load"],
    }
    before, reviewer = encode(trips)
    reviewer.card_left_out("start").click("Make it a scale", "Confirm")
    reviewer.save(saved)
    assert list(before) == ["load_ord"]
    assert encode(trips)[0] == before | {"start_ord": [2, 0, 3, 1]}


def test_unticking_a_column_leaves_the_others_their_codes(encode, saved):
    _, reviewer = encode(OUTFITS)
    reviewer.card("shirt, coat").untick("shirt")
    reviewer.save(saved)
    assert encode(OUTFITS)[0] == {"coat_ord": [0, 2, 3, 0], "load_ord": [0, 1, 2, 3]}


def test_a_seed_keeps_not_a_scale_for_a_file_of_another_name(visit, saved):
    def coded(name, *options):
        pd.DataFrame(OUTFITS).to_csv(name, index=False)
        options += ("--model=small", "--seed=ranks.csv", "--review=page.html")
        run("encode", name, "--output=out.csv", *options)
        return list(pd.read_csv("out.csv").drop(columns=list(OUTFITS)))

    coded("may.csv")
    reviewer = visit("page.html")
    reviewer.card("shirt, coat").untick("shirt")
    reviewer.save(saved)
    assert coded("may.csv", f"--overrides={saved}") == coded("june.csv") == ["coat_ord", "load_ord"]
    assert visit("page.html").save(saved) == [("shirt", "", "", "not a scale")]

    saved.write_text("column_name,value,rank,decision\n")
    assert "shirt_ord" in coded("july.csv", f"--overrides={saved}")


def test_what_is_new_is_shown_so_and_comes_first_until_it_is_decided(encode, saved):
    first = OUTFITS | {"wait": ["1 day", "2 days"] * 2}
    _, reviewer = encode(first)
    assert reviewer.shown_as_new() == []
    reviewer.card("shirt, coat").click("Confirm")
    reviewer.card("load").click("Confirm")
    reviewer.save(saved)

    second = first | {
        "load": ["1 kg", "2 kg", "3 kg", "9 kg"],
        "hat": OUTFITS["shirt"],
        "month": ["May", "June", "July", "March"],
    }
    _, reviewer = encode(second)
    assert set(reviewer.titles()[:3]) == {"load", "hat", "month"}
    assert reviewer.shown_as_new() == ["3 kg", "hat", "month"]
    statuses = [reviewer.card(title).status() for title in ("hat", "wait", "shirt, coat")]
    assert statuses == ["New", "Looks right", "Reviewed before"]
    assert reviewer.bar("progress") == "3 of 3 left to check"
    reviewer.card("load").click("Confirm")
    reviewer.card("hat").click("Confirm")
    reviewer.save(saved)

    assert encode(second)[1].shown_as_new() == ["month"]


def test_a_new_column_is_shown_as_new_on_the_card_that_it_joins(encode, saved):
    hats = {f"hat{number}": OUTFITS["shirt"] for number in range(8)}
    encode(hats)[1].save(saved)
    _, reviewer = encode(hats | {"shirt": OUTFITS["shirt"]})
    assert (len(reviewer.titles()), reviewer.shown_as_new()) == (1, ["shirt"])
    assert reviewer.card("9 columns with the same answers, such as hat0").status() == "New"


def test_a_column_that_was_only_seen_can_be_given_ranks_by_hand(encode, saved):
    before, reviewer = encode(OUTFITS)
    reviewer.save(saved)
    by_hand = [f"load,{load},{3 - at},\n" for at, load in enumerate(OUTFITS["load"])]
    saved.write_text("".join([saved.read_text(), *by_hand]))
    codes, reviewer = encode(OUTFITS)
    assert codes == before | {"load_ord": [3, 2, 1, 0]}
    assert (len(reviewer.save(saved)), reviewer.seen) == (4, ["coat", "shirt"])
