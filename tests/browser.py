"""A report in headless Chromium, through Playwright, or in Firefox, through Selenium."""

import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def opened(path, elsewhere=None, **options):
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
    files = {url.partition("#")[0] for url in requests if not url.startswith("data:")}
    assert files == {file.as_uri() for file in (path, elsewhere) if file}


@contextmanager
def in_firefox(path, viewport, elsewhere=None):
    """The page. Any script error fails the test. Playwright needs its own build of Firefox."""
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("firefox is not on the PATH")
    options, troubles = webdriver.FirefoxOptions(), []
    options.binary_location, options.enable_bidi = program, True
    options.add_argument("--headless")
    service = webdriver.FirefoxService(shutil.which("geckodriver"))
    with tempfile.TemporaryDirectory() as downloads:
        options.preferences.update(
            {
                "network.dns.disabled": True,
                "browser.download.folderList": 2,
                "browser.download.dir": downloads,
                "browser.download.alwaysOpenPanel": False,
            }
        )
        with webdriver.Firefox(options, service) as driver:
            driver.script.add_javascript_error_handler(troubles.append)
            window = driver.current_window_handle
            driver.browsing_context.set_viewport(context=window, viewport=viewport)
            driver.get(path.as_uri())
            yield FirefoxPage(driver, Path(downloads))
    assert not troubles


class FirefoxPage:
    """Those methods of Playwright's page that the tests of both browsers use."""

    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads
        self.goto, self.go_back = driver.get, driver.back

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()

    def fill(self, selector, text):
        field = self.driver.find_element("css selector", selector)
        field.send_keys(webdriver.Keys.CONTROL, "a")
        field.send_keys(text)

    def press(self, selector, key):
        field = self.driver.find_element("css selector", selector)
        field.send_keys(getattr(webdriver.Keys, key.upper()))


def saved(page, button):
    """The name and the content of the file that the button saves."""
    if not isinstance(page, FirefoxPage):
        with page.expect_download() as download:
            page.click(button)
        return download.value.suggested_filename, download.value.path().read_bytes()
    page.click(button)
    wait = WebDriverWait(page.driver, 20, 0.05)
    (file,) = wait.until(lambda _: [f for f in page.downloads.glob("*.svg") if f.stat().st_size])
    return file.name, file.read_bytes()
