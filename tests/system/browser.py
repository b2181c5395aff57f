"""Drives the dashboard in headless Chromium, by what a reader sees: labels, headings and text."""

import os
import shutil
from pathlib import Path

from harness import PATIENCE, wait_until
from selenium import webdriver
from selenium.common.exceptions import (
    ElementClickInterceptedException,
    StaleElementReferenceException,
)
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-sync",
)


def program(name):
    path = shutil.which(name)
    assert path, f"{name} is not on PATH (Debian packages: chromium, chromium-driver)"
    return path


class Browser:
    """One Chromium, with its profile and its downloads in `folder`."""

    def __init__(self, folder):
        self.downloads = Path(folder) / "downloads"
        options = webdriver.ChromeOptions()
        options.binary_location = program("chromium")
        for flag in (*FLAGS, f"--user-data-dir={folder}/profile"):
            options.add_argument(flag)
        if os.geteuid() == 0:  # Chromium refuses to start its sandbox as root
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
        self.driver = webdriver.Chrome(service=Service(program("chromedriver")), options=options)
        self.driver.set_script_timeout(PATIENCE)
        self.devtools(
            "Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads)
        )
        self.resize(1400, 900)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.driver.quit()

    def devtools(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def resize(self, width, height, scale=1):
        size = dict(width=width, height=height, deviceScaleFactor=scale, mobile=False)
        self.devtools("Emulation.setDeviceMetricsOverride", **size)

    def prefer(self, theme):
        wish = {"name": "prefers-color-scheme", "value": theme}
        self.devtools("Emulation.setEmulatedMedia", features=[wish])

    def open(self, url):
        """Loads the page afresh, even if only the fragment differs, and waits for its data."""
        self.close_page()
        self.driver.get(url)
        self.settle()

    def close_page(self):
        if self.driver.current_url != "about:blank":
            self.driver.get("about:blank")

    def go(self, view):
        """Moves to another view of the open page, as a link would."""
        source = (
            "addEventListener('hashchange', () => arguments[1]()); location.hash = arguments[0]"
        )
        self.driver.execute_async_script(source, view)
        self.settle()

    def settle(self):
        """Waits until nothing is loading and every chart is drawn."""
        self.find("#view .region")
        pending = "#view .region[aria-busy], .plot canvas:not([width])"
        wait_until(lambda: not self.all(pending))

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector):
        return wait_until(lambda: self.all(selector))[0]

    def texts(self, selector):
        """What each match shows, read in one step so that a redraw cannot come between."""
        source = "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText)"
        return [" ".join(text.split()) for text in self.script(source, selector)]

    def see(self, text, selector="body"):
        """Waits until a match shows the text."""
        try:
            wait_until(lambda: any(text in shown for shown in self.texts(selector)))
        except AssertionError:
            raise AssertionError(f"{text!r} is not in {self.texts(selector)}") from None

    def _act(self, xpath, action):
        """Acts on the last match, and again if a live update replaced or moved it meanwhile."""

        def attempt():
            matches = self.driver.find_elements(By.XPATH, xpath)
            try:
                return matches and (action(matches[-1]), True)
            except (StaleElementReferenceException, ElementClickInterceptedException):
                return None

        return wait_until(attempt)[0]

    def click(self, label):
        named = f'normalize-space()="{label}" or @aria-label="{label}" or strong="{label}"'
        kinds = "self::a or self::button or self::summary or self::label"
        self._act(f"//*[{kinds}][{named}]", lambda element: element.click())

    def field(self, label):
        return self._act(f'//*[@id=//label[.="{label}"]/@for]', lambda element: element)

    def enter(self, label, text):
        field = self.field(label)
        if field.tag_name == "select":
            Select(field).select_by_visible_text(text)
        else:
            field.clear()
            field.send_keys(text)

    def download(self, label, name):
        """Clicks, and returns the text of the file that arrives."""
        path = self.downloads / name
        path.unlink(missing_ok=True)
        self.click(label)
        wait_until(lambda: path.exists() and not any(self.downloads.glob("*.crdownload")))
        return path.read_bytes().decode()

    def console(self):
        """The errors and warnings since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]
