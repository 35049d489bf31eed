"""Time and memory for SPIR-V modules of 10 MB and for 10,000 rules."""

import json
import statistics
from collections.abc import Iterator
from pathlib import Path

import support
from benchmark import modules
from benchmark.rows import BYTES, Bench, Rounds, Row, times

TARGETS = ["benchmark_growth", "shadermend"]

LARGE = 10_000_000
# Quadratic growth would give 10. The large input outgrows the processor's caches.
LINEAR = times(2)


def passes_outside_safe() -> str:
    """Those that need no parameter."""
    listed = json.loads(support.run(support.SHADERMEND, "passes", "--json").stdout)
    return ",".join(
        entry["name"]
        for entry in listed
        if not entry["safe"] and entry.get("parameter", {}).get("default", "") is not None
    )


def worst(results: list[dict[str, Rounds]], label: str) -> Rounds:
    def ratio(rounds: Rounds) -> float:
        return statistics.median(map(LINEAR.ratio, rounds.ours, rounds.peer))

    return max((result[label] for result in results), key=ratio)


def write_rules(path: Path, count: int) -> Path:
    """A third each for a shader, for another program, and for every fragment shader."""
    rules = []
    for i in range(count):
        match = [{"shader": f"{i:016x}"}, {"executable": f"game{i}.exe"}, {"stage": "fragment"}]
        rules.append({"id": f"rule-{i}", "match": match[i % 3], "passes": ["float-negate-bits"]})
    path.write_text(json.dumps({"format": 1, "rules": rules}), encoding="utf-8")
    return path


def measure(bench: Bench) -> Iterator[Row]:
    large, small = bench.folder / "large.spv", bench.folder / "small.spv"
    groups = "safe", passes_outside_safe()
    for name, shape in modules.SHAPES.items():
        large.write_bytes(modules.generate(shape, LARGE))
        small.write_bytes(modules.generate(shape, LARGE // 10))
        results = [
            bench.program("growth", "modules", large, small, SHADERMEND_PASSES=passes)
            for passes in groups
        ]
        yield Row(
            f"{name}: time", "10 × a tenth of it", worst(results, "time"), LINEAR, group="time"
        )
        yield Row(
            f"{name}: peak memory",
            "its size",
            worst(results, "memory"),
            times(12),
            BYTES,
            "peak memory",
        )

    small.write_bytes(modules.generate(modules.functions, 20_000))
    files = [write_rules(bench.folder / f"{count}.json", count) for count in (10_000, 1_000)]
    result = bench.program("growth", "rules", *files, small)
    yield Row("10,000 rules: time", "10 × a tenth of them", result["time"], LINEAR)
    yield Row("10,000 rules: peak memory", "their size", result["memory"], times(), BYTES)
