"""The manual's example program, as C and as C++, with the validation layer below."""

import unittest

import support
from support import SHADERMEND, run


class Example(support.TestCase):
    def test_it_prints_what_it_promises(self):
        for program in sorted(support.BUILD.glob("tests/bin/wgsl_example*")):
            with self.subTest(program.name):
                validating = {"VK_INSTANCE_LAYERS": support.VALIDATION_LAYER}
                result = run(SHADERMEND, "run", "--", program, env=validating)
                self.assertEqual(result.stdout, "3 6 9 12\n")
                self.assertNotRegex(result.stderr, "shadermend|VUID")

    def test_naming_the_layer_is_enough(self):
        result = run(
            support.BUILD / "tests/bin/wgsl_example", env={"VK_INSTANCE_LAYERS": support.LAYER}
        )
        self.assertEqual(result.stdout, "3 6 9 12\n")

    def test_without_the_layer_it_fails_at_the_device(self):
        result = run(support.BUILD / "tests/bin/wgsl_example", status=1)
        self.assertRegex(result.stderr, r"vkCreateDevice.* gave -7")


if __name__ == "__main__":
    unittest.main()
