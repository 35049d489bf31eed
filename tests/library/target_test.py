"""`compile --target`. The versions' guarantees are those of Vulkan's "Feature Requirements"."""

import unittest

import support
from support import SHADERMEND, run, shaders
from support.shaders import wgsl

SPIRV_OF = {"1.0": 0x10000, "1.1": 0x10300, "1.2": 0x10500, "1.3": 0x10600, "1.4": 0x10600}


def fragment(body, declarations="", parameters="@location(0) x: f32"):
    return f"{declarations}\n@fragment fn main({parameters}) -> @location(0) f32 {{ {body} }}"


# A shader, the features that it needs, and the first version that has them all.
NEEDS = [
    (wgsl("f32(f16(x) * 2h)", "enable f16;"), ["shaderFloat16"], None),
    (fragment("return f32(i);", "", "@builtin(sample_index) i: u32"), ["sampleRateShading"], "1.4"),
    (
        fragment("y = x; return x;", "@group(0) @binding(0) var<storage, read_write> y: f32;"),
        ["fragmentStoresAndAtomics"],
        "1.4",
    ),
    (
        fragment("return subgroupAdd(x);", "enable subgroups;"),
        ["VK_SUBGROUP_FEATURE_ARITHMETIC_BIT", "VK_SHADER_STAGE_FRAGMENT_BIT"],
        None,
    ),
]
DISCARD = fragment("if x < 0 { discard; } return dpdx(x);")


class Target(shaders.TestCase):
    def compile(self, text, target, *flags, status=0):
        self.out.unlink(missing_ok=True)
        arguments = ["--target", target, *flags, "-", "-o", self.out]
        said = run(SHADERMEND, "compile", *arguments, stdin=text, status=status).stderr
        self.assertEqual(self.out.exists(), status == 0)
        if status == 0:
            version = target.split(",")[0].lower()
            run(support.spirv_tool("spirv-val"), "--target-env", version, self.out)
            spirv = int.from_bytes(self.out.read_bytes()[4:8], "little")
            self.assertLessEqual(spirv, SPIRV_OF[version.removeprefix("vulkan")])
        return said

    def test_only_maintenance5_spares_the_point_size(self):
        text = "@vertex fn main() -> @builtin(position) vec4f { return vec4f(); }"
        for target, is_written in [("vulkan1.4", True), ("vulkan1.1,maintenance5", False)]:
            self.compile(text, target)
            self.assertEqual("PointSize" in support.disassemble(self.out), is_written)

    def test_each_version_runs(self):
        for version in SPIRV_OF:
            self.compile(wgsl(), f"vulkan{version}")
            self.assertEqual(float(run(*shaders.run_command(self.out)).stdout), -2)

    def test_a_missing_feature_is_named(self):
        for text, features, since in NEEDS:
            with self.subTest(features):
                self.compile(text, ",".join(["vulkan1.1", *features]))
                for missing in features:
                    rest = [feature for feature in features if feature != missing]
                    said = self.compile(text, ",".join(["vulkan1.3", *rest]), status=1)
                    self.assertRegex(said, rf"stdin:\d+:\d+: error: .*{missing}")
                self.compile(text, "vulkan1.4", status=0 if since else 1)

    def test_what_is_optional_is_used_only_where_it_is_there(self):
        text = fragment("if x < 0 { discard; } return f32(dot4U8Packed(u32(x), 77u));")
        for target, has in [("vulkan1.0", False), ("vulkan1.2", False), ("vulkan1.3", True)]:
            self.compile(text, target)
            assembly = support.disassemble(self.out)
            self.assertEqual(["Demote" in assembly, "DotProduct" in assembly], [has, has])

    def test_a_uniform_buffer_suits_the_plain_validator(self):
        declaration = "@group(1) @binding(0) var<uniform> m: mat4x2f;"
        self.compile(fragment("return m[u32(x)].y;", declaration), "vulkan1.2")

    def test_passes_add_nothing_that_the_target_lacks(self):
        said = self.compile(DISCARD, "vulkan1.2", "--passes", "kill-to-demote")
        self.assertIn("the target lacks shaderDemoteToHelperInvocation", said)
        self.assertNotIn("Demote", support.disassemble(self.out))
        self.assertEqual(self.compile(DISCARD, "vulkan1.3", "--passes", "kill-to-demote"), "")

        controls = ",".join(f"shaderRoundingModeRTEFloat{width}" for width in (16, 32, 64))
        for target, has in [("vulkan1.2", False), (f"vulkan1.2,{controls}", True)]:
            self.compile(wgsl(), target, "--passes", "add-float-controls=rte32")
            self.assertEqual("RoundingModeRTE" in support.disassemble(self.out), has)

    def test_special_values_are_preserved_at_the_targets_widths(self):
        for listed, widths in [("", []), (",shaderSignedZeroInfNanPreserveFloat32", ["32"])]:
            passes = "add-float-controls=signed-zero-inf-nan"
            self.compile(wgsl(), f"vulkan1.2{listed}", "--passes", passes)
            lines = support.disassemble(self.out).splitlines()
            modes = [line.split()[-1] for line in lines if "InfNanPreserve " in line]
            self.assertEqual(modes, widths)

    def test_spelling(self):
        self.compile(NEEDS[0][0], "Vulkan1.2, shaderfloat16,samplerAnisotropy")
        for target, words in [
            ("vulkan1.2,shaderFlaot16", 'did you mean "shaderFloat16"'),
            ("vulkan1.2,VK_SUBGROUP_FEATURE_BALOT_BIT", "VK_SUBGROUP_FEATURE_BALLOT_BIT"),
            ("vulkan1.0,VK_SUBGROUP_FEATURE_BASIC_BIT", "needs vulkan1.1"),
            ("vulkan1.1,vulkan1.2", "only one version"),
            ("vulkan1.9", "vulkan1.0 to vulkan1.4"),
            ("shaderFloat16", "starts with"),
            ("", "starts with"),
        ]:
            self.assertIn(words, self.compile(wgsl(), target, status=2))


if __name__ == "__main__":
    unittest.main()
