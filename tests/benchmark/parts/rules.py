"""Applications' shaders on both lavapipes, with the default rules and without."""

from collections.abc import Iterator

from benchmark import rules
from benchmark.rows import Bench, Row

TARGETS = rules.TARGETS


def measure(bench: Bench) -> Iterator[Row]:
    for stack in ("debian", "current"):
        yield from rules.measure(bench, stack)
