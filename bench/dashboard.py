"""Times each view of the dashboard from an empty browser cache until it is loaded and painted."""

import argparse
import statistics
import tempfile
from pathlib import Path

from browser import Browser
from harness import Daemon, Program

# Runs before the page's own scripts. The timeout fires once the last frame has been painted.
STOPWATCH = """
window.finished = new Promise((resolve) => {
  const check = () => {
    const pending = "#view [aria-busy], .plot canvas:not([width])";
    if (!document.querySelector("#view h1") || document.querySelector(pending)) {
      requestAnimationFrame(check);
    } else {
      const failed = document.querySelector(".placeholder.bad");
      setTimeout(() => resolve(failed ? null : performance.now()));
    }
  };
  check();
});
"""


def load_milliseconds(browser: Browser, url: str) -> float:
    browser.close_page()
    browser.devtools("Network.clearBrowserCache")
    browser.driver.get(url)
    milliseconds = browser.driver.execute_async_script("finished.then(arguments[0])")
    assert milliseconds, f"{url} shows an error"
    return float(milliseconds)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench-dashboard", description=__doc__)
    parser.add_argument("database", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()

    with (
        tempfile.TemporaryDirectory() as folder,
        Daemon(Program(folder), "--db", arguments.database.resolve()) as daemon,
        Browser(folder) as browser,
    ):
        total = daemon.get("/v1/results?limit=1").json["total"]
        browser.devtools("Page.addScriptToEvaluateOnNewDocument", source=STOPWATCH)
        load_milliseconds(browser, f"{daemon.url}/#/data")  # lets Chromium finish starting
        print(f"{total:,} results\n\n| View | Median | Slowest |\n|---|--:|--:|")
        overviews = (
            "/",
            "/?sort=speedup&order=desc",
            "/?search=norm2+f64",
            f"/?offset={total - 1}",
        )
        for view in (*overviews, "/results/1", "/runs", "/runs/1", "/machines"):
            url = f"{daemon.url}/#{view}"
            times = [load_milliseconds(browser, url) for _ in range(arguments.rounds)]
            print(f"| `#{view}` | {statistics.median(times):.0f} ms | {max(times):.0f} ms |")
        browser.close_page()


if __name__ == "__main__":
    main()
