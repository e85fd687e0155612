"""The manual's links, and its generated pages."""

import re
import runpy

import pytest

from lab import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
    assert page == PAGES[0] or f"(docs/{page.name}" in PAGES[0].read_text()


def test_the_reference_pages_are_those_of_the_declarations():
    for name, text in runpy.run_path(str(ROOT / "docs/write_reference.py"))["pages"]().items():
        assert (ROOT / "docs" / name).read_text() == text, "./run python docs/write_reference.py"
