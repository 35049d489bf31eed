"""Bisecting faults that no pass was written for, which the test driver plants."""

import unittest

import support
from bisecting import GAME, WITH_FAULT, TestCase, bits, count_runs, hash_of, rule_of

# In the first invocation, a[i] is 10.
X = "float(a[i])"
OTHERS = f"mix(sqrt({X}), -abs(floor({X} / 3.0)), fract(float(a[i] % mark) * 0.3))"


class Planted(TestCase):
    def cure_of(self, fault: str, value: str, expected: float) -> list[str]:
        # The game compares bits, so a quarter is what it can tell apart.
        guilty = self.shader("guilty", f"floor(({value}) * 4.0 + 0.5) / 4.0")
        game = GAME, *self.family(3, OTHERS), f"{guilty}={bits(expected)}"
        command = WITH_FAULT, fault, *game
        support.run(*command, status=1)

        result = self.bisect("--", *command)
        self.assertLessEqual(count_runs(result), 14)
        self.assertEqual(self.mend(result.stdout, *command), [hash_of(guilty)])
        passes: list[str] = rule_of(result)["passes"]
        return passes

    def test_a_logarithm(self):
        cure = self.cure_of("log2-inexact", f"log2({X} * 102.4)", 10)
        self.assertEqual(cure, ["expand=GLSL.std.450.Log2"])

    def test_a_maximum(self):
        cure = self.cure_of("fmax-magnitude", f"max(5.0 - {X}, 2.0)", 2)
        self.assertEqual(cure, ["expand=GLSL.std.450.FMax"])

    def test_a_smooth_step(self):
        cure = self.cure_of("smoothstep-linear", f"32.0 * smoothstep(0.0, 40.0, {X})", 5)
        self.assertEqual(cure, ["expand=GLSL.std.450.SmoothStep"])

    def test_a_fold_of_a_constant(self):
        cure = self.cure_of("fmax-constant-zero", f"max(5.0 - {X}, 0.0)", 0)
        self.assertEqual(cure, ["opaque=GLSL.std.450.FMax"])


if __name__ == "__main__":
    unittest.main()
