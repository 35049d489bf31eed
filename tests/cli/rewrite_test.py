import unittest

import support
from support import SHADERMEND, run, shaders

NEGATE = ["--passes", shaders.NEGATE_PASS]

QUANTIZE = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%function = OpTypeFunction %void
%float = OpTypeFloat 32
%vector = OpTypeVector %float 2
%tenth = OpSpecConstant %float 0.1
%pair = OpSpecConstantComposite %vector %tenth %tenth
{constant}
%main = OpFunction %void None %function
%start = OpLabel
{code}
OpReturn
OpFunctionEnd
"""


class Rewrite(shaders.TestCase):
    def test_no_pass_gives_the_same_bytes(self):
        self.assertEqual(self.rewrite().stderr, "")
        self.assertEqual(self.out.read_bytes(), self.module.read_bytes())

    def test_a_pass_gives_a_valid_module_without_its_trigger(self):
        result = self.rewrite(*NEGATE, "--validate", "--log", "info")
        self.assertIn(f"{self.module}: mended by {shaders.NEGATE_PASS}", result.stderr)
        self.assertNotIn("OpFNegate", support.disassemble(self.out))
        run(support.spirv_tool("spirv-val"), "--target-env", "vulkan1.1", self.out)

    def test_rules_apply_only_as_a_driver(self):
        self.rewrite("--as-driver", "vendor=amd,driver=mesa_radv,version=25.2.8,os=linux")
        self.assertNotIn("OpFNegate", support.disassemble(self.out))

    def test_a_malformed_module_names_the_word_and_writes_nothing(self):
        whole = self.module.read_bytes()
        for broken in [b"", b"#version 450\n", whole[:12], whole[:-4], whole[:-5], whole[:100]]:
            with self.subTest(len(broken)):
                self.module.write_bytes(broken)
                errors = self.rewrite("--log", "off", status=1).stderr.splitlines()
                self.assertEqual(len(errors), 1)
                self.assertRegex(errors[0], r"negate\.comp\.spv: word \d+: ")
                self.assertFalse(self.out.exists())

    def test_the_rule_for_nvidia_580_takes_only_modules_that_specialize(self):
        def is_changed(constant="", code=""):
            source = self.write("quantize.spvasm", QUANTIZE.format(constant=constant, code=code))
            support.run("spirv-as", "--target-env", "vulkan1.1", source, "-o", self.module)
            self.rewrite("--as-driver", "driver=nvidia_proprietary,version=580.178.04")
            return self.out.read_bytes() != self.module.read_bytes()

        self.assertTrue(is_changed(constant="%q = OpSpecConstantOp %vector QuantizeToF16 %pair"))
        self.assertFalse(is_changed(code="%q = OpQuantizeToF16 %vector %pair"))

    def test_a_named_file_that_is_broken_fails_each_command_after_its_work(self):
        good = self.rules("good.json", {"id": "mine", "passes": shaders.NEGATE_PASS})
        wgsl = self.write("negate.wgsl", shaders.wgsl())
        for flag, path in (
            ("--database", self.write("cut.json", "{")),
            ("--database", self.rules("typo.json", {"id": "typo", "pases": "safe"})),
            ("--database", self.folder / "missing.json"),
            ("--replace", self.folder / "missing"),
        ):
            flags = "--log", "off", flag, path, "--database", good
            for command, source in ("rewrite", self.module), ("compile", wgsl):
                self.out.unlink(missing_ok=True)
                words = support.SHADERMEND, command, *flags, source, "-o", self.out
                self.assertIn(str(path), support.run(*words, status=1).stderr)
                self.assertIn("OpBitwiseXor", support.disassemble(self.out))
            diff = support.run(support.SHADERMEND, "diff", *flags, self.module, status=1)
            self.assertIn("OpBitwiseXor", diff.stdout)

    def test_a_broken_file_that_nobody_named_is_a_warning(self):
        self.write("shadermend/rules.d/cut.json", "{")
        words = support.SHADERMEND, "rewrite", self.module, "-o", self.out
        result = support.run(*words, env={"XDG_CONFIG_HOME": str(self.folder)})
        self.assertIn("cut.json:1", result.stderr)

    def test_source_text_is_named_as_such(self):
        self.module = self.write("negate.wgsl", shaders.wgsl())
        self.assertIn("this is text", self.rewrite(status=1).stderr)

    def test_one_bad_input_does_not_stop_the_rest(self):
        bad, last = self.write("bad.spv", b"bad!"), self.write("last", self.module.read_bytes())
        out = self.folder / "new/out"
        inputs = [self.module, bad, self.folder / "absent.spv", self.folder, last]
        result = run(SHADERMEND, "rewrite", *inputs, "-o", out, status=1)
        self.assertEqual(len(result.stderr.splitlines()), 3)
        self.assertEqual({path.name for path in out.iterdir()}, {"negate.comp.spv", "last.spv"})

    def test_one_input_goes_into_a_folder_too(self):
        run(SHADERMEND, "rewrite", self.module, "-o", f"{self.folder}/new/")
        self.assertEqual(
            (self.folder / "new/negate.comp.spv").read_bytes(), self.module.read_bytes()
        )

    def test_an_old_output_is_replaced(self):
        self.out.write_bytes(bytes(100_000))
        self.rewrite()
        self.assertEqual(self.out.read_bytes(), self.module.read_bytes())

    def test_an_output_that_is_a_link_stays_one(self):
        target = self.write("target.spv", bytes(100_000))
        self.out.symlink_to(target)
        self.rewrite()
        self.assertEqual(target.read_bytes(), self.module.read_bytes())

    def test_two_inputs_with_one_stem_do_not_overwrite_each_other(self):
        other = self.glsl("other/negate.comp", shaders.compute("x + x"))
        out = self.folder / "out"
        result = run(SHADERMEND, "rewrite", self.module, other, self.module, "-o", out, status=1)
        self.assertEqual(len(result.stderr.splitlines()), 1)
        self.assertIn(f"{other}: not written", result.stderr)
        self.assertEqual((out / "negate.comp.spv").read_bytes(), self.module.read_bytes())

    def test_no_input_is_overwritten(self):
        original = self.module.read_bytes()
        other = self.write("other/negate.comp.bin", original)
        (self.folder / "link").symlink_to(self.folder)
        for inputs, out in [
            ([self.module], self.module),
            ([self.module], self.folder / "link"),
            ([other, self.module], self.folder),
        ]:
            with self.subTest(out):
                result = run(SHADERMEND, "rewrite", *NEGATE, *inputs, "-o", out, status=1)
                self.assertIn("is an input", result.stderr)
                self.assertEqual(self.module.read_bytes(), original)

    def test_pipes_and_devices(self):
        script = 'cat "$1" | "$0" rewrite /dev/stdin -o /dev/stdout | cmp - "$1"'
        run("sh", "-c", script, SHADERMEND, self.module)
        result = run(SHADERMEND, "rewrite", self.module, "-o", "/dev/full", status=1)
        self.assertIn("No space left", result.stderr)


if __name__ == "__main__":
    unittest.main()
