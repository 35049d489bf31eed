"""A mistake in the built-in rules stops the build, which is told the file and the line."""

import unittest

import support


class Generator(support.TestCase):
    def test_a_mistake_is_an_error_with_its_place(self):
        for rule, cause in [
            ('{"id": "r", "passes": "scalar-lenght"}', "scalar-length"),
            ('{"id": "r", "passes": "safe",}', "trailing comma"),
            ('{"id": "r", "replace": {"0000000000000001": "a.spv"}}', "cannot name a file"),
        ]:
            with self.subTest(rule):
                source = self.write("drivers.json", '{"rules": [\n\n' + rule + "]}")
                table = source.with_suffix(".inc")
                generator = support.BUILD / "config/generate_rule_table"
                said = support.run(generator, source, table, status=1).stderr
                self.assertIn(f"{source}:3: error: ", said)
                self.assertIn(cause, said)
                self.assertFalse(table.exists())


if __name__ == "__main__":
    unittest.main()
