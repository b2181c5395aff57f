"""The README's commands as they are written, and the links between the manual's pages."""

import json
import os
import re
import subprocess

import pytest
from harness import PATIENCE, SOURCE, Daemon, code_blocks

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]


@pytest.mark.skipif("REDTUNE_BUILD" not in os.environ, reason="needs a build; run scripts/test")
def test_the_readme(redtune):
    first, then = code_blocks("README.md", "sh")
    assert [line.split()[0] for line in first.splitlines()] == ["scripts/run", "scripts/test"]
    (redtune.home / "scripts").mkdir()
    (redtune.home / "scripts" / "run").symlink_to(SOURCE / "scripts" / "run")
    redtune.path = SOURCE / "scripts" / "run"
    redtune.env["REDTUNE_BUILD"] = os.environ["REDTUNE_BUILD"]

    # What scripts/run does with no arguments, but on a free port.
    with Daemon(redtune, "--quick-start") as daemon:
        script = then.replace("http://127.0.0.1:7340", daemon.url)
        printed = subprocess.check_output(
            ["bash", "-ec", script], cwd=redtune.home, env=redtune.env, text=True, timeout=PATIENCE
        )
        assert [run["suite"] for run in daemon.get("/v1/runs").json["runs"]].count("quick") == 1
    assert json.loads(printed.splitlines()[-1])["source"] == "tuned"
    assert "\nvar_mean_f32,4096x768x1,chunk" in (redtune.home / "results.csv").read_text()


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"
