"""The dashboard in a real browser, against a real daemon."""

import json
import re
import shlex
import signal
import subprocess

import pytest
from browser import Browser
from harness import SOURCE, TOKEN, Daemon, Program, wait_until
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys
from service import FIXTURES, row, timing_held

MARKUP = "<img src=x onerror=document.title=1><b>bold</b>"
OUTAGE = re.compile(r"net::ERR_(CONNECTION|INCOMPLETE|EMPTY|SOCKET)|status of 503")


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("browser")) as browser:
        yield browser


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    """A daemon with the results of run 1, for tests that change nothing."""
    with Daemon(Program(tmp_path_factory.mktemp("tuned"))) as daemon:
        problems = ("var_mean f64 2x512", "argmax f16 1024", "group_norm f32 2x4x64")
        assert daemon.tune(*problems, budget_seconds=0.05)["state"] == "done"
        yield daemon


@pytest.fixture
def page(chromium):
    """Whatever a test leaves in the console fails it. Ask for this after the daemon, so that the
    page is closed while the daemon still answers."""
    chromium.resize(1400, 900)
    chromium.prefer("light")
    yield chromium
    chromium.script("if (location.host) { localStorage.clear(); sessionStorage.clear() }")
    chromium.close_page()
    assert chromium.console() == []


def expect_refusals(page, status):
    """The browser itself logs each refused request."""
    logged = page.console()
    assert logged and all(f"status of {status}" in line for line in logged), logged


def test_a_run_from_the_form_to_the_download(daemon, page):
    page.open(f"{daemon.url}/#token={TOKEN}")
    assert TOKEN not in page.driver.current_url
    page.click("Runs")
    page.enter("Shape", " 4 x 2048 ")
    page.enter("Op", "var_mean")
    page.click("Options")
    page.enter("Budget a problem (s)", "0.5")
    with timing_held(daemon.program):
        page.click("Start the run")
        page.see("Waiting for another tuner")
        page.see("0 of 1 problem · about")
    page.see("done", "#run-state")

    page.find("#problems a").click()
    page.see("Why this config won")
    page.settle()
    trials = daemon.get("/v1/runs/1/trials?limit=1000").json["trials"]
    timed = [trial for trial in trials if trial["verdict"] in ("winner", "tied", "slower")]
    assert len(page.all(".heat :is(.winner, .tied, .slower)")) == len(timed)
    assert len(page.all("#heat-map details tbody tr")) == len(trials)
    assert len(page.all(".heat .winner")) == len(page.all(".heat .is-default")) == 1
    winner = next(trial["config"] for trial in trials if trial["verdict"] == "winner")
    page.see(f"chunk {winner['chunk']} · {winner['threads']} thread", ".inspector")
    assert page.all("#errors canvas") and page.all("#samples canvas")

    page.click("Overview")
    saved = page.download("Download CSV", "results.csv")
    assert saved == daemon.get("/v1/results.csv").text
    assert f"var_mean_f32,4x2048x1,chunk{winner['chunk']}_" in saved


def test_an_empty_database_offers_the_quick_suite(daemon, page):
    page.open(daemon.url)
    assert [button.text for button in page.all("#view .button") if button.is_displayed()] == [
        "Run the quick suite"
    ]
    page.click("Run the quick suite")
    page.enter("Token", "not-the-token\n")
    page.see("refused that token", "dialog")
    expect_refusals(page, 401)
    page.enter("Token", f" {TOKEN} \n")
    page.see("Tune the quick suite", "#active-run")
    page.find("#results tbody tr")

    page.driver.refresh()  # the token is asked for once
    page.click("Cancel run")
    assert daemon.wait(1)["state"] == "cancelled"
    wait_until(lambda: not page.all("#active-run"))


def test_refusals_stand_beside_their_fields(daemon, page):
    def complaint(label):
        field = page.field(label)
        wait_until(lambda: field.get_attribute("aria-invalid") == "true")
        assert page.driver.switch_to.active_element == field
        return page.script("return arguments[0].nextElementSibling.innerText", field)

    page.open(f"{daemon.url}/#token={TOKEN}")
    page.click("Runs")
    page.enter("Shape", "4096")
    page.click("Add a problem")
    page.enter("Shape", "12xbanana\n")
    assert "12xbanana" in complaint("Shape")
    assert len(page.all("[aria-invalid=true]")) == 1

    page.click("Remove this problem")
    page.click("Options")
    page.enter("Tolerance (ε)", "0,5\n")
    assert "with a point" in complaint("Tolerance (ε)")
    page.enter("Tolerance (ε)", "8")
    page.enter("Chunks to try (elements)", "512, 0\n")
    assert complaint("Chunks to try (elements)")
    expect_refusals(page, 400)
    assert daemon.get("/v1/runs").json["total"] == 0


def test_imported_markup_stays_text(daemon, api, page, tmp_path):
    good, broken = tmp_path / "<i>theirs.csv", tmp_path / "broken.csv"
    good.write_text(api.file(row(4096, chunk=32), CPU_MODEL=MARKUP))
    broken.write_text("Validator,FORMAT,v1\nValidator,ISA,avx2\n\nsum_f32,banana\n")
    api.load(row(4096, chunk=16))

    page.open(f"{daemon.url}/#token={TOKEN}")
    page.click("Data")
    page.find("input[type=file]").send_keys(f"{good}\n{broken}")
    page.see("<i>theirs.csv held 1 result: 1 new.", ".notice.good")
    page.see("line 4", ".notice.bad")
    expect_refusals(page, 400)

    other = daemon.get("/v1/machines").json["machines"][1]["fingerprint"]
    for view in ("/", "/data", "/machines", f"/machines/{other}", f"/compare?other={other}"):
        page.go(view)
        page.see(MARKUP)
        assert not page.all("#view img, #view b")
    page.see(MARKUP, "#validators .marked")
    assert page.texts("#pairs mark") == ["chunk 16", "chunk 32"]
    page.find("#pairs td:nth-child(5) a").click()
    page.see("its machine differs in CPU_MODEL.")


def test_sorting_filters_and_pages_live_in_the_url(daemon, api, page):
    def shapes():
        page.settle()
        return [int(name.split("x")[-2]) for name in page.texts("#results .problem-name")]

    rows = [row(n, ms=n, op="sum_f32" if n % 2 else "mean_f32") for n in range(1, 121)]
    api.load(*rows, CPU_MODEL="Another")
    page.open(daemon.url)
    page.see("stale", "#results tbody")
    page.click("Time")
    assert shapes() == list(range(120, 70, -1))
    assert page.driver.switch_to.active_element.text == "Time"

    page.enter("Op", "sum")
    page.see("60 results", "#results .hint")
    page.click("Next page")
    assert shapes() == list(range(19, 0, -2))
    page.open(page.driver.current_url)
    assert shapes() == list(range(19, 0, -2))

    page.enter("Search", "1x117x")
    page.see("1 result", "#results .hint")
    assert shapes() == [117]
    page.enter("Status", "Noisy")
    page.click("Clear the filters")
    page.see("120 results", "#results .hint")


def test_private_reads_and_a_restart_in_the_middle_of_a_run(redtune, page):
    with Daemon(redtune, "--private") as daemon:
        with timing_held(redtune):
            problem = {"op": "sum", "shape": "1024"}
            daemon.post("/v1/runs", {"problems": [problem], "budget_seconds": 0.05})
            page.open(f"{daemon.url}/#/runs/1")
            page.enter("Token", f"{TOKEN}\n")
            page.see("Waiting for another tuner")
            expect_refusals(page, 401)
            daemon.stop(signal.SIGKILL)
            page.see("Reconnecting")
        daemon.start()
        page.see("done", "#run-state")
        wait_until(lambda: not page.find("#offline").is_displayed())
        assert "sum" in page.download("Trials CSV", "trials.csv")
        page.close_page()
        assert all(OUTAGE.search(line) for line in page.console())


def test_a_problem_with_no_accurate_config_shows_why(daemon, page):
    daemon.tune("sum f32 8192", tolerance=1e-9, budget_seconds=0.1)
    page.open(f"{daemon.url}/#/runs/1")
    page.find("#problems a").click()
    page.see("What was tried")
    page.see("tolerance", ".notice.bad")
    assert page.all(".heat .inaccurate") and not page.all(".heat .winner")


def test_the_snippets_work(tuned, page):
    page.open(tuned.url)
    for result in tuned.get("/v1/results").json["results"]:
        page.go(f"/results/{result['id']}")
        curl, code = (block.text for block in page.all("#usage pre"))
        best = tuned.get(shlex.split(curl)[1].removeprefix(tuned.url)).json
        assert (best["source"], best["result"]) == ("tuned", result["id"])
        assert f".chunk = {result['config']['chunk']}," in code
        compiler = [
            "cc",
            "-Wall",
            "-Werror",
            "-fsyntax-only",
            f"-I{SOURCE}/src/include",
            "-xc",
            "-",
        ]
        subprocess.run(compiler, input=code, text=True, check=True)


def test_the_heat_map_of_a_known_grid(daemon, api, page):
    grid = [  # variant, threads, chunk, verdict, nanoseconds, error
        ("narrow", 1, 16, "slower", 3000, 1),
        ("wide", 1, 64, "slower", 1500, 0),
        ("wide", 1, 128, "skipped", None, 2),
        ("wide", 2, 64, "tied", 1010, 0),
        ("wide", 2, 128, "winner", 1000, 2),
        ("wide", 2, 256, "inaccurate", None, 31.7),
        ("wide", 2, 512, "skipped", None, None),
        ("wide", 4, 64, "skipped", None, 0),
    ]
    bundle = json.loads((FIXTURES / "bundle-v1.json").read_text())
    entry = bundle["entries"][0]
    entry["trials"] = [
        entry["trials"][0]
        | dict(config=dict(chunk=chunk, threads=threads, variant=variant), is_default=ns == 1500)
        | dict(verdict=verdict, reason=MARKUP, error=error, time_ns=ns, samples_ns=[ns] * bool(ns))
        for variant, threads, chunk, verdict, ns, error in grid
    ]
    api.post("/v1/bundle", bundle | {"entries": [entry]})

    page.open(f"{daemon.url}/#/results/1")
    assert page.texts(".heat tr") == [
        "chunk (elements) 16 64 128 256",
        "wide 1 thread 1.50× ◆ default ·",
        "wide 2 threads ≈ 1.01× 1.00× ★ winner ✕ 32 ε",
        "narrow 1 thread 3.00×",
    ]
    page.find(".heat .winner").click()
    for key, reached in (
        (Keys.ARROW_UP, "chunk 128 · 1 thread · wide skipped"),
        (Keys.ARROW_RIGHT, "chunk 64 · 2 threads · wide tied"),
        (Keys.ARROW_DOWN, "chunk 16 · 1 thread · narrow slower"),
    ):
        page.driver.switch_to.active_element.send_keys(key)
        page.see(reached, ".inspector")
    page.see(MARKUP, ".inspector")
    assert page.all(".heat [tabindex='0']") == [page.driver.switch_to.active_element]


def test_a_point_of_the_chart_leads_to_its_result(tuned, page):
    page.open(f"{tuned.url}/#/?op=argmax")
    canvas = page.find("#throughput canvas")
    x, y = page.script(
        """const chart = Chart.getChart(arguments[0]), point = chart.getDatasetMeta(0).data[0];
        return [point.x - chart.width / 2, point.y - chart.height / 2];""",
        canvas,
    )
    ActionChains(page.driver, duration=0).move_to_element_with_offset(
        canvas, x, y
    ).click().perform()
    page.see("argmax f16 1x1024x1", "h1")
    page.go("/data")
    wait_until(lambda: page.script("return Object.keys(Chart.instances).length") == 0)


def test_every_view_fits_a_phone(tuned, page):
    page.resize(360, 740)
    page.open(tuned.url)
    for view in ("/results/1", "/runs", "/runs/1", "/machines", "/compare", "/data", "/"):
        page.go(view)
        assert page.texts("h1") and not page.all(".placeholder.bad"), view
        assert page.script("return document.documentElement.scrollWidth") <= 360, view


def test_the_theme_follows_the_system_until_one_is_chosen(tuned, page):
    def background():
        return page.script("return getComputedStyle(document.body).backgroundColor")

    page.open(tuned.url)
    light = background()
    page.prefer("dark")
    wait_until(lambda: background() != light)
    page.click("Use the light theme")
    page.open(tuned.url)
    assert background() == light


def test_addresses_that_lead_nowhere(tuned, page):
    page.open(tuned.url)
    for view in ("/nowhere", "/results/999", "/runs/1/problems/99"):
        page.go(view)
        page.see("Not found", "h3")
    expect_refusals(page, 404)


def test_a_large_topology_shows_every_pu(redtune, page):
    with Daemon(redtune, env={"HWLOC_SYNTHETIC": "pack:4 l3:6 l2:8 l1:1 core:1 pu:2"}) as daemon:
        page.open(f"{daemon.url}/#/machines")
        assert page.texts(".core .pu") == [str(number) for number in range(384)]
        assert len(page.all(".box.shared")) == 24
        assert page.find("#topology").size["height"] < 2 * 900
        page.close_page()


def test_every_file_is_served_from_the_program(tuned):
    web = SOURCE / "web"
    files = [*web.glob("css/*"), *web.glob("js/**/*.js"), web / "index.html", web / "icon.svg"]
    for file in set(files) - {web / "js/core/types.js"}:
        answer = tuned.get(f"/{file.relative_to(web)}", token=False)
        assert answer.body == file.read_bytes(), file
    etag = tuned.get("/").headers["ETag"]
    assert tuned.get("/", headers={"If-None-Match": etag}).status == 304
