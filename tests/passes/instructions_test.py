"""The passes that take instructions, from rules and flags to the driver."""

import re
import unittest
from pathlib import Path

import support
from support import SHADERMEND, run, shaders

FAULTS = support.SOURCE / "cli/commands/probe/faults"

SHADER = """
#version 450
layout(binding = 0) buffer Words { float words[]; };

float scaled(float x) { return log2(x); }

void main()
{
    words[0] = max(words[0], words[1]);
    words[1] = max(words[2], words[3]);
    words[2] = -scaled(words[2]);
}
"""


class Instructions(shaders.TestCase):
    def setUp(self):
        super().setUp()
        self.module = self.glsl("shader.comp", SHADER)

    def ids_of(self, name: str, module: Path) -> list[str]:
        text = run(support.spirv_tool("spirv-dis"), "--raw-id", module).stdout
        return re.findall(rf"%(\d+) = .*\b{name}\b", text)

    def test_an_id_chooses_one_instruction(self):
        first, second = self.ids_of("FMax", self.module)
        for value in (first, f"%{first}"):
            self.rewrite("--passes", f"expand={value}")
            self.assertEqual(self.ids_of("FMax", self.out), [second])

    def test_an_id_means_the_original_whatever_else_runs(self):
        (negation,) = self.ids_of("OpFNegate", self.module)
        self.rewrite("--passes", f"float-negate-bits,opaque={negation}")
        hidden = self.ids_of("OpBitwiseXor", self.out)
        self.assertEqual(len(hidden), 3, "the operand, the sign and the result")

        first, _ = self.ids_of("FMax", self.module)
        self.rewrite("--passes", f"opaque={first},expand={first}")
        self.assertEqual(len(self.ids_of("FMax", self.out)), 1)
        self.assertEqual(len(self.ids_of("OpBitwiseXor", self.out)), 3)

    def test_the_values_of_several_rules_add_up(self):
        first, second = self.ids_of("FMax", self.module)
        shader = self.hash_of(self.module)
        rules = self.rules(
            "rules.json",
            {"id": "a", "match": {"shader": shader}, "passes": f"expand=%{first}"},
            {"id": "b", "passes": "expand=GLSL.std.450.Log2"},
            {"id": "c", "match": {"shader": "0" * 16}, "passes": f"expand=%{second}"},
        )
        self.rewrite("--database", rules, "--passes", "expand=OpFNegate")
        self.assertEqual(self.ids_of("(?:FMax|Log2|OpFNegate)", self.out), [second])

    def test_an_id_in_a_rule_needs_a_shader(self):
        rule = {"id": "a", "match": {"stage": "compute"}, "passes": "opaque=OpFAdd+57"}
        rules = self.rules("rules.json", rule)
        errors = run(SHADERMEND, "check", rules, status=1).stderr
        self.assertRegex(errors, r'rules\.json:9: .*opaque is given a result id.*add "shader"')

    def test_a_wrong_item_is_named(self):
        for item in ("FMax", "%0", "%", "4194304", "", "Op" + "x" * 200):
            with self.subTest(item):
                errors = self.rewrite("--passes", f"expand=OpFAdd+{item}", status=2).stderr
                self.assertIn(f'"{item[:80]}" is neither', errors)

    def test_the_log_says_what_was_left_alone(self):
        for value, reason in (("%99999", "has that id"), ("OpLabel", "does not take")):
            result = self.rewrite("--log", "info", "--passes", f"opaque={value}")
            self.assertIn(reason, result.stderr)
            self.assertEqual(self.out.read_bytes(), self.module.read_bytes())

    def test_they_cure_faults_of_constant_folding(self):
        for fault, name in (
            ("unpack-half-constant", "GLSL.std.450.UnpackHalf2x16"),
            ("bitcast-u64-constant", "OpBitcast"),
        ):
            source = FAULTS / f"{fault}.comp"
            header = dict(re.findall(r"^// (\w+): +(.*)", source.read_text(), re.MULTILINE))
            expected = header["Expected"].split()
            words = header["Input"].removeprefix("none").split()
            self.module = self.glsl(source.name, source.read_text())
            for cure in ("opaque", "expand"):
                with self.subTest(fault=fault, cure=cure):
                    self.rewrite("--passes", f"{cure}={name}")
                    form = "float" if "." in header["Expected"] else "int"
                    flags = ("--outputs", len(expected), "--print", form)
                    seen = run(support.RUN_SPIRV, *flags, self.out, *words).stdout
                    self.assertEqual(list(map(float, seen.split())), list(map(float, expected)))


if __name__ == "__main__":
    unittest.main()
