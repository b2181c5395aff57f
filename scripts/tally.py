"""Counts the cases in a build's cmocka logs and pytest report. Usage: tally.py BUILD/tests"""

import re
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def count_program(verdict: Path) -> Counter[str]:
    """A program that failed outside any case, as on a leak or a crash, counts as one failure."""
    log = verdict.with_suffix(".log").read_text(errors="replace")
    started = len(re.findall(r"^\[ RUN +\]", log, re.M))
    passed = len(re.findall(r"^\[ +OK \]", log, re.M))
    skipped = len(set(re.findall(r"^\[ +SKIPPED \] (\w+)$", log, re.M)))
    outcome = re.findall(r"^:test-result: (\w+)", verdict.read_text(), re.M)
    if outcome not in (["PASS"], ["SKIP"]):
        return Counter(passed=passed, skipped=skipped, failed=max(1, started - passed - skipped))
    if not started:
        return Counter(["passed" if outcome == ["PASS"] else "skipped"])
    return Counter(passed=passed, skipped=skipped)


def count_report(report: Path) -> Counter[str]:
    if not report.exists():
        return Counter(failed=1)
    counts: Counter[str] = Counter()
    for case in ElementTree.parse(report).iter("testcase"):
        tags = {child.tag for child in case}
        if tags & {"failure", "error"}:
            counts["failed"] += 1
        else:
            counts["skipped" if "skipped" in tags else "passed"] += 1
    return counts


def main(folder: Path) -> int:
    counts = sum(map(count_program, folder.rglob("*.trs")), count_report(folder / "system.xml"))
    if counts["skipped"]:
        print(f"{counts['skipped']} skipped")
    print(f"{counts['passed']} passed, {counts['failed']} failed")
    return 1 if counts["failed"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
