"""What the tests of `shadermend bisect` share."""

import json
import os
import re
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import support

GAME = support.BUILD / "tests/bin/bisect_game"
SCENE = support.BUILD / "tests/bin/bisect_scene"
WITH_FAULT = support.SOURCE / "tests/planted/with-fault"
MARK = 0x12345678

ABS, NEGATE = "float-abs-bits", "float-negate-bits"
BOTH = "-abs(float(a[i] % mark))"

SHADER = """#version 450
#extension GL_KHR_shader_subgroup_ballot : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) writeonly buffer Out { float o[]; };
void main() { uint i = gl_LocalInvocationIndex; o[i] = %s; }
"""

VERTEX = """#version 450
void main() { gl_Position = vec4(4 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1, 0, 1); }
"""

FRAGMENT = """#version 450
layout(binding = 0) uniform sampler2D row;
layout(location = 0) out vec4 colour;
void main() { int x = int(gl_FragCoord.x); %s; }
"""


def hash_of(path: Path) -> str:
    return support.run("xxhsum", "-H3", "--tag", path).stdout.split()[-1]


def ran(name: str, shader: Path | None = None) -> str:
    """A condition of the script: the pass has changed this shader, or any."""
    start = f'"hash": "{hash_of(shader)}"' if shader else ""
    return f"""grep -q '{start}.*"{name}"' "$SHADERMEND_DUMP/index.jsonl" """


def game(shaders: list[Path], check: str, program: Sequence[object] = ()) -> tuple[object, ...]:
    """`rewrite` stands in for a program, since it mends alike and needs no driver to start."""
    program = program or (support.SHADERMEND, "rewrite", "-o", shaders[0].parent / "mended")
    return "--", "sh", "-c", f'"$@"; {check}', "sh", *program, *shaders


def bits(number: float) -> int:
    return support.word(str(float(number)))


def count_runs(result: support.Result) -> int:
    return len(re.findall(r"^bisect: run \d+:", result.stderr, re.MULTILINE))


def rule_of(result: support.Result) -> Any:
    (rule,) = json.loads(result.stdout)["rules"]
    return rule


class TestCase(support.TestCase):
    def setUp(self) -> None:
        super().setUp()
        self.temporary = self.folder / "temporary"
        self.temporary.mkdir()
        os.environ.update(TMPDIR=str(self.temporary), HOME=str(self.folder / "home"))

    def shader(self, name: str, value: str, *flags: str) -> Path:
        """A compute shader that writes this float."""
        return self.glsl(f"{name}.comp", SHADER % value, *flags)

    def family(self, count: int, value: str) -> list[Path]:
        """Different shaders, in which `value` depends on the uint `mark`."""
        first = self.shader("family", value.replace("mark", f"{MARK}u")).read_bytes()
        return [
            self.write(
                f"{n}.spv", first.replace(struct.pack("<I", MARK), struct.pack("<I", n + 99))
            )
            for n in range(count)
        ]

    def fragment(self, name: str, body: str) -> Path:
        return self.glsl(f"{name}.frag", FRAGMENT % body, "-g")

    def tile(self, column: int, grey: str = "0.2") -> Path:
        return self.fragment(f"tile-{column}", f"if (x != {column}) discard; colour = vec4({grey})")

    def stage(self) -> list[Path]:
        """The shaders that all of bisect_scene's picture goes through."""
        blit = self.fragment("blit", "colour = texelFetch(row, ivec2(x, 0), 0)")
        return [self.glsl("whole.vert", VERTEX), blit]

    def wrong_at(self, run: int, check: str) -> str:
        """A script that exits as `check` does, except in this run."""
        tally = self.write("tally", "")
        is_it = f"[ $(wc -l < {tally}) = {run} ]"
        return f"echo >> {tally}; if {check}; then ! {is_it}; else {is_it}; fi"

    def bisect(self, *arguments: object, status: int = 0, **options: Any) -> support.Result:
        result = support.run(support.SHADERMEND, "bisect", *arguments, status=status, **options)
        self.assertEqual(list(self.temporary.iterdir()), [])
        if status:
            self.assertEqual(result.stdout, "")
        return result

    def mend(self, rules: str, *command: object, skip: str = "built-in") -> list[str]:
        """Runs a command, which must succeed, under a rule file. Returns the changed hashes."""
        env = {
            "SHADERMEND": "1",
            "SHADERMEND_SKIP": skip,
            "SHADERMEND_DATABASE": str(self.write("rules.d/zz-found.json", rules).parent),
            "SHADERMEND_DUMP": str(self.folder / "dump"),
        }
        self.assertEqual(support.run(*command, env=env).stderr, "")
        return sorted(path.name[:16] for path in (self.folder / "dump").glob("*.mended.spv"))
