"""`shadermend enable` and `disable`: the layer is on for one program, without a variable."""

import os
import shutil
import unittest

import installed
import support
from support import shaders


class Enable(installed.TestCase):
    def setUp(self):
        super().setUp()
        self.games = [shutil.copy(support.RUN_SPIRV, self.folder / name) for name in ("gäme", "b")]

    def which_are_mended(self, **env):
        return [self.is_mended(program=game, **env) for game in self.games]

    def test_each_program_has_its_own_switch(self):
        self.shadermend("install")
        (self.folder / "link").symlink_to(self.games[0])
        self.shadermend("enable", self.folder / "link")
        self.assertEqual(self.which_are_mended(), [True, False])
        self.assertEqual(self.which_are_mended(SHADERMEND="1"), [True, True])
        self.assertEqual(self.which_are_mended(SHADERMEND_DISABLE="1"), [False, False])

        self.shadermend("enable", self.games[1])
        self.shadermend("enable", self.games[1])
        self.assertEqual(self.shadermend("doctor").count("enabled for"), 2)
        self.shadermend("disable", self.games[0])
        self.assertEqual(self.which_are_mended(), [False, True])
        self.shadermend("disable", self.games[1])
        self.assertEqual(self.which_are_mended(), [False, False])
        self.assertIn("not enabled", self.shadermend("disable", self.games[1], status=1))

    def test_a_damaged_list_is_named_and_kept(self):
        self.shadermend("install")
        self.shadermend("enable", self.games[0])
        (manifest,) = self.folder.rglob("VkLayer_shadermend_programs.json")
        text = manifest.read_text()
        for damaged, cause in (
            (text[: text.index("app_keys")].encode(), r":\d+: .*no closing quote"),
            (text.encode("utf-16"), ":1: .*UTF-16"),
            (text.upper().encode(), ': .*no "app_keys"'),
        ):
            manifest.write_bytes(damaged)
            for command in "enable", "disable":
                said = self.shadermend(command, self.games[1], status=1)
                self.assertRegex(said, manifest.name + cause)
            self.assertEqual(manifest.read_bytes(), damaged)
        self.assertIn(manifest.name, self.shadermend("doctor"))

    def test_a_path_that_json_cannot_hold(self):
        self.shadermend("install")
        game = shutil.copy(self.games[0], self.folder / os.fsdecode(b"g\xe4me"))
        self.assertIn("not UTF-8", self.shadermend("enable", game, status=1))

    def test_other_layers_stay(self):
        self.shadermend("install")
        self.shadermend("enable", self.games[0])
        for game in self.games:
            command = shaders.run_command(self.module, "--layer", support.VALIDATION_LAYER)
            support.run(game, *command[1:], env=self.env)

    def test_a_program_that_is_gone_can_be_disabled(self):
        self.shadermend("install")
        self.shadermend("enable", self.games[0])
        self.games[0].unlink()
        self.assertRegex(self.shadermend("doctor"), "(?s)which is gone.*shadermend disable")
        self.shadermend("disable", self.games[0])
        self.assertNotIn("enabled for", self.shadermend("doctor"))

    def test_without_an_installation_it_warns_and_harms_no_program(self):
        self.assertIn("shadermend install", self.shadermend("enable", self.games[0]))
        self.assertEqual(self.which_are_mended(), [False, False])
        self.shadermend("uninstall")
        self.assertEqual([path for path in self.home.rglob("*") if path.is_file()], [])

    def test_what_is_no_program_of_this_system(self):
        self.assertIn("not a file", self.shadermend("enable", self.folder, status=1))
        self.assertIn("script", self.shadermend("enable", self.write("go", "#!/bin/sh"), status=1))
        self.assertIn("Wine", self.shadermend("enable", self.write("Game.EXE", ""), status=1))
        self.shadermend("install", "--all-users", "--flatpak", "a.b", status=2)


if __name__ == "__main__":
    unittest.main()
