"""`bisect start`, `good`, `bad` and `reset`, around a program that gets only SHADERMEND=1."""

import json
import os
import unittest

import support
from bisecting import ABS, GAME, TestCase, hash_of, rule_of

STEAM = "com.valvesoftware.Steam"


class Session(TestCase):
    def setUp(self):
        super().setUp()
        self.shaders = self.family(5, "-abs(float(a[i] % mark))")
        self.rules = self.folder / "home/.config/shadermend/rules.d"
        self.dumps = self.folder / "home/.local/state/shadermend/dumps"
        self.env = {"SHADERMEND": "1"}

    def launch(self):
        """Whether the made-up fault of the fourth shader is cured."""
        self.assertEqual(support.run(GAME, *self.shaders, env=self.env).stderr, "")
        lines = (self.dumps / "bisect/index.jsonl").read_text().splitlines()
        passes = {entry["hash"]: entry["passes"] for entry in map(json.loads, lines)}
        return ABS in passes[hash_of(self.shaders[3])]

    def assert_nothing_is_left(self):
        self.assertEqual([*self.rules.iterdir(), *self.dumps.glob("*")], [])

    def answer_to_the_end(self):
        for _ in range(25):
            support.run(support.SHADERMEND, "check", self.rules)
            result = self.bisect("good" if self.launch() else "bad")
            if result.stdout:
                break
        self.assertEqual(rule_of(result)["match"]["shader"], [hash_of(self.shaders[3])])
        return result

    def test_from_start_to_the_rule(self):
        self.assertIn("SHADERMEND_LIVE=1", self.bisect("start").stderr)
        result = self.answer_to_the_end()
        rule = rule_of(result)
        self.assertEqual(rule["passes"], [ABS])
        self.assert_nothing_is_left()
        self.assertEqual((self.dumps.parent / "bisect-result.json").read_text(), result.stdout)

        support.run("sh", "-c", result.stderr.partition("type: ")[2])
        self.assertEqual((self.rules / f"{rule['id']}.json").read_text(), result.stdout)

    def test_a_trial_has_the_hash_that_the_first_release_stored(self):
        self.bisect("start")
        state, _ = json.loads((self.rules / "~bisect.json").read_text())["rules"]
        self.assertEqual(state["why"], "open:609b7de07bdebb0a")

    def test_a_session_of_the_first_release_goes_on(self):
        """Its layer names no rule in the index."""
        self.bisect("start")
        self.launch()
        index = self.dumps / "bisect/index.jsonl"
        lines = [json.loads(line) for line in index.read_text().splitlines()]
        for line in lines:
            del line["dump_rule"]
        index.write_text("".join(json.dumps(line) + "\n" for line in lines))
        self.assertIn("run 2: with safe", self.bisect("bad").stderr)

    def test_lines_of_the_step_before_do_not_count(self):
        """A program that is left running adds them."""
        self.bisect("start")
        self.launch()
        index = self.dumps / "bisect/index.jsonl"
        lines = index.read_text()
        self.bisect("bad")
        index.write_text(lines)
        self.assertIn("no shader has reached the layer", self.bisect("good", status=1).stderr)

    def test_undo_and_status(self):
        self.assertIn("no bisection is under way", self.bisect("status", status=1).stderr)
        self.bisect("start")
        self.assertIn("no answer to take back", self.bisect("undo", status=1).stderr)
        self.launch()
        self.bisect("bad")
        self.launch()
        self.bisect("bad")
        self.assertRegex(self.bisect("status").stdout, r"run 2 +bad +with safe\nrun 3 +open ")
        self.assertIn("run 2: with safe", self.bisect("undo").stderr)
        self.assertIn("no shader has reached", self.bisect("good", status=1).stderr)
        self.assertIn("run 7 has no answer", self.bisect("undo", "7", status=1).stderr)

        found = self.answer_to_the_end().stdout
        self.assertIn("has ended", self.bisect("status").stdout)
        self.assertIn("as the finished rule", self.bisect("undo").stderr)
        self.assertEqual(self.answer_to_the_end().stdout, found)
        self.assertIn("run 1: as things are", self.bisect("undo", "1").stderr)

    def test_a_contradiction_can_be_taken_back(self):
        self.bisect("start")
        for _ in range(25):
            is_cured = self.launch()
            if "as the finished rule" in self.bisect("status").stdout:
                break
            self.bisect("good" if is_cured else "bad")
        self.bisect("undo")
        self.launch()
        self.assertIn("run 1 was bad and", self.bisect("good", status=1).stderr)
        self.assert_nothing_is_left()
        self.bisect("undo")
        self.answer_to_the_end()

    def test_a_skip_needs_no_launch(self):
        self.bisect("start")
        self.assertIn("run 2: as things are", self.bisect("skip").stderr)
        self.answer_to_the_end()

    def test_a_flatpak(self):
        for application, configuration in ("org.example.Game", "config"), (STEAM, ".config"):
            self.assertIn(
                "flatpak list", self.bisect("start", "--flatpak", application, status=1).stderr
            )
            folder = self.folder / "home/.var/app" / application
            folder.mkdir(parents=True)
            self.env["XDG_CONFIG_HOME"] = str(folder / configuration)
            self.env["XDG_STATE_HOME"] = str(folder / ".local/state")
            self.rules = folder / configuration / "shadermend/rules.d"
            self.dumps = folder / ".local/state/shadermend/dumps"

            self.bisect("--flatpak", application, "start")
            self.assertIn("under way", self.bisect("start", status=1).stderr)
            self.assertIn(application, self.bisect("status").stdout)
            doctor = support.run(support.SHADERMEND, "doctor").stdout
            self.assertIn(f"so {application} gets its trial", doctor)
            result = self.answer_to_the_end()
            support.run("sh", "-c", result.stderr.partition("type: ")[2])
            self.assertEqual(os.listdir(self.rules), [f"{rule_of(result)['id']}.json"])
        self.assertFalse((self.folder / "home/.config").exists())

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
