import random
import unittest

from support import SHADERMEND, run, shaders

NEGATE = ["--passes", shaders.NEGATE_PASS]


class Diff(shaders.TestCase):
    def assert_patches(self, *flags):
        """patch(1) must turn spirv-dis's text of the input into its text of the output."""
        self.rewrite(*flags)
        text = self.write("text", run("spirv-dis", self.module).stdout)
        diff = run(SHADERMEND, "diff", *flags, self.module).stdout
        self.assertNotIn("offset", run("patch", "--fuzz=0", text, stdin=diff).stdout)
        self.assertEqual(text.read_text(), run("spirv-dis", self.out).stdout)
        return diff

    def test_shows_only_what_changed(self):
        lines = self.assert_patches(*NEGATE).splitlines()[2:]
        removed = [line for line in lines if line.startswith("-") and "Bound" not in line]
        self.assertEqual(len(removed), 1)
        self.assertIn("OpFNegate", removed[0])

    def test_is_a_true_patch_between_unlike_modules(self):
        choose = random.Random(1)
        terms = ["x", "-x", "sin(x)", "abs(x)", "(x > 1.0 ? a[1] : a[2])", "a[3]"]
        for _ in range(4):
            before, after = (" + ".join(choose.choices(terms, k=12)) for _ in range(2))
            self.module = self.glsl("before.comp", shaders.compute(before))
            other = self.glsl("after.comp", shaders.compute(after))
            self.write(f"replace/{self.hash_of(self.module)}.spv", other.read_bytes())
            self.assert_patches("--replace", self.folder / "replace")

    def test_no_change_prints_no_diff(self):
        self.assertEqual(run(SHADERMEND, "diff", self.module).stdout, "")

    def test_a_string_cannot_steer_the_terminal(self):
        self.module = self.glsl("escape.comp", "// \x1b[2J\n" + shaders.compute(), "-g")
        diff = run(SHADERMEND, "diff", "--passes", "spirv-opt=--strip-debug", self.module).stdout
        self.assertIn("\\x1b[2J", diff)
        self.assertNotIn("\x1b", diff)

    def test_a_malformed_module_fails(self):
        result = run(SHADERMEND, "diff", self.write("bad.spv", b"bad!"), status=1)
        self.assertIn("word 0", result.stderr)


if __name__ == "__main__":
    unittest.main()
