"""What `cmake --install` gives, after it has been moved."""

import unittest

import installed
import support
from support import run

PROGRAM = """#include <shadermend/wgsl.h>
int main(void) { return shadermend_wgsl_stub[0] != 0x07230203; }
"""


class Tree(installed.TestCase):
    def test_run_uses_the_moved_layer(self):
        self.assertTrue(self.is_mended(self.command, "run", "--"))

    def test_the_loader_finds_it_by_either_switch(self):
        self.env["XDG_DATA_DIRS"] = f"{self.prefix}/share:{self.env['XDG_DATA_DIRS']}"
        self.assertFalse(self.is_mended())
        self.assertTrue(self.is_mended(SHADERMEND="1"))
        self.assertTrue(self.is_mended(VK_INSTANCE_LAYERS=support.LAYER))

    def test_the_layer_reads_the_trees_own_rules(self):
        rules = self.prefix / "share/shadermend/rules.d/studio.json"
        rules.parent.mkdir()
        rules.write_text('{"format": 1, "rules": [{"id": "studio", "passes": ["wrap-switch"]}]}')
        self.is_mended(self.command, "run", "--")
        self.assertIn("rule studio", self.shadermend("doctor", "--last"))

    def test_nothing_names_the_prefix_or_the_build(self):
        for file in (path for path in self.prefix.rglob("*") if path.is_file()):
            text = file.read_bytes()
            if text.startswith(b"\x7fELF"):
                text = run("readelf", "--dynamic", file).stdout.encode()
            for folder in self.original.parent, support.BUILD:
                self.assertNotIn(bytes(folder), text, file)

    def test_the_documents_are_there(self):
        for name in "doc/shadermend/copyright", "doc/shadermend/docs/install.md":
            self.assertTrue((self.prefix / "share" / name).is_file(), name)
        self.assertTrue((self.prefix / "share/shadermend/rules.schema.json").is_file())

    def test_pkg_config(self):
        env = {"PKG_CONFIG_PATH": f"{self.original}/share/pkgconfig"}
        flags = run("pkg-config", "--cflags", "shadermend", env=env).stdout.split()
        run("gcc", "-std=c99", "-fsyntax-only", *flags, self.write("main.c", PROGRAM))
        version = run("pkg-config", "--modversion", "shadermend", env=env).stdout
        self.assertEqual(f"shadermend {version}", self.shadermend("--version"))

    def test_cmake_package(self):
        self.write("user/main.c", PROGRAM)
        project = self.write(
            "user/CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.20)\n"
            "project(User C)\n"
            "find_package(Shadermend 0.1 REQUIRED)\n"  # as a user of the first release asks
            "add_executable(user main.c)\n"
            "target_link_libraries(user Shadermend::Headers)\n",
        ).parent
        run("cmake", "-GNinja", "-S", project, "-B", project, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        run("cmake", "--build", project)
        run(project / "user")


if __name__ == "__main__":
    unittest.main()
