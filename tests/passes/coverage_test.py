"""No pass goes without cases."""

import json
import re
import unittest

import support

# They are no part of the walk, and tests/mend has their tests.
WITHOUT_CASES = {"spirv-opt", "glsl-roundtrip"}


class Coverage(unittest.TestCase):
    def test_each_pass_changes_one_case_and_leaves_another(self):
        passes = json.loads(support.run(support.SHADERMEND, "passes", "--json").stdout)
        for name in sorted({each["name"] for each in passes} - WITHOUT_CASES):
            with self.subTest(name):
                cases = (support.SOURCE / "tests/passes" / name).glob("*.case")
                text = "\n".join(case.read_text(encoding="utf-8") for case in cases)
                headings = set(re.findall(r"^\w+", text, re.MULTILINE))
                self.assertIn("unchanged", headings)
                self.assertTrue(headings & {"expect", "changes"})


if __name__ == "__main__":
    unittest.main()
