"""The cures that need a pipeline, as the command line has them without one."""

import json
import unittest

import support
from support import SHADERMEND, run, shaders

GAIN = shaders.compute("x * gain", "layout(constant_id = 0) const float gain = 1.0;")

WAVE_SIZE = """#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout({size}) in;
layout(binding = 0) buffer Out {{ uint o; }};
void main() {{ o = gl_SubgroupSize; }}
"""


class Constants(shaders.TestCase):
    def setUp(self):
        super().setUp()
        self.module = self.glsl("gain.comp", GAIN)

    def test_the_pass_warns_and_bakes_no_default(self):
        result = self.rewrite("--passes", "freeze-spec-constants")
        self.assertIn("the specialization constants stay as they are", result.stderr)
        self.assertEqual(self.out.read_bytes(), self.module.read_bytes())

    def test_the_optimiser_warns_that_it_does(self):
        result = self.rewrite("--passes", "spirv-opt=--freeze-spec-const")
        self.assertIn("the specialization constants get their defaults", result.stderr)
        self.assertNotIn("OpSpecConstant", support.disassemble(self.out))


class Rules(shaders.TestCase):
    def test_the_size_that_is_read_is_capped_in_workgroups_of_32(self):
        """vkd3d-proton's fix for Empire of the Ants. Vulkan 1.3 gives the size by LocalSizeId."""
        match = {"executable": "Empire-Win64-Shipping.exe", "workgroup_size": 32}
        rule = {"id": "ants", "match": match, "passes": "subgroup-size-override=32"}
        flags = "--database", self.rules("ants.json", rule)
        for size, version, is_capped in (
            ("local_size_x = 8, local_size_y = 4", "vulkan1.1", True),
            ("local_size_x = 32", "vulkan1.3", True),
            ("local_size_x = 64", "vulkan1.1", False),
            ("local_size_x = 32, local_size_x_id = 0", "vulkan1.1", False),
        ):
            source = WAVE_SIZE.format(size=size)
            self.module = self.glsl("wave.comp", source, "--target-env", version)
            self.rewrite(*flags, "--as-app", "executable=Empire-Win64-Shipping.exe")
            self.assertEqual("UMin" in support.disassemble(self.out), is_capped, size)

    def test_check_names_each_mistake(self):
        for members, message in (
            ({"subgroups": {"size": 48}}, "a power of two"),
            ({"subgroups": {"size": 32, "varying": True}}, "cannot both"),
            ({"subgroups": {"unless_required": True}}, 'needs "size"'),
            ({"match": {"workgroup_size": 0}, "passes": "safe"}, "at least one invocation"),
            ({"match": {"workgroup_size": "8x0"}, "passes": "safe"}, "no workgroup size"),
            ({"match": {"workgroup_size": "8X0"}, "passes": "safe"}, "no workgroup size"),
            ({"match": {"workgroup_size": "1x2x3x4"}, "passes": "safe"}, "no workgroup size"),
            ({"match": {"workgroup_size": [8, 8, 1]}, "passes": "safe"}, 'as "8x8x1"'),
        ):
            rules = self.rules("bad.json", {"id": "a"} | members)
            self.assertIn(message, run(SHADERMEND, "check", rules, status=1).stderr)

    def test_explain_lists_the_subgroups_that_the_device_allows(self):
        rules = self.rules("a.json", {"id": "a", "subgroups": {"size": 32, "full": True}})
        command = SHADERMEND, "explain", "--json", "--database", rules, "--as-driver"
        plan = json.loads(run(*command, "vendor=0x1234").stdout)
        self.assertEqual(plan["subgroups"], ["size=32 full=true"])
        self.assertEqual(plan["enables"], ["computeFullSubgroups", "subgroupSizeControl"])

        lacking = run(*command, "vendor=0x1234,missing_features=computeFullSubgroups")
        self.assertEqual(json.loads(lacking.stdout)["subgroups"], [])
        self.assertIn("the device lacks computeFullSubgroups", lacking.stderr)


if __name__ == "__main__":
    unittest.main()
