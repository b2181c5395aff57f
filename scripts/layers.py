"""Checks that includes run one way through src/, and that each library stays in its layer.

With the path of libredtune.so, also checks what that links and exports.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "src"

# A folder may include itself and those in earlier groups.
LAYERS = [
    ["include"],
    ["base"],
    ["kernels", "machine"],
    ["runtime"],
    ["tune", "store"],
    ["server"],
    ["cli"],
]
HEIGHT = {folder: height for height, group in enumerate(LAYERS) for folder in group}

HOMES = {
    "sqlite3.h": ("store/",),
    "microhttpd.h": ("server/",),
    "cJSON.h": ("server/", "cli/"),
    "curl.h": ("cli/",),
    "hwloc.h": ("machine/",),
    "csv.h": ("runtime/cells.",),
    "omp.h": ("base/parallel.", "machine/affinity."),
}

LINKABLE = re.compile(r"lib(c|m|pthread|gomp|omp|hwloc|csv|gcc_s)\.so|ld-linux")
RUDE = re.compile(r"(_?exit|abort|__assert_fail|stdout|stderr|(__)?printf(_chk)?|puts|perror)$")


def include_faults(path: Path) -> Iterator[str]:
    name = path.relative_to(SOURCE).as_posix()
    own = name.split("/")[0]
    if own not in HEIGHT:
        yield f"src/{name}: its folder is in no layer"
        return
    for header in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', path.read_text(), re.M):
        other = header.split("/")[0]
        if other == ".." or (other != own and HEIGHT.get(other, -1) >= HEIGHT[own]):
            yield f"src/{name}: {own} may not include {header}"
        homes = HOMES.get(Path(header).name, ("",))
        if not name.startswith(homes):
            yield f"src/{name}: {header} belongs in {' or '.join(homes)}"


def output_of(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def symbols(library: str, which: str) -> set[str]:
    lines = output_of("nm", "--dynamic", which, library).splitlines()
    return {line.split()[-1].split("@")[0] for line in lines}


def library_faults(library: str) -> Iterator[str]:
    for needed in re.findall(r"NEEDED\s+(\S+)", output_of("objdump", "-p", library)):
        if not LINKABLE.match(needed):
            yield f"libredtune links {needed}"
    header = (SOURCE / "include" / "redtune.h").read_text()
    declared = set(re.findall(r"^REDTUNE_API [^(]*\b(redtune_\w+)\(", header, re.M))
    for name in sorted(symbols(library, "--defined-only") ^ declared):
        yield f"libredtune {'lacks' if name in declared else 'exports'} {name}"
    for name in filter(RUDE.match, sorted(symbols(library, "--undefined-only"))):
        yield f"libredtune must not print, exit or abort, yet it uses {name}"


def main(libraries: list[str]) -> int:
    faults = [fault for path in sorted(SOURCE.rglob("*.[ch]")) for fault in include_faults(path)]
    faults += [fault for library in libraries for fault in library_faults(library)]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
