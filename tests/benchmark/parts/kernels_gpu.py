"""The same on the GPU whose driver manifest BENCHMARK_GPU names."""

import os
from collections.abc import Iterator

import support
from benchmark import kernels
from benchmark.rows import Bench, Row

TARGETS = kernels.TARGETS


def measure(bench: Bench) -> Iterator[Row]:
    driver = os.environ.get("BENCHMARK_GPU") or support.skip("BENCHMARK_GPU names no driver")
    outputs = [
        bench.run(*command, stack="current", VK_DRIVER_FILES=driver)
        for command in kernels.prepare(bench, scale=4)
    ]
    return kernels.rows("".join(outputs))
