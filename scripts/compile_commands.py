"""Writes compile_commands.json for clang-tidy and clangd, from a dry run of make.

Usage: compile_commands.py BUILD, a folder that is configured and has not been built.
A file that is compiled several times is listed once for each set of -m flags.
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

COMPILE = re.compile(r"(?:^|[ ;])(clang .* -c -o \S+) (?:`test -f .*`)?(\S+\.c)\b", re.M)
DEPENDENCY_FLAGS = re.compile(r" -MT \S+ -MD -MP -MF \S+")


def main(build: Path) -> None:
    plan = subprocess.check_output(
        ["make", "--dry-run", "V=1", "all", "test-programs", "extra-programs"], cwd=build, text=True
    )
    entries: dict[tuple[str, ...], dict[str, object]] = {}
    for command, source in COMPILE.findall(plan):
        path = (build / source if source.startswith("..") else build / "../.." / source).resolve()
        arguments = [*shlex.split(DEPENDENCY_FLAGS.sub("", command)), str(path)]
        key = (str(path), *(word for word in arguments if word.startswith("-m")))
        entries.setdefault(key, dict(directory=str(build), file=str(path), arguments=arguments))
    (build / "compile_commands.json").write_text(json.dumps(list(entries.values()), indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
