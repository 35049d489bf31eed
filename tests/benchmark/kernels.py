"""TensorFlow.js kernels as Shadermend and Tint compile them, and VkFFT through the layer."""

import json
import statistics
from collections.abc import Iterator

import support
from benchmark import dawn
from benchmark.rows import Bench, Rounds, Row, read_rounds, times

TARGETS = ["benchmark_kernel", "benchmark_vkfft", "shadermend", "VkLayer_shadermend"]


def prepare(bench: Bench, scale: int) -> list[list[object]]:
    """The commands that time each kernel and VkFFT. `scale` makes the tensors larger."""
    dump, programs = bench.folder / "dump", support.BUILD / "tests/bin"
    if not (programs / "benchmark_vkfft").exists():
        support.skip("scripts/clients has not installed VkFFT")
    settings = {"SHADERMEND": "1", "SHADERMEND_SKIP": "built-in", "SHADERMEND_DUMP": str(dump)}
    dawn.run(bench, "capture", bench.folder, scale, **settings)
    kernels = json.loads((bench.folder / "kernels.json").read_text(encoding="utf-8"))
    index = (dump / "index.jsonl").read_text(encoding="utf-8").splitlines()

    commands: list[list[object]] = []
    for kernel, line in zip(kernels, index, strict=True):
        name = kernel["name"]
        source = support.corpus(f"wgsl-valid/real/tfjs/{name}.wgsl")
        if kernel["texts"] != [source.read_text(encoding="utf-8")]:
            raise ValueError(f"TensorFlow.js did not run {source}")
        ours, tint = bench.folder / f"{name}.spv", dump / f"{json.loads(line)['hash']}.spv"
        bench.run(support.SHADERMEND, "compile", source, "-o", ours)
        files = [ours, tint, ours.with_suffix(".uniforms")]
        shape = [*kernel["groups"], *kernel["sizes"]]
        commands.append([programs / "benchmark_kernel", name.split("-")[0], *files, *shape])
    return [*commands, [programs / "benchmark_vkfft"]]


def means(series: list[list[float]]) -> list[float]:
    """The geometric mean of each round."""
    return [statistics.geometric_mean(values) for values in zip(*series, strict=True)]


def rows(output: str) -> Iterator[Row]:
    """From what the commands printed, in their order."""
    *kernels, (transform, transform_rounds) = read_rounds(output).items()
    for name, rounds in kernels:
        yield Row(f"`{name}`", "Tint's", rounds, times())
    ours, tint = [rounds.ours for _, rounds in kernels], [rounds.peer for _, rounds in kernels]
    yield Row("geometric mean", "Tint's", Rounds(means(ours), means(tint)), times(1.05))
    yield Row(transform, "no layer", transform_rounds, times())
