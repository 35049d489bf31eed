"""Past a limit of docs/layer.md, the command names the limit and stays under 1 GiB.

WGSL's limits have tests of their own, in tests/wgsl/.
"""

import os
import resource
import struct
import unittest
from itertools import pairwise

from support import SHADERMEND, run, shaders, spirv_tool

MIB = 1 << 20

START = """OpCapability Shader
OpCapability InterpolationFunction
OpCapability StorageInputOutput16
OpCapability Float16
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" {interface}
OpExecutionMode %main OriginUpperLeft
{decorations}
%void = OpTypeVoid
%function = OpTypeFunction %void
%bool = OpTypeBool
%true = OpConstantTrue %bool
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%u32 = OpTypeInt 32 0
%one = OpConstant %u32 1
"""


def nested_arrays(element, depth):
    """Declares %deep."""
    names = [element, *(f"%array{i}" for i in range(1, depth)), "%deep"]
    return "\n".join(f"{outer} = OpTypeArray {inner} %one" for inner, outer in pairwise(names))


class Refusals(shaders.TestCase):
    def tearDown(self):
        largest_child = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss << 10
        # A sanitizer's own memory would count too.
        if b"san_init" not in SHADERMEND.read_bytes():
            self.assertLess(largest_child, 1024 * MIB)

    def assemble(self, declarations="", body="OpReturn", decorations=()):
        """A fragment shader. With decorations, it has the input %input."""
        start = START.format(
            interface="%input" if decorations else "",
            decorations="\n".join(f"OpDecorate %input {each}" for each in decorations),
        )
        main = f"%main = OpFunction %void None %function\n%start = OpLabel\n{body}\nOpFunctionEnd"
        source = self.write("limit.spvasm", f"{start}{declarations}\n{main}")
        run(spirv_tool("spirv-as"), "--target-env", "vulkan1.1", source, "-o", self.module)

    def assert_refused(self, passes, message):
        """Nothing is written, or else the original."""
        self.assertRegex(self.rewrite("--passes", passes, status=1).stderr, message)
        if self.out.exists():
            self.assertEqual(self.out.read_bytes(), self.module.read_bytes())

    def set_bound(self, bound):
        with self.module.open("r+b") as file:
            file.seek(12)
            file.write(struct.pack("<I", bound))

    def test_size_of_a_file(self):
        os.truncate(self.module, 256 * MIB + 4)
        self.assert_refused("safe", "256 MiB")

    def test_memory(self):
        """The largest file, of the smallest instructions."""
        self.assemble()
        words = self.module.read_bytes()
        start, end, nop = words[:-8], words[-8:], struct.pack("<I", 1 << 16)
        with self.module.open("wb") as file:
            file.write(start)
            file.writelines([nop * (MIB // 4)] * 255)
            file.write(end)
        self.assert_refused("safe", "out of memory")

    def test_bound_as_given(self):
        self.set_bound(4_194_304)
        self.assert_refused(shaders.NEGATE_PASS, "limit of 4194303")

    def test_bound_as_reached(self):
        self.set_bound(4_194_303)
        self.assert_refused(shaders.NEGATE_PASS, "limit of 4194303")

    def test_depth_of_a_type(self):
        local = "%pointer = OpTypePointer Function %deep"
        body = "%x = OpVariable %pointer Function\n%y = OpLoad %deep %x\nOpReturn"
        self.assemble(f"{nested_arrays('%f32', 300)}\n{local}", body)
        self.assert_refused("zero-init-locals", "nested more than 255 deep")

    def test_depth_of_an_input(self):
        variable = "%pointer = OpTypePointer Input %deep\n%input = OpVariable %pointer Input"
        self.assemble(f"{nested_arrays('%f16', 300)}\n{variable}", decorations=["Location 0"])
        self.assert_refused("f16-io", "nested more than 255 deep")

    def test_depth_of_control_flow(self):
        levels = range(1024)
        opening = [
            f"OpSelectionMerge %merge{i} None\n"
            f"OpBranchConditional %true %then{i} %merge{i}\n%then{i} = OpLabel"
            for i in levels
        ]
        closing = [f"%merge{i} = OpLabel\nOpBranch %merge{i - 1}" for i in reversed(levels[1:])]
        self.assemble(body="\n".join([*opening, "OpKill", *closing, "%merge0 = OpLabel\nOpReturn"]))
        self.assert_refused("kill-to-demote", "nested more than 1023 deep")

    def test_locations(self):
        declarations = """%vector = OpTypeVector %f32 2
            %pointer = OpTypePointer Input %vector
            %part = OpTypePointer Input %f32
            %input = OpVariable %pointer Input"""
        body = """%y = OpAccessChain %part %input %one
            %value = OpExtInst %f32 %glsl InterpolateAtCentroid %y
            OpReturn"""
        self.assemble(declarations, body, decorations=["Location 256", "Component 1"])
        self.assert_refused("interpolate-whole-location", "beyond location 256")

    def test_values_in_a_rule_file(self):
        path = self.write("many.json", '{"rules": [' + "0," * 2_000_000 + "0]}")
        self.assertIn("2000000 keys and values", run(SHADERMEND, "check", path, status=1).stderr)

    def test_polyfills_at_once(self):
        polyfill = {"instruction": "OpFNegate", "wgsl": "fn polyfill(x: T) -> T { return x; }"}
        rules = ({"id": f"r{i}", "polyfills": polyfill} for i in range(129))
        path = self.rules("many.json", *rules)
        result = run(SHADERMEND, "explain", "--as-driver", "vendor=amd", "--database", path)
        self.assertRegex(result.stderr, '"r128" are left out: at most 128')


if __name__ == "__main__":
    unittest.main()
