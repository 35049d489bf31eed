"""Time inside the layer for real programs, which scripts/clients installs."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

import support
from benchmark.rows import Bench, Rounds, Row, children_seconds, percent, read_rounds
from clients import compare

TARGETS = ["benchmark_stopwatch"]

NAME = "VK_LAYER_SHADERMEND_stopwatch"
RUNS = (
    ("piglit", "piglit", "debian"),
    ("piglit", "piglit", "current"),
    ("libplacebo 4", "libplacebo4", "debian"),
    ("libplacebo 7", "libplacebo7", "current"),
    ("VkFFT", "vkfft", "debian"),
    ("VkFFT", "vkfft", "current"),
)


def write_manifest(folder: Path) -> None:
    layer = {
        "name": NAME,
        "type": "GLOBAL",
        "library_path": str(support.BUILD / "tests/lib/libbenchmark_stopwatch.so"),
        "api_version": "1.4.341",
        "implementation_version": "1",
        "description": "Shadermend between two clocks",
        "functions": {"vkNegotiateLoaderLayerInterfaceVersion": "stopwatch_negotiate"},
    }
    manifest = json.dumps({"file_format_version": "1.2.0", "layer": layer})
    (folder / "stopwatch.json").write_text(manifest, encoding="utf-8")


def measure(bench: Bench) -> Iterator[Row]:
    if not (bench.installed / "ffmpeg").exists() or "SHADERMEND_TEST_CURRENT" not in os.environ:
        support.skip("run scripts/clients first, with micromamba")
    output = bench.folder / "rounds"
    variables = [f"VK_LAYER_PATH={bench.folder}", f"VK_INSTANCE_LAYERS={NAME}"]
    variables += ["SHADERMEND_PASSES=safe", f"BENCHMARK_OUTPUT={output}"]
    write_manifest(bench.folder)

    for title, client, stack in RUNS:
        trial = compare.Trial(bench.installed, bench.folder, stack, variables)
        rounds = Rounds()
        for index in range(bench.rounds + 1):
            output.unlink(missing_ok=True)
            start = children_seconds()
            compare.CLIENTS[client][0](trial)
            calls = read_rounds(output.read_text(encoding="utf-8"))["calls"]
            if index > 0:  # the first round also compiles the client
                rounds.add(sum(calls.ours), children_seconds() - start)
        yield Row(f"{title}, `{stack}` stack", "the whole program", rounds, percent())
