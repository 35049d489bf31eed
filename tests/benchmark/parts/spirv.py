"""mend_shader() on SPIR-V, beside memcpy and SPIRV-Tools' optimizer."""

import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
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
        ("mend", "safe", "lift, `safe` and emit", OPTIMIZER, as_fast(10)),
    ):
        result = bench.program("spirv", mode, *files, SHADERMEND_PASSES=passes)
        for modules, rounds in result.items():
            yield Row(f"{work}, {modules}", peer, rounds, target)


def whole_commands(bench: Bench, files: list[Path]) -> Iterator[Row]:
    # The command names its outputs by their stems, which the corpus repeats.
    inputs = [shutil.copy(file, bench.folder / f"{index}.spv") for index, file in enumerate(files)]

    def seconds(*command: object) -> float:
        with tempfile.TemporaryDirectory() as output:
            return command_seconds(*command, output, *inputs)

    def ours() -> float:
        passes = f"{RADV},scalarize-quantize-f16,f16-io"
        return seconds(support.SHADERMEND, "rewrite", "--passes", passes, "-o")

    optimizer = [str(support.BUILD / "tests/bin/benchmark_spirv"), "peer"]
    for peer, command, target in (
        (f"{OPTIMIZER}, one process", optimizer, as_fast()),
        ("`cp`", ["cp", "-t"], times()),
    ):
        rounds = bench.take_turns(ours, partial(seconds, *command))
        yield Row(f"`rewrite`, {len(files)} files", peer, rounds, target)


def measure(bench: Bench) -> Iterator[Row]:
    files = sorted(support.corpus("spirv/spv").rglob("*.spv"))
    yield from in_process(bench, files)
    yield from whole_commands(bench, files)
