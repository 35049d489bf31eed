"""`shadermend probe` on the driver in use."""

import json
import os
import shutil
import unittest

import support
from reproducers import ALL, DRIVERS, compile_file, driver, output_of

COMPUTE = {name: each for name, each in ALL.items() if each.is_in_probe()}
# A violation that gives wrong values on this driver, whatever the processor.
WRONG_VALUE = {
    "22.3.6": "unpack-half-constant",
    "26.2.3": "findmsb-from-float",
    "SwiftShader": "atan2-negative-zero",
    "NVIDIA 580": "i16-max-zero",
}[driver()]
PRELOAD = {
    "LD_PRELOAD": str(support.BUILD / "tests/lib/libfailing_child.so"),
    "ASAN_OPTIONS": "verify_asan_link_order=0",
}


def probe(*arguments, **options):
    return support.run(support.SHADERMEND, "probe", *arguments, **options)


class Probe(support.TestCase):
    def test_it_finds_exactly_the_known_faults(self):
        report = json.loads(probe("--json", env={"XDG_STATE_HOME": str(self.folder)}).stdout)
        found = {fault["name"]: fault for fault in report["faults"]}
        self.assertIn(report["device"]["driver"], DRIVERS[driver()])
        self.assertEqual(found.keys(), COMPUTE.keys())
        for name, reproducer in COMPUTE.items():
            with self.subTest(name):
                allowed = set()
                if reproducer.is_seen_here():
                    allowed.add("cured" if reproducer.header["Cure"] else "present")
                if not reproducer.is_seen_here() or reproducer.may_hide():
                    allowed.add("absent")
                if not reproducer.is_seen_here() and driver() == "SwiftShader":
                    allowed.add("untested")  # It has only 32-bit numbers.
                self.assertIn(found[name]["status"], allowed, found[name])
                if found[name]["status"] == "cured" and reproducer.is_cured_by_default():
                    self.assertIsNotNone(found[name]["rule"])
        self.assertEqual(list(self.folder.iterdir()), [], "it replaces the last run's record")

    def test_its_rule_cures_a_fault_that_the_database_misses(self):
        rules = self.folder / "rules.json"
        table = probe("--skip", "built-in", "-o", rules, WRONG_VALUE).stdout
        self.assertRegex(table, rf"{WRONG_VALUE} +violation +cured\n.*no rule applies")
        self.assertIn(rules.read_text(), table)
        support.run(support.SHADERMEND, "check", rules)

        command = ALL[WRONG_VALUE].build(self.folder)
        without = {"SHADERMEND": "1", "SHADERMEND_SKIP": "built-in"}
        self.assertNotEqual(output_of(command, **without), ALL[WRONG_VALUE].expected)
        cured = output_of(command, SHADERMEND_DATABASE=str(rules), **without)
        self.assertEqual(cured, ALL[WRONG_VALUE].expected)

        saved = rules.read_text()
        again = probe("--skip", "built-in", "--database", rules, "-o", rules, WRONG_VALUE).stdout
        self.assertRegex(again, rf"rule probed-\w+-{WRONG_VALUE} applies")
        self.assertEqual(rules.read_text(), saved, "a second probe erases the first one's rule")

    def test_its_rule_names_the_driver_that_ran(self):
        probe("--as-driver", "driver=mesa_radv", status=2)
        spoofing = {"SHADERMEND_AS_DRIVER": "driver=mesa_radv"}
        table = probe("--skip", "built-in", WRONG_VALUE, env=spoofing).stdout
        self.assertIn('"reproduced"', table)
        self.assertNotIn("mesa_radv", table)

    def test_the_callers_switches_do_not_hide_a_fault_or_its_cure(self):
        for variables in {"SHADERMEND": "1"}, {"SHADERMEND_DISABLE": "1"}:
            (fault,) = json.loads(probe("--json", WRONG_VALUE, env=variables).stdout)["faults"]
            self.assertEqual(fault["status"], "cured")

    @unittest.skipUnless(driver() == "22.3.6", "no reproducer aborts this driver")
    def test_it_survives_a_driver_that_aborts(self):
        self.assertIn("a crash (Aborted) instead of 20", probe("broadcast-first-float").stdout)

    def test_wrong_usage_and_a_missing_device_are_named(self):
        self.assertIn("unknown fault 'tan'", probe("tan", status=2).stderr)
        self.assertIn("no device 7", probe("--device", "7", status=1).stderr)
        self.assertIn("no device", probe(env={"VK_DRIVER_FILES": os.devnull}, status=1).stderr)

    def test_a_child_that_never_reaches_the_shader_is_an_error(self):
        causes = {
            "library": "status 127 before the shader was reached: error while loading shared",
            "crash": "a crash (Aborted) before the shader was reached",
            "silence": "status 0 before the shader was reached",
            "hang": "a hang before the shader was reached",
            "device": "vkCreateInstance returned -9",
            "layer": "the loader did not load the layer",
            "executable": "cannot start",
        }
        # The last failure removes the program, so a copy runs.
        (self.folder / "bin").mkdir()
        program = shutil.copy(support.SHADERMEND, self.folder / "bin")
        for name in "lib", "share":
            (self.folder / name).symlink_to(support.BUILD / name)
        rules = self.write("rules.json", "earlier findings")
        for failure, cause in causes.items():
            with self.subTest(failure):
                flags = "--timeout", 1 if failure == "hang" else 30, "-o", rules
                env = PRELOAD | {"CHILD_FAILURE": failure}
                result = support.run(program, "probe", *flags, WRONG_VALUE, env=env, status=1)
                self.assertIn(f"cannot probe {WRONG_VALUE}: ", result.stderr)
                self.assertIn(cause, result.stderr)
                self.assertEqual((result.stdout, rules.read_text()), ("", "earlier findings"))

    def test_nor_does_an_audit_blame_the_driver_for_such_a_child(self):
        module = compile_file(ALL[WRONG_VALUE].source, self.folder / "module.spv")
        for failure, cause in ("library", "ends (exit status 127)"), ("crash", "crashes (Aborted)"):
            with self.subTest(failure):
                env = PRELOAD | {"CHILD_FAILURE": failure}
                result = support.run(support.SHADERMEND, "audit", module, env=env, status=None)
                self.assertNotEqual(result.returncode, 0)
                self.assertIn(f"cannot open device 0: its process {cause}", result.stderr)
                self.assertNotIn("driver", result.stdout + result.stderr)


if __name__ == "__main__":
    print(f"driver: {driver()}")
    unittest.main()
