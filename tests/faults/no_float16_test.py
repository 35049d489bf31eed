"""Lavapipe on a processor for which it has no shaderFloat16, as it is told that this one is."""

import json
import platform
import unittest

import halves
import support
from reproducers import ALL, driver, output_of

WITHOUT_F16C = {"GALLIUM_OVERRIDE_CPU_CAPS": "sse4.1"}
FAULTS = [name for name, each in ALL.items() if "F16C" in each.header["Observed"]]


class NoFloat16(support.TestCase):
    def test_each_fault_shows_and_is_cured(self):
        self.assertEqual(len(FAULTS), 3)
        for reproducer in (ALL[name] for name in FAULTS):
            with self.subTest(reproducer.name):
                command = reproducer.build(self.folder)
                self.assertNotEqual(output_of(command, **WITHOUT_F16C), reproducer.expected)
                cured = output_of(command, SHADERMEND="1", **WITHOUT_F16C)
                self.assertEqual(cured, reproducer.expected)

    def test_every_half_is_right(self):
        env = WITHOUT_F16C | {"SHADERMEND": "1"}
        output = support.run(support.RUN_SPIRV, *halves.arguments(self.folder), env=env).stdout
        self.assertEqual(halves.mistakes(output), [])

    @unittest.skipUnless(driver() == "22.3.6", "the others do not show it in probe's process")
    def test_probe_names_the_rule_even_where_a_shader_meets_two_faults(self):
        names = *FAULTS, "unpack-half-constant"
        report = support.run(support.SHADERMEND, "probe", "--json", *names, env=WITHOUT_F16C)
        self.assertEqual(
            [(fault["status"], fault["rule"]) for fault in json.loads(report.stdout)["faults"]],
            [("cured", "lavapipe-no-float16")] * 3 + [("cured", "lavapipe-unpack-half")],
        )


if __name__ == "__main__":
    if platform.machine() != "x86_64":
        support.skip("only x86 has F16C to switch off")
    unittest.main()
