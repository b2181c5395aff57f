"""Regret of redtune's search beside TunableOp's procedure and Optuna's TPE.

Regret is how much slower a tuner's pick is than the best accurate config. TunableOp's procedure
takes the time that it takes, and the other two are then given the same. Only time spent in kernels
counts against the peers; all of redtune's counts, its confirmation too.
"""

import argparse
import math
import multiprocessing
import random
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import optuna

# A tolerance of 8 admits few chunks. One of 1000 admits many that nearly tie.
REAL_PROBLEMS = [
    ("var_mean", "f32", "65536", "8"),
    ("sum", "f32", "32768", "8"),
    ("var_mean", "f32", "4096x768", "1000"),
    ("sum", "f32", "1048576", "1000"),
    ("logsumexp", "f32", "16x250x100", "8"),
    ("norm2", "bf16", "8x1000x12", "1000"),
]
TPE_TRIALS = 64


@dataclass(frozen=True)
class Config:
    chunk: int
    threads: int
    variant: str

    @staticmethod
    def parse(text: str) -> "Config":
        chunk, threads, variant = text.split("_", 2)
        return Config(
            int(chunk.removeprefix("chunk")), int(threads.removeprefix("threads")), variant
        )


class Arena:
    """A running bench/arena, which counts the seconds that its runs have measured."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin and process.stdout
        self.commands, self.answers = process.stdin, process.stdout
        self.configs = [Config.parse(word) for word in self.answers.readline().split()]
        self.seconds = 0.0

    def ask(self, *words: object) -> list[float]:
        print(*words, file=self.commands, flush=True)
        return [float(word) for word in self.answers.readline().split()]

    def run(self, index: int, calls: int) -> float:
        """The mean seconds of a call."""
        mean = self.ask("run", index, calls)[0] * 1e-9
        self.seconds += mean * calls
        return mean


@contextmanager
def open_arena(*command: str) -> Iterator[Arena]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        yield Arena(process)


def tunableop(arena: Arena) -> int:
    """Candidates in turn, the default first; two quick looks, then the lowest mean wins."""
    best, best_mean = 0, math.inf
    for index in range(len(arena.configs)):
        if arena.run(index, 3) > 1.5 * best_mean:
            continue
        rough = arena.run(index, 10)
        if rough > 1.15 * best_mean:
            continue
        mean = arena.run(index, max(1, min(100, int(0.030 / rough))))
        if mean < best_mean:
            best, best_mean = index, mean
    return best


def tpe(arena: Arena, seconds: float, seed: int) -> int:
    """Starts from the default, with chunks and threads as ordered steps."""
    configs = arena.configs
    variants = sorted({c.variant for c in configs})
    chunks = {v: sorted({c.chunk for c in configs if c.variant == v}) for v in variants}
    threads = sorted({c.threads for c in configs})
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    default = configs[0]
    study.enqueue_trial(
        {
            "variant": default.variant,
            f"chunk_{default.variant}": chunks[default.variant].index(default.chunk),
            "threads": threads.index(default.threads),
        }
    )
    end = arena.seconds + seconds
    while arena.seconds < end:
        trial = study.ask()
        variant = str(trial.suggest_categorical("variant", variants))
        chunk = chunks[variant][trial.suggest_int(f"chunk_{variant}", 0, len(chunks[variant]) - 1)]
        team = threads[trial.suggest_int("threads", 0, len(threads) - 1)]
        index = configs.index(Config(chunk, team, variant))
        trial.set_user_attr("index", index)
        calls = max(1, int(seconds / TPE_TRIALS / arena.run(index, 1)))
        study.tell(trial, arena.run(index, calls))
    return int(study.best_trial.user_attrs["index"])


class Retiming:
    """Each config's time by the plainest method: the median of many shuffled 2 ms runs."""

    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self.field = list(range(len(arena.configs)))
        self.calls = [math.ceil(0.002 / arena.run(index, 1)) for index in self.field]
        self.samples: list[list[float]] = [[] for _ in self.field]
        self.add(rounds=5)
        best = min(min(times) for times in self.samples)
        self.field = [index for index in self.field if min(self.samples[index]) < 1.5 * best]

    def add(self, rounds: int) -> None:
        for _ in range(rounds):
            random.shuffle(self.field)
            for index in self.field:
                self.samples[index].append(self.arena.run(index, self.calls[index]))

    def times(self) -> list[float]:
        return [statistics.median(times) for times in self.samples]


Picks = dict[str, tuple[float, float]]  # by tuner: a config's index, and the seconds taken


def compete(arena: Arena, seed: int) -> Picks:
    def redtune(seconds: float) -> tuple[float, float]:
        pick, taken = arena.ask("tune", seconds, seed)
        return pick, taken

    arena.seconds = 0
    first = tunableop(arena), arena.seconds
    seconds = arena.seconds
    return {
        "the default, untuned": (0, 0),
        "TunableOp's procedure": first,
        "Optuna TPE, equal time": (tpe(arena, seconds, seed), arena.seconds - seconds),
        "redtune, equal time": redtune(seconds),
        "redtune, its own budget": redtune(0),
    }


class Scores:
    """Each tuner's regrets and seconds."""

    def __init__(self) -> None:
        self.rows: dict[str, list[tuple[float, float]]] = defaultdict(list)

    def add(self, picks: Picks, truth: list[float]) -> None:
        for tuner, (pick, seconds) in picks.items():
            self.rows[tuner].append((truth[int(pick)] / min(truth) - 1, seconds))

    def show(self, title: str) -> None:
        print(f"\n| {title} | mean regret | worst | within 3% | within 5% | mean seconds |")
        print("|---|---|---|---|---|---|")
        for tuner, rows in self.rows.items():
            regrets, seconds = zip(*rows)
            within = [f"{sum(r <= most for r in regrets)} of {len(rows)}" for most in (0.03, 0.05)]
            cells = [f"{statistics.mean(regrets):.2%}", f"{max(regrets):.1%}", *within]
            print(f"| {tuner} | {' | '.join(cells)} | {statistics.mean(seconds):.2f} |", flush=True)


def hog_forever() -> None:
    """Copies memory on one CPU half of the time, in bursts of 50 ms on average."""
    memory = bytearray(16 << 20)
    time.sleep(random.choice([0, random.expovariate(20)]))
    while True:
        end = time.monotonic() + random.expovariate(20)
        while time.monotonic() < end:
            memory[: 8 << 20] = memoryview(memory)[8 << 20 :]
        time.sleep(random.expovariate(20))


@contextmanager
def hog(running: bool) -> Iterator[None]:
    process = multiprocessing.Process(target=hog_forever, daemon=True)
    if running:
        process.start()
    try:
        yield
    finally:
        if running:
            process.kill()
            process.join()


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/regret", description=__doc__)
    parser.add_argument("arena", help=argparse.SUPPRESS)
    parser.add_argument("space", choices=["real", "simulated"])
    parser.add_argument("noise", choices=["quiet", "hog"])
    parser.add_argument("--tunings", type=int, default=120, help="by each tuner (default: 120)")
    args = parser.parse_args()
    optuna.logging.set_verbosity(optuna.logging.ERROR)

    scores = Scores()
    if args.space == "simulated":
        for seed in range(1000, 1000 + args.tunings):
            with open_arena(args.arena, "simulated", str(seed), args.noise) as arena:
                truth = [arena.ask("true", index)[0] for index in range(len(arena.configs))]
                scores.add(compete(arena, seed), truth)
    else:
        for problem in REAL_PROBLEMS:
            with open_arena(args.arena, "real", *problem) as arena:
                # A shared machine drifts, so the re-timing is spread between the tunings.
                retiming, tunings = Retiming(arena), []
                for seed in range(math.ceil(args.tunings / len(REAL_PROBLEMS))):
                    with hog(args.noise == "hog"):
                        tunings.append(compete(arena, seed))
                    retiming.add(rounds=6)
                for picks in tunings:
                    scores.add(picks, retiming.times())
    scores.show(f"{args.space}, {args.noise}")


if __name__ == "__main__":
    main()
