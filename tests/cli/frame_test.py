"""What all subcommands share: help, flags and exit statuses; and `passes`."""

import json
import re
import unittest

import support
from support import SHADERMEND, run, shaders


class Frame(shaders.TestCase):
    def test_each_command_has_help_whose_example_uses_its_own_flags(self):
        listed = run(SHADERMEND, "--help").stdout.split("Commands:")[1]
        commands = re.findall(r"^  (\w+) ", listed, re.MULTILINE)
        self.assertLessEqual(
            {"run", "rewrite", "diff", "passes", "report", "doctor"}, set(commands)
        )
        manual = (support.SOURCE / "docs/cli.md").read_text()
        for command in commands:
            with self.subTest(command):
                flags, example = run(SHADERMEND, command, "--help").stdout.split("Example:")
                self.assertIn(f"shadermend {command}", example)
                for flag in re.findall(r" (--[a-z-]+)", example.split(" -- ")[0]):
                    self.assertIn(flag, flags)
                self.assertIn(f"`{command}", manual)

    def test_help_takes_a_command(self):
        expected = run(SHADERMEND, "bisect", "--help").stdout
        self.assertEqual(run(SHADERMEND, "help", "bisect").stdout, expected)
        self.assertIn("Commands:", run(SHADERMEND, "help", "help").stdout)

    def test_a_flag_that_help_leaves_out_is_still_taken(self):
        self.assertNotIn("--validate", run(SHADERMEND, "explain", "--help").stdout)
        explained = run(SHADERMEND, "explain", "--as-driver", "driver=mesa_radv", "--validate")
        self.assertIn("mesa_radv", explained.stdout)

    def test_version(self):
        self.assertRegex(run(SHADERMEND, "--version").stdout, r"^shadermend \d+\.\d+\.\d+\n$")

    def test_wrong_usage_exits_2_and_names_the_cause(self):
        rewrite = ["rewrite", self.module, "-o", self.out]
        for arguments, cause in [
            ([], "Usage"),
            (["mend"], "unknown command 'mend'"),
            (["passes", "--jsonl"], "unknown flag '--jsonl'"),
            (["passes", "--json=1"], "takes no value"),
            (["passes", "extra"], "unexpected argument 'extra'"),
            (["run"], "COMMAND"),
            (["run", "--dump", "--", "true"], "--dump needs a value"),
            (["run", "--as-app", "executable=x", "true"], "unknown flag"),
            (["rewrite", self.module], "-o OUT"),
            ([*rewrite, "--passes", "no-such-pass"], "no-such-pass"),
            ([*rewrite, "--log", "loud"], "loud"),
        ]:
            with self.subTest(arguments):
                result = run(SHADERMEND, *arguments, status=2)
                self.assertIn(cause, result.stderr)
                self.assertEqual(result.stdout, "")

    def test_spellings_of_a_flag_agree(self):
        self.rewrite("--passes", shaders.NEGATE_PASS)
        other = self.folder / "other.spv"
        run(
            SHADERMEND,
            "rewrite",
            f"-o{other}",
            f"--passes={shaders.NEGATE_PASS}",
            "--",
            self.module,
        )
        self.assertEqual(other.read_bytes(), self.out.read_bytes())

    def test_a_flag_replaces_its_variable(self):
        command = [SHADERMEND, "diff", self.module]
        env = {"SHADERMEND_PASSES": shaders.NEGATE_PASS}
        self.assertIn("OpFNegate", run(*command, env=env).stdout)
        self.assertEqual(run(*command, "--passes", "wrap-switch", env=env).stdout, "")

    def test_a_failed_write_to_standard_output_is_an_error(self):
        run("sh", "-c", '"$0" passes >/dev/full', SHADERMEND, status=1)

    def test_passes_lists_the_same_in_both_forms(self):
        passes = json.loads(run(SHADERMEND, "passes", "--json").stdout)
        table = [line.split()[:2] for line in run(SHADERMEND, "passes").stdout.splitlines()]
        self.assertEqual(table, [[each["name"], each["class"]] for each in passes])
        self.assertIn([shaders.NEGATE_PASS, "precise"], table)
        self.assertTrue(all(each["summary"] for each in passes))


if __name__ == "__main__":
    unittest.main()
