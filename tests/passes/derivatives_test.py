"""The passes for derivatives, on what compilers write and through the layer."""

import unittest

import support
from support import run, shaders

VERTEX = """#version 450
void main() { gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); }
"""

# x is 0.5 in the left pixels and 1.5 in the right ones, which alone take the derivatives. So each
# is the value for 1.5 less the one for 0.5.
SHAPES = {
    "selections": (
        "",
        """if (x < 1) discard;
        float a = x, b = 7;
        if (x > 1) a *= 4;
        if (x > 1) b = x * x; else if (x > 0) b = -x;
        vec2 c = vec2(x, 2 * x);
        if (x < 1) c.y = 10;
        color = vec4(dFdx(a), dFdx(b), dFdx(c));""",
        [5.5, 2.75, 1, -7],
    ),
    "calls in the operand": (
        """float square(float v) { return v * v; }
        vec2 warp(vec2 v, const float k) { v.x = square(v.x); if (v.y > 1) v.y *= k; return v; }""",
        "if (x > 1) color = vec4(dFdx(warp(vec2(x), 3)), dFdx(warp(vec2(2 * x, 1 - x), 5)));",
        [2, 4, 8, -1],
    ),
    "derivatives in callees": (
        """float gain;
        struct Ray { float unused; vec2 origin; };
        float slope(float v) { if (v > 100) return 0; return dFdx(v * gain); }
        vec2 slopes(Ray ray) { return vec2(slope(ray.origin.x), slope(ray.origin.y)); }""",
        """gain = 2;
        if (x < 1) return;
        color.xy = slopes(Ray(0, vec2(x, x * x)));
        color.zw = vec2(0);""",
        [2, 4, 0, 0],
    ),
    "a variable that a call changes": (
        "float gain; void set() { gain = 5; }",
        """gain = 2;
        float early = gain;
        set();
        if (x > 1) color = vec4(dFdx(x * vec2(early, gain)), 0, 0);""",
        [2, 5, 0, 0],
    ),
    "loops and switches": (
        "",
        """color = vec4(0);
        for (int i = 1; i < 3; i++) {
            float scaled = x * i;
            for (int j = 0; j < int(x) * 3; j++) color.x += dFdx(scaled);
            switch (int(x)) { case 1: { float a[2] = {x, -x}; color.y += dFdx(a[1] * i); } }
        }""",
        [9, -3, 0, 0],
    ),
}

COMPUTE_DERIVATIVE = shaders.compute("3 + dFdx(x)").replace(
    "layout(local_size_x = 1) in;",
    """#extension GL_NV_compute_shader_derivatives : require
    layout(local_size_x = 4, derivative_group_linearNV) in;""",
)


class Derivatives(shaders.TestCase):
    def check_hoisting(self, expected: list[float]) -> None:
        log = self.rewrite("--passes", "hoist-derivatives", "--log", "info").stderr
        self.assertNotIn("cannot", log)
        self.assertNotEqual(self.out.read_bytes(), self.module.read_bytes())
        run(support.spirv_tool("spirv-val"), "--target-env", "vulkan1.1", self.out)

        vertex = self.glsl("cover.vert", VERTEX)
        pixel = run(support.RUN_SPIRV, "--print", "float", "--vertex", vertex, self.out).stdout
        self.assertEqual([float(word) for word in pixel.split()], expected)

        # Nothing is left in divergent flow.
        self.module = self.write("once.spv", self.out.read_bytes())
        self.rewrite("--passes", "hoist-derivatives")
        self.assertEqual(self.out.read_bytes(), self.module.read_bytes())

    def test_derivatives_are_hoisted_from_glsl(self):
        for name, (functions, body, expected) in SHAPES.items():
            source = f"""#version 450
            layout(location = 0) out vec4 color;
            {functions}
            void main() {{ float x = gl_FragCoord.x; {body} }}"""
            plain = self.glsl("shape.frag", source)
            phis = self.folder / "phis.spv"
            run(support.spirv_tool("spirv-opt"), "--ssa-rewrite", plain, "-o", phis)
            for self.module in (plain, phis):
                with self.subTest(name, form=self.module.name):
                    self.check_hoisting(expected)

    def test_the_layer_mends_an_invalid_derivative(self):
        lines = support.disassemble(self.glsl("group.comp", COMPUTE_DERIVATIVE)).splitlines()
        text = "\n".join(line for line in lines if "derivative" not in line.lower())
        source = self.write("invalid.spvasm", text)
        run(support.spirv_tool("spirv-as"), "--target-env", "vulkan1.1", source, "-o", self.module)
        self.assertTrue(run(support.spirv_tool("spirv-val"), self.module, status=None).returncode)

        command = shaders.run_command(self.module, "--layer", support.VALIDATION_LAYER)
        result = run(
            support.SHADERMEND, "run", "--validate", "--passes", "explicit-lod", "--", *command
        )
        self.assertEqual(float(result.stdout), 3)


if __name__ == "__main__":
    unittest.main()
