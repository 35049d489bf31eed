"""Faults of lavapipe 22 for AArch64 show without the layer, and are gone with it."""

import re
import subprocess
import unittest
from pathlib import Path

import emulated
import support
from faults import halves
from faults.reproducers import ALL
from platforms import target

# All that the shipped database cures there. --quick takes the first, which x86 with F16C lacks.
FAULTS = (
    "unpack-half-loaded",
    "smod-negative",
    "f16-load-widen",
    "quantize-loaded",
    "unpack-half-constant",
    "bitcast-u64-constant",
    "broadcast-first-float",
    "dot-saturate-constant",
    "i64-compare-extended",
    "num-subgroups",
    "pack-snorm-constant",
    "spec-select-vector",
)


class Cures(support.TestCase):
    def arguments(self, name):
        return ALL[name].build(self.folder)[1:]

    def test_the_shipped_database_cures_each(self):
        for name in FAULTS[: 1 if target.IS_QUICK else None]:
            with self.subTest(name):
                arguments, expected = self.arguments(name), ALL[name].expected
                self.assertNotEqual(emulated.output_of(arguments), expected)
                self.assertEqual(emulated.output_of(arguments, SHADERMEND=1), expected)

    def test_it_is_the_layer_for_aarch64_that_cures(self):
        name = "smod-negative"
        arguments, expected = self.arguments(name), ALL[name].expected
        log = emulated.run(
            emulated.RUN_SPIRV, *arguments, SHADERMEND=1, SHADERMEND_LOG="info", LD_DEBUG="files"
        )
        self.assertEqual([int(word, 16) for word in log.stdout.split()], expected)
        self.assertIn(ALL[name].header["Cure"], log.stderr)
        (layer,) = set(re.findall(r"calling init: (.*libVkLayer.*)", log.stderr))
        self.assertTrue(Path(layer).samefile(target.BUILD / "lib/libVkLayer_shadermend.so"))
        self.assertRegex(emulated.readelf(Path(layer), "--file-header"), r"Machine: +AArch64")

        idle = emulated.output_of(arguments, SHADERMEND=1, SHADERMEND_SKIP="built-in")
        self.assertNotEqual(idle, expected)

    @unittest.skipIf(target.IS_QUICK, "it is slow")
    def test_every_half_is_right(self):
        result = emulated.run(emulated.RUN_SPIRV, *halves.arguments(self.folder), SHADERMEND=1)
        self.assertEqual(halves.mistakes(result.stdout), [])

    def test_probe_finds_no_fault_where_it_cannot_start_its_children(self):
        try:
            subprocess.run([emulated.SHADERMEND, "--version"], capture_output=True, check=False)
        except OSError:
            result = emulated.run(emulated.SHADERMEND, "probe", status=1)
        else:
            self.skipTest("this machine starts AArch64 programs by itself")
        self.assertRegex(result.stderr, "cannot start .*: Exec format error")
        self.assertEqual(result.stdout, "")


if __name__ == "__main__":
    unittest.main()
