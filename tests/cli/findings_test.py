"""`--json` on `check` and `compile`."""

import json
import unittest

from support import SHADERMEND, run, shaders
from support.shaders import wgsl


class Findings(shaders.TestCase):
    def findings(self, *arguments, status=1):
        result = run(SHADERMEND, *arguments, "--json", status=status)
        self.assertEqual(result.stderr, "")
        return json.loads(result.stdout)["diagnostics"]

    def test_places_count_characters_and_offsets_the_files_bytes(self):
        path = self.write('a "b".wgsl', "\ufeffconst \u03b4 = 1;\r\nconst \u03b4 = 2;".encode())
        expected = {
            "file": str(path),
            "severity": "error",
            "message": "'\u03b4' is declared twice in one scope",
            "start": {"line": 2, "column": 7, "offset": 24},
            "end": {"line": 2, "column": 8, "offset": 26},
            "notes": [
                {
                    "message": "the first declaration is here",
                    "start": {"line": 1, "column": 7, "offset": 9},
                    "end": {"line": 1, "column": 8, "offset": 11},
                }
            ],
        }
        self.assertEqual(self.findings("check", path), [expected])
        self.assertEqual(self.findings("compile", path, "-o", self.out), [expected])

    def test_a_good_file_has_none(self):
        path = self.write("a.wgsl", wgsl())
        self.assertEqual(self.findings("check", path, status=0), [])
        self.assertEqual(self.findings("compile", path, "-o", self.out, status=0), [])

    def test_rule_files_and_unreadable_files_are_in_the_same_list(self):
        rules = self.write("rules.json", "{\n\n?")
        missing = rules.with_name("missing.wgsl")
        first, second = self.findings("check", rules, missing)
        self.assertEqual((first["file"], first["start"]), (str(rules), {"line": 3}))
        self.assertEqual((second["file"], second["severity"]), (str(missing), "error"))

    def test_it_leaves_standard_output_to_the_module(self):
        path = self.write("a.wgsl", "diagnostic(off, nothing);" + wgsl())
        result = run(SHADERMEND, "compile", path, "-o", "-", "--format", "h", "--json")
        self.assertIn("uint32_t", result.stdout)
        [warning] = json.loads(result.stderr)["diagnostics"]
        self.assertEqual(warning["severity"], "warning")


if __name__ == "__main__":
    unittest.main()
