"""The same on the GPU whose driver manifest BENCHMARK_GPU names."""

from collections.abc import Iterator

from benchmark import shaders
from benchmark.rows import Bench, Row, gpu_driver

TARGETS = shaders.TARGETS


def measure(bench: Bench) -> Iterator[Row]:
    return shaders.measure(bench, scale=4, VK_DRIVER_FILES=gpu_driver())
