"""A person at the review page, in a real Chromium that has no network."""

import csv
import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from bertsort_sql.tables.overrides import SEEN

_NAMES = ["chromium", "chromium-browser", "google-chrome"]
# Playwright switches off updates, sync, metrics and background networking. These go further.
_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--no-pings",
    "--disable-quic",
    "--disable-domain-reliability",
    "--disable-gpu",
]


def find_chromium():
    return os.environ.get("BERTSORT_CHROMIUM") or next(
        filter(None, map(shutil.which, _NAMES)), None
    )


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=_FLAGS)


class Reviewer:
    """Finds things as a screen reader does: by their role and their name."""

    def __init__(self, context):
        self.page, self.faults = context.new_page(), []
        self.page.set_default_timeout(20_000)
        self.page.on("pageerror", self._note)
        self.page.on("console", self._note)  # a breach of the page's policy shows up there
        self.page.on("request", lambda sent: sent.url.endswith(".html") or self._note(sent.url))

    def _note(self, fault):
        self.faults.append(str(fault))

    def open(self, path):
        self.page.goto(Path(path).resolve().as_uri())
        return self

    def forget_work(self):
        self.page.evaluate("location.protocol === 'file:' && localStorage.clear()")

    def card(self, title):
        return Card(self.page, self.page.get_by_role("article", name=title, exact=True))

    def card_left_out(self, title):
        if not self.card(title).root.is_visible():  # a near miss is in sight already
            self.page.get_by_text("Columns left out").click()
        return self.card(title)

    def titles(self):
        return self.page.get_by_role("heading", level=4).all_text_contents()

    def shown_as_new(self):
        """The values and columns. A card of one column has its name only as its title."""
        names = """marks => marks.map(
            mark => mark.parentNode.querySelector("bdi")?.textContent
                ?? mark.closest("article").ariaLabel
        )"""
        return sorted(self.page.get_by_role("mark").evaluate_all(names))

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def text(self, selector):
        return self.page.locator(selector).text_content()

    def bar(self, part):
        return self.text(f"[data-part={part}]")

    def width(self):
        return self.page.evaluate("document.documentElement.scrollWidth")

    def save(self, path):
        """Returns the lines of the saved file, after its header. `seen` gets the columns that
        it only lists."""
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name="Save decisions").click()
        self.suggested_name = download.value.suggested_filename
        download.value.save_as(path)
        self.page.get_by_role("button", name="Close").click()
        with path.open(encoding="utf-8", newline="") as file:
            self.header, *lines = csv.reader(file)
        self.seen = [line[0] for line in lines if line[3] == SEEN]
        return [tuple(line) for line in lines if line[3] != SEEN]

    def refusal_to_save(self):
        self.page.get_by_role("button", name="Save decisions").click()
        reason = self.page.get_by_role("dialog", name="Not saved").locator("p").text_content()
        self.page.get_by_role("button", name="Go to the card").click()
        return reason


class Card:
    def __init__(self, page, root):
        self.page, self.root = page, root

    def value(self, text):
        exactly = self.page.get_by_text(text, exact=True)
        return self.root.locator("button.value").filter(has=exactly)

    def click(self, *labels):
        for label in labels:
            self.root.get_by_role("button", name=label, exact=True).click()

    def change(self, text, *labels):
        if self.value(text).get_attribute("aria-expanded") == "false":
            self.value(text).click()
        self.click(*labels)

    def untick(self, column):
        self.root.get_by_role("checkbox", name=column).uncheck()

    def steps(self):
        return self._texts("Values, from least to most")

    def non_answers(self):
        return self._texts("Non-answers")

    def _texts(self, name):
        joined = """texts => texts.map(
            text => [...text.querySelectorAll("bdi")].map(each => each.textContent).join(" = ")
        )"""
        return self.root.get_by_role("list", name=name).locator(".text").evaluate_all(joined)

    def status(self):
        return self.root.locator(".status").text_content()
