"""Results that the specifications allow and lavapipe does not give. The reference must allow them,
and still hold a driver to the usual result on an ordinary input."""

import unittest
from dataclasses import dataclass

import support

SHOW = support.BUILD / "tests/bin/reference_show"

PRELUDE = """#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_spirv_intrinsics : require
#extension GL_AMD_texture_gather_bias_lod : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(binding = 0) readonly buffer Floats { float f[4]; };
layout(binding = 1) readonly buffer Integers { int n[4]; };
layout(binding = 2) buffer Out { float real; uint whole; };
"""
FOUR = "layout(local_size_x = 4) in;"
FIRST = "if (gl_GlobalInvocationID.x == 0)"
PLANE = "layout(binding = 3) uniform sampler2D plane;"


@dataclass
class Case:
    """`ordinary` and `special` are an input, and a value of the last output."""

    declarations: str
    body: str
    ordinary: tuple[str, float]
    special: tuple[str, float]
    stage: str = "comp"
    decoration: tuple[str, str] | None = None  # an instruction, and what its result gets


def wrapping(operator: str, instruction: str, decoration: str, result: int, words: str) -> Case:
    body = f"whole = n[0] {operator} n[1];"
    return Case("", body, ("6 2", result), (words, 12345), decoration=(instruction, decoration))


CASES = {
    # SPIR-V, the decorations NoSignedWrap and NoUnsignedWrap
    "a sum that wraps": wrapping("+", "OpIAdd", "NoSignedWrap", 8, "0x7fffffff 1"),
    "a difference that wraps": wrapping("-", "OpISub", "NoUnsignedWrap", 4, "1 2"),
    "a product that wraps": wrapping("*", "OpIMul", "NoSignedWrap", 12, "0x10000 0x8000"),
    "a shift that wraps": wrapping("<<", "OpShiftLeftLogical", "NoUnsignedWrap", 24, "6 30"),
    # SPIR-V, "Relaxed Precision": the operands may be truncated too
    "a wide operand of a relaxed shift": Case(
        "",
        "whole = n[0] >> 8;",
        ("0x1200", 0x12),
        ("0x341200", 0x12),
        decoration=("OpShiftRightArithmetic", "RelaxedPrecision"),
    ),
    # SPIR-V, the memory operand Aligned
    "an address that is less aligned than it claims": Case(
        """layout(buffer_reference, buffer_reference_align = 16) buffer Wide { float x; };
        layout(push_constant) uniform Constants { Wide base; };""",
        "Wide(uint64_t(base) + n[2]).x = 1.0;",
        ("1 1 16", 1),
        ("1 1 4", 12345),
    ),
    # Vulkan, "Memory Model": atomics are mutually ordered only within their scope
    "an atomic whose scope leaves out the other workgroup": Case(
        "",
        """if (n[0] == 0) atomicAdd(whole, 1, gl_ScopeDevice, 0, 0);
        else atomicAdd(whole, 1, gl_ScopeWorkgroup, 0, 0);""",
        ("0", 2),
        ("1 0", 1),
    ),
    # Vulkan, "Precision and Operation of SPIR-V Instructions"
    "a denormal that is alone in a scan": Case(
        FOUR, f"float x = subgroupInclusiveAdd(f[0]); {FIRST} real = x;", ("2.0", 2), ("1", 0)
    ),
    "a product of a subgroup in another order": Case(
        FOUR,
        f"float x = subgroupMul(f[gl_LocalInvocationIndex]); {FIRST} real = x;",
        ("2.0 3.0", 36),
        ("1.0e30 1.0e-30", 0),
    ),
    "a flat input that is denormal": Case(
        "layout(location = 0) flat in float x;",
        "whole = floatBitsToUint(x);",
        ("1.0", 0x3F800000),
        ("5", 0),
        "frag",
    ),
    "differences between vertices that are denormal": Case(
        "layout(location = 0) in float x;",
        "if (gl_FragCoord.x + gl_FragCoord.y == 3) real = x;",
        ("8.0 16.0 16.0", 14),
        ("1.2e-38 2.0e-38 2.0e-38", 1.2e-38),
        "frag",
    ),
    "differences between vertices that overflow": Case(
        "layout(location = 0) in float x;",
        "if (gl_FragCoord.x + gl_FragCoord.y == 3) real = x;",
        ("-8.0 8.0 8.0", 4),
        ("-3.0e38 3.0e38 3.0e38", float("inf")),
        "frag",
    ),
    # Vulkan, the built-in HelperInvocation
    "a volatile HelperInvocation after a demotion": Case(
        "",
        """if (gl_FragCoord.x < n[0]) demote;
        float slope = dFdxFine(float(gl_HelperInvocation));
        if (gl_FragCoord.x + gl_FragCoord.y == 3) real = slope;""",
        ("0", 0),
        ("1", -1),
        "frag",
    ),
    # Vulkan, "Memory Model": a read in a race need not see any bit of the write
    "a race with a write that is known in part": Case(
        f"{FOUR} shared uint word;",
        f"""{FIRST} word = n[0];
        barrier();
        if (n[1] != 0) {{ {FIRST} word = (1u << n[1]) & 255; }}
        if (gl_GlobalInvocationID.x == 1) whole = word >> 8;""",
        ("0x7700 0", 0x77),
        ("0x7700 40", 0x77),
    ),
    # Vulkan, "Texel Gathering"
    "a gather from another level": Case(
        PLANE,
        """real = n[1] == 0 ? textureGather(plane, vec2(0.3)).x
                         : textureGatherLodAMD(plane, vec2(0.3), 1).x;""",
        ("2.0 0", 2),
        ("2.0 1", 12345),
    ),
    "a gather's offset beyond the least limit": Case(
        f"{PLANE} const ivec2 far[] = {{ivec2(0), ivec2(0), ivec2(0), ivec2(31)}};",
        """real = n[1] == 0 ? textureGather(plane, vec2(0.3)).x
                         : textureGatherOffsets(plane, vec2(0.3), far).w;""",
        ("2.0 0", 2),
        ("2.0 1", 12345),
    ),
    # Vulkan, "Texel Output Operations": a write changes one sample of one texel
    "another sample than the one written": Case(
        "layout(binding = 3, r32f) uniform image2DMS samples;",
        f"""{FIRST} {{
            if (n[1] != 0) imageStore(samples, ivec2(0), 1, vec4(7));
            real = imageLoad(samples, ivec2(1), 2).x;
        }}""",
        ("2.0 0", 2),
        ("2.0 1", 2),
    ),
}


class Latitude(support.TestCase):
    def build(self, case: Case):
        source = f"{PRELUDE}{case.declarations}\nvoid main() {{ {case.body} }}"
        module = self.glsl(f"a.{case.stage}", source)
        if case.decoration:
            instruction, decoration = case.decoration
            lines = support.disassemble(module).splitlines()
            result = next(line.split()[0] for line in lines if f"= {instruction} " in line)
            place = next(i for i, line in enumerate(lines) if "OpDecorate" in line)
            lines.insert(place, f"OpDecorate {result} {decoration}")
            support.run(support.spirv_tool("spirv-as"), "-o", module, "-", stdin="\n".join(lines))
        return module

    def allowed(self, module, words: str) -> list[float]:
        last = support.run(SHOW, module, *support.words(words)).stdout.splitlines()[-1]
        return [float(end) for end in last.split()]

    def test_each_case(self):
        for name, case in CASES.items():
            with self.subTest(name):
                module = self.build(case)
                for end in self.allowed(module, case.ordinary[0]):
                    self.assertAlmostEqual(end, case.ordinary[1], delta=0.01)
                low, high = self.allowed(module, case.special[0])
                self.assertTrue(low <= case.special[1] <= high, f"only {low} to {high}")


if __name__ == "__main__":
    unittest.main()
