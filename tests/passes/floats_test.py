"""The passes that change float arithmetic, on what glslang writes."""

import re
import unittest

import support
from support import run, shaders

HEAD = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
"""
BUFFERS = """
layout(binding = 0) buffer In { float f[]; };
layout(binding = 1) buffer Out { float o[]; };
"""

# Each sum passes 65504 on the way to a mean of 1024.
SUMS = """
struct Total { int count; float16_t parts[2]; };
f16mat2 matrix = f16mat2(0.0hf);

float16_t plus(float16_t x, float16_t y) { return x + y; }
void add(inout Total total, float16_t x) { total.parts[total.count & 1] += x; }
void twice(f16vec2 x, out f16vec2 y) { y = x * 2.0hf; }

void main() {
    float16_t value = float16_t(f[0]), count = float16_t(f[1]), sum = 0.0hf, called = 0.0hf, whole;
    Total total = Total(0, float16_t[](0.0hf, 0.0hf));
    f16vec2 doubled = f16vec2(value);
    for (int i = 0; i < int(f[1]); i++) {
        sum += value;
        called = plus(called, value);
        add(total, value);
        matrix += f16mat2(value);
    }
    for (int i = 0; i < 7; i++) twice(doubled, doubled);
    Total copy = total;
    modf(sum, whole);
    o[0] = float(sum / count);
    o[1] = float(called / count);
    o[2] = float(copy.parts[0] / count);
    o[3] = float((matrix * f16vec2(0.0hf, 1.0hf)).y / count);
    o[4] = float(doubled.y / count);
    o[5] = float(whole / count);
    o[6] = float(subgroupMax(sum) / count);
}
"""

LAYOUT = """
struct Record { f16vec2 pair; f16mat2 matrix; float16_t many[300]; };
layout(binding = 0) buffer In { Record given; };
layout(binding = 1) buffer Out { Record result; };

void main() {
    Record record = given;
    record.pair = record.pair * record.matrix * 0.0009765625hf;
    record.many[1] = record.many[0] * record.many[0] / 1024.0hf;
    result = record;
}
"""

PRODUCTS = """
void main() {
    float zero = f[0], inf = f[1], nan = f[2];
    vec2 v = vec2(zero, 2);
    mat2 m = mat2(inf, nan, 3, 4);
    o[0] = (m * v).y;
    o[1] = (v * transpose(m)).x;
    o[2] = (m * mat2(v, v))[1].x;
    o[3] = (m * zero)[0].y;
    o[4] = outerProduct(v, m[0])[1].x;
    o[5] = mix(inf, v.y, zero + 1);
    o[6] = mix(v.y, nan, zero);
    o[7] = cross(vec3(zero, 2, 1), vec3(3, inf, 1)).z;
    o[8] = zero * (1 / zero);
    o[9] = inversesqrt(dot(v.xx, v.xx)) * zero;
}
"""


class Floats(shaders.TestCase):
    def check(self, passes: str, source: str, inputs: str, outputs: str, *flags: str) -> None:
        self.module = self.glsl("shader.comp", HEAD + source, *flags)
        self.rewrite("--passes", passes)
        run(support.spirv_tool("spirv-val"), "--target-env", "vulkan1.3", self.out)
        expected = support.words(outputs)
        said = run(support.RUN_SPIRV, "--outputs", len(expected), self.out, *inputs.split())
        self.assertEqual(support.words(said.stdout), expected)

    def test_a_sum_is_promoted_wherever_it_is_kept(self):
        self.check("promote-f16", BUFFERS + SUMS, "1024.0 128.0", "1024.0 " * 7)
        self.assertIsNone(
            re.search(r"= Op(?!Constant|Type)\w+ %half", support.disassemble(self.out))
        )

    def test_buffers_keep_their_layout(self):
        given = "0x60006400 0x00006400 0x64000000 0x00006400"
        result = "0x60006400 0x00006400 0x64000000 0x64006400"
        for target in ("vulkan1.1", "vulkan1.2"):
            with self.subTest(target):
                rest = " 0" * 149
                self.check("promote-f16", LAYOUT, given + rest, result, "--target-env", target)

    def test_zero_wins_in_every_product(self):
        inputs = "0.0 0x7f800000 0x7fc00000"
        outputs = "8.0 6.0 6.0 0.0 0.0 2.0 2.0 -6.0 0.0 0.0"
        self.check("multiply-zero-wins", BUFFERS + PRODUCTS, inputs, outputs)

    def test_infinity_times_zero_is_nan(self):
        source = BUFFERS + "void main() { o[0] = float(isnan(f[0] * 0.0)); }"
        self.check("add-float-controls=signed-zero-inf-nan32", source, "0x7f800000", "1.0")


if __name__ == "__main__":
    unittest.main()
