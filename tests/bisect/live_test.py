"""Sessions with a program that is launched once, in live mode."""

import json
import os
import shutil
import subprocess
import time
import unittest

from bisecting import SCENE, WITH_FAULT, TestCase, hash_of, rule_of

RIGHT, GLITCH = "333333", "999999"


class Live(TestCase):
    def setUp(self):
        super().setUp()
        os.environ.update(GALLIVM_PERF="nopt")
        # The fault makes floor(-0.5) 0 in place of -1. Only the second tile meets it.
        greys = [f"0.6 + 0.4 * floor({x} - gl_FragCoord.x)" for x in (1.75, 1.25, 3.75, 9.75)]
        self.tiles = [self.tile(column, grey) for column, grey in enumerate(greys)]
        self.picture = self.folder / "screen/picture"

    def launch(self, fault="floor-negative", scene=SCENE):
        self.picture.parent.mkdir()
        shaders = *self.stage(), *self.tiles[:3], "--unused", self.tiles[3]
        command = WITH_FAULT, fault, scene, "--loop", self.picture, *shaders
        env = {"SHADERMEND": "1", "SHADERMEND_LIVE": "1", "TMPDIR": str(self.folder)}
        self.program = subprocess.Popen(command, env=os.environ | env)
        self.addCleanup(self.quit)
        self.look()

    def quit(self):
        if self.picture.parent.exists():
            shutil.rmtree(self.picture.parent.rename(self.folder / "gone"))
        self.assertEqual(self.program.wait(), 0)

    def frame(self):
        self.assertIsNone(self.program.poll())
        time.sleep(0.01)
        return self.picture.read_text().split() if self.picture.exists() else ["0"]

    def look(self):
        """The second tile, in a frame that was begun after now."""
        first = int(self.frame()[0])
        while int((frame := self.frame())[0]) < first + 2:
            pass
        return frame[2]

    def answer_to_the_end(self, result, is_good):
        for _ in range(20):
            self.assertNotIn("launch the program, then", result.stderr)
            result = self.bisect("good" if is_good(self.look()) else "bad")
            if result.stdout:
                break
        return result

    def test_the_shader_and_then_the_cure(self):
        self.bisect("start", "--which")
        self.launch()
        self.assertEqual(self.look(), GLITCH)
        result = self.bisect("bad")
        self.assertIn("look at the running program", result.stderr)
        which = self.answer_to_the_end(result, lambda colour: colour != GLITCH)
        self.assertIn(hash_of(self.tiles[1]), which.stdout)

        cure = self.answer_to_the_end(self.bisect("start"), lambda colour: colour == RIGHT)
        self.assertEqual(rule_of(cure)["passes"], ["expand=GLSL.std.450.Floor"])
        self.assertIn(hash_of(self.tiles[1]), rule_of(cure)["why"])

    def test_a_known_cure_for_the_game_comes_first(self):
        (self.folder / "Sky.exe").symlink_to(SCENE)
        self.tiles = [self.tile(column, grey) for column, grey in enumerate(("0", "0.2", "1", "0"))]
        self.launch("discard-dropped", self.folder / "Sky.exe")
        cure = self.answer_to_the_end(self.bisect("start"), lambda colour: colour == RIGHT)
        self.assertEqual(rule_of(cure), {"id": "game-sky-children-of-the-light", "enabled": True})
        self.assertIn("done after 4 runs", cure.stderr)

    def test_a_step_without_a_hiding_rule_needs_a_launch(self):
        rules = {"rules": [{"id": "hiding", "hide": "VK_EXT_transform_feedback"}]}
        self.write("home/.config/shadermend/rules.d/hiding.json", json.dumps(rules))
        self.launch()
        self.bisect("start")
        self.assertRegex(self.bisect("bad").stderr, "(?s)without hiding.*quit it and launch it")
        self.assertIn("quit it and launch it", self.bisect("bad", status=1).stderr)
        self.quit()
        self.launch()
        self.assertRegex(self.bisect("bad").stderr, "(?s)with safe.*quit it and launch it")


if __name__ == "__main__":
    unittest.main()
