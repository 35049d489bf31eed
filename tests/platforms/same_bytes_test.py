"""Another platform's programs write the same bytes as this machine's, from an awkward folder."""

import os
import shutil
import unittest

import support
from platforms import target

# Windows takes 32,767 characters in a command line.
FILES_AT_ONCE = 1000
SEEDS = 500


class SameBytes(support.TestCase):
    def setUp(self):
        super().setUp()
        self.home = self.folder / target.AWKWARD_NAME
        self.home.mkdir()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.home)

    def run_both(self, path, arguments):
        """`arguments` makes them of the folder that a program is to write to."""
        copy = shutil.copy(target.program(path), self.home)
        ours = support.run(support.BUILD / path, *arguments("native"), status=None, timeout=1800)
        support.run(
            *target.EMULATOR, copy, *arguments("föreign"), status=ours.returncode, timeout=1800
        )

    def assert_same_files(self, least):
        native, foreign = (
            {path.name: path.read_bytes() for path in (self.home / side).iterdir()}
            for side in ("native", "föreign")
        )
        self.assertGreaterEqual(len(native), least)
        names = native.keys() | foreign.keys()
        self.assertEqual(sorted(n for n in names if native.get(n) != foreign.get(n)), [])
        print(f"{len(native)} files are the same")

    def convert(self, command, sources):
        """Files of different folders share names, so the copies are numbered."""
        sources = sorted(sources)[:: 10 if target.IS_QUICK else 1]
        self.assertTrue(sources)
        (self.home / "ïn").mkdir()
        names = [shutil.copy(path, f"ïn/{i}{path.suffix}") for i, path in enumerate(sources)]
        for first in range(0, len(names), FILES_AT_ONCE):
            some = names[first : first + FILES_AT_ONCE]
            self.run_both(
                "bin/shadermend", lambda side, some=some: [*command, *some, "-o", f"{side}/"]
            )
        self.assert_same_files(len(sources) * 0.99)

    def test_the_corpus_of_spirv(self):
        binary = support.corpus("spirv").rglob("*.spv")
        assembled = (support.BUILD / "tests/corpus/assembled").rglob("*.spv")
        self.convert(["rewrite", "--passes", "safe"], [*binary, *assembled])

    def test_the_corpus_of_wgsl(self):
        self.convert(["compile"], support.corpus("wgsl-valid").rglob("*.wgsl"))

    def test_the_generator(self):
        self.run_both("tests/bin/write_programs", lambda side: [side, SEEDS])
        self.assert_same_files(SEEDS)

    def test_the_generators_variations(self):
        self.run_both("tests/bin/write_programs", lambda side: [side, SEEDS, "--vary"])
        self.assert_same_files(SEEDS)

    def test_generated_programs_mended(self):
        support.run(support.BUILD / "tests/bin/write_programs", "generated", SEEDS)
        self.convert(["rewrite", "--passes", "safe"], (self.home / "generated").glob("*.spv"))


if __name__ == "__main__":
    unittest.main()
