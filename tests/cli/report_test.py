import json
import os
import unittest

import support
from support import SHADERMEND, run, shaders


class Report(shaders.TestCase):
    def setUp(self):
        super().setUp()
        self.dump, self.report = self.folder / "dump", self.folder / "for the vendor"
        self.hash = self.hash_of(self.module)

    def dump_a_run(self, *flags, application="game"):
        command = shaders.run_command(self.module, "--application", application)
        run(SHADERMEND, "run", "--dump", self.dump, *flags, "--", *command)

    def write_report(self, name=None, status=0):
        return run(
            SHADERMEND, "report", self.dump, name or self.hash, "-o", self.report, status=status
        )

    def text(self, name):
        return (self.report / name).read_text()

    def test_holds_what_a_vendor_needs(self):
        self.dump_a_run("--passes", shaders.NEGATE_PASS)
        self.dump_a_run()
        self.write_report(self.hash.upper())
        self.rewrite("--passes", shaders.NEGATE_PASS)
        self.assertEqual((self.report / "original.spv").read_bytes(), self.module.read_bytes())
        self.assertEqual((self.report / "mended.spv").read_bytes(), self.out.read_bytes())
        self.assertRegex(self.text("changes.diff"), r"\n- .*OpFNegate")
        self.assertIn("original.spv: valid\nmended.spv: valid\n", self.text("validation.txt"))
        self.assertRegex(self.text("README.txt"), r"Driver +mesa_llvmpipe")
        self.assertRegex(self.text("README.txt"), f"Mended by +{shaders.NEGATE_PASS}")
        self.assertEqual(json.loads(self.text("identity.json"))["program"]["application"], "game")

    def test_an_unmended_shader_and_a_torn_index(self):
        self.dump_a_run()
        with (self.dump / "index.jsonl").open("a") as index:
            index.write(f'{{"hash": "{self.hash}", "dev')
        self.assertIn("not mended", self.write_report(self.dump / f"{self.hash}.spv").stdout)
        self.assertIn("llvmpipe", self.text("README.txt"))

    def test_a_line_is_never_joined_to_a_torn_one(self):
        torn = '{"hash": "0123456789abcdef", "dev'
        index = self.write("dump/index.jsonl", torn)
        self.dump_a_run()
        first, second = index.read_text().splitlines()
        self.assertEqual((first, json.loads(second)["hash"]), (torn, self.hash))

    def test_a_whole_record_that_is_joined_to_a_torn_one(self):
        self.dump_a_run(application='{"hash": "0123456789abcdef"}')
        index = self.dump / "index.jsonl"
        line = index.read_text()
        other = line.replace(self.hash, "0123456789abcdef")
        joined = [other[:length] + line for length in (1, 5, 14, len(other) // 2, len(other) - 1)]
        for text in *joined, line[:-1] + other, other[:30] + "\0" * 40 + line:
            with self.subTest(text[:40]):
                index.write_text(text)
                self.assertEqual(self.write_report().stderr, "")
                self.assertEqual(self.text("identity.json"), line)

    def test_bad_input(self):
        self.assertIn(f"{self.hash}.spv", self.write_report(status=1).stderr)
        self.assertIn("16 hexadecimal digits", self.write_report("12ab", status=2).stderr)
        self.write(f"dump/{self.hash}.spv", self.module.read_bytes()[:-4])
        self.assertIn("has changed", self.write_report(status=1).stderr)
        self.assertFalse(self.report.exists())

    def test_only_its_own_folder_is_overwritten(self):
        self.dump_a_run()
        notes = self.write("for the vendor/README.txt", "mine")
        self.assertIn("holds other files", self.write_report(status=1).stderr)
        self.assertEqual(notes.read_text(), "mine")
        notes.unlink()
        self.write_report()
        self.write_report()

    def test_an_earlier_reports_cure_does_not_stay(self):
        self.dump_a_run("--passes", shaders.NEGATE_PASS)
        self.write_report()
        (self.dump / f"{self.hash}.mended.spv").unlink()
        self.write_report()
        self.assertEqual([*self.report.glob("mended.*"), *self.report.glob("*.diff")], [])

    def test_the_hash_as_people_copy_it(self):
        self.dump_a_run()
        for text in f"XXH3_{self.hash}", f"0x{self.hash.upper()}", f"dump/{self.hash}.mended.spv":
            self.write_report(text)

    def test_the_script_says_what_it_expects_of_the_command(self):
        self.dump_a_run("--passes", shaders.NEGATE_PASS)
        self.write_report()
        env = {"PATH": f"{SHADERMEND.parent}:{os.environ['PATH']}"}
        result = run(self.report / "reduce.sh", "--", "true", env=env, status=1)
        self.assertIn(f"in force, and succeed with {shaders.NEGATE_PASS}", result.stderr)

    def test_an_interrupted_script_leaves_nothing(self):
        self.dump_a_run()
        self.write_report()
        reducer = self.write("bin/spirv-reduce", "#!/bin/sh\nkill -INT $PPID $$\n")
        reducer.chmod(0o755)
        env = {"PATH": f"{reducer.parent}:{os.environ['PATH']}", "TMPDIR": str(reducer.parent)}
        run(self.report / "reduce.sh", "false", env=env, status=1)
        self.assertEqual(list(reducer.parent.iterdir()), [reducer])

    def test_the_script_reduces_and_keeps_the_fault(self):
        """The "driver" here fails on any OpFNegate. Names full of shell syntax stay text."""
        marker = self.folder / "marker"
        syntax = f"'\"$(touch {marker})`touch {marker}`\n"
        self.dump_a_run("--passes", shaders.NEGATE_PASS, application=syntax)
        self.write_report()
        driver = """[ "$0" = "$SYNTAX" ] &&
            ! shadermend rewrite "$1" -o /dev/stdout | spirv-dis | grep -q FNegate"""
        env = {"PATH": f"{SHADERMEND.parent}:{os.environ['PATH']}", "SYNTAX": syntax}
        run(self.report / "reduce.sh", "sh", "-c", driver, syntax, self.module, env=env)

        reduced = self.report / "reduced.spv"
        self.assertLess(reduced.stat().st_size, self.module.stat().st_size / 2)
        self.assertIn("OpFNegate", support.disassemble(reduced))
        run("spirv-val", "--target-env", "vulkan1.1", reduced)
        self.assertFalse(marker.exists())

    def test_a_pass_in_the_index_stays_one_word_of_the_script(self):
        self.dump_a_run()
        entry = shaders.index_of(self.dump)[0] | {"passes": [f"x'; touch {self.folder}/marker; '"]}
        self.write("dump/index.jsonl", json.dumps(entry))
        self.write_report()
        run(self.report / "reduce.sh", status=2)
        self.assertFalse((self.folder / "marker").exists())


if __name__ == "__main__":
    unittest.main()
