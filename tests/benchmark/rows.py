"""What a part measures with, and the rows that it gives."""

import os
import resource
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import support

SECONDS = {"s": 1.0, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}
BYTES = {"MB": 1e6, "kB": 1e3, "B": 1.0}


@dataclass
class Rounds:
    """One figure a round for each side, measured side by side."""

    ours: list[float] = field(default_factory=list)
    peer: list[float] = field(default_factory=list)

    def add(self, ours: float, peer: float) -> None:
        self.ours.append(ours)
        self.peer.append(peer)


@dataclass(frozen=True)
class Target:
    """How a row's ratio is formed, and the bound on it, if any."""

    ratio: Callable[[float, float], float]
    suffix: str
    relation: str
    bound: float | None


def as_fast(at_least: float | None = None) -> Target:
    return Target(lambda ours, peer: peer / ours, "× as fast", "≥", at_least)


def times(at_most: float | None = None) -> Target:
    return Target(lambda ours, peer: ours / peer, "×", "≤", at_most)


def percent(at_most: float | None = None) -> Target:
    return Target(lambda ours, peer: 100 * ours / peer, "%", "≤", at_most)


def spread(values: list[float], suffix: str) -> str:
    """The median, and the range if there is one."""
    low, median, high = (
        f"{value:.3g}" if abs(value) < 999 else f"{value:.0f}"
        for value in (min(values), statistics.median(values), max(values))
    )
    return median + suffix + (f" ({low}–{high})" if low != high else "")


@dataclass
class Row:
    work: str
    peer: str
    rounds: Rounds
    target: Target
    units: dict[str, float] = field(default_factory=lambda: SECONDS)
    group: str = ""  # of the rows that share one, the page shows only the worst

    HEADINGS = ("work", "Shadermend", "beside", "which takes", "ratio", "target")

    def amount(self, values: list[float]) -> str:
        median = statistics.median(values)
        fitting = [name for name, size in self.units.items() if median >= size]
        unit = fitting[0] if fitting else list(self.units)[-1]
        return spread([value / self.units[unit] for value in values], f" {unit}")

    def ratios(self) -> list[float]:
        return list(map(self.target.ratio, self.rounds.ours, self.rounds.peer))

    def cells(self) -> list[str]:
        """The ratio is the median of the rounds' ratios, since the machine's speed drifts."""
        target, ratios = self.target, self.ratios()
        outcome = ""
        if target.bound is not None:
            outcome = f"{target.relation} {target.bound:g}{target.suffix}"
            if margin(statistics.median(ratios), target.relation, target.bound) < 1:
                outcome += ", **missed**"
        ours, peer = self.amount(self.rounds.ours), self.amount(self.rounds.peer)
        return [self.work, ours, self.peer, peer, spread(ratios, target.suffix), outcome]


def margin(ratio: float, relation: str, bound: float) -> float:
    """By what factor a ratio is better than its bound: below 1 it misses."""
    return ratio / bound if relation == "≥" else bound / max(ratio, 1e-9)


@dataclass
class Bench:
    rounds: int
    installed: Path  # where scripts/clients keeps its programs
    folder: Path  # empty, for this part alone

    def run(self, *command: object, stack: str = "debian", **variables: str) -> str:
        """A command's output. It runs on a stack, with these variables and no other settings."""
        variables["BENCHMARK_ROUNDS"] = str(self.rounds)
        return support.run(
            *[support.SOURCE / "tests/support/on-stack", stack, "env"],
            *[f"{name}={value}" for name, value in variables.items()],
            *command,
            env={"SHADERMEND_TEST_BUILD": str(support.BUILD)},
            timeout=1800,
        ).stdout

    def program(
        self, name: str, *arguments: object, stack: str = "debian", **variables: str
    ) -> dict[str, Rounds]:
        """Runs the program benchmark_NAME, and gives its rounds by label."""
        path = support.BUILD / f"tests/bin/benchmark_{name}"
        return read_rounds(self.run(path, *arguments, stack=stack, **variables))

    def take_turns(self, ours: Callable[[], float], peer: Callable[[], float]) -> Rounds:
        """Each function does its work once and returns what that cost. One round warms up."""
        rounds = Rounds()
        ours(), peer()
        for _ in range(self.rounds):
            rounds.add(ours(), peer())
        return rounds


def gpu_driver() -> str:
    return os.environ.get("BENCHMARK_GPU") or support.skip("BENCHMARK_GPU names no driver")


def read_rounds(output: str) -> dict[str, Rounds]:
    """Reads the lines of print_round() in rounds.h."""
    rounds: dict[str, Rounds] = {}
    for line in output.splitlines():
        label, ours, peer = line.split("\t")
        rounds.setdefault(label, Rounds()).add(float(ours), float(peer))
    return rounds


def children_seconds() -> float:
    """The CPU time of the child processes that have ended, in user and kernel mode."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def command_seconds(*command: object) -> float:
    start = children_seconds()
    support.run(*command, timeout=1800)
    return children_seconds() - start
