"""Rules that are switched off and name the program, which the search tries first."""

import json
import os
import unittest

import support
from bisecting import (
    ABS,
    BOTH,
    GAME,
    NEGATE,
    SCENE,
    WITH_FAULT,
    TestCase,
    bits,
    count_runs,
    game,
    ran,
)

SKY = "game-sky-children-of-the-light"


def switches(*ids):
    return [{"id": name, "enabled": True} for name in ids]


def rules_of(result):
    return json.loads(result.stdout)["rules"]


class BuiltIn(TestCase):
    def scene(self, name):
        """The driver drops discards, so the second tile covers the first."""
        (self.folder / name).symlink_to(SCENE)
        shaders = *self.stage(), self.tile(0, "0.2"), self.tile(1, "0.6")
        look = '"$@" | grep -q "333333 999999"'
        return WITH_FAULT, "discard-dropped", "sh", "-c", look, "sh", self.folder / name, *shaders

    def test_a_game_by_its_executable(self):
        command = self.scene("Sky.exe")
        result = self.bisect("--", *command)
        self.assertIn(f"run 2: with {SKY} switched on", result.stderr)
        self.assertIn("kill-to-demote changes what a shader means", result.stderr)
        self.assertEqual((rules_of(result), count_runs(result)), (switches(SKY), 4))
        self.assertEqual(len(self.mend(result.stdout, *command, skip="")), 2)

    def test_a_game_by_its_application_name(self):
        shader = self.shader("guilty", "max(5.0 - float(a[i]), 0.0)")
        program = GAME, "--application", "DOOMTheDarkAges", f"{shader}={bits(0)}"
        command = WITH_FAULT, "fmax-constant-zero", *program
        result = self.bisect("--", *command)
        self.assertEqual(rules_of(result), switches("game-doom-the-dark-ages"))
        self.assertEqual(len(self.mend(result.stdout, *command, skip="")), 1)

    def test_a_person_is_asked_about_it_first(self):
        result = self.bisect("--ask", "--", *self.scene("Sky.exe"), stdin="bad\ngood\n" * 2)
        self.assertEqual(rules_of(result), switches(SKY))

    def test_where_it_would_not_apply_it_is_not_tried(self):
        sky, other = self.scene("Sky.exe"), self.scene("Sea.exe")
        for arguments in (
            ("--", *other),
            ("--skip", "built-in", "--", *sky),
            ("--only", "none", "--", *sky),
            ("--as-driver", "driver=intel_open_source_mesa", "--", *sky),
        ):
            result = self.bisect("--ask", *arguments, stdin="bad\nquit\n", status=1)
            self.assertIn("run 2: with safe", result.stderr)


class UsersOwn(TestCase):
    def setUp(self):
        super().setUp()
        self.shaders = self.family(2, BOTH)
        off = {"enabled": False, "match": {"application": "Sky*"}}
        rules = [
            {"id": "idle", **off, "passes": "strip-names"},
            {"id": "zero/one", **off, "passes": ABS},
            {"id": "for-all", "enabled": False, "passes": ABS},
            {"id": "in-force", "match": {"application": "Sky*"}, "passes": NEGATE},
        ]
        self.rules = self.write(
            "home/.config/shadermend/rules.d/zzz.json", json.dumps({"rules": rules})
        ).parent

    def test_the_one_that_helps_is_picked(self):
        result = self.bisect(*game(self.shaders, ran(ABS), [GAME]))
        self.assertIn("run 2: with idle and zero/one switched on", result.stderr)
        self.assertEqual(rules_of(result), switches("zero/one"))

    def test_the_game_behind_a_launcher(self):
        launcher = support.SHADERMEND, "rewrite", "-o", self.folder / "out", self.shader("a", "1.0")
        program = "sh", "-c", f'{" ".join(map(str, launcher))}; "$@"', "sh", GAME
        result = self.bisect(*game(self.shaders, ran(ABS), program))
        self.assertEqual(rules_of(result), switches("zero/one"))

    def is_cured(self):
        """A launch in a session, or after it."""
        index = self.folder / "home/.local/state/shadermend/dumps/bisect/index.jsonl"
        env = {"SHADERMEND": "1"}
        if not (self.rules / "~bisect.json").exists():
            env["SHADERMEND_DUMP"] = str(index.parent)
        self.assertEqual(support.run(GAME, *self.shaders, env=env).stderr, "")
        return ABS in index.read_text()

    def test_a_session_and_the_file_that_it_leaves(self):
        result = self.bisect("start")
        while not result.stdout:
            result = self.bisect("good" if self.is_cured() else "bad")
        self.assertEqual(rules_of(result), switches("zero/one"))
        support.run("sh", "-c", result.stderr.partition("type: ")[2])
        self.assertEqual(len(os.listdir(self.rules)), 2)
        self.assertTrue(self.is_cured())

    def test_a_session_goes_on_if_none_helps(self):
        self.bisect("start")
        for _ in range(3):
            self.is_cured()
            self.bisect("bad")
        status = self.bisect("status").stdout
        self.assertRegex(status, "2 +bad .*switched on\n.*3 +bad +without .*\n.*4 +open +with safe")


if __name__ == "__main__":
    unittest.main()
