import os
import shutil
import unittest

import support
from support import SHADERMEND, run, shaders

NEGATE = ["--passes", shaders.NEGATE_PASS, "--log", "info"]


class Run(shaders.TestCase):
    def setUp(self):
        super().setUp()
        # on-stack lets the loader find the build, and `run` has to see to that itself.
        self.env = {"XDG_DATA_DIRS": os.environ["XDG_DATA_DIRS"].split(":")[-1]}

    def assert_mends(self):
        result = run(
            SHADERMEND, "run", *NEGATE, "--", *shaders.run_command(self.module), env=self.env
        )
        self.assertEqual(float(result.stdout), -2)
        self.assertIn(f"shader {self.hash_of(self.module)}: mended by", result.stderr)

    def test_the_layer_need_not_be_installed(self):
        self.assert_mends()

    def test_its_own_layer_wins_over_an_installed_one(self):
        # This copy's library is missing, so a loader that took it would mend nothing.
        shutil.copytree(support.BUILD / "share/vulkan", self.folder / "home/share/vulkan")
        self.env["XDG_DATA_HOME"] = str(self.folder / "home/share")
        self.assert_mends()

    def test_a_variable_that_replaces_the_loaders_folders(self):
        for value in "/none", "":
            self.env["VK_IMPLICIT_LAYER_PATH"] = value
            self.assert_mends()

    def test_the_exit_status_and_the_arguments_are_the_commands(self):
        result = run(SHADERMEND, "run", "sh", "-c", 'echo "$0"; exit 7', "--help", status=7)
        self.assertEqual(result.stdout, "--help\n")

    def test_a_missing_program(self):
        result = run(SHADERMEND, "run", "--", self.folder / "absent", status=1)
        self.assertIn("cannot run", result.stderr)

    def test_relative_paths_outlast_a_change_of_folder(self):
        self.rules("mine.json", {"id": "mine", "passes": [shaders.NEGATE_PASS]})
        flags = ["--dump", "dump", "--database", "mine.json"]
        elsewhere = ["env", "-C", "/", *shaders.run_command(self.module)]
        run("env", "-C", self.folder, SHADERMEND, "run", *flags, "--", *elsewhere, env=self.env)
        self.assertEqual(shaders.index_of(self.folder / "dump")[0]["passes"], [shaders.NEGATE_PASS])

    def test_an_empty_only_lets_no_rule_apply(self):
        rules = self.rules("mine.json", {"id": "mine", "passes": [shaders.NEGATE_PASS]})
        flags = ["--database", rules, "--only", "", "--dump", self.folder / "dump"]
        result = run(SHADERMEND, "run", *flags, "--", *shaders.run_command(self.module))
        self.assertEqual(shaders.index_of(self.folder / "dump")[0]["passes"], [])
        self.assertNotIn("shadermend", result.stderr)

    def test_a_pipe_without_a_writer_costs_only_its_rules(self):
        os.mkfifo(pipe := self.folder / "rules.json")
        command = *NEGATE, "--database", pipe, "--", *shaders.run_command(self.module)
        result = run("timeout", "30", SHADERMEND, "run", *command)
        self.assertIn("No program writes to this pipe (the file is left out)", result.stderr)
        self.assertIn("mended by", result.stderr)

    def test_a_shader_in_a_pipe_is_awaited_however_late_it_comes(self):
        os.mkfifo(pipe := self.folder / "late.spv")
        late = '{ sleep 2.5; cat "$2" >"$1"; } & "$0" rewrite --only none "$1" -o "$3"'
        output = self.folder / "out.spv"
        run("timeout", "30", "sh", "-c", late, SHADERMEND, pipe, self.module, output)
        self.assertEqual(output.read_bytes(), self.module.read_bytes())

    def test_the_off_switch_holds_and_is_pointed_out(self):
        command = shaders.run_command(self.module)
        for value in "1", "":
            env = {"SHADERMEND_DISABLE": value}
            result = run(SHADERMEND, "run", *NEGATE, "--", *command, env=env)
            self.assertIn("SHADERMEND_DISABLE is set", result.stderr)
            self.assertNotIn("mended", result.stderr)


if __name__ == "__main__":
    unittest.main()
