"""Compute kernels on lavapipe, beside Tint's SPIR-V and beside no layer."""

from collections.abc import Iterator

from benchmark import kernels
from benchmark.rows import Bench, Row

TARGETS = kernels.TARGETS


def measure(bench: Bench) -> Iterator[Row]:
    commands = kernels.prepare(bench, scale=1)
    return kernels.rows("".join(bench.run(*command, stack="current") for command in commands))
