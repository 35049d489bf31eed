"""spirv-opt, and when the layer opens the library that holds SPIRV-Tools."""

import shutil
import unittest

import support
from support import SHADERMEND, run, shaders

COMPANION = "libshadermend-spirv-tools.so"
NEGATE = ["--passes", shaders.NEGATE_PASS]


class Companion(shaders.TestCase):
    def run_layer(self, *flags, program=SHADERMEND, env=None):
        result = run(program, "run", *flags, "--", *shaders.run_command(self.module), env=env)
        self.assertEqual(float(result.stdout), -2)
        return result.stderr

    def test_spirv_opt_does_what_the_tool_does(self):
        expected = self.folder / "expected.spv"
        for value, flags in [
            ("=-O", ["-O"]),
            ("=--ssa-rewrite+--strip-debug", ["--ssa-rewrite", "--strip-debug"]),
            ("=-Os --compact-ids", ["-Os", "--compact-ids"]),
        ]:
            self.rewrite("--passes", f"spirv-opt{value}")
            run("spirv-opt", "--preserve-bindings", *flags, self.module, "-o", expected)
            self.assertEqual(self.out.read_bytes(), expected.read_bytes())

    def test_the_other_passes_come_after_it(self):
        log = self.run_layer(*NEGATE, "--passes", "spirv-opt=-O", "--log", "info")
        self.assertIn(f"mended by spirv-opt=-O, {shaders.NEGATE_PASS}", log)

    def test_a_bad_flag_costs_only_that_pass(self):
        result = self.rewrite(*NEGATE, "--passes", "spirv-opt=--no-such-flag", status=1)
        self.assertRegex(result.stderr, "spirv-opt failed: .*no-such-flag")
        self.assertNotIn("OpFNegate", support.disassemble(self.out))

    def test_the_optimiser_gets_no_invalid_module(self):
        text = self.write(
            "bad.spvasm", run("spirv-dis", self.module).stdout.replace("FNeg", "SNeg")
        )
        run("spirv-as", "--target-env", "vulkan1.1", text, "-o", self.module)
        self.assertIn("SNegate", self.rewrite("--passes", "spirv-opt=-O", status=1).stderr)
        self.assertEqual(self.out.read_bytes(), self.module.read_bytes())

    def test_it_is_opened_only_when_needed(self):
        env = {"LD_DEBUG": "files"}
        self.assertNotIn(COMPANION, self.run_layer(*NEGATE, "--dump", self.folder, env=env))
        self.assertIn(COMPANION, self.run_layer(*NEGATE, "--validate", env=env))

    def test_without_it_there_is_one_warning_and_the_rest_works(self):
        for name in ["bin", "lib", "share"]:
            without = shutil.ignore_patterns(COMPANION)
            shutil.copytree(support.BUILD / name, self.folder / name, ignore=without)
        for flags in [["--validate"], ["--passes", "spirv-opt=-O"]]:
            program = self.folder / "bin/shadermend"
            log = self.run_layer(*NEGATE, *flags, "--log", "info", program=program)
            self.assertEqual(log.count("warn: "), 1)
            self.assertIn("companion is missing", log)
            self.assertIn(f"mended by {shaders.NEGATE_PASS}", log)

    def test_it_exports_one_symbol(self):
        symbols = run("nm", "-D", "--defined-only", "-j", support.BUILD / "lib" / COMPANION).stdout
        self.assertEqual(symbols.split(), ["shadermend_spirv_tools"])


if __name__ == "__main__":
    unittest.main()
