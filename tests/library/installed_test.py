"""libshadermend as an engine meets it: installed, moved, and used from outside the checkout."""

import shutil
import tempfile
import unittest
from pathlib import Path

import support
from support import run

STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"]


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        run("cmake", "--install", support.BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved")
        cls.lib = cls.prefix / "lib"
        cls.example = cls.folder / "example"
        shutil.copytree(cls.prefix / "share/doc/shadermend/docs/examples/library", cls.example)

    def pkg_config(self, *flags):
        env = {"PKG_CONFIG_PATH": f"{self.lib}/pkgconfig"}
        return run("pkg-config", *flags, "libshadermend", env=env).stdout.split()

    def check_example(self, program, is_shared):
        needed = run("readelf", "--dynamic", program).stdout
        self.assertEqual("[libshadermend.so.0]" in needed, is_shared)
        env = {"LD_LIBRARY_PATH": str(self.lib), "VK_INSTANCE_LAYERS": support.VALIDATION_LAYER}
        result = run(program, env=env)
        self.assertEqual((result.stdout, result.stderr), ("0 3 6 9\n", ""))

    def test_the_example_with_pkg_config(self):
        program = self.folder / "program"
        command = ["cc", "-std=c99", "-Wall", "-Werror", self.example / "example.c", "-o", program]
        run(*command, *self.pkg_config("--cflags", "--libs"), "-lvulkan")
        self.check_example(program, True)
        flags = self.pkg_config("--cflags", "--libs", "--static")
        run(
            *command,
            *(flag.replace("-lshadermend", "-l:libshadermend.a") for flag in flags),
            "-lvulkan",
        )
        self.check_example(program, False)

    def test_the_example_with_cmake(self):
        build = self.folder / "build"
        run(
            "cmake",
            "-GNinja",
            "-S",
            self.example,
            "-B",
            build,
            f"-DCMAKE_PREFIX_PATH={self.prefix}",
        )
        run("cmake", "--build", build)
        self.check_example(build / "example", True)
        self.check_example(build / "example_static", False)

    def test_the_header_is_c99_and_cxx(self):
        source = self.folder / "version.c"
        source.write_text(
            "#include <shadermend/shadermend.h>\n#include <stdio.h>\n"
            "int main(void) { puts(shadermend_version()); return 0; }\n"
        )
        flags = [
            *STRICT,
            source,
            "-o",
            self.folder / "version",
            *self.pkg_config("--cflags", "--libs"),
        ]
        for compiler in ["cc", "-std=c99"], ["c++", "-xc++", "-std=c++11"]:
            run(*compiler, *flags)
            said = run(self.folder / "version", env={"LD_LIBRARY_PATH": str(self.lib)}).stdout
            self.assertEqual(said.split(), self.pkg_config("--modversion"))

    def symbols(self, *arguments):
        lines = run("nm", "--format=just-symbols", *arguments).stdout.split()
        return {line.partition("@")[0] for line in lines}

    def test_every_global_symbol_has_the_prefix(self):
        shared = self.symbols("--dynamic", "--defined-only", self.lib / "libshadermend.so")
        static = self.symbols("--extern-only", "--defined-only", self.lib / "libshadermend.a")
        self.assertEqual(shared, static)
        self.assertIn("shadermend_compile", shared)
        self.assertEqual([name for name in shared if not name.startswith("shadermend_")], [])

    def test_it_needs_only_the_c_library_and_cannot_end_the_process(self):
        library = self.lib / "libshadermend.so"
        self.assertNotRegex(run("readelf", "--dynamic", library).stdout, r"vulkan|stdc\+\+|cjson")
        used = self.symbols("--dynamic", "--undefined-only", library)
        self.assertIn("malloc", used)
        self.assertEqual(used & {"abort", "exit", "_exit", "setlocale", "printf", "dlopen"}, set())


if __name__ == "__main__":
    unittest.main()
