"""Mending SPIR-V, beside memcpy and SPIRV-Tools' optimizer."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import support

from benchmark.rows import Bench, Row, as_fast, command_seconds, times

TARGETS = ["benchmark_spirv", "shadermend"]

RADV = "scalar-length,scalar-distance,float-abs-bits,float-negate-bits"
OPTIMIZER = "optimizer"


def in_process(bench: Bench, files: list[Path]) -> Iterator[Row]:
    for mode, passes, work, peer, target in (
        ("scan", RADV, "nothing to mend for the RADV passes", "`memcpy`", times(10)),
        ("mend", RADV, "lift, the RADV passes and emit", OPTIMIZER, as_fast(25)),
        ("mend", "safe", "lift, `safe` and emit", OPTIMIZER, as_fast(8)),
    ):
        result = bench.program("spirv", mode, *files, SHADERMEND_PASSES=passes)
        for modules, rounds in result.items():
            yield Row(f"{work}, {modules}", peer, rounds, target)


def whole_command(bench: Bench, files: list[Path]) -> Row:
    # The command names its outputs by their stems, which the corpus repeats.
    inputs = [shutil.copy(file, bench.folder / f"{index}.spv") for index, file in enumerate(files)]

    def ours() -> float:
        passes = f"{RADV},scalarize-quantize-f16,f16-io"
        with tempfile.TemporaryDirectory() as output:
            command = [support.SHADERMEND, "rewrite", "--passes", passes, *inputs, "-o", output]
            return command_seconds(*command)

    def peer() -> float:
        with tempfile.TemporaryDirectory() as output:
            program = support.BUILD / "tests/bin/benchmark_spirv"
            return command_seconds(program, "peer", output, *inputs)

    rounds = bench.take_turns(ours, peer)
    return Row(f"`rewrite`, {len(files)} files", f"{OPTIMIZER}, one process", rounds, as_fast(20))


def measure(bench: Bench) -> Iterator[Row]:
    files = sorted(support.corpus("spirv/spv").rglob("*.spv"))
    yield from in_process(bench, files)
    yield whole_command(bench, files)
