"""`audit` on a driver with a planted fault."""

import unittest

import support
from auditing import WITH_FAULT, audit, build_reproducer

PLANT = support.BUILD / "tests/bin/plant"

DECLARATIONS = """#version 450
layout(binding = 0) uniform In { vec4 v, w; mat4 m; ivec4 n; };
layout(binding = 1) uniform sampler2D plane;
vec4 difference(vec4 x, vec4 y) { return x - y; }
"""
RESULTS = {
    "comp": "layout(binding = 2) buffer Out { vec4 r; }; shared vec4 group[2];",
    "vert": "layout(location = 0) out vec4 r;",
    "frag": "layout(location = 0) out vec4 r;",
}

# A fault, the stages in which it is sought, and what it spoils.
FAULTS = [
    ("matrix-vector-order", "vert", "r = m * (v + w) - w;"),
    ("less-when-equal", "frag", "r = v.x < w.x ? v : w + 1;"),
    ("unsigned-as-signed", "comp", "r = v * float(uint(n.x) < uint(n.y));"),
    ("float-to-int-rounds", "vert", "r = vec4(ivec4(v * 3) + n);"),
    ("int-to-float-negative", "comp", "r = vec4(n) * v;"),
    ("switch-first-case", "frag", "r = v; switch (n.x) { case 37: r = w; case 5: r += 1; }"),
    ("select-vector", "frag comp", "r = mix(v, w, lessThan(v, w + 1)) + m[0];"),
    ("call-arguments", "comp", "r = difference(v, w);"),
    ("loop-last-turn", "comp vert", "r = v; for (int i = 0; i < (n.x & 3); i++) r += w;"),
    ("discard-dropped", "frag", "r = v; if (w.x < 0.5) discard; r += w;"),
    ("index-offset", "comp", "vec4 all[] = {v, w, -v, -w}; r = all[(n.x & 1) + 2];"),
    ("load-index", "vert", "r = m[n.x & 3];"),
    ("workgroup-index", "comp", "group[0] = v; group[1] = w; r = group[n.x & 1];"),
    ("load-matrix-order", "vert", "r = m * v;"),
    ("load-component", "frag", "r = w * v.z;"),
    ("sample-level", "vert", "r = textureLod(plane, v.xy, w.x) + w;"),
    ("gather-order", "comp", "r = textureGather(plane, v.xy) + w;"),
    ("sample-bias", "frag", "r = texture(plane, gl_FragCoord.xy / 8, w.x);"),
    ("dpdx-axis", "frag", "r = dFdx(gl_FragCoord * v);"),
    ("refusal", "comp", "r = v * ((n.x & 255) % 3);"),
]


class Planted(support.TestCase):
    def module(self, stage: str, body: str, name: str = "a"):
        text = f"{DECLARATIONS}{RESULTS[stage]} void main() {{ {body} }}"
        return self.glsl(f"{name}.{stage}", text)

    def test_each_is_found_and_located(self):
        rows = [row.split("\t") for row in support.run(PLANT, "list").stdout.splitlines()]
        instructions = {name: instruction for name, _, instruction in rows}
        for fault, stages, body in FAULTS:
            modules = [self.module(stage, body) for stage in stages.split()]
            for module, shader in zip(modules, audit(*modules, fault=fault), strict=True):
                with self.subTest(fault, stage=shader["stage"], why=shader["why"]):
                    self.assertEqual(shader["verdict"], "driver")
                    self.assertEqual(shader["instruction"], instructions[fault])
                    if shader["id"]:
                        ids = support.run(PLANT, "apply", fault, module, self.folder / "out.spv")
                        self.assertIn(str(shader["id"]), ids.stdout.split())

    def test_cure_and_evidence_in_each_stage(self):
        fault, found = "fmax-magnitude", self.folder / "found"
        modules = [self.module(stage, "r = max(v, w) * w + v;") for stage in RESULTS]
        for module, shader in zip(modules, audit("-o", found, *modules, fault=fault), strict=True):
            with self.subTest(shader["stage"]):
                self.assertEqual(shader["instruction"], "GLSL.std.450.FMax")
                reduced = found / shader["hash"] / "reduced.spv"
                self.assertLess(reduced.stat().st_size, module.stat().st_size)
                self.assertIn("FMax", reduced.with_suffix(".spvasm").read_text())
                self.assertIn(shader["why"], reduced.with_name("README.txt").read_text())

        reproducer = build_reproducer(found, shader)
        support.run(WITH_FAULT, fault, reproducer, status=1)
        support.run(reproducer)

        cured = audit("--database", found / "fix.json", *modules, fault=fault)
        self.assertEqual([shader["verdict"] for shader in cured], ["agrees"] * 3, cured)

    def test_the_round_trip_is_the_last_cure(self):
        body = "vec4 x = v; if (n.x > 3) x = textureLod(plane, w.xy, 0); else x += 1; r = x;"
        for stage in RESULTS:
            module = self.module(stage, body + ("gl_Position = w;" if stage == "vert" else ""))
            support.run("spirv-opt", "--ssa-rewrite", module, "-o", module)
            (shader,) = audit("-o", self.folder / "found", module, fault="phi-last-edge")
            self.assertEqual(shader["cure"], "glsl-roundtrip", stage)

    def test_a_value_that_no_input_lets_through_is_judged_too(self):
        fault, found = "log2-inexact", self.folder / "found"
        gate = "float(n.x * n.x == 998001)"
        modules = [self.module(stage, f"r = v + log2(w) * {gate};") for stage in RESULTS]
        unused = self.module("frag", "vec4 x = log2(w); float off = 0; r = v + x * off;", "unused")
        *shaders, spared = audit("-o", found, *modules, unused, fault=fault)
        self.assertEqual(spared["verdict"], "agrees")
        for shader in shaders:
            with self.subTest(shader["stage"]):
                self.assertEqual(shader["instruction"], "GLSL.std.450.Log2")
                self.assertIn("no input has let that reach an output", shader["why"])
                self.assertEqual(shader["cure"], "expand=GLSL.std.450.Log2")

        cured = audit("--database", found / "fix.json", *modules, fault=fault)
        self.assertEqual([shader["verdict"] for shader in cured], ["agrees"] * 3, cured)

        reproducer = build_reproducer(found, shaders[-1])
        support.run(WITH_FAULT, fault, reproducer, status=1)
        support.run(reproducer)

    def test_a_fault_in_what_the_audit_adds_is_not_the_shaders(self):
        module = self.module("comp", "r = mix(v, w, lessThan(v, w));")
        (shader,) = audit(module, fault="select-constants")
        self.assertEqual(shader["verdict"], "agrees")

    def test_the_audit_goes_on_after_a_crash(self):
        sound = self.module("vert", "r = v;")
        crashed, after = audit(self.module("comp", "r = trunc(v);"), sound, fault="crash")
        self.assertIn("the driver crashes", crashed["why"])
        self.assertEqual(crashed["instruction"], "GLSL.std.450.Trunc")
        self.assertEqual(after["verdict"], "agrees")


if __name__ == "__main__":
    unittest.main()
