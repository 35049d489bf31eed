"""Rule files as people save them, and what is said of their mistakes."""

import os
import unittest

import support
from rule_files import ABS, NEGATE, TestCase, explain
from support import shaders

CLEAN = """{
  "format": 1,
  "rules": [{
    "id": "mine",
    "why": "Größe",
    "match": {
      "vendor": "amd",
      "shader": "0123456789abcdef",
      "driver_version": {"below": "25.10"}
    },
    "passes": ["float-abs-bits"]
  }]
}
"""
DRIVER = "vendor=amd,driver=amd_open_source,version=25.9"


def changed(old, new):
    assert old in CLEAN
    return CLEAN.replace(old, new)


def with_action(action):
    return changed('"passes": ["float-abs-bits"]', action)


class Files(TestCase):
    def test_other_spellings_give_the_clean_result(self):
        for number, text in enumerate(
            (
                "\ufeff" + CLEAN,
                changed("\n", "\r\n"),
                changed("\n", "\r"),
                changed("  ", "\t"),
                changed('"format": 1', '"format": 1.0'),
                changed('"amd"', '"AMD"'),
                changed('"amd"', '"0x1002"'),
                changed('"amd"', "0x1002"),
                changed("abcdef", "ABCDEF"),
                changed('["float-abs-bits"]', '"Float-Abs-Bits"'),
            )
        ):
            with self.subTest(text):
                path = self.write(f"правила и 規則 {number}/my rules.json", text)
                plan = explain("--database", path.parent, driver=DRIVER)
                self.assertEqual((plan["rules"][-1:], plan["stderr"]), (["mine"], ""))

    def test_a_selector_that_may_part_an_interface_is_a_warning(self):
        vertex = {"stage": "vertex"}
        for warns, rule in (
            (True, {"match": vertex, "passes": "f16-io"}),
            (True, {"match": {"except": vertex}, "skip": "match-varying-precision"}),
            (False, {"match": vertex, "passes": ["write-point-size", "safe"]}),
            (False, {"passes": "f16-io"}),
        ):
            with self.subTest(rule):
                path = self.rules({"id": "mine"} | rule)
                plan = explain("--database", path)
                self.assertIn("mine", plan["rules"])
                for said in plan["stderr"], support.run(support.SHADERMEND, "check", path).stderr:
                    self.assertEqual(f'{path}:5: "mine" selects shaders' in said, warns, said)

    def assert_refused(self, contents, line, cause):
        path = self.write("bad.json", contents)
        with self.subTest(cause):
            message = support.run(support.SHADERMEND, "check", path, status=1).stderr
            self.assertIn(f"{path}:{line}: ", message)
            self.assertIn(cause, message)
            self.assertEqual(message.count("\n"), 1)
            self.assertNotIn("mine", explain("--database", path, driver=DRIVER)["rules"])

    def test_mistakes_in_the_json(self):
        for case in (
            (changed('"amd",', '"amd", // ours'), 7, "comment"),
            (changed('"why"', '/* */ "why"'), 5, "comment"),
            (changed('bits"]', 'bits"],'), 11, "trailing comma"),
            (changed('bits"]', 'bits"],').replace("\n", "\r\n"), 11, "trailing comma"),
            (changed('"amd",', '"amd"'), 7, "comma or a colon is missing"),
            (changed('"amd"', "'amd'"), 7, "single quotes"),
            (changed('"amd"', "“amd”"), 7, "typographic quotes"),
            (changed(' "amd"', '\u00a0"amd"'), 7, "stray character"),
            (changed('"amd"', "amd"), 7, "amd needs double quotes"),
            (changed('"amd"', '"amd'), 7, "no closing quote"),
            (changed("Größe", "C:\\games"), 5, "backslash"),
            (changed('"amd"', '"amd\\u0000x"'), 7, "\\u0000"),
            (changed('"vendor":', '"vendor",'), 7, "not valid JSON"),
            (CLEAN.encode("utf-16"), 1, "UTF-16"),
            (CLEAN.encode("utf-16-be"), 1, "UTF-16"),
            (CLEAN.encode("latin-1"), 5, "not UTF-8"),
            (CLEAN + CLEAN, 14, "trailing text"),
            (CLEAN[: CLEAN.index('"passes"')], 3, "the file ends"),
            ("", 1, "empty"),
            ("[" * 100000, 1, "nesting"),
            ("[]", 1, "a rule file is an object"),
            (changed('"format": 1', '"format": 2'), 2, "format is 2"),
            (changed('"rules"', '"rule"'), 3, 'did you mean "rules"?'),
        ):
            self.assert_refused(*case)

    def test_mistakes_in_a_rule(self):
        for case in (
            (changed('"25.10"', "25.10"), 9, "the version 25.10 is unquoted"),
            (changed('"25.10"', "25.10.1"), 9, "the version 25.10.1 is unquoted"),
            (changed('"25.10"', '"25.x"'), 9, "is no version"),
            (changed('{"below"', '{"from": "26", "below"'), 9, "nothing is from 26 and below"),
            (changed('"vendor"', '"vendr"'), 7, 'did you mean "vendor"?'),
            (changed('"vendor"', '"Vendor"'), 7, "letter case"),
            (changed('"amd"', '"ati"'), 7, 'unknown vendor "ati"'),
            (changed('"amd"', "[]"), 7, "empty list"),
            (changed('"amd"', "null"), 7, "not null"),
            (changed('"shader"', '"vendor"'), 8, 'duplicate key "vendor"'),
            (changed('"shader": "', '"executable": "bin/'), 8, "without its folder"),
            (changed("abcdef", "abcde"), 8, "16 hexadecimal digits"),
            (changed('"id": "mine",', ""), 3, 'needs an "id"'),
            (changed("abs-bits", "abs-bit"), 11, f'did you mean "{ABS}"?'),
            (with_action('"links": []'), 4, "needs an action"),
            (with_action('"skip": "flaot-abs-bits"'), 11, "is no pass or group"),
            (with_action('"hide": "shaderInt17"'), 11, "unknown feature"),
            (with_action('"hide": "VK_EXT_a, VK_EXT_b"'), 11, "an item of its own"),
            (with_action('"hide": "VK_EXT_descriptor_*"'), 11, "give each in full"),
            (changed('"vendor": "amd"', '"driver": "nvidia"'), 7, 'mean "nvidia_proprietary"?'),
            (with_action('"emulate": "shaderInt16"'), 11, "storageInputOutput16"),
            (with_action('"replace": {"0123456789abcdef": "a.hlsl"}'), 11, "must end in"),
            (with_action('"polyfills": [{"instruction": "Tanh", "wgsl": ""}]'), 11, "instruction"),
            (
                with_action('"polyfills": [{"instruction": "OpFNegate", "wgsl_file": "no.wgsl"}]'),
                11,
                "no.wgsl cannot be read",
            ),
            ('{"rules": [{"id": "mine", "enabled": true}]}', 1, "no earlier rule"),
        ):
            self.assert_refused(*case)

    def test_a_fault_costs_only_its_rule_or_its_file(self):
        self.write("a.json", "{")
        self.rules({"id": "bad", "passes": "?"}, {"id": "good", "passes": ABS}, name="b.json")
        self.rules({"id": "later", "passes": NEGATE}, name="c.json")
        os.mkfifo(self.folder / "pipe.json")
        plan = explain("--database", f"{self.folder}/missing.json:{self.folder}")
        self.assertEqual(plan["rules"], ["good", "later"])
        self.assertEqual(len(plan["problems"]), 3)
        self.assertEqual(plan["stderr"].count("\n"), 3)

    def test_a_named_pipe_is_read_only_if_it_has_a_writer(self):
        pipe, rules = self.folder / "pipe.json", self.write("clean.json", CLEAN)
        os.mkfifo(pipe)
        result = support.run("timeout", "10", support.SHADERMEND, "check", pipe, status=1)
        self.assertIn(f"{pipe} cannot be read: No program writes to this pipe", result.stderr)
        slow = '{ sleep 2.5; cat "$2"; } >"$1" & "$0" check "$1"'
        result = support.run("sh", "-c", slow, support.SHADERMEND, pipe, rules)
        self.assertIn("ok, 1 rule", result.stdout)

    def test_check_goes_on_after_a_bad_file_and_finds_missing_replacements(self):
        bad = self.rules({"id": "a", "replace": {"0" * 16: "shaders\\a.spv"}}, name="bad.json")
        good = self.write("good.json", CLEAN)
        result = support.run(support.SHADERMEND, "check", bad, good, status=1)
        self.assertIn("shaders/a.spv is no file", result.stderr)
        self.assertEqual(result.stdout, f"{good}: ok, 1 rule\n")
        self.write("shaders/a.spv", self.glsl("a.comp", shaders.compute()).read_bytes())
        support.run(support.SHADERMEND, "check", bad, good)

    def test_check_reads_a_replacement_as_the_layer_would(self):
        module = self.glsl("a.comp", shaders.compute())
        assembly = support.disassemble(module)
        for name, contents, cause in (
            ("windows.SPVASM", "\ufeff" + assembly.replace("\n", "\r\n"), None),
            ("cut.spv", module.read_bytes()[:200], "word "),
            ("typo.spvasm", assembly.replace("OpFNegate", "OpFNegat"), "column"),
            ("wide.spvasm", assembly.encode("utf-16"), "UTF-16"),
        ):
            rule = self.rules({"id": "a", "replace": {"0" * 16: name}})
            for path in self.write(name, contents), rule:
                result = support.run(support.SHADERMEND, "check", path, status=int(bool(cause)))
                self.assertRegex(result.stderr, f"{name}: .*{cause}" if cause else "^$")

    def test_a_file_past_the_limit_is_refused(self):
        path = self.write("large.json", CLEAN + " " * (16 << 20))
        self.assertIn("16 MiB", support.run(support.SHADERMEND, "check", path, status=1).stderr)

    def test_text_stays_text(self):
        name = 'a"\\\x1b[2J\x9b2J\u202e\u2028\n%s%n'
        path = self.rules({"id": name, "why": name, "passes": ABS})
        self.assertEqual(explain("--database", path)["rules"], [name])
        flags = "--database", path, "--as-driver", "vendor=1", "--log", "info"
        for form in (), ("--json",):
            result = support.run(support.SHADERMEND, "explain", *flags, *form)
            self.assertNotRegex(result.stdout + result.stderr, "[\x1b\x9b\u202e\u2028]")

    def test_a_name_keeps_its_letters_and_loses_its_stray_bytes(self):
        name = self.folder / os.fsdecode("Größe 空".encode() + b"\x9b.json")
        result = support.run(support.SHADERMEND, "check", name, status=1)
        self.assertIn(r"Größe 空\x9b.json", result.stderr)


if __name__ == "__main__":
    unittest.main()
