"""A small shader for run_spirv, for the tests of the command line and of mend/."""

import json
from pathlib import Path
from typing import Any, ClassVar

import support

NEGATE_PASS = "float-negate-bits"


def compute(expression: str = "-x", declarations: str = "") -> str:
    """GLSL that writes `expression` of its one input x."""
    return f"""#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In {{ float a[]; }};
layout(binding = 1) writeonly buffer Out {{ float o[]; }};
{declarations}
void main() {{ float x = a[0]; o[0] = {expression}; }}
"""


def wgsl(expression: str = "-x", declarations: str = "") -> str:
    """The same in WGSL."""
    return f"""{declarations}
@group(0) @binding(0) var<storage> a: array<f32>;
@group(0) @binding(1) var<storage, read_write> o: array<f32>;
@compute @workgroup_size(1) fn main() {{ let x = a[0]; o[0] = {expression}; }}
"""


def run_command(module: Path, *options: object) -> list[object]:
    """The command that runs such a shader on x = 2, and prints the result."""
    return [support.RUN_SPIRV, "--outputs", 1, "--print", "float", *options, module, "2.0"]


def index_of(dump: Path) -> list[dict[str, Any]]:
    """Fails unless each line is JSON in strict UTF-8."""
    return [json.loads(line.decode()) for line in (dump / "index.jsonl").read_bytes().splitlines()]


class TestCase(support.TestCase):
    """A test that starts with a module that negates its input."""

    compiled: ClassVar[dict[tuple[str, ...], bytes]] = {}

    def glsl(self, name: str, source: str, *flags: str) -> Path:
        """Compiles each source once: starting glslang would be most of these tests' time."""
        key = (name, source, *flags)
        if key not in self.compiled:
            self.compiled[key] = super().glsl(name, source, *flags).read_bytes()
        return self.write(f"{name}.spv", self.compiled[key])

    def setUp(self) -> None:
        super().setUp()
        self.module = self.glsl("negate.comp", compute())
        self.out = self.folder / "out.spv"

    def rewrite(self, *flags: object, status: int = 0) -> support.Result:
        command = [support.SHADERMEND, "rewrite", *flags, self.module, "-o", self.out]
        return support.run(*command, status=status)

    def hash_of(self, module: Path) -> str:
        return support.run("xxhsum", "-H3", module).stdout.split()[-1][-16:]

    def rules(self, name: str, *rules: dict[str, Any]) -> Path:
        return self.write(name, json.dumps({"format": 1, "rules": rules}, indent=1))
