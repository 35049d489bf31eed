"""The same on the GPU whose driver manifest BENCHMARK_GPU names."""

from collections.abc import Iterator

from benchmark import rules
from benchmark.rows import Bench, Row, gpu_driver

TARGETS = rules.TARGETS


def measure(bench: Bench) -> Iterator[Row]:
    return rules.measure(bench, "current", VK_DRIVER_FILES=gpu_driver())
