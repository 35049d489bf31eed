import json
import os
import re
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import support
from support import SHADERMEND, run, shaders

LIBRARY = support.BUILD / "lib/libVkLayer_shadermend.so"


class Doctor(support.TestCase):
    def setUp(self):
        super().setUp()
        stack = os.environ["XDG_DATA_DIRS"].split(":")[-1]
        self.env = {"HOME": str(self.folder), "XDG_DATA_DIRS": stack}

    def install(self, base=".local/share", **changes):
        built = min((support.BUILD / "share/vulkan/implicit_layer.d").iterdir())
        manifest = json.loads(built.read_text())
        manifest["layer"] |= {"library_path": str(LIBRARY), **changes}
        return self.write(f"{base}/vulkan/implicit_layer.d/ours.json", json.dumps(manifest))

    def assert_says(self, status, *phrases, flags=(), **env):
        output = run(SHADERMEND, "doctor", *flags, env=self.env | env, status=status).stdout
        for phrase in phrases:
            self.assertIn(phrase, output)
        self.assertEqual("PROBLEM" in output, status == 1, output)

    def test_all_is_well(self):
        self.install()
        self.assert_says(0, "once it is switched on", "SHADERMEND=1 %command%", "The layer loads")
        self.assert_says(0, "is switched on, and the loader loads it", SHADERMEND="1")
        self.assertFalse((self.folder / ".local/state").exists())

    def test_a_settings_file_in_force(self):
        self.install()
        name = ".local/share/vulkan/settings.d/vk_layer_settings.txt"
        path = self.write(name, "shadermend_polyfill.skip = built-in\n")
        self.assert_says(0, f"the settings file {path} is in force")
        self.write(name, "\nshadermend_polyfill.disable = true\n")
        self.assert_says(1, f"{path}:2: disable switches the layer off")

    def test_a_layer_without_its_companions(self):
        self.install(library_path=str(self.write(LIBRARY.name, LIBRARY.read_bytes())))
        self.assert_says(0, "libshadermend-glsl.so is not beside that layer", "The layer loads")

    def test_manifest_not_found(self):
        self.assert_says(1, "manifest not found", str(self.folder), "Type: shadermend install")

    def assert_agrees_with_loader(self, loads, *phrases, **env):
        """`loads` is what the loader's source says, and a real program confirms it."""
        env |= {"SHADERMEND": "1"}
        module = self.folder / "negate.comp.spv"
        if not module.exists():
            self.glsl("negate.comp", shaders.compute())
        traced = self.env | env | {"SHADERMEND_LOG": "info"}
        log = run(*shaders.run_command(module), env=traced).stderr
        self.assertEqual("shadermend: info" in log, loads, env)
        self.assert_says(int(not loads), *(["ok"] if loads else ["not found", *phrases]), **env)

    def test_the_variables_for_implicit_layers(self):
        is_new = support.STACK == "current"
        manifest = self.install("elsewhere")
        for variable in "VK_IMPLICIT_LAYER_PATH", "VK_ADD_IMPLICIT_LAYER_PATH":
            for path in manifest.parent, manifest:
                phrase = f"ignores {manifest}: loaders before 1.3.296"
                self.assert_agrees_with_loader(is_new, phrase, **{variable: f"/none:{path}"})
        self.assert_agrees_with_loader(
            False, VK_IMPLICIT_LAYER_PATH="/none", VK_ADD_IMPLICIT_LAYER_PATH=str(manifest.parent)
        )

        installed = self.install()
        for value in "/none", "":
            phrase = f"ignores {installed}: VK_IMPLICIT_LAYER_PATH is set"
            self.assert_agrees_with_loader(not is_new, phrase, VK_IMPLICIT_LAYER_PATH=value)
        self.assert_agrees_with_loader(True, VK_ADD_IMPLICIT_LAYER_PATH="/none")

    def test_the_variables_for_explicit_layers(self):
        folder = str(self.install("elsewhere").parent)
        named = {"VK_INSTANCE_LAYERS": support.LAYER}
        for variable in "VK_LAYER_PATH", "VK_ADD_LAYER_PATH":
            self.assert_agrees_with_loader(False, "is explicit", **{variable: folder})
            self.assert_agrees_with_loader(True, **named, **{variable: folder})
        both = {"VK_LAYER_PATH": "/none", "VK_ADD_LAYER_PATH": folder}
        self.assert_agrees_with_loader(False, "replaces VK_ADD_LAYER_PATH", **named, **both)

    def test_damaged_manifest(self):
        manifest = self.install()
        manifest.write_text(manifest.read_text()[:-5])
        self.assert_says(1, "damaged", f"rm {manifest}")

    def test_wrong_width(self):
        self.install(library_arch="32")
        self.assert_says(1, "wrong width: it is for 32-bit programs")
        narrow = self.write("narrow.so", b"\x7fELF\x01" + bytes(60))
        self.install(library_arch="32", library_path=str(narrow))
        self.assert_says(1, "wrong width: no manifest is for 64-bit programs")

    def test_missing_library(self):
        self.install(library_path="../gone.so")
        self.assert_says(1, "missing library", "gone.so", "shadermend install")

    def test_missing_dependency(self):
        needy = self.write("needy.so", LIBRARY.read_bytes().replace(b"libm.so.6", b"libq.so.6"))
        self.install(library_path=str(needy))
        self.assert_says(1, "does not load", "libq.so.6")

    def test_a_manifest_that_only_the_loader_turns_down(self):
        self.install(enable_environment={"SOMETHING_ELSE": "1"})
        self.assert_says(1, "even with SHADERMEND=1", "VK_LOADER_DEBUG")

    def test_old_loader(self):
        self.install()
        old = support.BUILD / "tests/lib/libold_loader.so"
        asan = "verify_asan_link_order=0"
        self.assert_says(1, "old loader: 1.0.0", LD_PRELOAD=str(old), ASAN_OPTIONS=asan)

    def test_naming_the_layer_without_an_explicit_manifest(self):
        self.install()
        if support.STACK == "debian":
            self.assert_says(1, "old loader: 1.3.239 ignores", VK_INSTANCE_LAYERS=support.LAYER)
        else:
            self.assert_says(0, "is switched on", VK_INSTANCE_LAYERS=support.LAYER)

    def test_no_driver(self):
        self.install()
        self.assert_says(1, "no driver", VK_DRIVER_FILES=str(self.folder / "none.json"))

    def test_off_switches(self):
        self.install()
        for value in ["1", "0", ""]:
            self.assert_says(1, "unset SHADERMEND_DISABLE", SHADERMEND_DISABLE=value)
        for value in ["~implicit~", "other,*shadermend*"]:
            self.assert_says(1, "unset VK_LOADER_LAYERS_DISABLE", VK_LOADER_LAYERS_DISABLE=value)
        self.assert_says(0, VK_LOADER_LAYERS_DISABLE="*validation")
        self.assert_says(1, "only 1 turns the layer on", SHADERMEND="yes")

    def test_flatpak(self):
        steam = "com.valvesoftware.Steam"
        cure = f"shadermend install --flatpak {steam}"
        self.assert_says(1, cure, FLATPAK_ID=steam)
        self.assert_says(1, "flatpak list", flags=["--flatpak", steam])
        self.install()
        (self.folder / ".var/app" / steam).mkdir(parents=True)
        self.assert_says(0, cure)
        self.assert_says(1, cure, flags=["--flatpak", steam])
        manifest = self.install(f".var/app/{steam}/data")
        self.assert_says(0, str(manifest), flags=["--flatpak", steam])

    def test_broken_rule_file(self):
        self.install()
        rules = self.write(
            ".config/shadermend/rules.d/my rules.json", '{"format": 1,\n"rules": [,]}'
        )
        self.assert_says(1, f"broken rule file {rules}:2", f"shadermend check '{rules}'")


class LastRun(shaders.TestCase):
    def setUp(self):
        super().setUp()
        self.env = {"HOME": str(self.folder), "SHADERMEND": "1"}
        self.record = self.folder / ".local/state/shadermend/last-run"

    def last(self, status=0):
        result = run(SHADERMEND, "doctor", "--last", env=self.env, status=status)
        return result.stdout + result.stderr

    def test_tells_what_each_rule_did(self):
        negate = [shaders.NEGATE_PASS]
        rules = self.rules(
            ".config/shadermend/rules.d/mine.json",
            {"id": "hits", "passes": negate},
            {"id": "other-game", "match": {"executable": "game.exe"}, "passes": negate},
            {"id": "stale-hash", "match": {"shader": "0123456789abcdef"}, "passes": negate},
        )
        run(*shaders.run_command(self.module, "--application", "a\x1b[2J\nb"), env=self.env)
        text = self.last()
        self.assertRegex(text, r"Device +llvmpipe")
        self.assertRegex(text, r"Executable +run_spirv")
        self.assertRegex(text, r"Application +a\\x1b\[2J\\x0ab\n")
        self.assertRegex(text, f"Rule file +{rules}")
        self.assertIn("1 changed, 0 given up", text)
        self.assertIn(f"rule hits of {rules}: 1 hit\n", text)
        self.assertRegex(text, r"rule other-game .* matched nothing: .*game\.exe")
        self.assertRegex(text, r"rule stale-hash .* matched nothing: .*changed no shader")

    def play(self, application, **env):
        command = shaders.run_command(self.module, "--application", application)
        run(*command, env=self.env | env)

    def start_helper(self, reloads=0):
        live = {"SHADERMEND_LIVE": "1"}
        run(support.BUILD / "tests/bin/reloading_run", reloads, env=self.env | live)

    def records(self):
        return sorted((self.record.parent / "runs").iterdir())

    def test_helpers_do_not_push_the_game_out(self):
        self.start_helper()
        self.play("game", SHADERMEND_PASSES=shaders.NEGATE_PASS)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(self.start_helper, [0] * 30))
        self.start_helper()
        text = self.last()
        self.assertRegex(text, r"(: 0 shaders\n.*){6,}run_spirv \(game\): 1 shader\n")
        self.assertRegex(text, r"Application +game")
        self.assertEqual(text.count("Modules"), 1)
        self.assertIn("1 seen, 1 changed", text)
        self.assertLessEqual(len(self.records()), 12)
        self.assertEqual(self.record.resolve(), self.records()[-1].resolve())

    def test_runs_that_start_at_once_each_have_a_record(self):
        with ThreadPoolExecutor(10) as pool:
            list(pool.map(self.start_helper, range(1, 11)))
        text = self.last()
        for reloads in range(1, 11):
            self.assertIn(f": {2 * reloads} shaders\n", text)

    def test_tells_of_the_last_run_of_each_program_that_may_be_the_game(self):
        self.play("launcher", SHADERMEND_SKIP="built-in")
        self.play("game", SHADERMEND_PASSES=shaders.NEGATE_PASS)
        self.play("game", SHADERMEND_PASSES="float-abs-bits")
        self.play("next", SHADERMEND_SKIP="built-in")
        text = self.last()
        self.assertIn("(launcher): shaders not counted", text)
        self.assertEqual(re.findall(r"Application +(.*)", text), ["game", "next"])
        self.assertEqual(re.findall(r"Modules +([^,:]*)", text), ["1 seen", "not counted"])
        self.assertIn("1 seen, 0 changed", text)

    def test_a_reload_continues_the_record(self):
        self.start_helper(50)
        text = self.last()
        self.assertEqual(len(self.records()), 1)
        self.assertRegex(text, "Live mode +on; the plan was reloaded 50 times")
        self.assertIn("100 seen", text)
        self.assertIn("does not record 2 command buffers again", text)
        self.assertRegex(text, "cannot rebuild 1 pipeline .*SHADERMEND_LOG=info")

    def test_counts_a_module_that_was_given_up(self):
        self.write(f"replace/{self.hash_of(self.module)}.spv", b"bad!")
        replace = {"SHADERMEND_REPLACE": str(self.folder / "replace")}
        run(*shaders.run_command(self.module), env=self.env | replace)
        self.assertIn("0 changed, 1 given up", self.last())

    def test_survives_a_crash(self):
        env = {
            "SHADERMEND_PASSES": shaders.NEGATE_PASS,
            "SHADERMEND_DUMP": str(self.folder / "dump"),
        }
        run(support.BUILD / "tests/bin/mend_and_crash", self.module, env=self.env | env, status=-9)
        self.assertIn("1 changed", self.last())
        self.assertEqual(len(list((self.folder / "dump").iterdir())), 3)

    def test_a_home_that_cannot_be_written_is_no_error(self):
        for home in [Path("/proc/self"), self.module]:
            result = run(*shaders.run_command(self.module), env=self.env | {"HOME": str(home)})
            self.assertEqual(float(result.stdout), -2)
            self.assertNotIn("shadermend", result.stderr)

    def test_no_record_and_a_damaged_one(self):
        self.assertIn("no run has left a record", self.last(status=1))
        run(*shaders.run_command(self.module), env=self.env)
        whole = self.record.read_bytes()
        for damaged in [b"", whole[:20], whole[:-9], whole[:20] + b"\xff" * 4 + whole[24:]]:
            self.record.write_bytes(damaged)
            self.assertIn("damaged", self.last(status=1))


if __name__ == "__main__":
    unittest.main()
