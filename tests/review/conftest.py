import pytest

from tests.review.browser import Reviewer, chromium, find_chromium


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "overrides.csv"


# Not for the session: Playwright keeps an event loop running, which other tests would trip over.
@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        pytest.skip("The review page is untested: install Chromium, or set BERTSORT_CHROMIUM.")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def usual_tab(browser):
    """A new tab costs more than most tests do."""
    return Reviewer(browser.new_context(offline=True))


@pytest.fixture
def visit(usual_tab):
    """Opens a page, and checks afterwards that it ran cleanly and alone. It takes the last page's
    place, with no work kept, unless it is given a `context` for a tab of its own."""
    usual_tab.faults.clear()
    others = []

    def visit(path, width=800, height=720, context=None):
        if context:
            others.append(reviewer := Reviewer(context))
        else:
            (reviewer := usual_tab).forget_work()
        reviewer.page.set_viewport_size({"width": width, "height": height})
        return reviewer.open(path)

    yield visit
    for reviewer in others:
        reviewer.page.close()
    assert [fault for reviewer in (usual_tab, *others) for fault in reviewer.faults] == []
