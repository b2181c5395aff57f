"""Times redtune beside its peers and the memory's limit, and prints Markdown tables."""

import argparse
import os
import subprocess
from statistics import geometric_mean
from typing import Iterable

from measure import Cells, Shape, make_data, measure

OPS = ["var_mean", "sum", "norm2", "max", "argmax", "logsumexp"]
PEERS = ["Numba", "JAX", "NumPy", "PyTorch", "torch.compile"]
SHAPES = (
    "1x65537x1 1x1000003x1 7x300007x1 4099x768x1 60001x61x1 300007x12x1 1x4001x700 31x3001x24 "
    "1x1000003x3 31x2000003x1 50001x1500x1 700001x50x1 2x20011x900"
).split()


def parse_shape(text: str) -> Shape:
    outer, length, inner = map(int, text.split("x"))
    return outer, length, inner


def table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n{title}\n")
    for row in [header, ["---"] + ["--:"] * (len(header) - 1), *rows]:
        print("| " + " | ".join(row) + " |", flush=True)


def fastest_peer(cells: Cells, op: str) -> str:
    return min((name for name in PEERS if name in cells[op]), key=lambda n: cells[op][n].seconds)


def lead(cells: Cells, op: str, peer: str = "") -> float:
    return cells[op][peer or fastest_peer(cells, op)].seconds / cells[op]["redtune"].seconds


def plot(results: dict[str, Cells], path: str) -> None:
    import matplotlib.pyplot as pyplot

    figure, axes = pyplot.subplots(figsize=(8, 4.5), layout="constrained")
    colours = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"]
    for op, marker, colour in zip(OPS, "osD^v*", colours):
        leads = [lead(cells, op) for cells in results.values()]
        axes.scatter(leads, list(results), label=op, marker=marker, color=colour, zorder=2)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.set(xlabel="the fastest peer's time over redtune's (f32)", ylabel="shape")
    axes.invert_yaxis()
    axes.grid(alpha=0.3)
    figure.legend(loc="outside upper center", ncols=len(OPS), frameon=False)
    figure.savefig(path, dpi=100, metadata={"Software": None})


def peers(options: argparse.Namespace) -> None:
    plan = {"redtune": ["read", *OPS]} | {name: OPS for name in PEERS}
    results = {
        shape: measure(make_data(parse_shape(shape), "f32", options.offset), plan, options.rounds)
        for shape in options.shapes
    }
    names = ["redtune", *PEERS]
    table(
        "The fastest peer's time over redtune's",
        ["shape", *OPS],
        (
            [shape] + [f"{lead(cells, op):.2f} {fastest_peer(cells, op)}" for op in OPS]
            for shape, cells in results.items()
        ),
    )
    for op in OPS:
        table(
            f"{op}: microseconds (error in epsilons)",
            ["shape", "plain read", *names],
            (
                [shape, f"{cells['read']['redtune'].seconds * 1e6:.0f}"]
                + [
                    f"{c.seconds * 1e6:.0f} ({c.error:.1f})" if (c := cells[op].get(name)) else ""
                    for name in names
                ]
                for shape, cells in results.items()
            ),
        )
    leads = {op: [lead(cells, op) for cells in results.values()] for op in OPS}
    leads["all"] = [value for op in OPS for value in leads[op]]
    leads["var_mean over PyTorch's faster mode"] = [
        min(lead(cells, "var_mean", mode) for mode in PEERS[-2:]) for cells in results.values()
    ]
    table(
        "Summary",
        ["", "geometric mean", "least"],
        ([name, f"{geometric_mean(each):.2f}", f"{min(each):.2f}"] for name, each in leads.items()),
    )
    if options.plot:
        plot(results, options.plot)


def limit(options: argparse.Namespace) -> None:
    ops = ["sum", "mean", "var_mean", "norm2", "min", "max", "argmin", "argmax", "logsumexp"]
    rows = []
    for dtype, outer in (("f32", 31), ("f64", 17), ("f16", 61), ("bf16", 61)):
        x = make_data((outer, 2000003, 1), dtype, options.offset)
        cells = measure(x, {"redtune": ["read", *ops]}, 2 * options.rounds, judged=False)
        read = cells["read"]["redtune"].seconds
        shares = [f"{read / cells[op]['redtune'].seconds:.0%}" for op in ops]
        rows.append([f"{dtype} {outer}x2000003", f"{x.nbytes / read / 1e9:.1f}", *shares])
    table("Long rows, as a share of the plain read", ["", "read, GB/s", *ops], rows)


def group_norm(options: argparse.Namespace) -> None:
    plan = {"redtune": ["copy", "group_norm_into", "group_norm"]}
    plan |= {mode: ["group_norm"] for mode in PEERS[-2:]}
    cells = measure(make_data((1, 32, 128**3), "f32", options.offset), plan, 2 * options.rounds)
    table(
        "group_norm of (1, 32, 128^3) in 32 groups",
        ["", "output", "ms", "largest error"],
        (
            [op if op == "copy" else name, "allocated" if op == "group_norm" else "reused"]
            + [f"{cell.seconds * 1e3:.1f}", "" if op == "copy" else f"{cell.error:.1e}"]
            for op in cells
            for name, cell in cells[op].items()
        ),
    )


def calls(options: argparse.Namespace) -> None:
    print("\nSmall calls from C, in nanoseconds\n", flush=True)
    subprocess.run([os.path.join(os.environ["REDTUNE_BUILD"], "bench/kernels/calls")], check=True)


def main() -> None:
    parts = {part.__name__: part for part in (peers, limit, group_norm, calls)}
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--shapes", nargs="+", default=SHAPES, metavar="OUTERxLENGTHxINNER")
    parser.add_argument("--offset", type=float, default=0, help="added to the normal data")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--plot", metavar="PNG", help="where to draw the ratios to the peers")
    options = parser.parse_args()
    for name in options.only:
        parts[name](options)


if __name__ == "__main__":
    main()
