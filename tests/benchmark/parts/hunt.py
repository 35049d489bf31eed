"""`hunt` on each lavapipe: programs a second, and its time beside the driver's."""

import json
import statistics
from collections.abc import Iterator

import support
from benchmark.rows import Bench, Rounds, Row, times

TARGETS = ["shadermend"]

STACKS = {"debian": "lavapipe 22", "current": "lavapipe 26"}


def measure(bench: Bench) -> Iterator[Row]:
    for stack, driver in STACKS.items():
        time, rates = Rounds(), []
        for seed in range(bench.rounds):
            flags = "--json", "--seconds", 30, "--seed", seed
            report = json.loads(bench.run(support.SHADERMEND, "hunt", *flags, stack=stack))
            usage = report["usage"]
            time.add(usage["audit_milliseconds"] / 1e3, usage["device_milliseconds"] / 1e3)
            milliseconds = report["milliseconds"] - report["triage_milliseconds"]
            rates.append(1e3 * report["programs"] / milliseconds)
        work = f"30 seconds on {driver}, at {statistics.median(rates):.0f} programs a second"
        yield Row(work, "the driver's process", time, times(1))
