"""The layer for Android in Linux programs that have no more than an app has, over lavapipe 22."""

import json
import platform
import re
import shutil
import signal
import subprocess
import sys
import unittest
from pathlib import Path

import support
from platforms import target
from support import LAYER

sys.path.append(str(support.SOURCE / "tests/faults"))
from reproducers import ALL, compile_file  # noqa: E402

LIBRARY = target.BUILD / "lib/libVkLayer_shadermend.so"
SYSTEM = target.BUILD / "tests"
DRIVER = Path(f"/usr/share/vulkan/icd.d/lvp_icd.{platform.machine()}.json")
WITNESS = "VK_LAYER_SHADERMEND_witness"

FAULT = ALL["unpack-half-constant"]
CURE = FAULT.header["Cure"]
ON = {"property:debug.vulkan.layers": LAYER}


def properties(**values):
    return {f"property:debug.shadermend.{key}": str(value) for key, value in values.items()}


class App(support.TestCase):
    """Runs in the root folder, with no HOME and none of our variables."""

    def environment(self):
        return {
            "LD_LIBRARY_PATH": str(SYSTEM / "lib"),
            "HAL_DRIVER": json.loads(DRIVER.read_text())["ICD"]["library_path"],
            "LAYER_PATH": f"{LIBRARY.parent}:{SYSTEM / 'layers'}",
        }

    def launch(self, *command, env=None, status=0, cwd="/"):
        logcat = self.write("logcat", "")
        common = {"LOGCAT": str(logcat), "MESA_SHADER_CACHE_DISABLE": "true"}
        result = subprocess.run(
            [str(word) for word in command],
            env=common | self.environment() | (env or {}),
            cwd=cwd,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        self.logcat, self.stderr = logcat.read_text(), result.stderr
        self.assertEqual(result.returncode, status, self.logcat + self.stderr)
        return result.stdout

    def is_cured(self, env=None, *options, fault=FAULT, **keywords):
        module = self.folder / f"{fault.name}.spv"
        if not module.exists():
            compile_file(fault.source, module)
        command = "--outputs", len(fault.expected), module, *fault.header["Input"].split()
        output = self.launch(support.RUN_SPIRV, *options, *command, env=env, **keywords)
        return support.words(output) == fault.expected

    def logged(self, tag="shadermend"):
        """The priority and the text of each line."""
        return re.findall(f"^(.)/{tag}: (.*)", self.logcat, re.MULTILINE)

    def assert_warned(self, text):
        ((priority, message),) = self.logged()
        self.assertEqual(priority, "W")
        self.assertIn(text, message)

    def assert_this_library_cures(self, env, fault=FAULT):
        """The dynamic linker tells what it has loaded."""
        self.assertTrue(self.is_cured(env | {"LD_DEBUG": "files"}, fault=fault))
        loaded = re.findall(r"calling init: (.*shadermend.*\.so)", self.stderr)
        self.assertEqual({Path(path).resolve() for path in loaded}, {LIBRARY.resolve()})


class Loading(App):
    def test_it_is_found_but_stays_off(self):
        self.assertFalse(self.is_cured({"SHADERMEND": "1"} | properties(log="debug")))
        self.assertIn(f"added global layer '{LAYER}' from library '{LIBRARY}'", self.logcat)
        self.assertEqual(self.logged(), [])

    def test_the_application_names_it(self):
        self.assertTrue(self.is_cured({}, "--layer", LAYER))
        self.assertEqual(self.logged(), [])

    def test_the_global_setting_names_it(self):
        self.assertTrue(self.is_cured({"gpu_debug_layers": LAYER}))

    def test_a_layer_above_sees_the_original_and_one_below_the_cure(self):
        for layers, sees_original in (f"{WITNESS}:{LAYER}", True), (f"{LAYER}:{WITNESS}", False):
            self.assertTrue(self.is_cured({"property:debug.vulkan.layers": layers}))
            ((_, size),) = self.logged("witness")
            original = (self.folder / f"{FAULT.name}.spv").stat().st_size
            self.assertEqual(int(size) == original, sees_original)

    def test_wgsl_goes_through_the_extension(self):
        example = support.BUILD / "tests/bin/wgsl_example"
        self.assertEqual(self.launch(example, env=ON), "3 6 9 12\n")
        self.launch(example, status=1)


class Cures(App):
    def test_each_fault_shows_without_it_and_is_cured_with_it(self):
        for name in (
            "bitcast-u64-constant",
            "num-subgroups",
            "smod-negative",
            "unpack-half-constant",
        ):
            with self.subTest(name):
                self.assertFalse(self.is_cured(fault=ALL[name]))
                self.assert_this_library_cures(ON, ALL[name])

    def test_so_does_a_crash(self):
        fault = ALL["broadcast-first-float"]
        self.is_cured(fault=fault, status=-signal.SIGABRT)
        self.assert_this_library_cures(ON, fault)


class Settings(App):
    def test_passes_and_rules_by_property(self):
        rule = {"id": "mine", "match": {"os": "android"}, "passes": CURE}
        rules = self.write("rules.json", json.dumps({"format": 1, "rules": [rule]}))
        no_rules = ON | properties(skip="built-in")
        self.assertFalse(self.is_cured(no_rules))
        self.assertTrue(self.is_cured(no_rules | properties(passes=CURE)))
        self.assertTrue(self.is_cured(no_rules | properties(database=rules)))
        self.assertFalse(self.is_cured(ON | properties(only="arm-pack-4x8")))

    def test_a_phones_rules_are_chosen(self):
        self.is_cured(ON | properties(as_driver="vendor=samsung,version=24", log="info"))
        self.assertIn("the rule samsung-compare-zero applies", self.logcat)

    def test_the_off_switch(self):
        self.assertFalse(self.is_cured(ON | properties(disable=1)))
        self.assertTrue(self.is_cured(ON | properties(disable=0)))
        self.assertTrue(self.is_cured(ON | properties(disable="")))
        self.assertFalse(self.is_cured(ON | {"SHADERMEND_DISABLE": "1"}))

    def test_a_variable_outranks_a_property_and_that_the_application(self):
        application = "--extension", "VK_EXT_layer_settings", "--setting", f"skip={CURE}"
        harmless = ON | properties(skip="strip-names")
        self.assertFalse(self.is_cured(ON, *application))
        self.assertTrue(self.is_cured(harmless, *application))
        self.assertFalse(self.is_cured(harmless | {"SHADERMEND_SKIP": CURE}, *application))

    def test_a_warning_names_the_property(self):
        for key, value in ("log", "loud"), ("passes", "nonsense"), ("skip", "nonsense"):
            self.assertTrue(self.is_cured(ON | properties(**{key: value})))
            self.assert_warned(f"debug.shadermend.{key}")

    def test_a_relative_path_needs_a_working_folder(self):
        self.assertTrue(self.is_cured(ON | properties(dump="dumps")))
        self.assert_warned("debug.shadermend.dump is ignored: an app has no working folder")
        self.assertTrue(self.is_cured(ON, "--setting", "database=/etc/a.json:b.json"))
        self.assert_warned("a path must be absolute")
        self.is_cured(ON | properties(dump="dumps"), cwd=self.folder)
        self.assertTrue(list(self.folder.glob("dumps/*.spv")))

    def test_dumps_become_replacements_in_live_mode(self):
        dump, replace = self.folder / "dump", self.folder / "replace"
        self.assertTrue(self.is_cured(ON | properties(dump=dump)))
        original, mended = sorted(dump.glob("*.spv"), key=lambda path: len(path.name))
        self.write(f"replace/{original.name}", mended.read_bytes())
        self.assertTrue(self.is_cured(ON | properties(skip="built-in", replace=replace, live=1)))

    def test_the_watch_reports_a_nan(self):
        source = """#version 450
            layout(binding = 0) buffer In { float a; };
            layout(binding = 1) buffer Out { float o; };
            void main() { o = sqrt(a); }"""
        shader = self.glsl("nan.comp", source)
        self.launch(support.RUN_SPIRV, shader, "-1.0", env=ON | properties(watch="nan"))
        self.assertRegex(self.logcat, "W/shadermend: .*NaN")

    def test_without_a_companion_the_rest_still_works(self):
        self.assertTrue(self.is_cured(ON | properties(validate=1)))
        self.assert_warned("libshadermend-spirv-tools.so")

    def test_a_companion_is_found_beside_it(self):
        """An empty file is enough to show which one is opened."""
        shutil.copy(LIBRARY, self.folder)
        companion = self.write("libshadermend-spirv-tools.so", "")
        self.is_cured(ON | properties(validate=1) | {"LAYER_PATH": str(self.folder)})
        self.assert_warned(f"{companion}: file too short")


class Log(App):
    def test_each_level_has_its_priority(self):
        self.is_cured(ON | properties(log="debug", skip="nonsense"))
        lines = re.findall(r"^shadermend: (.)\w+: (.*)", self.stderr, re.MULTILINE)
        self.assertEqual(self.logged(), [(level.upper(), text) for level, text in lines])
        self.assertEqual({priority for priority, _ in self.logged()}, set("DIW"))

    def test_an_error_too(self):
        rule = {"id": "mine", "hide": "VK_SHADERMEND_wgsl"}
        rules = self.write("rules.json", json.dumps({"format": 1, "rules": [rule]}))
        example = support.BUILD / "tests/bin/wgsl_example"
        self.launch(example, env=ON | properties(database=rules), status=1)
        self.assertIn("E/shadermend: vkCreateDevice fails: a rule hides", self.logcat)

    def test_a_file_takes_the_place_of_standard_error(self):
        log = self.folder / "log"
        self.is_cured(ON | properties(log="info", log_file=log))
        self.assertEqual(len(log.read_text().splitlines()), len(self.logged()))
        self.assertTrue(self.logged())
        self.assertNotIn("shadermend", self.stderr)


class Termux(App):
    """The same file under Khronos's loader, which reads the manifest and negotiates."""

    def environment(self):
        return {
            "LD_PRELOAD": str(SYSTEM / "lib/liblog.so"),
            "VK_DRIVER_FILES": str(DRIVER),
            "XDG_DATA_DIRS": str(target.BUILD / "share"),
            "XDG_CONFIG_DIRS": str(self.folder),
            "HOME": str(self.folder),
        }

    def test_the_variable_switches_it_on(self):
        self.assertFalse(self.is_cured())
        self.assert_this_library_cures({"SHADERMEND": "1", "SHADERMEND_LOG": "info"})
        self.assertIn("shadermend: info: ", self.stderr)

    def test_wgsl_goes_through_the_extension(self):
        example = support.BUILD / "tests/bin/wgsl_example"
        self.assertEqual(self.launch(example, env={"VK_INSTANCE_LAYERS": LAYER}), "3 6 9 12\n")


if __name__ == "__main__":
    unittest.main()
