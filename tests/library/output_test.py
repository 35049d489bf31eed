"""`compile` as build systems use it: the standard streams, C headers and assembly."""

import subprocess
import unittest

import support
from support import SHADERMEND, run, shaders
from support.shaders import wgsl


class Output(shaders.TestCase):
    def setUp(self):
        super().setUp()
        self.input = self.write("2d blur.wgsl", wgsl())
        self.compile("-o", self.out)
        self.words = self.out.read_bytes()

    def compile(self, *flags, status=0):
        return run(SHADERMEND, "compile", self.input, *flags, status=status)

    def test_streams(self):
        for command, given in ("compile", wgsl().encode()), ("rewrite", self.words):
            piped = subprocess.check_output([SHADERMEND, command, "-", "-o", "-"], input=given)
            self.assertEqual(piped, self.words)
        failed = run(SHADERMEND, "compile", "-", "-o", "-", stdin="fn (", status=1)
        self.assertEqual(failed.stdout, "")
        self.assertIn("stdin:1:4: error", failed.stderr)
        self.assertIn("one input", self.compile(self.input, "-o", "-", status=2).stderr)
        full = run(
            "sh", "-c", '"$0" compile "$1" -o - >/dev/full', SHADERMEND, self.input, status=1
        )
        self.assertIn("cannot write", full.stderr)

    def test_headers_hold_the_words(self):
        self.compile("-o", self.folder / "blur.frag.h")
        self.compile("-o", self.folder / "BLUR.spv.H")
        self.compile("-o", self.folder, "--format", "h")
        self.write("piped", self.compile("-o", "-", "--format=h", "--variable=words").stdout)
        arrays = {
            "blur.frag.h": "blur_frag_spv",
            "BLUR.spv.H": "BLUR_spv",
            "2d blur.h": "shader_2d_blur_spv",
            "piped": "words",
        }
        includes = "".join(f'#include "{file}"\n' for file in [*arrays, *arrays])
        writes = "".join(f"fwrite({name}, sizeof {name}, 1, stdout);" for name in arrays.values())
        source = self.write("main.c", f"{includes}#include <stdio.h>\nint main(void) {{{writes}}}")
        run("cc", "-std=c99", "-pedantic", "-Wall", "-Werror", source, "-o", self.folder / "main")
        self.assertEqual(subprocess.check_output(self.folder / "main"), self.words * len(arrays))

    def test_assembly_assembles_to_a_module_that_runs(self):
        text = self.folder / "out.spvasm"
        self.compile("-o", text)
        self.assertEqual(self.compile("-o", "-", "--format", "spvasm").stdout, text.read_text())
        run(support.spirv_tool("spirv-as"), "--target-env", "vulkan1.1", text, "-o", self.out)
        self.assertEqual(float(run(*shaders.run_command(self.out)).stdout), -2)

    def test_other_endings_and_folders_get_words(self):
        (self.folder / "folder.h").mkdir()
        for out, flags, file in [
            ("a.bin", [], "a.bin"),
            ("a.h", ["--format=spv"], "a.h"),
            ("folder.h", [], "folder.h/2d blur.spv"),
        ]:
            self.compile("-o", self.folder / out, *flags)
            self.assertEqual((self.folder / file).read_bytes(), self.words)

    def test_wrong_usage(self):
        for flags in ["--format=glsl"], ["--variable=x"], ["--format=h", "--variable=a;b"]:
            said = self.compile("-o", self.out, *flags, status=2).stderr
            self.assertIn(flags[-1].partition("=")[0], said)


if __name__ == "__main__":
    unittest.main()
