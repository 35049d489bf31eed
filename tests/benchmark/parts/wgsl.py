"""WGSL to SPIR-V, beside naga's and Tint's checks."""

import csv
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import support
from benchmark import dawn
from benchmark.rows import Bench, Row, as_fast, command_seconds

TARGETS = ["benchmark_wgsl", "shadermend"]

PROGRAM = support.BUILD / "tests/bin/benchmark_wgsl"


def real_files() -> dict[Path, bool]:
    """Whether naga accepts each of the applications' shaders."""
    folder = support.corpus("wgsl-valid")
    with (folder / "index.tsv").open(encoding="utf-8") as index:
        return {
            folder / row["path"]: row["naga_accepts"] == "yes"
            for row in csv.DictReader(index, delimiter="\t")
            if row["path"].startswith("real/")
        }


def in_process(files: list[Path]) -> str:
    size = sum(file.stat().st_size for file in files)
    return f"in process, {len(files)} files, {size / 1e6:.1f} MB"


def whole_command(bench: Bench, files: list[Path]) -> Row:
    # The command names its outputs by their stems, which the corpus repeats.
    inputs = [shutil.copy(file, bench.folder / f"{index}.wgsl") for index, file in enumerate(files)]

    def ours() -> float:
        with tempfile.TemporaryDirectory() as output:
            return command_seconds(support.SHADERMEND, "compile", *inputs, "-o", output)

    rounds = bench.take_turns(
        ours, lambda: float(bench.run(PROGRAM, "peer", *inputs, stack="current"))
    )
    return Row(f"`compile`, {len(files)} files", "naga, one process", rounds, as_fast(4))


def measure(bench: Bench) -> Iterator[Row]:
    if not PROGRAM.exists():
        support.skip("scripts/clients has not installed wgpu-native")
    accepted = real_files()
    files = [file for file in accepted if accepted[file]]
    rounds = bench.program("wgsl", "compare", *files, stack="current")["naga"]
    yield Row(in_process(files), "naga", rounds, as_fast(7))
    yield whole_command(bench, files)

    rounds = bench.take_turns(
        lambda: float(bench.run(PROGRAM, "ours", *accepted)),
        lambda: float(dawn.run(bench, "check", *accepted)),
    )
    yield Row(in_process(list(accepted)), "Tint", rounds, as_fast())
