"""Builds the manual in strict mode, in which a broken link or anchor fails."""

import re

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config

from tests.dbt_project import REPOSITORY


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    config = load_config(str(REPOSITORY / "mkdocs.yml"), site_dir=str(folder), strict=True)
    build(config)
    return {
        path.relative_to(folder).as_posix(): path.read_text("utf-8")
        for path in folder.rglob("*.html")
    }


def test_no_page_fetches_anything(site):
    assert "index.html" in site
    for name, page in site.items():
        assert not re.search(r'<(?:script|link|img)\b[^>]*\b(?:src|href)="(?:https?:)?//', page), (
            name
        )


def test_the_changelog_and_the_docstrings_are_included(site):
    assert "0.2.0" in site["changelog.html"]
    signatures = site["reference/python-signatures.html"]
    assert 'id="bertsort_sql.BertSortEncoder.to_sql"' in signatures
    assert "<blockquote>" not in signatures


def test_each_link_of_the_readme_leads_somewhere(site):
    readme = (REPOSITORY / "README.md").read_text(encoding="utf-8")
    links = re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", readme)
    assert links
    for path, anchor in links:
        assert (REPOSITORY / path).exists(), path
        page = path.removeprefix("docs/").replace(".md", ".html")
        assert not anchor or f'id="{anchor}"' in site[page], f"{path}#{anchor}"
