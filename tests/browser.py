"""A report in headless Chromium."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def opened(path, **options):
    """The page. Any console message, error, dialog, request or broken image fails the test."""
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        page, troubles, requests = browser.new_page(offline=True, **options), [], []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: troubles.append(str(what)))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        yield page
        loaded = "[...document.images].filter(image => image.complete)"
        assert page.evaluate(f"{loaded}.every(image => image.naturalWidth)")
        browser.close()
    assert not troubles
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
