"""VkFFT on lavapipe, with the layer and without."""

from collections.abc import Iterator

import support
from benchmark.rows import Bench, Row, times

TARGETS = ["benchmark_vkfft", "VkLayer_shadermend"]


def measure(bench: Bench, **variables: str) -> Iterator[Row]:
    if not (support.BUILD / "tests/bin/benchmark_vkfft").exists():
        support.skip("scripts/clients has not installed VkFFT")
    for work, rounds in bench.program("vkfft", stack="current", **variables).items():
        yield Row(work, "no layer", rounds, times())
