"""show, replacements in GLSL and the round trip, as a user meets them."""

import os
import re
import shutil
import unittest

import support
from support import SHADERMEND, run, shaders

COMPANION = "libshadermend-glsl.so"
TRIP = "--passes", "glsl-roundtrip"


class Case(shaders.TestCase):
    def run_layer(self, *flags, program=SHADERMEND, env=None):
        """The shader's result for 2, and the layer's lines."""
        result = run(program, "run", *flags, "--", *shaders.run_command(self.module), env=env)
        return float(result.stdout), result.stderr.splitlines()

    def show(self, *arguments, status=0):
        return run(SHADERMEND, "show", *arguments, status=status)

    def offer(self, contents):
        self.replace = "--replace", self.folder / "replace"
        return self.write(f"replace/{self.hash_of(self.module)}.glsl", contents)


class Show(Case):
    def test_glsl_compiles_to_a_shader_that_computes_the_same(self):
        assembly = self.write("a.spvasm", "\ufeff" + support.disassemble(self.module))
        for source in self.module, assembly, self.write("a.WGSL", shaders.wgsl()):
            with self.subTest(source.name):
                shown = self.show(source)
                self.assertEqual(shown.stderr, "")
                again = self.glsl("again.comp", shown.stdout)
                self.assertEqual(float(run(*shaders.run_command(again)).stdout), -2)

    def test_assembly_is_that_of_the_disassembler(self):
        ours = self.show(self.module, "--as", "spvasm").stdout
        self.assertEqual(ours, support.disassemble(self.module))
        self.assertEqual(self.show(self.module, "--format=spvasm").stdout, ours)

    def test_assembly_as_it_is_saved_or_pasted(self):
        version = "; Version: 1.5"  # above the lowest for which it is valid
        assembly = re.sub("; Version: .*", version, support.disassemble(self.module))
        body = assembly[assembly.index("OpCapability") :]
        for text in assembly.replace("\n", "\r"), "\r\n" + assembly, assembly.replace(";", "  ;"):
            with self.subTest(text[:20]):
                shown = self.show(self.write("a.spvasm", text.encode()), "--format=spvasm").stdout
                self.assertEqual(shown.splitlines()[1], version)
                self.assertEqual(shown.count("Op"), body.count("Op"))

    def test_assembly_without_its_version(self):
        lines = support.disassemble(self.module).splitlines()
        bare = self.write("bare.spvasm", "\n".join(line for line in lines if line[:1] != ";"))
        self.assertIn("void main()", self.show(bare).stdout)

    def test_several_entry_points(self):
        source = self.write("two.wgsl", shaders.wgsl() + "@fragment fn other() { discard; }")
        self.assertIn("// The fragment entry point 'other'", self.show(source).stdout)
        self.assertNotIn("discard", self.show(source, "--entry", "main").stdout)
        self.assertIn("'third'", self.show(self.module, "--entry", "third", status=1).stderr)

    def test_bad_input(self):
        cut = self.write("cut.spv", self.module.read_bytes()[:202])
        for path in cut, self.write("empty", ""), self.write("a.wgsl", "fn"), self.folder:
            with self.subTest(path.name):
                result = self.show(path, status=1)
                self.assertIn(str(path), result.stderr)
                self.assertEqual(result.stdout, "")
        self.assertIn("hlsl", self.show(self.module, "--as", "hlsl", status=2).stderr)

    def test_an_index_that_cannot_be_read(self):
        for cause, make in (
            ("UTF-16", lambda path: path.write_text('{"hash": "0123456789abcdef"}', "utf-16")),
            ("Is a directory", os.mkdir),
            ("Not a regular file", os.mkfifo),
        ):
            index = self.folder / str(len(cause)) / "index.jsonl"
            index.parent.mkdir()
            make(index)
            self.assertRegex(self.show(index.parent, status=1).stderr, f"{index}: .*{cause}")

    def test_a_dump_has_one_line_for_each_shader(self):
        dump = self.folder / "dump"
        expected = [
            [self.hash_of(self.module), "compute", str(self.module.stat().st_size), "-", "-"]
        ]
        self.rewrite("--dump", dump)
        self.module = support.compile_glsl(
            self.write("water.comp", shaders.compute()), self.folder / "water.spv", "-g"
        )
        self.rewrite("--dump", dump)
        self.rewrite("--dump", dump, "--passes", shaders.NEGATE_PASS)
        size, source = str(self.module.stat().st_size), str(self.folder / "water.comp")
        expected.append([self.hash_of(self.module), "compute", size, source, shaders.NEGATE_PASS])
        self.assertEqual([row.split() for row in self.show(dump).stdout.splitlines()[1:]], expected)


class Replacement(Case):
    def test_an_edit_of_what_show_prints(self):
        text = self.show(self.module).stdout
        self.offer(text)
        self.assertEqual(self.run_layer(*self.replace), (-2, []))
        self.offer("\ufeff" + text.replace("-x", "x * 1.5").replace("\n", "\r\n"))
        self.assertEqual(self.run_layer(*self.replace), (3, []))

    def test_it_takes_the_originals_entry_point_and_version(self):
        for target, version in ("vulkan1.0", "1.0"), ("vulkan1.3", "1.6"):
            flags = "--target-env", target, "-e", "start", "--source-entrypoint", "main"
            self.module = self.glsl("named.comp", shaders.compute(), *flags)
            self.offer(shaders.compute("x"))
            self.rewrite(*self.replace)
            run(support.spirv_tool("spirv-val"), "--target-env", target, self.out)
            assembly = support.disassemble(self.out)
            self.assertRegex(
                assembly, f'(?s)Version: {version}.*OpEntryPoint GLCompute %main "start"'
            )
            self.assertNotIn("FNegate", assembly)

    def test_a_mistake_costs_one_warning(self):
        double = shaders.compute("float(double(x) * 1.1lf)")
        for contents, cause in [
            (shaders.compute("y").replace("\n", "\r\n"), "line 6: 'y' : undeclared identifier"),
            (shaders.compute().replace("main", "start"), "entry point"),
            (shaders.compute().replace("binding = 1", "binding = 2"), "which the original lacks"),
            (shaders.compute().encode("utf-16"), "UTF-16"),
            (double, "Float64"),
            ("", "entry point"),
        ]:
            with self.subTest(cause):
                path = self.offer(contents)
                value, [warning] = self.run_layer(*self.replace)
                self.assertEqual(value, -2)
                self.assertRegex(warning, f"warn: .*{path}: .*{cause}.*the original is used")

    def test_a_long_expression_needs_no_large_stack_of_the_program(self):
        self.offer(shaders.compute("x" + " + x" * 20000))
        run("sh", "-c", 'ulimit -s 256 && exec "$@"', "sh", SHADERMEND, "rewrite", *self.replace,
            self.module, "-o", self.out)  # fmt: skip
        self.assertEqual(support.disassemble(self.out).count("OpFAdd"), 20000)

    def test_check_finds_the_mistake_without_knowing_the_stage(self):
        rules = self.rules("mine.json", {"id": "mine", "replace": {"0" * 16: "fix.glsl"}})
        vertex = "#version 450\nvoid main() {\ngl_Position = vec4(gl_VertexIndex);\n%s\n}\n"
        for good in shaders.compute(), vertex % "":
            self.write("fix.glsl", good)
            run(SHADERMEND, "check", rules)
        self.write("fix.glsl", vertex % "y = 1;")
        self.assertIn("fix.glsl: line 4: 'y'", run(SHADERMEND, "check", rules, status=1).stderr)


class RoundTrip(Case):
    def test_in_the_layer_and_harmless_on_its_own_output(self):
        value, lines = self.run_layer(*TRIP, "--log", "info")
        self.assertEqual(value, -2)
        self.assertIn("mended by glsl-roundtrip", lines[-1])
        self.rewrite(*TRIP)
        self.assertNotEqual(self.out.read_bytes(), self.module.read_bytes())
        self.module.write_bytes(self.out.read_bytes())
        self.rewrite(*TRIP)
        self.assertEqual(self.out.read_bytes(), self.module.read_bytes())

    def test_it_is_in_no_group(self):
        self.assertNotIn(
            "roundtrip", self.rewrite("--passes", "safe,precise", "--log", "info").stderr
        )

    def test_the_selectors_of_the_original_still_hold(self):
        self.module = self.glsl("water.comp", shaders.compute(), "-g")
        rule = {"id": "mine", "match": {"source": "*water*"}, "passes": shaders.NEGATE_PASS}
        rules = "--database", self.rules("mine.json", rule)
        self.offer(shaders.compute("-(x * x)"))
        for flags in TRIP, self.replace:
            self.rewrite(*rules, *flags)
            self.assertNotIn("OpFNegate", support.disassemble(self.out))

    def test_a_module_that_cannot_make_it_is_left_alone_with_the_reason(self):
        source = self.write("two.wgsl", shaders.wgsl() + "@fragment fn other() {}")
        run(SHADERMEND, "compile", source, "-o", self.module)
        self.assertRegex(self.rewrite(*TRIP).stderr, "glsl-roundtrip .*2 entry points")
        self.assertEqual(self.out.read_bytes(), self.module.read_bytes())

    def test_the_companion_is_opened_only_when_needed(self):
        env = {"LD_DEBUG": "files"}
        self.assertNotIn(COMPANION, "".join(self.run_layer("--validate", env=env)[1]))
        self.assertIn(COMPANION, "".join(self.run_layer(*TRIP, env=env)[1]))
        symbols = run("nm", "-D", "--defined-only", "-j", support.BUILD / "lib" / COMPANION).stdout
        self.assertEqual(symbols.split(), ["shadermend_glsl_tools"])

    def without(self, library):
        for name in ["bin", "lib", "share"]:
            ignore = shutil.ignore_patterns(library)
            shutil.copytree(support.BUILD / name, self.folder / name, ignore=ignore)
        return self.folder / "bin/shadermend"

    def test_without_the_companion_there_is_one_warning(self):
        program = self.without(COMPANION)
        self.offer(shaders.compute("x"))
        for flags in TRIP, self.replace:
            value, [warning] = self.run_layer(*flags, program=program)
            self.assertEqual(value, -2)
            self.assertIn("GLSL companion", warning)

    def test_it_does_without_the_other_companion(self):
        program = self.without("libshadermend-spirv-tools.so")
        value, lines = self.run_layer(*TRIP, "--log", "info", program=program)
        self.assertEqual(value, -2)
        self.assertIn("mended by glsl-roundtrip", lines[-1])


if __name__ == "__main__":
    unittest.main()
