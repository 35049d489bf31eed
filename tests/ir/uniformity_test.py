"""The uniformity analysis, on the shaders in uniformity/, as glslang writes them and optimized."""

import re
import unittest
from pathlib import Path

import support

SHADERS = Path(__file__).parent / "uniformity"


class Uniformity(support.TestCase):
    def check(self, name: str) -> None:
        source = SHADERS / name
        expected = {
            (str(number), mark[1])
            for number, line in enumerate(source.read_text().splitlines(), 1)
            if (mark := re.search(r"\b((?:LOCALLY_)?UNIFORM|DIVERGENT);", line))
        }
        plain = support.compile_glsl(source, self.folder / "plain.spv")
        optimized = self.folder / "optimized.spv"
        support.run(support.spirv_tool("spirv-opt"), "-O", plain, "-o", optimized)
        inlined = {(line, flow.replace("LOCALLY_UNIFORM", "DIVERGENT")) for line, flow in expected}

        for module, marks in (plain, expected), (optimized, inlined):
            with self.subTest(module.name):
                shown = support.run(support.BUILD / "tests/bin/show_uniformity", module).stdout
                self.assertEqual({tuple(line.split()) for line in shown.splitlines()}, marks)

    def test_flow(self) -> None:
        self.check("flow.comp")

    def test_values(self) -> None:
        self.check("values.comp")

    def test_quad(self) -> None:
        self.check("quad.frag")


if __name__ == "__main__":
    unittest.main()
