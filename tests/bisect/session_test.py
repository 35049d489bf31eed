"""`bisect start`, `good`, `bad` and `reset`, around a program that gets only SHADERMEND=1."""

import json
import unittest

import support
from bisecting import GAME, TestCase, hash_of, rule_of

ABS = "float-abs-bits"


class Session(TestCase):
    def setUp(self):
        super().setUp()
        self.shaders = self.family(5, "-abs(float(a[i] % mark))")
        self.rules = self.folder / "home/.config/shadermend/rules.d"
        self.dumps = self.folder / "home/.local/state/shadermend/dumps"

    def launch(self):
        """Whether the made-up fault of the fourth shader is cured."""
        self.assertEqual(support.run(GAME, *self.shaders, env={"SHADERMEND": "1"}).stderr, "")
        lines = (self.dumps / "bisect/index.jsonl").read_text().splitlines()
        passes = {entry["hash"]: entry["passes"] for entry in map(json.loads, lines)}
        return ABS in passes[hash_of(self.shaders[3])]

    def assert_nothing_is_left(self):
        self.assertEqual([*self.rules.iterdir(), *self.dumps.glob("*")], [])

    def test_from_start_to_the_rule(self):
        result = self.bisect("start")
        for _ in range(25):
            if result.stdout:
                break
            support.run(support.SHADERMEND, "check", self.rules)
            result = self.bisect("good" if self.launch() else "bad")

        rule = rule_of(result)
        self.assertEqual(rule["passes"], [ABS])
        self.assertEqual(rule["match"]["shader"], [hash_of(self.shaders[3])])
        self.assert_nothing_is_left()
        self.assertEqual((self.dumps.parent / "bisect-result.json").read_text(), result.stdout)

        support.run("sh", "-c", result.stderr.partition("type: ")[2])
        self.assertEqual((self.rules / f"{rule['id']}.json").read_text(), result.stdout)

    def test_a_trial_has_the_hash_that_the_first_release_stored(self):
        self.bisect("start")
        state, _ = json.loads((self.rules / "~bisect.json").read_text())["rules"]
        self.assertEqual(state["why"], "open:609b7de07bdebb0a")

    def test_reset(self):
        self.bisect("start")
        self.launch()
        self.bisect("bad")
        self.assertIn("under way", self.bisect("start", status=1).stderr)
        self.assertIn("under way", self.bisect("--", "false", status=1).stderr)
        self.assertIn("bisect reset", support.run(support.SHADERMEND, "doctor").stdout)
        self.bisect("reset")
        self.assert_nothing_is_left()
        self.bisect("reset")
        self.assertIn("no bisection is under way", self.bisect("good", status=1).stderr)

    def test_an_answer_needs_a_launch_under_the_layer(self):
        self.bisect("start")
        support.run(GAME, *self.shaders)
        self.assertIn("no shader has reached the layer", self.bisect("bad", status=1).stderr)
        self.launch()
        self.assertIn("run 2: with safe", self.bisect("bad").stderr)

    def test_a_program_that_works_ends_it(self):
        self.bisect("start")
        self.launch()
        self.assertIn("nothing to find", self.bisect("good", status=1).stderr)
        self.assert_nothing_is_left()

    def test_a_damaged_state_is_named(self):
        self.bisect("start")
        (state,) = self.rules.iterdir()
        state.write_text(state.read_text().replace("open:", "shut:"))
        self.assertIn(f"{state} is damaged", self.bisect("good", status=1).stderr)
        self.bisect("reset")
        self.assert_nothing_is_left()


if __name__ == "__main__":
    unittest.main()
