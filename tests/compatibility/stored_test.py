"""The files in *format-1/ are as a release read and wrote them, and are never edited."""

import json
import unittest
from pathlib import Path

from support import SHADERMEND, TestCase, run, shaders

STORED = Path(__file__).with_name("format-1")
GAME = "--as-driver", "driver=mesa_radv,version=25.2.8", "--as-app", "executable=game.exe"

# The dump's SPIR-V shaders, by what they compute.
NEGATE, ABS, NEGATED_ABS = "06900a01b13a6555", "3168a4237bd5be34", "329085c84b02e15e"


class Stored(TestCase):
    def result_for_two(self, shader, *flags):
        mended = self.folder / "mended.spv"
        result = run(SHADERMEND, "rewrite", *flags, STORED / f"dump/{shader}.spv", "-o", mended)
        self.assertEqual(result.stderr, "")
        return float(run(*shaders.run_command(mended)).stdout)

    def test_rule_file(self):
        result = run(SHADERMEND, "check", STORED / "rules/game.json")
        self.assertEqual(result.stderr, "")

        flags = "--database", STORED / "rules", *GAME
        plan = json.loads(run(SHADERMEND, "explain", "--json", *flags).stdout)
        self.assertIn("every-action", plan["rules"])
        self.assertNotIn("amd-mesa-float-sign", plan["rules"])
        self.assertIn("every-condition", [rule["id"] for rule in plan["verdicts"]])
        self.assertLessEqual({"float-negate-bits", "f16-io"}, set(plan["passes"]))
        self.assertCountEqual(plan["hide"], ["VK_EXT_graphics_pipeline_library", "shaderInt64"])
        self.assertEqual(self.result_for_two(NEGATE, *flags), 3 * 2)
        self.assertEqual(self.result_for_two(ABS, *flags), 7 * 2)

    def test_every_feature_instruction_capability_and_driver(self):
        result = run(SHADERMEND, "check", STORED / "vocabulary.json")
        self.assertEqual(result.stderr, "")

    def test_replacement_folder(self):
        for shader, factor in (NEGATE, 3), (ABS, 4), (NEGATED_ABS, 5):
            result = self.result_for_two(shader, "--replace", STORED / "replace")
            self.assertEqual(result, factor * 2)

    def test_dump(self):
        dump = STORED / "dump"
        entries = shaders.index_of(dump)
        self.assertEqual(len(entries), 4)
        for entry in entries:
            report = self.folder / entry["hash"]
            run(SHADERMEND, "report", dump, entry["hash"], "-o", report)
            mended = dump / f"{entry['hash']}.mended.spv"
            self.assertEqual((report / "mended.spv").read_bytes(), mended.read_bytes())
            self.assertEqual(json.loads((report / "identity.json").read_text()), entry)

    def test_fault_of_lavapipe_22(self):
        result = run(SHADERMEND, "probe", "--json", STORED.with_name("fault-format-1"))
        (fault,) = json.loads(result.stdout)["faults"]
        self.assertEqual((fault["status"], fault["rule"]), ("cured", "lavapipe-unpack-half"))

    def test_dump_as_replacement_folder(self):
        self.assertEqual(self.result_for_two(NEGATE, "--replace", STORED / "dump"), -2)


if __name__ == "__main__":
    unittest.main()
