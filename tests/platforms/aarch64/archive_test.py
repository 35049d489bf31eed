"""The archive for AArch64, as a user unpacks and installs it."""

import re
import unittest

import emulated
import support
from faults.reproducers import ALL
from platforms import target
from support import shaders

EXPORTS = {
    "libVkLayer_shadermend.so": "vkNegotiateLoaderLayerInterfaceVersion",
    "libshadermend-glsl.so": "shadermend_glsl_tools",
    "libshadermend-spirv-tools.so": "shadermend_spirv_tools",
}
GLIBC = {"ld-linux-aarch64.so.1", "libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0"}
LICENSES = {"SPIRV-Cross", "SPIRV-Headers", "SPIRV-Tools", "cJSON", "glslang", "xxHash"}
LARGEST_PAGE = 64 * 1024


class Archive(shaders.TestCase):
    def setUp(self):
        super().setUp()
        (archive,) = support.SOURCE.glob("build-package/out/shadermend-*-linux-aarch64.tar.xz")
        self.prefix, self.home = self.folder / target.AWKWARD_NAME, self.folder / "home"
        self.prefix.mkdir()
        self.home.mkdir()
        support.run("tar", "-xf", archive, "--strip-components", 1, "-C", self.prefix)
        self.command = self.prefix / "bin/shadermend"
        self.libraries = [self.prefix / "lib" / name for name in EXPORTS]
        self.user = {"HOME": self.home, "XDG_DATA_DIRS": self.folder / "nothing"}

    def shadermend(self, *arguments):
        return emulated.run(self.command, *arguments, **self.user).stdout

    def test_its_files_suit_any_system_from_glibc_2_31_on(self):
        for path in self.command, *self.libraries:
            with self.subTest(path.name):
                text = emulated.readelf(path, "--headers", "--dynamic", "--version-info", "--notes")
                self.assertRegex(text, r"Machine: +AArch64")
                self.assertIn("Build ID", text)
                self.assertNotRegex(text, r"\(R(UN)?PATH\)")
                needed = set(re.findall(r"\(NEEDED\).*\[(.*)\]", text))
                loader = {"libvulkan.so.1"} if path == self.command else set()
                self.assertEqual(needed - GLIBC, loader)
                self.assertLessEqual(max(map(int, re.findall(r"GLIBC_2\.(\d+)", text))), 31)
                alignments = {int(each, 16) for each in re.findall(r"LOAD .* (0x\w+)", text)}
                self.assertEqual(alignments, {LARGEST_PAGE})

    def test_each_library_exports_one_name(self):
        for path in self.libraries:
            symbols = emulated.readelf(path, "--dyn-syms")
            defined = re.findall(r"(?:GLOBAL|WEAK|UNIQUE) +\w+ +\d+ (\S+)", symbols)
            self.assertEqual(defined, [EXPORTS[path.name]])

    def test_it_has_the_licences_and_the_man_page(self):
        licenses = self.prefix / "share/doc/shadermend/licenses"
        self.assertEqual({path.name for path in licenses.iterdir()}, LICENSES)
        self.assertIn(".TH", (self.prefix / "share/man/man1/shadermend.1").read_text())

    def test_from_install_to_uninstall(self):
        fault = ALL["unpack-half-loaded"]
        arguments = fault.build(self.folder)[1:]

        def is_cured():
            return emulated.output_of(arguments, SHADERMEND=1, **self.user) == fault.expected

        self.assertFalse(is_cured())
        self.shadermend("install")
        self.assertIn("The layer loads for this user.", self.shadermend("doctor"))
        aside = self.prefix.rename(self.folder / "aside")
        self.assertTrue(is_cured())
        aside.rename(self.prefix)
        self.shadermend("uninstall")
        self.assertFalse(is_cured())
        self.assertEqual(list(self.home.rglob("*[sS]hadermend*.*")), [])

    def test_both_companions_serve_the_installed_layer(self):
        """The replacement's sum of constants is left to spirv-opt."""
        source = shaders.compute("x * sum(3.0)", "float sum(float y) { return y + 4.0; }")
        replacement = self.write(f"replace/{self.hash_of(self.module)}.glsl", source)
        dump = self.folder / "dump"
        self.shadermend("install")
        result = emulated.run(
            emulated.RUN_SPIRV,
            *shaders.run_command(self.module)[1:],
            SHADERMEND=1,
            SHADERMEND_REPLACE=replacement.parent,
            SHADERMEND_PASSES="spirv-opt=-O",
            SHADERMEND_DUMP=dump,
            **self.user,
        )
        self.assertEqual((float(result.stdout), result.stderr), (14, ""))
        (mended,) = dump.glob("*.mended.spv")
        self.assertRegex(support.disassemble(mended), r"OpConstant %float 7\n")


if __name__ == "__main__":
    if target.IS_QUICK:
        support.skip("--quick packs nothing")
    unittest.main()
