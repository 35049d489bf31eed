"""Bisecting real faults of Debian's lavapipe, with the built-in rules skipped."""

import json
import unittest

import support
from bisecting import GAME, TestCase, bits, count_runs, hash_of, rule_of

UNAIDED = "--skip", "built-in", "--"


class Faults(TestCase):
    def wrong_value(self):
        return self.shader("half", "unpackHalf2x16(0x38003c00u).y")

    def test_a_wrong_value_in_one_of_200_shaders(self):
        guilty = self.wrong_value()
        # They use the same instruction, so that nothing but a run tells them apart.
        others = self.family(199, "-abs(unpackHalf2x16(a[i] % mark).y)")
        command = GAME, *others[:120], f"{guilty}={bits(0.5)}", *others[120:]
        support.run(*command, status=1)

        result = self.bisect(*UNAIDED, *command)
        rule = rule_of(result)
        self.assertEqual(rule["passes"], ["scalarize-unpack-half"])
        self.assertEqual(rule["match"], {"driver": "mesa_llvmpipe", "shader": [hash_of(guilty)]})
        self.assertLessEqual(count_runs(result), 25)
        self.assertEqual(self.mend(result.stdout, *command), [hash_of(guilty)])

    def test_a_driver_abort(self):
        guilty = self.shader("abort", "2.0 * subgroupBroadcastFirst(float(a[i]))")
        command = GAME, *self.family(3, "-float(a[i] % mark)"), f"{guilty}={bits(20)}"

        result = self.bisect(*UNAIDED, *command)
        self.assertIn("run 1 is bad (Aborted)", result.stderr)
        self.assertEqual(rule_of(result)["passes"], ["broadcast-first-shuffle"])
        self.assertEqual(self.mend(result.stdout, *command), [hash_of(guilty)])

    def test_only_lets_the_trial_through(self):
        command = GAME, f"{self.wrong_value()}={bits(0.5)}"
        result = self.bisect("--", *command, env={"SHADERMEND_ONLY": "none"})
        self.assertEqual(rule_of(result)["passes"], ["scalarize-unpack-half"])

    def test_a_built_in_rule_that_a_program_cannot_bear(self):
        """This program relies on the driver's wrong value."""
        command = GAME, f"{self.wrong_value()}={bits(0)}"
        result = self.bisect("--", *command)
        self.assertEqual(rule_of(result)["skip"], ["scalarize-unpack-half"])
        self.assertIn("lavapipe-unpack-half", rule_of(result)["why"])
        self.assertEqual(self.mend(result.stdout, *command, skip=""), [])

    def test_a_replacement_that_breaks_a_program(self):
        right, wrong = self.shader("right", "float(a[i])"), self.shader("wrong", "float(a[i + 1])")
        rules = [
            {"id": "harmless", "hide": "VK_EXT_mesh_shader"},
            {"id": "stale", "replace": {hash_of(right): str(wrong)}},
        ]
        database = self.write("rules.d/mine.json", json.dumps({"rules": rules}))
        command = GAME, f"{right}={bits(10)}"

        result = self.bisect("--database", database, "--", *command)
        self.assertEqual(rule_of(result)["skip"], ["stale"])
        self.assertEqual(self.mend(result.stdout, *command), [])

    def test_subgroups_that_break_a_program(self):
        """Lavapipe has one size of subgroup, so the log stands in for the picture."""
        rules = [
            {"id": "harmless", "match": {"stage": "vertex"}, "subgroups": {"varying": True}},
            {"id": "waves", "match": {"workgroup_size": 4}, "subgroups": {"varying": True}},
        ]
        database = self.write("rules.d/mine.json", json.dumps({"rules": rules}))
        look = '! SHADERMEND_LOG=info "$@" 2>&1 | grep -q "gets subgroups"'
        command = "sh", "-c", look, "sh", GAME, f"{self.shader('a', 'float(a[i])')}={bits(10)}"

        result = self.bisect("--database", database, "--", *command)
        self.assertEqual(rule_of(result)["skip"], ["waves"])
        self.assertEqual(self.mend(result.stdout, *command), [])


if __name__ == "__main__":
    unittest.main()
