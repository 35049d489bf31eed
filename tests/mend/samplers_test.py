"""A replacement in WGSL for a shader with combined image samplers."""

import unittest

import support
from support import SHADERMEND, run, shaders

ORIGINAL = """#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Out { float o[2]; };
layout(binding = 1) uniform sampler2D first;
layout(binding = 2) uniform sampler2D second;
void main() { o[0] = texture(first, vec2(0.25)).x; o[1] = texture(second, vec2(0.25)).x; }
"""


def replacement(samplers, for_first, for_second):
    """It samples three quarters of the way from one texel's centre to the other's."""
    declarations = "\n".join(f"{place} var {name}: sampler;" for name, place in samplers.items())
    return f"""
@group(0) @binding(0) var<storage, read_write> o: array<f32, 2>;
@group(0) @binding(1) var first: texture_2d<f32>;
@group(0) @binding(2) var second: texture_2d<f32>;
{declarations}
fn look(t: texture_2d<f32>, s: sampler) -> f32 {{
    return textureSampleLevel(t, s, vec2(0.625, 0.5), 0).x;
}}
@compute @workgroup_size(1) fn main() {{
    o = array(look(first, {for_first}), look(second, {for_second}));
}}
"""


SHARED = {"a": "@group(0) @binding(1)", "b": "@group(0) @binding(2)"}


class Samplers(shaders.TestCase):
    def setUp(self):
        super().setUp()
        self.module = self.glsl("original.comp", ORIGINAL)
        self.name = f"replace/{self.hash_of(self.module)}.wgsl"

    def results(self, text):
        self.write(self.name, text)
        command = support.BUILD / "tests/bin/sample_images", self.module
        env = {"VK_INSTANCE_LAYERS": support.VALIDATION_LAYER}
        result = run(
            SHADERMEND, "run", "--replace", self.folder / "replace", "--", *command, env=env
        )
        self.assertNotIn("shadermend: ", result.stderr)
        return [float(word) for word in result.stdout.split()[-2:]]

    def test_a_sampler_shares_the_binding_of_its_texture(self):
        self.assertEqual(self.results(replacement(SHARED, "a", "b")), [20, 175])

    def test_a_sampler_that_the_original_lacks_is_each_textures_own(self):
        for place in "@group(0) @binding(3)", "@group(1) @binding(1)":
            text = replacement({"s": place}, "s", "s")
            self.assertEqual(self.results(text), [20, 175])
        self.assertEqual(self.results("override k = 1;" + text), [20, 175])

    def test_only_a_replacement_may_share_a_binding(self):
        text = replacement(SHARED, "a", "b")
        plain = self.write("plain.wgsl", text)
        for command in ["check", plain], ["compile", plain, "-o", self.out]:
            self.assertIn("same @group and @binding", run(SHADERMEND, *command, status=1).stderr)
        run(SHADERMEND, "check", self.write(self.name, text))
        rule = {"id": "mine", "replace": {self.hash_of(self.module): "plain.wgsl"}}
        run(SHADERMEND, "check", self.rules("mine.json", rule))

    def test_two_samplers_may_not(self):
        text = replacement({"a": SHARED["a"], "b": SHARED["a"]}, "a", "b")
        errors = run(SHADERMEND, "check", self.write(self.name, text), status=1).stderr
        self.assertIn("same @group and @binding", errors)

    def test_a_plain_image_has_no_sampler_to_give(self):
        plain = ORIGINAL.replace("sampler2D second", "texture2D second")
        plain = plain.replace("texture(second,", "texture(sampler2D(second, s),")
        plain = plain.replace("void", "layout(binding = 5) uniform sampler s; void")
        self.module = self.glsl("plain.comp", plain)
        self.write(f"replace/{self.hash_of(self.module)}.wgsl", replacement(SHARED, "a", "b"))
        errors = self.rewrite("--replace", self.folder / "replace", status=1).stderr
        self.assertIn("binding 2, which is another kind of descriptor", errors)


if __name__ == "__main__":
    unittest.main()
