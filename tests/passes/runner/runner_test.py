"""The runner of cases fails a case that is wrong, and says why."""

import unittest

import support

GOOD = """pass scalar-length
given
    %x = OpFunctionParameter %f32
    %r = OpExtInst %f32 %glsl Length %x @RelaxedPrecision
         OpReturnValue %r
expect
    %x = OpFunctionParameter %f32
    %r = OpExtInst %f32 %glsl FAbs %x @RelaxedPrecision
         OpReturnValue %r
run
    -2.5 -> 2.5
"""
EXPECTATION = GOOD[GOOD.index("expect") : GOOD.index("run")]
GONE = "  - %r = OpExtInst %f32 %glsl Length %x @RelaxedPrecision\n"
NEW = "  + %r = OpExtInst %f32 %glsl FAbs %x @RelaxedPrecision\n"

# What to replace in GOOD, with what, and the complaint.
MISTAKES = [
    ("FAbs", "Floor", "+ %r = OpExtInst %f32 %glsl FAbs"),
    ("FAbs %x @RelaxedPrecision", "FAbs %x", "differs from the expectation"),
    (EXPECTATION, "unchanged\n", "should stay as it is"),
    (EXPECTATION, "expect\n", "the expectation is empty"),
    (EXPECTATION, "changes\n" + NEW, "the changes should be"),
    (EXPECTATION, "changes\n" + GONE + "    OpReturnValue %r\n" + NEW, "the changes should be"),
    ("scalar-length", "wrap-switch", "the passes change nothing"),
    ("scalar-length", "scalar-size", "there is no pass 'scalar-size'"),
    ("Length %x", "Length %u32_1", "the original module is invalid"),
    ("Length %x", "Length %y", "%y is not defined"),
    ("given", "refuses\ngiven", "no pass reports"),
    ("-> 2.5", "-> 2.5000002", "the original module gives 2.5 instead"),
    ("-> 2.5", "-> 2.500001~3ulp", "gives 2.5 instead"),
    ("-> 2.5", "-> 2.6~0.01|nan", "gives 2.5 instead"),
    ("run\n    -2.5 -> 2.5", "run mended\n    -2.5 -> 3", "the mended module gives 2.5"),
    ("-> 2.5", "-> 2.5 1", "2 values stand where 1 belong"),
    ("run", "rum", "line 10: 'rum' has no meaning"),
]

ABORTS_LAVAPIPE = """pass scalar-length
stage fragment
given
    OpCapability StorageInputOutput16
    %in = OpVariable %ptr<Input,f16x4> Input @Location 0
    %out = OpVariable %ptr<Output,f32x4> Output @Location 0
    %half = OpLoad %f16x4 %in
    %color = OpFConvert %f32x4 %half
    OpStore %out %color
    OpReturn
unchanged
run
    -> * * * *
"""


class Runner(support.TestCase):
    def run_cases(self, *flags, status=0):
        program = support.BUILD / "tests/bin/run_cases"
        return support.run(program, *flags, self.folder, status=status).stdout

    def test_each_form_of_a_right_case_passes(self):
        self.write("a.case", GOOD)
        self.write("b.case", GOOD.replace(EXPECTATION, "changes\n" + GONE + NEW))
        self.write("c.case", GOOD.replace("-> 2.5", "-> (2.5000002~1ulp)"))
        self.write("d.case", "needs current\n" + GOOD)
        self.assertIn("3 cases passed, 0 failed, 1 skipped", self.run_cases())

    def test_each_mistake_is_named(self):
        for index, (old, new, _) in enumerate(MISTAKES):
            self.write(f"{index:02}.case", GOOD.replace(old, new))
        reports = self.run_cases(status=1).split("FAIL ")[1:]
        for (_, _, complaint), report in zip(MISTAKES, reports, strict=True):
            self.assertIn(complaint, report)

    def test_fill_writes_an_empty_expectation(self):
        path = self.write("a.case", GOOD.replace(EXPECTATION, "expect\n"))
        self.run_cases("--fill")
        self.assertEqual(path.read_text(), GOOD)

    def test_a_crash_fails_its_own_case_alone(self):
        if "version 22.3.6" not in support.run(support.SHADERMEND, "explain").stdout:
            self.skipTest("this lavapipe is not known to abort")
        self.write("a.case", ABORTS_LAVAPIPE)
        self.write("b.case", GOOD)
        output = self.run_cases(status=1)
        self.assertIn("a.case\nAborted while executing the original module", output)
        self.assertIn("1 cases passed, 1 failed", output)


if __name__ == "__main__":
    unittest.main()
