"""vk_layer_settings.txt, as `explain` reads it. layer/settings shows that the layer does too."""

import json
import os
import unittest
from pathlib import Path

import rule_files
import support
from rule_files import ABS, NEGATE, explain

NAME = "vk_layer_settings.txt"


class SettingsFile(rule_files.TestCase):
    def setUp(self):
        super().setUp()
        (self.folder / "working").mkdir()
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(self.folder / "working")

    def assert_passes(self, expected, *warnings, **env):
        result = explain(env={"HOME": str(self.folder)} | env)
        lines = result.pop("stderr").splitlines()
        self.assertEqual({name for name in (ABS, NEGATE) if name in str(result)}, set(expected))
        self.assertEqual(len(lines), len(warnings), lines)
        for line, warning in zip(lines, warnings, strict=True):
            self.assertIn(warning, line)

    def save(self, contents):
        return self.write(f"working/{NAME}", contents)

    def test_the_first_of_the_places_counts_alone(self):
        self.assert_passes([])
        self.write(f".local/share/vulkan/settings.d/{NAME}", f"shadermend_polyfill.passes={ABS}")
        self.assert_passes([ABS])
        self.save("khronos_validation.validate_sync = true")
        self.assert_passes([])
        self.save(f"shadermend_polyfill.passes={NEGATE}")
        self.assert_passes([NEGATE])
        named = self.write(f"named/{NAME}", f"shadermend_polyfill.passes={ABS},{NEGATE}")
        self.assert_passes([ABS, NEGATE], VK_LAYER_SETTINGS_PATH=str(named))
        self.assert_passes([ABS, NEGATE], VK_LAYER_SETTINGS_PATH=str(named.parent))
        self.assert_passes([NEGATE], VK_LAYER_SETTINGS_PATH=str(self.folder))
        self.assert_passes([], "gone is ignored: No such file", VK_LAYER_SETTINGS_PATH="gone")

    def test_files_as_people_save_them(self):
        line = f"shadermend_polyfill.passes = {ABS},{NEGATE}"
        for text in (
            f"\ufeff{line}",
            f"# a\r\n{line}\r\n\r\n",
            f"# a\r{line}\r",
            f"\t ShaderMend_Polyfill.PASSES\t=  {ABS} , {NEGATE},  # both = good",
            f'shadermend_polyfill.passes = "{ABS},{NEGATE}"',
            f'shadermend_polyfill.passes = "{ABS}", "{NEGATE}"',
            f"shadermend_polyfill.passes = {ABS}\n{line}\n#shadermend_polyfill.skip = {ABS}",
            f"lunarg_api_dump.passes = none\nno setting at all\n{line}",
        ):
            with self.subTest(text):
                self.save(text.encode())
                self.assert_passes([ABS, NEGATE])
        for encoding in "utf-16", "utf-16-be":
            self.save(line.encode(encoding))
            self.assert_passes([], "UTF-16")

    def test_a_list_of_paths_takes_either_separator(self):
        first = self.rules({"id": "a", "passes": ABS, "match": {}}, name="a b.json")
        second = self.rules({"id": "b", "passes": NEGATE, "match": {}}, name="c.json")
        for separator in ", ", ":":
            self.save(f"shadermend_polyfill.database = {first}{separator}{second}")
            self.assert_passes([ABS, NEGATE])

    def test_a_bad_line_is_named_and_the_rest_holds(self):
        for line, cause in (
            ("shadermend_polyfill.pases = safe", 'did you mean "passes"'),
            ("shadermend_polyfill.live", "expected shadermend_polyfill.KEY = VALUE"),
            ("shadermend.live = true", "expected shadermend_polyfill.KEY = VALUE"),
            ("shadermend_polyfill.log = loud", 'log is ignored: unknown level "loud"'),
        ):
            path = self.save(f"#\r\n{line}\r\nshadermend_polyfill.passes = {ABS}".encode())
            self.assert_passes([ABS], f"{path.resolve()}:2: ")
            self.assert_passes([ABS], cause)
        self.save("shadermend\n" * 13)
        self.assert_passes([], *["the line is ignored"] * 10, "3 more bad lines")

    def test_its_own_log_level_holds_for_its_warnings(self):
        self.save("shadermend_polyfill.colour = red\nshadermend_polyfill.log = off")
        self.assert_passes([])

    def test_a_pipe_is_not_waited_for(self):
        os.mkfifo(NAME)
        self.assert_passes([], "regular file")

    def test_the_defaults_that_vkconfig_writes_change_nothing(self):
        rules = self.rules({"id": "a", "passes": ABS, "match": {}})
        before = explain("--database", rules)
        (manifest,) = (support.BUILD / "share/vulkan/implicit_layer.d").iterdir()
        lines = [
            f"shadermend_polyfill.{each['key']} = {str(each['default']).lower()}\n"
            for each in json.loads(manifest.read_text())["layer"]["features"]["settings"]
        ]
        self.save("".join(lines))
        self.assertEqual(explain("--database", rules), before)
        self.assert_passes([ABS], SHADERMEND_DATABASE=str(rules))

    def test_a_comma_alone_is_a_list_of_no_rules(self):
        rules = self.rules({"id": "a", "passes": ABS, "match": {}})
        self.save("shadermend_polyfill.only = ,")
        self.assertIn(":1: only does not name it", str(explain("--database", rules)))


if __name__ == "__main__":
    unittest.main()
