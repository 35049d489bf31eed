"""The variables that turn the layer on and off, judged by a real fault.

The current lavapipe is free of it, so both stacks' loaders get Debian's.
"""

import os
import platform
import unittest

import support
from reproducers import ALL, driver, output_of

REPRODUCER = ALL["unpack-half-constant"]
FAULTY = support.words("1.0 0.0 1.0 0.5")
SWITCHES = [{"SHADERMEND": "1"}, {"VK_INSTANCE_LAYERS": support.LAYER}]


class Switches(support.TestCase):
    def setUp(self):
        super().setUp()
        self.command = REPRODUCER.build(self.folder)

    def test_the_fault_shows_while_the_layer_is_only_installed(self):
        self.assertEqual(output_of(self.command), FAULTY)

    def test_each_switch_alone_cures_it(self):
        for switch in SWITCHES:
            with self.subTest(switch):
                self.assertEqual(output_of(self.command, **switch), REPRODUCER.expected)

    def test_the_off_switch_brings_it_back(self):
        for switch in [*SWITCHES, SWITCHES[0] | SWITCHES[1]]:
            with self.subTest(switch):
                self.assertEqual(output_of(self.command, SHADERMEND_DISABLE="1", **switch), FAULTY)

    def test_skipping_the_pass_brings_it_back(self):
        output = output_of(self.command, SHADERMEND="1", SHADERMEND_SKIP="scalarize-unpack-half")
        self.assertEqual(output, FAULTY)

    def test_the_manuals_polyfill_cures_it_without_the_pass(self):
        rule = support.SOURCE / "docs/examples/unpack-half.json"
        support.run(support.SHADERMEND, "check", rule)
        for skipped in ["scalarize-unpack-half", "built-in"]:
            variables = {"SHADERMEND_SKIP": skipped, "SHADERMEND_DATABASE": str(rule)}
            output = output_of(self.command, SHADERMEND="1", **variables)
            self.assertEqual(output, REPRODUCER.expected)


if __name__ == "__main__":
    os.environ["VK_DRIVER_FILES"] = f"/usr/share/vulkan/icd.d/lvp_icd.{platform.machine()}.json"
    if driver() != "22.3.6":
        support.skip("the system's lavapipe is not 22.3.6")
    unittest.main()
