"""Rules against a real driver and a real process."""

import json
import re
import unittest

import support
from rule_files import TestCase


class Device(TestCase):
    def explain(self, env=None):
        return json.loads(support.run(support.SHADERMEND, "explain", "--json", env=env).stdout)

    def test_lavapipe_has_the_version_that_it_names(self):
        device = self.explain()["device"]
        self.assertEqual(device["driver"], "mesa_llvmpipe")
        self.assertEqual(
            device["driver_version"], re.match(r"Mesa ([\d.]+)", device["driver_info"])[1]
        )

    def test_the_layer_does_not_hide_what_the_driver_lacks(self):
        self.assertEqual(self.explain({"SHADERMEND": "1"})["emulate"], ["storageInputOutput16"])


if __name__ == "__main__":
    unittest.main()
