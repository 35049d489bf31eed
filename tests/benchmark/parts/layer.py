"""What the layer adds at the start, to draws, to threads and over 100,000 modules."""

import os
import re
from collections.abc import Iterator

import support
from benchmark import modules
from benchmark.rows import BYTES, Bench, Rounds, Row, as_fast, percent, times

TARGETS = ["benchmark_layer", "VkLayer_shadermend"]

PROGRAM = support.BUILD / "tests/bin/benchmark_layer"
SAFE = {"SHADERMEND": "1", "SHADERMEND_PASSES": "safe"}

# The difference is a small part of the noise, so it takes many runs to show.
STARTS_PER_ROUND = 6


def starts(bench: Bench, stack: str) -> Iterator[Row]:
    def run(**variables: str) -> list[float]:
        output = bench.run(
            PROGRAM, "restart", stack=stack, XDG_STATE_HOME=str(bench.folder), **variables
        )
        return [float(seconds) for seconds in output.split()]

    first, second = Rounds(), Rounds()
    run(SHADERMEND="1")
    for index in range(bench.rounds * STARTS_PER_ROUND):
        if index % 2:
            ours, peer = run(SHADERMEND="1"), run()
        else:
            peer, ours = run(), run(SHADERMEND="1")
        first.add(ours[0], peer[0])
        second.add(ours[1], peer[1])
    for which, rounds in ("first", first), ("second", second):
        yield Row(f"{which} instance and device, `{stack}` stack", "no layer", rounds, times())


def start_instructions(bench: Bench) -> Row:
    """One round, since the counts hardly vary."""

    def count(**variables: str) -> float:
        profile = bench.folder / "callgrind.out"
        valgrind = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={profile}"]
        bench.run(*valgrind, PROGRAM, "start", XDG_STATE_HOME=str(bench.folder), **variables)
        return float(re.findall(r"^totals: (\d+)", profile.read_text(), re.MULTILINE)[0])

    off, on = count(), count(SHADERMEND="1")
    work = "instructions added to a start, `debian` stack"
    return Row(work, "no layer", Rounds([on - off], [off]), percent(1.5), {"million": 1e6})


def measure(bench: Bench) -> Iterator[Row]:
    yield from starts(bench, "debian")
    if "SHADERMEND_TEST_CURRENT" in os.environ:
        yield from starts(bench, "current")
    yield start_instructions(bench)  # now that the folder of records is as full as a user's

    pointers = bench.program("layer", "pointers", **SAFE)["pointers"]
    work = "pointers for draws, dispatches and submits that are the driver's"
    yield Row(work, "all that were asked for", pointers, times(), {"pointers": 1})

    files = sorted(support.corpus("spirv/spv").rglob("*.spv"))
    for clock, rounds in bench.program("layer", "threads", *files, **SAFE).items():
        yield Row(f"two threads, {clock}", "one thread", rounds, as_fast(1.8))

    module = bench.folder / "module.spv"
    module.write_bytes(modules.generate(modules.functions, 1000))
    runs = [bench.program("layer", "many", module, **SAFE) for _ in range(bench.rounds)]
    time, memory = (
        Rounds([run[label].ours[0] for run in runs], [run[label].peer[0] for run in runs])
        for label in ("time", "memory")
    )
    yield Row("the last 10,000 of 100,000 modules", "the first 10,000", time, times())
    yield Row("heap in use after 100,000 modules", "after 10,000", memory, times(1), BYTES)
