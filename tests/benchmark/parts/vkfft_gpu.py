"""The same on the GPU whose driver manifest BENCHMARK_GPU names."""

from collections.abc import Iterator

from benchmark.parts import vkfft
from benchmark.rows import Bench, Row, gpu_driver

TARGETS = vkfft.TARGETS


def measure(bench: Bench) -> Iterator[Row]:
    return vkfft.measure(bench, VK_DRIVER_FILES=gpu_driver())
