"""The built-in rules: the drivers that get each pass, and their neighbours."""

import json
import unittest
from pathlib import Path

import support
from rule_files import TestCase, explain

DATABASE = Path(__file__).parents[2] / "config" / "drivers.json"

OLD_LAVAPIPE = "driver=mesa_llvmpipe,version=22.3.6"
NEW_LAVAPIPE = "driver=mesa_llvmpipe,version=26.1.6"
NVIDIA = "driver=nvidia_proprietary,version=580.178.04"
GEFORCE = "driver=nvidia_proprietary"
NVK = "vendor=nvidia,driver=mesa_nvk,version=25.2.8"
SWIFTSHADER = "driver=google_swiftshader"
ANV = "vendor=intel,driver=intel_open_source_mesa,os=linux"
INTEL_WINDOWS = "vendor=intel,driver=intel_proprietary_windows,os=windows"
PANVK = "vendor=arm,driver=mesa_panvk,version=25.2.8"
TURNIP = "vendor=qualcomm,driver=mesa_turnip"
SAMSUNG = "vendor=samsung,os=android"

# Each row: a pass, a driver that gets it, and one that does not.
ON = (
    ("collapse-subgroup-min-max", "vendor=amd,os=windows", "vendor=amd,os=linux"),
    ("pack-unpack-4x8-norm", "vendor=arm", PANVK),
    ("splat-select-condition", "vendor=arm,version=46", "vendor=arm,version=47"),
    ("splat-select-condition", "driver=arm_proprietary,version=32.1", PANVK),
    ("scalarize-bitwise", "vendor=arm", PANVK),
    ("atan2-expand", "vendor=imagination", "vendor=arm"),
    ("subgroup-broadcast-f16", f"{ANV},device_id=0x3E92", f"{ANV},device_id=0x9A49"),
    ("saturate-min-max-f16", ANV, INTEL_WINDOWS),
    ("clamp-to-min-max", INTEL_WINDOWS, ANV),
    ("drop-identity-bitcast", "vendor=qualcomm", TURNIP),
    ("scalarize-min-max-clamp", "vendor=qualcomm", TURNIP),
    ("unsigned-compare-zero", f"{SAMSUNG},version=24.3", f"{SAMSUNG},version=25.0"),
    ("broadcast-first-shuffle", OLD_LAVAPIPE, NEW_LAVAPIPE),
    ("splat-select-condition", NEW_LAVAPIPE, SWIFTSHADER),
    ("f16-storage", f"{OLD_LAVAPIPE},missing_features=shaderFloat16", OLD_LAVAPIPE),
    ("f16-storage", f"{NEW_LAVAPIPE},missing_features=shaderFloat16", NEW_LAVAPIPE),
    ("count-subgroups", OLD_LAVAPIPE, NEW_LAVAPIPE),
    ("split-wide-bitcast", OLD_LAVAPIPE, NEW_LAVAPIPE),
    ("signed-remainder", OLD_LAVAPIPE, NEW_LAVAPIPE),
    ("unsigned-find-msb", NEW_LAVAPIPE, OLD_LAVAPIPE),
    ("widen-f16-math", NEW_LAVAPIPE, OLD_LAVAPIPE),
    ("widen-f16-subgroup", NEW_LAVAPIPE, OLD_LAVAPIPE),
    ("round-f64-floor", OLD_LAVAPIPE, SWIFTSHADER),
    ("round-f64-floor", NEW_LAVAPIPE, NVIDIA),
    ("signed-remainder", NVIDIA, NVK),
    ("widen-narrow-ints", NVIDIA, NVK),
    ("atan2-signed-zero", SWIFTSHADER, NEW_LAVAPIPE),
    ("interpolate-whole-location", SWIFTSHADER, NEW_LAVAPIPE),
    ("demote-before-writes", SWIFTSHADER, NEW_LAVAPIPE),
    ("scalarize-all-equal", SWIFTSHADER, NEW_LAVAPIPE),
    ("explicit-zeros", SWIFTSHADER, NEW_LAVAPIPE),
    ("min-max-signedness", SWIFTSHADER, NEW_LAVAPIPE),
    ("spec-divide-unsigned", SWIFTSHADER, NEW_LAVAPIPE),
    ("opaque", OLD_LAVAPIPE, "driver=mesa_llvmpipe,version=26.2.3"),
    ("expand", OLD_LAVAPIPE, "driver=mesa_llvmpipe,version=26.3"),
    ("expand", NEW_LAVAPIPE, "driver=mesa_llvmpipe,version=26.3"),
    ("expand", NVIDIA, NVK),
    ("handle-args-inline", SWIFTSHADER, NEW_LAVAPIPE),
    ("handle-args-inline", "vendor=arm", PANVK),
    ("handle-args-inline", "vendor=qualcomm", TURNIP),
    ("spec-composite-fix", "vendor=arm", PANVK),
    ("zero-init-workgroup", "vendor=arm", "vendor=qualcomm"),
    ("zero-init-workgroup", "vendor=imagination", SAMSUNG),
    ("match-varying-precision", "vendor=imagination", "vendor=arm"),
    ("match-varying-precision", SAMSUNG, "vendor=qualcomm"),
    ("clamp-point-size", f"{GEFORCE},os=linux,version=420", f"{GEFORCE},os=linux,version=421"),
    ("clamp-point-size", f"{GEFORCE},os=windows,version=429", f"{GEFORCE},os=windows,version=430"),
    ("clamp-point-size", f"{GEFORCE},os=linux,version=25.2.8", NVK),
    ("uniform-vector-load", "vendor=qualcomm", TURNIP),
    ("combine-access-chains", "vendor=qualcomm", TURNIP),
    ("lower-copy-logical", "vendor=qualcomm,version=512.828", "vendor=qualcomm,version=512.829"),
    ("matrix-args-by-pointer", "vendor=qualcomm,os=android", "vendor=qualcomm,os=windows"),
    ("strip-names", "vendor=qualcomm", "vendor=arm"),
    ("saturate-tanh", "vendor=arm", PANVK),
    ("saturate-tanh", "driver=amd_proprietary,os=windows", "driver=mesa_radv,os=windows"),
)

# These repair no driver, alter a shader's meaning, or are unproven. Each row: a rule, its pass, and
# the drivers as above.
OFF = (
    ("direct3d-float-to-int", "clamp-float-to-int", NVIDIA, "driver=mesa_radv"),
    ("imagination-switch-range", "switch-wide-range", "vendor=imagination", "vendor=arm"),
    ("intel-sincos", "sincos-polynomial", ANV, NVIDIA),
    ("lavapipe-all-equal-nan", "all-equal-ordered", NEW_LAVAPIPE, NVIDIA),
    ("lavapipe-scalar-length", "scalar-length", NEW_LAVAPIPE, NVIDIA),
    ("lavapipe-trunc-f64", "trunc-f64-floor", OLD_LAVAPIPE, NVIDIA),
    ("nvidia-unroll", "loop-dont-unroll", NVIDIA, NVK),
    ("lavapipe-atan2", "atan2-signed-zero", OLD_LAVAPIPE, NVIDIA),
    ("lavapipe-unroll", "loop-dont-unroll", OLD_LAVAPIPE, NVIDIA),
    ("swiftshader-precise-phi", "opaque", SWIFTSHADER, NVK),
    ("nvidia-float-remainder", "reduce-float-remainder", NVIDIA, NVK),
    ("nvidia-unsigned-to-float", "unsigned-to-float", "vendor=nvidia,version=575.64", NVIDIA),
    ("swiftshader-pack-half", "pack-half-infinity", SWIFTSHADER, NVIDIA),
    ("swiftshader-tanh", "saturate-tanh", SWIFTSHADER, NVIDIA),
    ("asahi-loop-unrolling", "loop-dont-unroll", "driver=mesa_honeykrisp", TURNIP),
    ("nvidia-f16-float-controls", "strip-float-controls", NVIDIA, NVK),
    (
        "nvidia-fragment-depth",
        "clamp-frag-depth",
        f"{NVIDIA},missing_features=depthClampZeroOne",
        NVIDIA,
    ),
    (
        "nvidia-select-precision",
        "select-relaxed-precision",
        f"{GEFORCE},version=551.86",
        f"{GEFORCE},version=552",
    ),
    (
        "nvidia-turing-round-f16",
        "add-float-controls",
        f"{NVIDIA},device_id=0x1E04",
        f"{NVIDIA},device_id=0x2330",
    ),
    ("qualcomm-depth-compare", "dref-2d-gather", "vendor=qualcomm", TURNIP),
    ("qualcomm-flush-f32", "strip-float-controls", "vendor=qualcomm", TURNIP),
)

RADV = "driver=mesa_radv"
INVARIANT = "invariant-position"

# Mesa's fixes for one game. Each row: the pass, the driver that needs no rule, a program that Mesa
# takes for the game and one that it does not. Its patterns hold anywhere in a name, unless they end
# in $; an executable is the whole name.
GAMES = (
    (INVARIANT, RADV, "application=ShadowOfTheTombRaider", "application=SOTTR.exe"),
    (INVARIANT, RADV, "application=wwzRetail", "application=WW2"),
    (INVARIANT, RADV, "application=TheGreatCircle.exe", "executable=TheGreatCircle.exe"),
    (INVARIANT, RADV, "application=The DOOM", "application=DOOMEternal"),
    (INVARIANT, RADV, "application=WarThunder", "application=War Thunder"),
    ("nan-output-zero", RADV, "application=Rage 2", "application=Rage"),
    ("force-nonuniform", RADV, "engine=DXVK_NvRemix", "engine=DXVK"),
    ("force-nonuniform", RADV, "executable=Crysis2Remastered.exe", "executable=Crysis2.exe"),
    ("force-nonuniform", RADV, "executable=Crysis3Remastered.exe", "executable=Crysis3.exe"),
    ("min-max-ignore-nan", RADV, "application=DOOMTheDarkAges", "application=DOOMEternal"),
    ("no-contraction", RADV, "application=No Man's Sky", "application=Sky"),
    ("kill-to-demote", ANV, "executable=Sky.exe", "executable=NoMansSky.exe"),
    ("promote-barriers", ANV, "executable=tlou-i.exe", "executable=tlou.exe"),
    ("promote-barriers", ANV, "executable=tlou-ii.exe", "application=tlou-ii.exe"),
    ("strip-depth-direction", TURNIP, "executable=SonsOfTheForest.exe", "executable=Forest.exe"),
    ("strip-depth-direction", TURNIP, "executable=Creed-Win64-Shipping.exe", "executable=Creed"),
)


def games_that_match(program, driver):
    verdicts = explain("--as-app", program, driver=driver)["verdicts"]
    return [v for v in verdicts if v["id"].startswith("game-") and v["verdict"] != "mismatch"]


class Games(TestCase):
    def test_each_waits_for_its_game_on_other_drivers(self):
        found = set()
        for name, own_driver, game, other in GAMES:
            with self.subTest(game):
                (rule,) = games_that_match(game, NVK)
                self.assertEqual((rule["verdict"], rule["evidence"]), ("disabled", "unproven"))
                self.assertEqual(games_that_match(game, own_driver), [])
                self.assertEqual(games_that_match(other, NVK), [])
                switch = "--database", self.rules({"id": rule["id"], "enabled": True})
                self.assertEqual(explain(*switch, "--as-app", game, driver=NVK)["passes"], [name])
                found.add(rule["id"])
        shipped = {rule["id"] for rule in json.loads(DATABASE.read_text())["rules"]}
        self.assertEqual(found, {name for name in shipped if name.startswith("game-")})

    def test_a_player_is_told_of_it(self):
        flags = "--as-driver", NVK, "--as-app", "application=Rage 2"
        told = support.run(support.SHADERMEND, "explain", *flags).stdout
        self.assertRegex(told, "game-rage-2: it matches, but is switched off\n +why: .*NaN")
        self.assertIn('{"id": "ID", "enabled": true}', told)


class BuiltInRules(TestCase):
    def test_repairs_are_on(self):
        for name, gets, other in ON:
            with self.subTest(name):
                self.assertIn(name, explain(driver=gets)["passes"])
                self.assertNotIn(name, explain(driver=other)["passes"])

    def test_os_follows_a_driver_of_another_system(self):
        """Under Winlator, but not under WSL."""
        for rule, driver, applies in (
            ("qualcomm-matrix-arguments", "driver=qualcomm_proprietary,os=linux", True),
            ("qualcomm-matrix-arguments", f"{TURNIP},os=linux", False),
            ("samsung-atomic-store", "driver=samsung_proprietary,os=linux", True),
            ("samsung-compare-zero", "driver=samsung_proprietary,os=linux,version=24", True),
            ("amd-windows-subgroup-min-max", "driver=mesa_radv,os=windows", True),
            ("amd-windows-subgroup-min-max", "vendor=amd,driver=mesa_dozen,os=linux", False),
        ):
            with self.subTest(driver):
                self.assertEqual(rule in explain(driver=driver)["rules"], applies)

    def test_the_rest_wait_to_be_switched_on(self):
        for rule, name, gets, other in OFF:
            switch = "--database", self.rules({"id": rule, "enabled": True})
            with self.subTest(rule):
                self.assertNotIn(name, explain(driver=gets)["passes"])
                self.assertIn(name, explain(*switch, driver=gets)["passes"])
                self.assertNotIn(name, explain(*switch, driver=other)["passes"])

    def test_so_do_those_that_add_instructions_to_a_pass_that_is_on(self):
        for rule, driver in ("lavapipe-abs", OLD_LAVAPIPE), ("nvidia-boolean-phis", NVIDIA):
            switch = "--database", self.rules({"id": rule, "enabled": True})
            self.assertNotIn(rule, explain(driver=driver)["rules"])
            self.assertIn(rule, explain(*switch, driver=driver)["rules"])

    def test_the_cube_array_cure_is_for_32_bit_programs(self):
        switch = self.rules({"id": "qualcomm-depth-compare-cube-array", "enabled": True})
        for bits, expected in (32, True), (64, False):
            flags = "--database", switch, "--as-app", f"process_bits={bits}"
            passes = explain(*flags, driver="vendor=qualcomm")["passes"]
            self.assertEqual("dref-cube-array-gather" in passes, expected)

    def test_the_point_size_is_written_only_under_dxvk(self):
        for version, engine, expected in (
            ("25.0.2", "DXVK", True),
            ("25.0.3", "DXVK", False),
            ("25.0.2", "vkd3d", False),
            ("24.2", "Godot Engine", False),
        ):
            plan = explain("--as-app", f"engine={engine}", driver=f"{ANV},version={version}")
            self.assertEqual("write-point-size" in plan["passes"], expected, (version, engine))

    def test_a_pass_needs_only_the_features_of_its_choices(self):
        device = "vendor=0x1234,missing_features=shaderSampledImageArrayNonUniformIndexing"
        buffers = explain("--passes", "force-nonuniform=storage-buffers", driver=device)
        self.assertEqual(buffers["passes"], ["force-nonuniform"])
        self.assertEqual(buffers["enables"], ["shaderStorageBufferArrayNonUniformIndexing"])
        textures = explain("--passes", "force-nonuniform=textures", driver=device)
        self.assertEqual(textures["passes"], [])

    def test_only_proven_rules_that_keep_the_meaning_are_on(self):
        listed = json.loads(support.run(support.SHADERMEND, "passes", "--json").stdout)
        classes = {entry["name"]: entry["class"] for entry in listed}
        for rule in json.loads(DATABASE.read_text())["rules"]:
            if rule.get("enabled", True):
                with self.subTest(rule["id"]):
                    self.assertIn(rule["evidence"], ("reproduced", "upstream"))
                    for choice in rule.get("passes", ()):
                        self.assertNotEqual(classes[choice.partition("=")[0]], "altering")


if __name__ == "__main__":
    unittest.main()
