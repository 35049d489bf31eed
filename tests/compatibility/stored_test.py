"""The files in format-*/ are as a release read and wrote them, and are never edited.

Each release has a class, which inherits the tests of the one before, gives them its own values, and
adds tests for its new kinds of file. Its shaders write one number, and are run on x = 2.
"""

import contextlib
import json
import shutil
import unittest
from pathlib import Path

from support import SHADERMEND, TestCase, run, shaders

HERE = Path(__file__).parent


def json_of(command, *arguments, status=0):
    return json.loads(run(SHADERMEND, command, "--json", *arguments, status=status).stdout)


class Release010(TestCase):
    NEGATE, ABS, NEGATED_ABS = "06900a01b13a6555", "3168a4237bd5be34", "329085c84b02e15e"

    stored = HERE / "format-1"
    found = HERE / "fault-format-1"
    checked = "rules/game.json", "vocabulary.json"
    driver, program = "driver=mesa_radv,version=25.2.8", "executable=game.exe"
    plan = {
        "rules": {"every-action"},
        "passes": {"float-negate-bits", "f16-io"},
        "hide": {"VK_EXT_graphics_pipeline_library", "shaderInt64"},
    }
    under_rules = {NEGATE: 3 * 2, ABS: 7 * 2}
    replaced = {NEGATE: 3 * 2, ABS: 4 * 2, NEGATED_ABS: 5 * 2}
    verdicts = dict.fromkeys([NEGATE, ABS, NEGATED_ABS, "55cd35bc8a5ac8b7"], "agrees")

    def result_of(self, shader, *flags):
        original, mended = self.stored / f"dump/{shader}.spv", self.folder / "mended.spv"
        self.assertEqual(run(SHADERMEND, "rewrite", *flags, original, "-o", mended).stderr, "")
        return float(run(*shaders.run_command(mended)).stdout)

    def assert_results(self, expected, *flags):
        self.assertEqual({shader: self.result_of(shader, *flags) for shader in expected}, expected)

    def test_check_finds_no_mistake(self):
        files = [self.stored / name for name in self.checked]
        self.assertEqual(
            run(SHADERMEND, "check", *files, *self.stored.glob("replace/*")).stderr, ""
        )

    def test_rule_file(self):
        identity = "--as-driver", self.driver, "--as-app", self.program
        flags = "--database", self.stored / "rules", *identity
        plan = json_of("explain", *flags)
        # A later release may have further built-in rules for this driver.
        for key, names in self.plan.items():
            self.assertLessEqual(names, set(plan[key]), key)
        self.assertCountEqual(plan["hide"], self.plan["hide"])
        self.assertNotIn("amd-mesa-float-sign", plan["rules"])
        self.assertIn("every-condition", [rule["id"] for rule in plan["verdicts"]])
        self.assert_results(self.under_rules, *flags)

    def test_replacement_folder(self):
        self.assert_results(self.replaced, "--replace", self.stored / "replace")

    def test_dump_as_replacement_folder(self):
        self.assert_results({self.NEGATE: -2}, "--replace", self.stored / "dump")

    def test_audit_of_the_dump(self):
        audit = json_of("audit", "--skip", "built-in", self.stored / "dump", status=None)
        self.assertTrue(audit["complete"])
        self.assertEqual({s["hash"]: s["verdict"] for s in audit["shaders"]}, self.verdicts)

    def test_report_from_the_dump(self):
        dump = self.stored / "dump"
        last_lines = {entry["hash"]: entry for entry in shaders.index_of(dump)}
        self.assertCountEqual(last_lines, self.verdicts)
        for shader, entry in last_lines.items():
            report = self.folder / shader
            run(SHADERMEND, "report", dump, shader, "-o", report)
            self.assertEqual(json.loads((report / "identity.json").read_text()), entry)
            if entry["status"] == "changed":
                mended = dump / f"{shader}.mended.spv"
                self.assertEqual((report / "mended.spv").read_bytes(), mended.read_bytes())

    def test_fault_of_lavapipe_22(self):
        (fault,) = json_of("probe", self.found)["faults"]
        self.assertEqual((fault["status"], fault["rule"]), ("cured", "lavapipe-unpack-half"))


class Release020(Release010):
    NEGATE, ABS_PLUS_ONE, PLUS_FIVE = "0e9c0a69713246f0", "37f4829f33ecd347", "0a90b2a483d5a624"
    # It shows lavapipe's fault only under the value that specializations.jsonl holds.
    UNPACK = "c1e3003b40a8f3ca"
    WGSL, BROKEN_WGSL = "46b63578be8649e6", "f9abc25a827e4541"

    stored = HERE / "format-1-0.2.0"
    found = stored / "found"
    checked = "rules/game.json", "pyroveil/pyroveil.json", "found/fix.json"
    driver = (
        "driver=mesa_radv,version=25.2.8,device_id=0x73bf,device_name=AMD Radeon,os=linux,"
        "driver_info=Mesa 25.2.8,missing_features=shaderInt8,maxImageDimension1D=16384,"
        "maxComputeSharedMemorySize=65536,maxComputeWorkGroupInvocations=1024"
    )
    program = (
        "executable=game.exe,application=Game,application_version=1.2.3,engine=vkd3d,"
        "engine_version=2.14,steam_app_id=10,process_bits=64"
    )
    plan = {
        "rules": {"every-condition", "every-action", "wave-size", "one-shader"},
        "passes": {"scalar-length", "clamp-tess-factors", "f16-io"},
        "hide": {"VK_EXT_mesh_shader", "shaderInt64"},
        "polyfills": {"OpSNegate", "OpGroupNonUniformFAdd", "FrontFacing"},
        "subgroups": {"size=64 full=true varying=false unless_required=true"},
    }
    under_rules = {NEGATE: 8 * 2, ABS_PLUS_ONE: 7 * 2 + 1, PLUS_FIVE: 5 * 2, UNPACK: 6 * 2}
    replaced = {NEGATE: 3 * 2, ABS_PLUS_ONE: 4 * 2, PLUS_FIVE: 5 * 2, UNPACK: 6 * 2}
    verdicts = dict.fromkeys([NEGATE, ABS_PLUS_ONE, PLUS_FIVE, WGSL], "agrees") | {
        UNPACK: "driver",
        BROKEN_WGSL: "program",
    }

    def test_rule_that_an_audit_wrote(self):
        flags = "--skip", "built-in", "--database", self.found / "fix.json", "--dump", self.folder
        command = shaders.run_command(self.stored / f"dump/{self.UNPACK}.spv")
        run(SHADERMEND, "run", *flags, "--", *command)
        self.assertEqual(shaders.index_of(self.folder)[0]["passes"], ["scalarize-unpack-half"])

    def test_pyroveil_file_with_its_cache(self):
        flags = "--database", self.stored / "pyroveil/pyroveil.json"
        self.assert_results({self.NEGATE: 9 * 2, self.PLUS_FIVE: 2 + 5}, *flags)
        self.assertEqual(json_of("explain", *flags)["hide"], ["VK_NV_raw_access_chains"])

    def test_settings_file_in_the_working_folder(self):
        game = shutil.copytree(self.stored, self.folder / "game")
        with contextlib.chdir(game):
            command = shaders.run_command(game / f"dump/{self.NEGATE}.spv")
            result = run(*command, env={"SHADERMEND": "1"})
            plan = json_of("explain")
        self.assertEqual((float(result.stdout), result.stderr), (3 * 2, ""))
        self.assertEqual(plan["rules"], ["pyroveil-1", "every-action", "wave-size"])
        self.assertIn("strip-relaxed-precision", plan["passes"])
        self.assertNotIn("mask-shift", plan["passes"])
        self.assertEqual(
            [line["hash"] for line in shaders.index_of(game / "new-dump")], [self.NEGATE]
        )
        log = (game / "shadermend.log").read_text()
        self.assertIn("shadermend: info:", log)
        self.assertNotRegex(log, "shadermend: (warn|error):")


class Releases(unittest.TestCase):
    def test_each_stored_folder_has_its_class(self):
        classes = [value for value in globals().values() if isinstance(value, type)]
        tested = [each.stored for each in classes if issubclass(each, Release010)]
        self.assertCountEqual(tested, HERE.glob("format-*"))


if __name__ == "__main__":
    unittest.main()
