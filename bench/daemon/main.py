"""Measures the daemon and its database. docs/performance.md has the method."""

import argparse
from pathlib import Path

import load
import timings
from rig import Rig

parser = argparse.ArgumentParser(prog="scripts/bench-daemon", description=__doc__)
parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
parser.add_argument("part", choices=["load", "timings", "seed"], help="seed prints the paths")
parser.add_argument("sizes", type=int, nargs="*", metavar="RESULTS", help="ten trials go with each")
arguments = parser.parse_args()

rig = Rig(arguments.build.resolve())
if arguments.part == "timings":
    timings.measure(rig, arguments.sizes or [10, 1000, 100_000, 1_000_000])
else:
    for size in arguments.sizes or [100_000]:
        if arguments.part == "load":
            load.measure(rig, size)
        else:
            print(rig.database(size))
