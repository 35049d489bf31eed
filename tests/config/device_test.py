"""Rules against a real driver and a real process."""

import json
import os
import re
import shutil
import subprocess
import unittest

import support
from rule_files import ABS, TestCase, explain


class Device(TestCase):
    def explain(self, env=None):
        return json.loads(support.run(support.SHADERMEND, "explain", "--json", env=env).stdout)

    def test_lavapipe_has_the_version_that_it_names(self):
        device = self.explain()["device"]
        self.assertEqual(device["driver"], "mesa_llvmpipe")
        self.assertEqual(
            device["driver_version"], re.match(r"Mesa ([\d.]+)", device["driver_info"])[1]
        )

    def test_the_layer_does_not_hide_what_the_driver_lacks(self):
        self.assertEqual(self.explain({"SHADERMEND": "1"})["emulate"], ["storageInputOutput16"])


class UnknownExtension(TestCase):
    def test_a_misspelt_one_gets_a_warning_everywhere(self):
        rules = self.rules({"id": "mine", "hide": ["vk_khr_SWAPCHAIN", "VK_EXT_shader_objekt"]})
        line = rules.read_text().split("objekt")[0].count("\n") + 1
        env = {"SHADERMEND": "1", "SHADERMEND_DATABASE": str(rules)}
        shader = self.glsl("empty.comp", "#version 450\nvoid main() {}")
        for result in (
            support.run(support.SHADERMEND, "check", rules),
            support.run(support.SHADERMEND, "explain", "--database", rules),
            support.run(support.RUN_SPIRV, shader, env=env),
        ):
            (warning,) = (each for each in result.stderr.splitlines() if "extension" in each)
            self.assertIn(f"{rules}:{line}: unknown device extension", warning)
            self.assertIn('did you mean "VK_EXT_shader_object"?', warning)

    def test_a_newer_one_is_still_hidden(self):
        rules = self.rules({"id": "mine", "hide": "VK_KHR_from_the_future"})
        result = support.run(support.SHADERMEND, "check", rules)
        self.assertIn("ok, 1 rule", result.stdout)
        self.assertNotIn("did you mean", result.stderr)
        self.assertEqual(explain("--database", rules)["hide"], ["VK_KHR_from_the_future"])


class Process(TestCase):
    def applies(self, match, image, *words, **variables):
        """Whether the layer applies a rule in a process with this image and command line."""
        shader = self.glsl("empty.comp", "#version 450\nvoid main() {}")
        rules = self.rules({"id": "mine", "match": match, "passes": ABS})
        env = {"SHADERMEND": "1", "SHADERMEND_LOG": "info", "SHADERMEND_DATABASE": str(rules)}
        result = subprocess.run(
            [*words, shader],
            executable=shutil.copy(support.RUN_SPIRV, self.folder / image),
            env=os.environ | env | variables,
            capture_output=True,
            text=True,
            check=True,
        )
        return "the rule mine applies" in result.stderr

    def test_a_native_program_has_its_own_name_and_its_links(self):
        for name, expected in ("game.x86_64", True), ("play", True), ("a.exe", False):
            command = "game.x86_64", "bin/play", "--engine", "a.exe"
            self.assertEqual(self.applies({"executable": name}, *command), expected, name)

    def test_under_wine_the_exe_counts(self):
        exe = r"Z:\games\My Game\GAME.EXE"
        for words in [exe], ["wine64-preloader", "--engine", exe]:
            self.assertTrue(self.applies({"executable": "game.exe"}, "wine64-preloader", *words))
        self.assertFalse(self.applies({"executable": "wine*"}, "wine64-preloader", exe))

    def test_under_wine_the_first_argument_counts_whatever_its_ending(self):
        for image, program in [
            ("wine64-preloader", r"Z:\games\game.bin"),
            ("wine", "/games/game.bin"),
            ("box64", r"C:\game.bin"),
        ]:
            command = image, program, "--engine", "launcher.exe"
            self.assertTrue(self.applies({"executable": "game.bin"}, *command), image)
            self.assertFalse(self.applies({"executable": ["*.exe", image]}, *command), image)

    def test_a_native_program_may_be_named_like_wine(self):
        command = "winery", "winery", "--engine", "a.exe"
        self.assertTrue(self.applies({"executable": "winery"}, *command))

    def test_steam_and_the_applications_own_names(self):
        match = {"steam_app_id": 620, "engine": "vkd3d", "application": "Por*"}
        command = "game", "game", "--engine", "vkd3d", "--application", "Portal"
        self.assertTrue(self.applies(match, *command, SteamAppId="620"))
        self.assertFalse(self.applies(match, *command, SteamAppId="621"))


if __name__ == "__main__":
    unittest.main()
