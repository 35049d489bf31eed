"""The work that TensorFlow.js gives seven of its kernels."""

import json
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import support
from benchmark import dawn
from benchmark.rows import Bench

FLOATS = struct.pack("<101f", *((i * 37 % 101 - 50) / 16 for i in range(101)))


@dataclass
class Kernel:
    name: str
    source: Path
    groups: list[int]
    buffers: list[tuple[int, bytes]]  # by binding: the size, and contents that repeat up to it


def capture(bench: Bench, scale: int) -> Iterator[Kernel]:
    """`scale` makes the tensors larger."""
    dawn.run(bench, "capture", bench.folder, scale)
    for item in json.loads((bench.folder / "kernels.json").read_text(encoding="utf-8")):
        source = support.corpus(f"wgsl-valid/real/tfjs/{item['name']}.wgsl")
        if item["texts"] != [source.read_text(encoding="utf-8")]:
            raise ValueError(f"TensorFlow.js did not run {source}")
        uniforms = (bench.folder / f"{item['name']}.uniforms").read_bytes()
        result, *inputs = item["sizes"]
        buffers = [(result, bytes(4096)), *((size, FLOATS) for size in inputs)]
        name = f"tfjs/{item['name'].partition('-')[0]}"
        yield Kernel(name, source, item["groups"], [*buffers, (len(uniforms), uniforms)])
