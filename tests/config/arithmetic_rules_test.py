"""The built-in rules for arithmetic: the drivers that get each pass, and their neighbours."""

import unittest

from rule_files import TestCase, explain

OLD_LAVAPIPE = "driver=mesa_llvmpipe,version=22.3.6"
NEW_LAVAPIPE = "driver=mesa_llvmpipe,version=26.1.6"
NVIDIA = "driver=nvidia_proprietary,version=580.178.04"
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
)

# These repair no driver, or are unproven. Each row: a rule, its pass, and the drivers as above.
OFF = (
    ("direct3d-float-to-int", "clamp-float-to-int", NVIDIA, "driver=mesa_radv"),
    ("imagination-switch-range", "switch-wide-range", "vendor=imagination", "vendor=arm"),
    ("intel-sincos", "sincos-polynomial", ANV, NVIDIA),
    ("lavapipe-all-equal-nan", "all-equal-ordered", NEW_LAVAPIPE, NVIDIA),
    ("lavapipe-scalar-length", "scalar-length", NEW_LAVAPIPE, NVIDIA),
    ("lavapipe-trunc-f64", "trunc-f64-floor", OLD_LAVAPIPE, NVIDIA),
    ("nvidia-float-remainder", "reduce-float-remainder", NVIDIA, NVK),
    ("nvidia-unsigned-to-float", "unsigned-to-float", "vendor=nvidia,version=575.64", NVIDIA),
    ("swiftshader-pack-half", "pack-half-infinity", SWIFTSHADER, NVIDIA),
    ("swiftshader-tanh", "saturate-tanh", SWIFTSHADER, NVIDIA),
)


class ArithmeticRules(TestCase):
    def test_repairs_are_on(self):
        for name, gets, other in ON:
            with self.subTest(name):
                self.assertIn(name, explain(driver=gets)["passes"])
                self.assertNotIn(name, explain(driver=other)["passes"])

    def test_the_rest_wait_to_be_switched_on(self):
        for rule, name, gets, other in OFF:
            switch = "--database", self.rules({"id": rule, "enabled": True})
            with self.subTest(rule):
                self.assertNotIn(name, explain(driver=gets)["passes"])
                self.assertIn(name, explain(*switch, driver=gets)["passes"])
                self.assertNotIn(name, explain(*switch, driver=other)["passes"])


if __name__ == "__main__":
    unittest.main()
