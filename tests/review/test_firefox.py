"""The page's main path in Firefox: read, correct by pointer and by key, reload, save, encode."""

import pandas as pd
import pytest
from marionette_driver.keys import Keys

from tests.cli.command_line import run
from tests.review.firefox import find_firefox, firefox, wait_for

pytestmark = pytest.mark.skipif(
    not find_firefox(), reason="Firefox is untested: install it, or set BERTSORT_FIREFOX."
)

DAYS = ["03/04/2024", "04/03/2024", "05/02/2024", "01/06/2024"]
LOADS = ["1 kg", "2 kg", "5 kg", "9 kg"]


def test_a_review_from_start_to_end(tmp_path):
    parcels = pd.DataFrame({"day": DAYS, "load": LOADS, "size": ["S", "M", "L", "XL"]})
    parcels.to_csv("parcels.csv", index=False)
    encode = ["encode", "parcels.csv", "--output=coded.csv", "--model=small"]
    run(*encode, *parcels, "--review=page.html")

    with firefox(tmp_path / "profile", tmp_path) as driver:

        def control(text, card=None):
            within = f"//article[@aria-label='{card}']" if card else ""
            return driver.find_element("xpath", f"{within}//button[contains(., '{text}')]")

        def steps(card):
            found = driver.find_elements("css selector", f"[aria-label='{card}'] .steps bdi")
            return [each.text for each in found]

        def bar(part):
            return driver.find_element("css selector", f"[data-part={part}]").text

        def pointer_on(element):
            mouse = driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
            return mouse.pointer_move(0, 0, origin=element)

        driver.set_window_rect(width=800, height=1400)
        driver.navigate((tmp_path / "page.html").as_uri())
        assert (bar("progress"), steps("load")) == ("1 of 1 left to check", LOADS)
        control("Confirm", "day").click()

        drag = pointer_on(control("1 kg")).pointer_down()
        drag.pointer_move(0, 0, duration=100, origin=control("5 kg")).pointer_up().perform()
        assert steps("load") == ["2 kg", "5 kg", "1 kg", "9 kg"]
        control("9 kg").click()
        pointer_on(control("Move up")).click().click().perform()
        assert steps("load") == ["2 kg", "9 kg", "5 kg", "1 kg"]
        control("5 kg").send_keys("n")
        control("Reverse", "size").click()
        control("XL").send_keys(Keys.CONTROL, "z")
        assert steps("size") == ["S", "M", "L", "XL"]
        control("Not a scale", "size").click()

        driver.refresh()
        assert (bar("progress"), bar("saving")) == ("All checked", "3 decisions, not saved yet")
        control("Save").click()
        saved = wait_for(tmp_path / "overrides.csv")
        control("Close").click()
        assert bar("saving") == "Saved"

    run(*encode, f"--overrides={saved}")
    coded = pd.read_csv("coded.csv")
    assert set(coded) == {*parcels, "day_ord", "load_ord"}
    assert list(coded.load_ord.fillna(-1)) == [2, 0, -1, 1]
