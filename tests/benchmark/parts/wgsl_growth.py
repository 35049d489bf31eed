"""Time and memory for 2 MB of WGSL."""

from collections.abc import Iterator

from benchmark.parts.growth import LINEAR
from benchmark.rows import BYTES, Bench, Row, times

TARGETS = ["benchmark_wgsl_growth"]


def measure(bench: Bench) -> Iterator[Row]:
    for work, rounds in bench.program("wgsl_growth").items():
        if work.endswith("time"):
            yield Row(work, "10 × a tenth of it", rounds, LINEAR, group="time")
        else:
            yield Row(work, "its size", rounds, times(60), BYTES, "peak memory")
