"""The layer calls nothing of a program that uses cJSON itself."""

import unittest

import support


class Hosts(support.TestCase):
    def assert_left_alone(self, host):
        rules = self.write("rules.json", '{"rules": [{"id": "r", "passes": "no-such-pass"}]}')
        variables = {
            "SHADERMEND": "1",
            "SHADERMEND_DATABASE": str(rules),
            "VK_INSTANCE_LAYERS": support.LAYER,
        }
        result = support.run(support.BUILD / "tests/bin" / host, env=variables)
        self.assertEqual(result.stdout, "0 calls\n")
        self.assertIn("no-such-pass", result.stderr)

    def test_a_program_that_exports_its_own_cjson(self):
        self.assert_left_alone("layer_host_own_cjson")

    def test_a_program_that_has_set_cjsons_allocator(self):
        self.assert_left_alone("layer_host_cjson_hooks")


if __name__ == "__main__":
    unittest.main()
