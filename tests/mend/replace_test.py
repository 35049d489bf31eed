import unittest

import support
from support import SHADERMEND, run, shaders


class Replace(shaders.TestCase):
    def setUp(self):
        super().setUp()
        self.hash = self.hash_of(self.module)
        self.triple = self.glsl("triple.comp", shaders.compute("3.0 * x"))
        self.assembly = run("spirv-dis", self.triple).stdout
        self.flags = ["--replace", self.folder / "replace"]

    def offer(self, ending, contents):
        for old in self.folder.glob("replace/*"):
            old.unlink()
        return self.write(f"replace/{self.hash}.{ending}", contents)

    def run_layer(self, *flags):
        result = run(SHADERMEND, "run", *flags, "--", *shaders.run_command(self.module))
        lines = [line for line in result.stderr.splitlines() if line.startswith("shadermend")]
        return float(result.stdout), lines

    def assert_turned_down(self, ending, contents, cause):
        path = self.offer(ending, contents)
        [warning] = self.rewrite(*self.flags, status=1).stderr.splitlines()
        self.assertIn(str(path), warning)
        self.assertRegex(warning, f"{cause}.*the original is used")
        self.assertEqual(self.out.read_bytes(), self.module.read_bytes())

    def test_from_a_folder(self):
        self.offer("spv", self.triple.read_bytes())
        self.assertEqual(self.run_layer(*self.flags), (6, []))
        self.offer("spvasm", self.assembly)
        self.assertEqual(self.run_layer(*self.flags), (6, []))

    def test_from_a_rule_beside_its_file(self):
        self.write("game/fixes/triple.spvasm", self.assembly)
        rule = {"id": "mine", "replace": {self.hash.upper(): "fixes/triple.spvasm"}}
        self.assertEqual(self.run_layer("--database", self.rules("game/mine.json", rule)), (6, []))

    def test_by_source_it_outlives_a_change_of_the_hash(self):
        self.write("game/fix.wgsl", shaders.wgsl("-(x * 5)"))
        rule = {"id": "mine", "match": {"source": "*water*"}, "replace": "fix.wgsl"}
        rules = self.rules("game/mine.json", rule | {"passes": shaders.NEGATE_PASS})
        flags = "--database", rules
        self.assertEqual(self.run_layer(*flags), (-2, []))
        for expression in "x + 1.0", "x + 2.0":
            self.module = self.glsl("water.comp", shaders.compute(expression), "-g")
            self.assertEqual(self.run_layer(*flags), (-10, []))
        self.rewrite(*flags)
        self.assertNotIn("OpFNegate", support.disassemble(self.out))

        home = {"XDG_STATE_HOME": str(self.folder)}
        run(SHADERMEND, "run", *flags, "--", *shaders.run_command(self.module), env=home)
        self.assertIn("mine.json: 1 hit", run(SHADERMEND, "doctor", "--last", env=home).stdout)

        before = run(SHADERMEND, "explain", "--json", *flags).stdout
        self.write("game/fix.wgsl", shaders.wgsl("y"))
        self.assertNotEqual(run(SHADERMEND, "explain", "--json", *flags).stdout, before)
        self.assertIn("fix.wgsl:4:", run(SHADERMEND, "check", rules, status=1).stderr)

    def test_one_file_needs_a_selector_that_names_its_shader(self):
        for match in {}, {"stage": "compute"}, {"except": {"source": "a"}}:
            rules = self.rules("mine.json", {"id": "mine", "match": match, "replace": "a.spv"})
            errors = run(SHADERMEND, "check", rules, status=1).stderr
            self.assertRegex(errors, r'mine.json:\d+: .*unrelated shaders.*"source"')

    def test_wgsl_from_a_folder_and_from_a_rule(self):
        self.offer("wgsl", "\ufeff" + shaders.wgsl("-(x * k)", "override k = 4.0;"))
        self.assertEqual(self.run_layer(*self.flags), (-8, []))
        self.rewrite(*self.flags, "--passes", shaders.NEGATE_PASS)
        self.assertNotIn("OpFNegate", support.disassemble(self.out))
        self.assertEqual(float(run(*shaders.run_command(self.out)).stdout), -8)

        self.write("game/fix.wgsl", shaders.wgsl("x * 5"))
        rules = self.rules("game/mine.json", {"id": "mine", "replace": {self.hash: "fix.wgsl"}})
        self.assertEqual(self.run_layer("--database", rules), (10, []))
        self.write("game/fix.wgsl", shaders.wgsl("y"))
        self.assertIn("fix.wgsl:4:62: error: ", run(SHADERMEND, "check", rules, status=1).stderr)

    def test_wgsl_is_checked_like_the_others(self):
        good = shaders.wgsl()
        for text, cause in [
            (good[:-20], r"wgsl:4:\d+: error: "),
            (good.replace("main", "start"), "lacks the compute entry point 'main'"),
            (good.replace("binding(1)", "binding(2)"), "binding 2, which the original lacks"),
            (shaders.wgsl("p", "var<immediate> p: f32;"), "push constants"),
            (shaders.wgsl("k", "override k: f32;"), "'k'"),
        ]:
            with self.subTest(cause):
                self.assert_turned_down("wgsl", text, cause)
        value, [warning] = self.run_layer(*self.flags)
        self.assertEqual(value, -2)
        self.assertIn("the original is used", warning)

    def test_assembly_as_people_save_it(self):
        self.offer("spvasm", "\ufeff" + self.assembly.replace("\n", "\r\n"))
        self.rewrite(*self.flags)
        self.assertIn("OpFMul", support.disassemble(self.out))
        self.assert_turned_down("spvasm", self.assembly.encode("utf-16"), "UTF-16")

    def test_assembly_takes_the_version_of_its_comment_or_of_the_original(self):
        old = self.glsl("old.comp", shaders.compute("x"), "--target-env", "vulkan1.0")
        for flags, version in [([], "1.0"), (["--no-header"], "1.3")]:
            self.offer("spvasm", run("spirv-dis", *flags, old).stdout)
            self.rewrite(*self.flags)
            self.assertIn(f"Version: {version}", support.disassemble(self.out))

    def test_passes_run_on_the_replacement(self):
        self.offer("spv", self.glsl("other.comp", shaders.compute("-(x * x)")).read_bytes())
        flags = [*self.flags, "--passes", shaders.NEGATE_PASS, "--log", "info"]
        value, lines = self.run_layer(*flags)
        self.assertEqual(value, -4)
        self.assertRegex(lines[-1], f"replaced by .*, then mended by {shaders.NEGATE_PASS}")

    def test_the_dump_folder_may_be_the_same(self):
        flags = [*self.flags, "--dump", self.folder / "replace"]
        self.folder.joinpath("replace").mkdir()
        self.assertEqual([self.run_layer(*flags), self.run_layer(*flags)], [(-2, [])] * 2)
        self.write(f"replace/{self.hash}.spvasm", self.assembly)
        self.assertEqual(self.run_layer(*flags), (6, []))

    def test_a_truncated_one_leaves_the_driver_the_original(self):
        whole = self.triple.read_bytes()
        for size in [0, 20, 101, len(whole) - 4]:
            self.assert_turned_down("spv", whole[:size], r"word \d+")
        value, [warning] = self.run_layer(*self.flags)
        self.assertEqual(value, -2)
        self.assertIn(f"shader {self.hash}: cannot replace it", warning)

    def test_bad_assembly_names_its_line(self):
        line = self.assembly[: self.assembly.index("OpFMul")].count("\n") + 1
        self.assert_turned_down(
            "spvasm", self.assembly.replace("OpFMul", "OpFMull"), f"line {line},"
        )
        self.assert_turned_down("spvasm", self.assembly.replace("OpFMul", "OpIMul"), "not valid")

    def test_other_entry_points(self):
        self.assert_turned_down(
            "spvasm", self.assembly.replace('"main"', '"start"'), "point 'main'"
        )
        vertex = self.glsl("other.vert", "#version 450\nvoid main() {}")
        self.assert_turned_down("spv", vertex.read_bytes(), "lacks the compute entry point")

    def test_other_resources(self):
        for declaration, cause in [
            ("layout(binding = 2) buffer B { float v; };", "binding 2, which the original lacks"),
            ("layout(set = 1, binding = 0) buffer B { float v; };", "set 1, binding 0"),
            ("layout(binding = 0) uniform B { float v; };", "another kind of descriptor"),
            ("layout(push_constant) uniform B { float v; };", "push constants"),
        ]:
            with self.subTest(cause):
                other = self.glsl("other.comp", shaders.compute("v", declaration))
                self.assert_turned_down("spv", other.read_bytes(), cause)

    def test_a_combined_sampler_serves_its_parts_but_no_storage_image(self):
        def module(declarations, texel):
            return self.glsl("image.comp", shaders.compute(f"{texel}.x", declarations)).read_bytes()

        at = "layout(binding = 2) uniform"
        self.module.write_bytes(module(f"{at} sampler2D t;", "texture(t, vec2(x))"))
        self.hash = self.hash_of(self.module)
        parts = module(f"{at} texture2D t; {at} sampler s;", "texture(sampler2D(t, s), vec2(x))")
        self.offer("spv", parts)
        self.rewrite(*self.flags)
        self.assertEqual(self.out.read_bytes(), parts)
        storage = module("layout(binding = 2, r32f) uniform image2D t;", "imageLoad(t, ivec2(0))")
        self.assert_turned_down("spv", storage, "another kind of descriptor")


if __name__ == "__main__":
    unittest.main()
