"""The action `polyfills`: offline, in `check`, and through the layer."""

import os
import re
import unittest

import support
from support import SHADERMEND, run, shaders

HALVES = "#extension GL_EXT_shader_explicit_arithmetic_types : require"


def polyfill(instruction, body, parameters="x: T", result="T", **keys):
    wgsl = f"fn polyfill({parameters}) -> {result} {{ return {body}; }}"
    return {"instruction": instruction, "wgsl": wgsl, **keys}


PLUS_TEN = polyfill("OpFNegate", "-x + T(10)")


class Case(shaders.TestCase):
    def flags(self, *polyfills):
        return ["--database", self.rules("r.json", {"id": "mine", "polyfills": polyfills})]

    def use(self, expression, declarations=""):
        source = shaders.compute(expression, declarations).replace("450\n", f"450\n{HALVES}\n")
        self.module = self.glsl("use.comp", source)

    def use_assembly(self, *edits):
        """The module, with each (old, new) of its assembly replaced."""
        text = support.disassemble(self.module)
        for old, new in edits:
            self.assertRegex(text, old)
            text = re.sub(old, new, text, count=1)
        source = self.write("edited.spvasm", text)
        run(support.spirv_tool("spirv-as"), "--target-env", "vulkan1.1", source, "-o", self.module)

    def mended(self, *polyfills):
        self.assertEqual(self.rewrite(*self.flags(*polyfills)).stderr, "")
        run(support.spirv_tool("spirv-val"), "--target-env", "vulkan1.1", self.out)
        return support.disassemble(self.out)

    def value(self, *polyfills):
        self.mended(*polyfills)
        return float(run(*shaders.run_command(self.out)).stdout)


class Applying(Case):
    def test_t_is_each_type_and_the_body_is_not_walked_again(self):
        self.use("-x + 2.0 * (-vec3(x, 3, x)).y + float(-float16_t(x)) - (-x) + float(-double(x))")
        self.assertEqual(self.value(PLUS_TEN), 8 + 14 + 8 - 8 - 2)
        self.assertEqual(self.mended(PLUS_TEN).count("= OpFunction "), 1 + 3)
        self.assertEqual(self.value(PLUS_TEN | {"types": ["f16"]}), -2 - 6 + 8 + 2 - 2)

    def test_a_concrete_signature_takes_its_types_alone_and_the_later_wins(self):
        self.use("-x + dot(-vec2(x), vec2(100))")
        scalar = polyfill("OpFNegate", "1", "x: f32", "f32")
        self.assertEqual(self.value(scalar), 1 - 400)
        self.assertEqual(self.value(PLUS_TEN, scalar), 1 + 1600)
        self.assertEqual(self.value(scalar, PLUS_TEN), 8 + 1600)

    def test_helpers_structures_and_constants(self):
        wgsl = """struct Pair { a: f32, b: f32 }
                  const weights = array(3.0, 5.0, 7.0);
                  fn add(p: ptr<function, Pair>, v: f32) { p.b += v; }
                  fn polyfill(x: f32) -> f32 {
                      var p = Pair(x, 0);
                      for (var i = 0; i < 3; i++) { add(&p, weights[i] * p.a); }
                      return p.b;
                  }"""
        self.assertEqual(self.value({"instruction": "OpFNegate", "wgsl": wgsl}), 30)

    def test_the_call_casts_across_signedness(self):
        self.use("float(int(uint(x) + 0xfffffff6u))")
        signed = polyfill("OpIAdd", "(a + b) / 2", "a: i32, b: i32", "i32")
        self.assertEqual(self.value(signed), -4)

    def test_t_has_the_signedness_of_the_instruction(self):
        self.use("float(int(uint(int(-x) * 4) / 3u))")
        self.use_assembly(("OpUDiv", "OpSDiv"))
        for types in [{}, {"types": "i32"}, {"types": "u32"}]:
            self.assertEqual(
                self.value(polyfill("OpSDiv", "a / b * T(10)", "a: T, b: T", **types)), -20
            )

    def test_it_comes_after_the_passes(self):
        self.use("length(x)")
        flags = self.flags(polyfill("GLSL.std.450.FAbs", "x * T(50)"))
        self.rewrite(*flags, "--passes", "scalar-length")
        self.assertEqual(float(run(*shaders.run_command(self.out)).stdout), 100)

    def test_a_second_application_changes_nothing(self):
        both = [PLUS_TEN, polyfill("OpFAdd", "a * b", "a: T, b: T")]
        self.assertIn('"shadermend polyfill mine OpFNegate"', self.mended(*both))
        self.module.write_bytes(self.out.read_bytes())
        self.mended(*both)
        self.assertEqual(self.out.read_bytes(), self.module.read_bytes())

    def test_precise_reaches_the_body_and_float_controls_stay(self):
        self.use("-x + exact(x)", "float exact(float x) { precise float y = -x; return y; }")
        self.use_assembly(
            (
                "OpCapability Shader",
                '\\g<0>\nOpCapability DenormPreserve\nOpExtension "SPV_KHR_float_controls"',
            ),
            ("LocalSize 1 1 1", "\\g<0>\nOpExecutionMode %main DenormPreserve 32"),
        )
        text = self.mended(polyfill("OpFNegate", "x * x + x"))
        exact = re.findall(r"OpDecorate (%\w+) NoContraction", text)
        operations = [re.search(f"{name} = (\\w+)", text)[1] for name in exact]
        self.assertEqual(sorted(operations), ["OpFAdd", "OpFMul"])
        self.assertEqual(text.count("OpFMul"), 2)
        self.assertIn("DenormPreserve 32", text)

    @unittest.skipUnless(os.environ.get("SHADERMEND_TEST_CURRENT"), "needs a current spirv-as")
    def test_a_fast_math_mode_reaches_the_body(self):
        negation = re.search(r"(%\w+) = OpFNegate", support.disassemble(self.module))[1]
        declarations = 'OpCapability FloatControls2\nOpExtension "SPV_KHR_float_controls2"'
        self.use_assembly(
            ("OpCapability Shader", f"\\g<0>\n{declarations}"),
            ("OpDecorate", f"OpDecorate {negation} FPFastMathMode NotInf\n\\g<0>"),
        )
        text = self.mended(polyfill("OpFNegate", "x * x"))
        product = re.search(r"(%\w+) = OpFMul", text)[1]
        self.assertIn(f"OpDecorate {product} FPFastMathMode NotInf", text)

    def test_a_builtin_of_another_stage_leaves_the_place_alone(self):
        flags = self.flags(polyfill("OpFNegate", "dpdx(x)", types="f32"))
        self.assertIn("left 1 place alone", self.rewrite(*flags, "--log", "info").stderr)
        self.assertEqual(self.out.read_bytes(), self.module.read_bytes())

    def test_one_that_fails_takes_no_other_cure_with_it(self):
        self.use("-abs(x) + floor(x)")
        half = polyfill("OpFNegate", "f32(f16(x))", "x: f32", "f32")
        wide = polyfill("OpFNegate", "subgroupAdd(x)")
        for broken, cause in [
            (polyfill("OpFNegate", "y"), r"r.json:\d+: wgsl:1:33: error: "),
            (half | {"wgsl": "enable f16;" + half["wgsl"]}, "Float16"),
            (wide | {"wgsl": "enable subgroups;" + wide["wgsl"]}, "SUBGROUP"),
            (polyfill("OpLoad", "x"), "builtin"),
        ]:
            flags = self.flags(broken, polyfill("GLSL.std.450.Floor", "T(7)"))
            result = self.rewrite(*flags, "--passes", "float-abs-bits", status=1)
            [warning] = result.stderr.splitlines()
            self.assertRegex(warning, f"of mine failed: .*{cause}.*goes on without")
            self.assertNotIn("FAbs", support.disassemble(self.out))
            self.assertEqual(float(run(*shaders.run_command(self.out)).stdout), 5)


class InTheLayer(Case):
    def run_layer(self, *flags):
        command = shaders.run_command(self.module, "--layer", support.VALIDATION_LAYER)
        result = run(SHADERMEND, "run", *flags, "--", *command)
        lines = [line for line in result.stderr.splitlines() if line.startswith("shadermend")]
        return float(result.stdout), lines

    def test_it_is_applied_dumped_and_counted(self):
        dump = self.folder / "dump"
        self.assertEqual(self.run_layer(*self.flags(PLUS_TEN), "--dump", dump), (8, []))
        [line] = shaders.index_of(dump)
        self.assertEqual(line["polyfills"], [{"instruction": "OpFNegate", "rule": "mine"}])
        self.assertRegex(run(SHADERMEND, "doctor", "--last").stdout, r"\b1\b.*mine|mine.*\b1\b")

    def test_one_that_takes_nothing_says_why(self):
        value, lines = self.run_layer(*self.flags(PLUS_TEN | {"types": "f16"}), "--log", "info")
        self.assertEqual(value, -2)
        self.assertIn('left 1 place alone: "types" does not name', "".join(lines))

    def test_a_broken_one_is_a_warning(self):
        value, [warning] = self.run_layer(*self.flags(polyfill("OpFNegate", "y")))
        self.assertEqual(value, -2)
        self.assertRegex(warning, "^shadermend: warn: .*goes on without that polyfill")


class Checking(Case):
    def check(self, *polyfills, status=1):
        return run(SHADERMEND, "check", self.flags(*polyfills)[1], status=status).stderr

    def test_good_ones(self):
        good = [
            PLUS_TEN,
            polyfill("GLSL.std.450.Cross", "cross(a, b)", "a: T, b: T"),
            polyfill("GLSL.std.450.Length", "abs(x)"),
            polyfill("GLSL.std.450.MatrixInverse", "transpose(x)"),
            polyfill("OpMatrixTimesScalar", "m * 2", "m: T, s: f32", types="f32"),
            polyfill("OpFOrdLessThan", "b > a", "a: f32, b: f32", "bool"),
            polyfill("OpSMod", "a % b", "a: u32, b: u32", "u32"),
        ]
        self.assertEqual(self.check(*good, status=0), "")

    def test_an_error_is_at_its_place(self):
        message = self.check(polyfill("OpFNegate", "y"))
        lines = (self.folder / "r.json").read_text().splitlines()
        line = next(i for i, text in enumerate(lines, 1) if '"wgsl"' in text)
        self.assertIn(f"r.json:{line}: wgsl:1:33: error: ", message)
        file = self.write("f.wgsl", "\ufeff// CRLF\r\nfn polyfill(x: T) -> T { return y; }")
        message = self.check({"instruction": "OpFNegate", "wgsl_file": "f.wgsl"})
        self.assertIn(f"{file}:2:33: error: ", message)

    def test_mistakes(self):
        for mistake, cause in [
            (polyfill("OpFNegate", "x + 1e9", types=["f32", "f16"]), "with T = f16"),
            (polyfill("OpFAdd", "x"), "1 parameter, but the instruction has 2"),
            (polyfill("GLSL.std.450.Tanh", "x", "x: T, y: T"), "2 parameters, but"),
            (polyfill("GLSL.std.450.ModfStruct", "x"), "other than WGSL's scalars"),
            (polyfill("OpImageQueryFormat", "x"), "other than WGSL's scalars"),
            (polyfill("OpFNegate", "1", "x: i32", "i32"), "must return"),
            (polyfill("OpFNegate", "x", types="u32"), "never has"),
            (polyfill("OpStore", "x"), "gives no value"),
            (polyfill("OpCompositeExtract", "x"), "no values"),
            (PLUS_TEN | {"wgsl": "fn other() {}"}, "no function named 'polyfill'"),
            (PLUS_TEN | {"wgsl": "var<private> v: f32;" + PLUS_TEN["wgsl"]}, "variable"),
        ]:
            with self.subTest(cause):
                self.assertIn(cause, self.check(mistake))

    def test_a_type_that_was_not_named_is_only_a_warning(self):
        self.assertRegex(self.check(polyfill("OpFNegate", "x + 1e9"), status=0), "warning: .*f16")

    def test_a_shape_that_does_not_compile_is_only_a_warning(self):
        message = self.check(polyfill("OpFNegate", "clamp(x, -1.0, 1.0)"), status=0)
        self.assertRegex(message, "warning: .*with T = vec2<f32>")


if __name__ == "__main__":
    unittest.main()
