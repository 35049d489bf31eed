"""Which rules apply, as `shadermend explain` tells it."""

import unittest

import support
from rule_files import ABS, NEGATE, TestCase, explain

RADV_PASSES = {"scalar-length", "scalar-distance", ABS, NEGATE}
RADV_RULE = "amd-mesa-float-sign"
OLD_RADV = "vendor=amd,driver=mesa_radv,version=25.2.8,os=linux"


class BuiltInRules(TestCase):
    def test_radv_before_25_3(self):
        for version in "25.2.8", "9.9.0", "25.3.0-devel":
            plan = explain(driver=f"vendor=amd,driver=mesa_radv,version={version},os=linux")
            self.assertEqual(set(plan["passes"]), RADV_PASSES, version)
            self.assertIn(RADV_RULE, plan["rules"])

    def test_later_radv_and_amds_own_driver(self):
        for driver in (
            "driver=mesa_radv,version=25.3.0",
            "driver=mesa_radv,version=25.3",
            "driver=mesa_radv,version=25.3.0-rc1",
            "driver=mesa_radv,version=25.10.0",
            "vendor=amd,driver=amd_proprietary,version=2.0.316",
        ):
            self.assertFalse(set(explain(driver=driver)["passes"]) & RADV_PASSES, driver)

    def test_nvidia_but_not_nvk(self):
        for driver, expected in (
            ("vendor=nvidia,driver=nvidia_proprietary,version=525", ["nvidia-quantize-f16"]),
            ("vendor=nvidia,version=525.147.05", ["nvidia-quantize-f16"]),
            ("vendor=nvidia,version=580.178.04", ["nvidia-quantize-f16-specialized"]),
            ("vendor=nvidia,driver=mesa_nvk,version=25.2.8", []),
        ):
            plan = explain(driver=driver)
            self.assertEqual([name for name in plan["rules"] if "quantize" in name], expected)
            self.assertEqual("scalarize-quantize-f16" in plan["passes"], bool(expected), driver)

    def test_emulation_where_the_feature_is_missing(self):
        plan = explain("--skip", "f16-io", driver="missing_features=storageInputOutput16")
        self.assertEqual((plan["emulate"], plan["passes"]), (["storageInputOutput16"], ["f16-io"]))

    def test_they_load_cleanly_and_say_why(self):
        plan = explain()
        self.assertEqual((plan["problems"], plan["stderr"]), ([], ""))
        for rule in plan["verdicts"]:
            self.assertTrue(rule["why"] and rule["evidence"], rule["id"])

    def test_the_reason_is_shown(self):
        command = support.SHADERMEND, "explain", "--all", "--as-driver"
        applies = support.run(*command, OLD_RADV).stdout
        self.assertIn("driver_version is 25.2.8, which is below 25.3", applies)
        fixed = support.run(*command, "driver=mesa_radv,version=25.10.0").stdout
        self.assertIn(f"{RADV_RULE}: driver_version is 25.10.0, not below 25.3", fixed)


class Keys(TestCase):
    # Each row: a match, a description that it fits, and one that it does not.
    DEVICES = (
        ({"vendor": "AMD"}, "vendor=0x1002", "vendor=intel"),
        ({"vendor": ["0x8086", 4098]}, "vendor=amd", "vendor=arm"),
        ({"vendor": "qualcomm"}, "vendor=0x4D4F4351", "vendor=arm"),
        ({"driver": "MESA_NVK"}, "driver=24", "vendor=nvidia"),
        ({"driver": "arm_proprietary"}, "vendor=arm", "vendor=arm,driver=mesa_panvk"),
        ({"device_id": "0x19??"}, "device_id=0x1916", "device_id=0x11916"),
        ({"device_id": {"from": 16, "below": "0x20"}}, "device_id=16", "device_id=32"),
        ({"device_name": "swift*"}, "device_name=SwiftShader", "device_name=A SwiftShader"),
        ({"driver_info": "*EV031.32.02*"}, "driver_info=x EV031.32.02.1", "driver_info=EV031"),
        ({"os": "windows"}, "driver=intel_proprietary_windows", "vendor=intel,os=android"),
        ({"missing_features": "shaderInt64"}, "missing_features=shaderInt64", "vendor=amd"),
        (
            {"limits": {"maxImageDimension1D": {"from": 32768}}},
            "maxImageDimension1D=32768",
            "maxImageDimension1D=16384",
        ),
        ({"driver_version": {"from": "535", "below": "552"}}, "version=535.0", "version=552.0.0"),
        ({"driver_version": ["25.1", "24.0.3"]}, "version=25.1.9", "version=25.10"),
        (
            {"driver_version": {"below": "31.0.101.2115"}},
            "driver=intel_proprietary_windows,version=30.0.101.1404",
            "driver=intel_proprietary_windows,version=101.2115",
        ),
        ({"vendor": "arm", "except": {"driver": "mesa_panvk"}}, "vendor=arm", "driver=mesa_panvk"),
    )
    PROGRAMS = (
        ({"executable": "Game.EXE"}, r"executable=Z:\games\game.exe", "executable=game"),
        ({"application": "DOOM"}, "application=DOOM", "application=DOOMEternal"),
        ({"application_version": {"from": "1.2"}}, "application_version=1.10", "application=x"),
        ({"engine_version": {"below": "2.14"}}, "engine_version=2.9", "engine_version=2.14"),
        ({"steam_app_id": [620, "400"]}, "steam_app_id=400", "steam_app_id=4000"),
        ({"process_bits": 32}, "process_bits=32", "engine=x"),
        (
            {"engine": "vkd3d", "except": {"executable": ["SOTTR.exe", "Sam4.exe"]}},
            "engine=vkd3d,executable=a.exe",
            "engine=vkd3d,executable=sam4.exe",
        ),
    )

    def test_each_key(self):
        for flag, rows in ("--as-driver", self.DEVICES), ("--as-app", self.PROGRAMS):
            for match, fits, other in rows:
                rules = self.rules({"id": "mine", "match": match, "passes": [ABS]})
                with self.subTest(match):
                    self.assertIn("mine", explain("--database", rules, flag, fits)["rules"])
                    self.assertNotIn("mine", explain("--database", rules, flag, other)["rules"])

    def test_an_unreadable_version_withholds_what_changes_behaviour(self):
        match = {"driver_version": {"below": "47"}}
        rules = self.rules({"id": "mine", "match": match, "passes": ABS, "hide": "shaderInt16"})
        plan = explain("--database", rules)
        self.assertEqual((plan["passes"], plan["hide"]), ([ABS], []))
        self.assertEqual(explain("--database", rules, driver="version=46")["hide"], ["shaderInt16"])


class Settings(TestCase):
    def test_passes_and_skip(self):
        plan = explain("--passes", "wrap-switch", "--skip", f" {ABS.upper()}, ", driver=OLD_RADV)
        self.assertEqual(set(plan["passes"]), RADV_PASSES - {ABS} | {"wrap-switch"})
        for skip in RADV_RULE, "amd-*", "built-in", "safe":
            self.assertEqual(explain("--skip", skip, driver=OLD_RADV)["passes"], [], skip)

    def test_safe_leaves_interfaces_alone(self):
        passes = explain("--passes", "safe")["passes"]
        self.assertLess(RADV_PASSES, set(passes))
        self.assertNotIn("f16-io", passes)

    def test_only(self):
        flags = "--database", self.rules({"id": "mine", "passes": "wrap-switch"}), "--only"
        self.assertEqual(explain(*flags, "mine", driver=OLD_RADV)["rules"], ["mine"])
        self.assertEqual(explain(*flags, "none", driver=OLD_RADV)["rules"], [])
        misspelt = explain(*flags, "mien", driver=OLD_RADV)
        self.assertEqual(misspelt["rules"], [])
        self.assertIn('no rule is named "mien"', misspelt["stderr"])

    def test_a_flag_replaces_its_variable_and_adds_to_itself(self):
        env = {"SHADERMEND_PASSES": "wrap-switch"}
        plan = explain("--passes", ABS, "--passes", NEGATE, env=env)
        self.assertEqual(set(plan["passes"]), {ABS, NEGATE})

    def test_a_typo_in_a_variable_costs_only_itself(self):
        plan = explain(env={"SHADERMEND_PASSES": f"float-abs-bit,{NEGATE}", "SHADERMEND_LOG": "x"})
        self.assertEqual(plan["passes"], [NEGATE])
        self.assertIn(f'did you mean "{ABS}"?', plan["stderr"])
        self.assertIn("SHADERMEND_LOG is ignored", plan["stderr"])

    def test_a_warning_names_the_flag_or_the_variable_that_was_used(self):
        self.assertIn("--skip: no pass", explain("--skip", "nothing")["stderr"])
        self.assertIn("SHADERMEND_SKIP: no", explain(env={"SHADERMEND_SKIP": "nothing"})["stderr"])

    def test_a_typo_in_a_flag_is_wrong_usage(self):
        for flag, value, cause in (
            ("--passes", "nothing", 'unknown pass "nothing"'),
            ("--passes", "safe=1", "takes no value"),
            ("--as-driver", "driver=radv", 'did you mean "mesa_radv"?'),
            ("--as-driver", "mesa_radv", "KEY=VALUE"),
            ("--as-driver", "version=1,version=2", "twice"),
            ("--as-app", "engine_version=new", "is no version"),
        ):
            result = support.run(support.SHADERMEND, "explain", flag, value, status=2)
            self.assertIn(cause, result.stderr)

    def test_a_replacement_folder_with_only_misnamed_files_is_pointed_out(self):
        self.assertEqual(explain("--replace", self.folder)["stderr"], "")
        self.write("0123456789abcdef.spvasm.txt", "")
        self.assertIn("nothing is replaced", explain("--replace", self.folder)["stderr"])

    def test_a_replacement_folder_gives_only_files_named_by_a_hash(self):
        wanted = self.write("shaders/0123456789ABCDEF.spvasm", "").resolve()
        for name in "0123456789abcdef.mended.spv", "index.jsonl", "0123.spv":
            self.write(f"shaders/{name}", "")
        self.assertEqual(explain("--replace", wanted.parent)["replace"], [str(wanted)])


class Order(TestCase):
    def test_each_place_overrides_those_before_it(self):
        env = {
            "XDG_DATA_DIRS": f"{self.folder}/first:{self.folder}/second",
            "XDG_DATA_HOME": f"{self.folder}/data",
            "XDG_CONFIG_HOME": f"{self.folder}/config",
            "SHADERMEND_DATABASE": f"{self.folder}/named",
        }
        (self.folder / "named").mkdir()
        names = "second/", "first/", "data/", "config/10.json", "config/20.JSON"
        names = [name.replace("/", "/shadermend/rules.d/") for name in names] + ["named/"]
        for name in names:
            name += "a.json" if name.endswith("/") else ""
            self.rules({"id": RADV_RULE, "why": name, "passes": ABS}, name=name)
            plan = explain(env=env)
            rule = next(rule for rule in plan["verdicts"] if rule["id"] == RADV_RULE)
            self.assertEqual((rule["why"], plan["passes"]), (name, [ABS]))

    def test_a_rule_is_switched_by_its_id(self):
        off = self.rules({"id": RADV_RULE, "enabled": False}, name="off.json")
        on = self.rules({"id": RADV_RULE, "enabled": True}, name="on.json")
        self.assertEqual(explain("--database", off, driver=OLD_RADV)["passes"], [])
        plan = explain("--database", f"{off}:{on}", driver=OLD_RADV)
        self.assertEqual(set(plan["passes"]), RADV_PASSES)

    def test_a_rule_skips_for_one_program(self):
        rules = self.rules({"id": "mine", "match": {"engine": "x"}, "skip": RADV_RULE})
        for engine, expected in ("x", set()), ("y", RADV_PASSES):
            plan = explain("--database", rules, "--as-app", f"engine={engine}", driver=OLD_RADV)
            self.assertEqual(set(plan["passes"]), expected)

    def test_ten_thousand_rules(self):
        rules = (
            {"id": f"r{n}", "match": {"steam_app_id": n + 1}, "passes": ABS} for n in range(10000)
        )
        plan = explain("--database", self.rules(*rules), "--as-app", "steam_app_id=10000")
        self.assertEqual(plan["rules"], ["r9999"])


if __name__ == "__main__":
    unittest.main()
