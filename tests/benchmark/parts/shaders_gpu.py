"""The same on the GPU whose driver manifest BENCHMARK_GPU names."""

import os
from collections.abc import Iterator

import support
from benchmark import shaders
from benchmark.rows import Bench, Row

TARGETS = shaders.TARGETS


def measure(bench: Bench) -> Iterator[Row]:
    driver = os.environ.get("BENCHMARK_GPU") or support.skip("BENCHMARK_GPU names no driver")
    return shaders.measure(bench, VK_DRIVER_FILES=driver)
