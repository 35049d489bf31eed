"""Engines' shaders on lavapipe, beside Tint's and naga's SPIR-V."""

from collections.abc import Iterator

from benchmark import shaders
from benchmark.rows import Bench, Row

TARGETS = shaders.TARGETS


def measure(bench: Bench) -> Iterator[Row]:
    return shaders.measure(bench, scale=1)
