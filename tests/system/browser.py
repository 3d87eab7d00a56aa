"""Real Chromium. A test fails if its page logs an error."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

_FLAGS = ["--disable-gpu", "--disable-background-networking", "--no-proxy-server"]


@contextmanager
def chromium():
    if not (program := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield (browser := playwright.chromium.launch(executable_path=program, args=_FLAGS))
        browser.close()


@contextmanager
def watched_page(browser, timeout_ms=60_000):
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.errors = []
    page.set_default_timeout(timeout_ms)
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("dialog", lambda dialog: (page.errors.append(dialog.message), dialog.dismiss()))
    yield page
    page.close()
    assert page.errors == []
