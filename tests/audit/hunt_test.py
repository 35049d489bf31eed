"""`shadermend hunt` on planted faults, and `probe` on the folders that it writes."""

import json
import os
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

import support
from auditing import WITH_FAULT, build_reproducer, command, hunt
from support import shaders

FMAX = "fmax-magnitude"


def probe(*arguments: object, fault: str | None = None, status: int = 0) -> support.Result:
    return support.run(*command(*arguments, name="probe", fault=fault), status=status)


def statuses(*arguments: object, fault: str | None = None) -> list[str]:
    report = json.loads(probe("--json", *arguments, fault=fault).stdout)
    return [result["status"] for result in report["faults"]]


class Hunt(shaders.TestCase):
    def test_a_common_fault_is_listed_once_with_a_reproducer_and_a_cure(self):
        found = self.folder / "found"
        report = hunt("--programs", 20, "--seed", 2, "-o", found, fault=FMAX)
        (fault,) = report["faults"]
        self.assertEqual((fault["verdict"], fault["instruction"]), ("driver", "GLSL.std.450.FMax"))
        self.assertEqual((report["programs"], report["complete"]), (20, True))
        self.assertGreater(fault["times"], 1)
        self.assertGreater(report["skipped"], 0, "later programs are not steered away")

        reproducer = build_reproducer(found, fault)
        support.run(WITH_FAULT, FMAX, reproducer, status=1)
        support.run(reproducer, status=0)
        cured = hunt("--programs", 10, "--seed", 2, "--database", found / "fix.json", fault=FMAX)
        self.assertEqual(cured["faults"], [])

    def test_a_seed_gives_the_same_faults_again(self):
        first, again, other = (
            hunt("--programs", 6, "--seed", seed, fault=FMAX)["faults"] for seed in (1, 1, 2)
        )
        self.assertEqual(first, again)
        self.assertNotEqual(first[0]["hash"], other[0]["hash"])

    def test_a_crash_is_a_finding_and_the_hunt_goes_on(self):
        report = hunt("--programs", 25, fault="crash")
        (fault,) = report["faults"]
        self.assertIn("the driver crashes", fault["why"])
        self.assertEqual(fault["instruction"], "GLSL.std.450.Trunc")
        self.assertEqual(report["programs"], 25)

    def test_a_hang_that_comes_of_a_wrong_result_is_no_second_fault(self):
        (fault,) = hunt("--programs", 30, "--seed", 7, fault="iadd-negative-constant")["faults"]
        self.assertRegex(fault["why"], r"OpIAdd %\d+ gives")
        self.assertGreater(fault["times"], 1)

    def test_the_users_shaders_are_varied_and_a_bad_file_costs_a_line(self):
        source = """#version 450
            layout(binding = 0) uniform sampler2D picture;
            layout(location = 0) in vec2 place;
            layout(location = 0) out vec4 colour;
            void main() { colour = texture(picture, place * 0.5) * 2.0 + place.x; }"""
        inputs = self.glsl("a.frag", source), self.write("broken.spv", "not a module")
        words = command("--json", "--programs", 12, *inputs, name="hunt", fault="sample-swizzle")
        result = support.run(*words, status=1)
        (fault,) = json.loads(result.stdout)["faults"]
        self.assertEqual(fault["instruction"], "OpImageSampleImplicitLod")
        self.assertEqual(result.stderr.count("broken.spv"), 1)

    def test_an_interrupt_keeps_the_findings(self):
        found = self.folder / "found"
        words = command("--json", "--seconds=100", "--seed=2", "-o", found, name="hunt", fault=FMAX)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(words, text=True, **pipes) as process:
            next(line for line in process.stderr if "1 fault found" in line)
            below_with_fault = Path(f"/proc/{process.pid}/task/{process.pid}/children")
            os.kill(int(below_with_fault.read_text()), signal.SIGINT)
            report = json.loads(process.communicate()[0])
        self.assertEqual((process.returncode, report["complete"]), (0, False))
        self.assertEqual(report["faults"][0]["instruction"], "GLSL.std.450.FMax")
        self.assertIn("GLSL.std.450.FMax", (found / "fix.json").read_text())

    def test_wrong_usage_is_named(self):
        for flag in "--seconds", "--programs":
            self.assertIn(flag, support.run(*command(flag, 0, name="hunt"), status=2).stderr)
        result = support.run(*command("--device", 7, name="hunt"), status=1)
        self.assertIn("no device 7", result.stderr)


class Probe(support.TestCase):
    def found_by_hunt(self, fault: str = FMAX, programs: int = 4, seed: int = 2) -> Path:
        found = self.folder / "found"
        (listed,) = hunt("--programs", programs, "--seed", seed, "-o", found, fault=fault)["faults"]
        return found / listed["hash"]

    def test_a_fault_is_tried_again_on_another_driver(self):
        found, rules = self.found_by_hunt().parent, self.folder / "rules.json"
        self.assertEqual(statuses(found), ["absent"])
        self.assertEqual(statuses("-o", rules, found, fault=FMAX), ["cured"])
        self.assertIn("rule probed-", probe("--database", rules, found, fault=FMAX).stdout)

    def test_a_crash_is_tried_again(self):
        report = self.found_by_hunt("crash", 20, 0)
        self.assertEqual(statuses(report), ["absent"])
        self.assertEqual(statuses(report, fault="crash"), ["cured"])

    def test_a_file_as_an_editor_saves_it(self):
        stored = self.found_by_hunt() / "fault.json"
        stored.write_bytes(b"\xef\xbb\xbf" + stored.read_bytes().replace(b"\n", b"\r\n"))
        self.assertEqual(statuses(stored.parent, fault=FMAX), ["cured"])

    def test_damage_is_named_and_does_not_pass_for_a_mended_driver(self):
        report = self.found_by_hunt()
        text = (report / "fault.json").read_text()
        damages = [
            ("fault.json", None, r"cannot read .*fault\.json"),
            ("reduced.spv", None, r"fault\.json:4: cannot read reduced\.spv"),
            ("reduced.spv", "junk", r"fault\.json:4: reduced\.spv"),
            ("fault.json", text[:60], r"fault\.json:\d+: "),
            ("fault.json", text.replace('"format": 1', '"format": 2'), "reads format 1"),
            ("fault.json", text.replace('"reduced', '"../reduced'), "a file beside this one"),
            ("fault.json", text.replace('"cure": "', '"cure": "un'), "unknown pass"),
        ]
        for name, contents, message in damages:
            with self.subTest(message):
                copy = Path(shutil.copytree(report, report.with_name("copy"), dirs_exist_ok=True))
                (copy / name).unlink()
                if contents:
                    (copy / name).write_text(contents)
                result = probe(report.parent, fault=FMAX, status=1)
                self.assertRegex(result.stderr, message)
                self.assertIn("0 absent, 1 cured", result.stdout)

    def test_a_folder_without_faults_says_so(self):
        self.assertIn("holds no fault", probe(self.folder).stderr)


if __name__ == "__main__":
    unittest.main()
