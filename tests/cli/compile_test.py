"""`compile`, and `check` for WGSL."""

import re
import unittest

import support
from support import SHADERMEND, run, shaders
from support.shaders import wgsl


class Compile(shaders.TestCase):
    def compile(self, text, *flags, status=0):
        self.out.unlink(missing_ok=True)
        self.input = self.write("in.wgsl", text)
        result = run(SHADERMEND, "compile", *flags, self.input, "-o", self.out, status=status)
        self.assertEqual(result.stdout, "")
        return result.stderr

    def value(self):
        return float(run(*shaders.run_command(self.out)).stdout)

    def test_it_is_valid_and_goes_through_the_plan(self):
        self.assertEqual(self.compile(wgsl(), "--validate"), "")
        run(support.spirv_tool("spirv-val"), "--target-env", "vulkan1.1", self.out)
        self.assertIn("OpFNegate", support.disassemble(self.out))
        self.compile(wgsl(), "--as-driver", "driver=mesa_radv,version=25.2.8")
        self.assertNotIn("OpFNegate", support.disassemble(self.out))
        self.assertEqual(self.value(), -2)

    def test_a_file_as_people_save_it(self):
        self.compile(wgsl())
        plain = self.out.read_bytes()
        self.compile("\ufeff" + wgsl().replace("\n", "\r\n"))
        self.assertEqual(self.out.read_bytes(), plain)
        self.assertRegex(self.compile(wgsl().encode("utf-16"), status=1), "UTF-")
        self.assertIn("SPIR-V and not WGSL", self.compile(plain, status=1))

    def test_overrides_by_name_by_id_and_by_default(self):
        text = wgsl(
            "select(0, x * f + f32(n), on)",
            "override f: f32; @id(12) override n = 1; override on = true;",
        )
        for values, expected in [
            (["f=1.5"], 4),
            (["f=-2e1f", "12=0x10"], -24),
            (["f=1", "on=false"], 0),
        ]:
            self.compile(text, *(f"--override={value}" for value in values))
            self.assertEqual(self.value(), expected)
        self.assertRegex(self.compile(text, status=1), "in.wgsl:1:10: error: .*'f'")
        self.assertIn("'typo'", self.compile(text, "--override=f=1", "--override=typo=1", status=1))
        self.assertIn("'f'", self.compile(wgsl(), "--override=f=1", status=1))
        for wrong in ["f", "=1", "f=", "f=one", "f=nan", "f=1,5"]:
            self.assertIn("NAME=VALUE", self.compile(text, "--override", wrong, status=2))

    def test_overrides_stay_specialization_constants(self):
        text = wgsl("x * f + g", "@id(3) override f: f32; @id(4) override g = 0.5;")
        for flags, ids in [
            (["--override=f=2"], ["4"]),
            (["--keep-overrides=all"], ["3", "4"]),
            (["--keep-overrides=all", "--override=g=1"], ["3"]),
            (["--keep-overrides=none", "--override=f=2"], []),
        ]:
            self.assertEqual(self.compile(text, *flags), "")
            self.assertCountEqual(re.findall(r"SpecId (\d+)", support.disassemble(self.out)), ids)
        self.assertIn("--keep-overrides all", self.compile(text, status=1))
        self.assertIn("'some'", self.compile(text, "--keep-overrides=some", status=2))

    def test_what_cannot_be_specialized_is_baked(self):
        for declarations, cause in [
            ("override n = 4.0; @compute @workgroup_size(u32(n)) fn main() {}", "a size depends"),
            (
                "enable subgroups, subgroup_size_control; override n = 4;"
                "@compute @workgroup_size(64) @subgroup_size(n) fn main() {}",
                "the subgroup size",
            ),
        ]:
            self.assertIn(f"'n' is baked at its default: {cause}", self.compile(declarations))
            self.assertNotIn("SpecId", support.disassemble(self.out))
        half = "enable f16;" + wgsl("x * f32(n)", "override n = 2h;")
        self.assertIn("lacks shaderFloat16", self.compile(half, "--target=vulkan1.1"))
        required = "override n: f32; @compute @workgroup_size(u32(n)) fn main() {}"
        self.assertIn("'n' needs a value", self.compile(required, "--keep-overrides=all", status=1))

    def test_one_entry_point(self):
        text = wgsl("x", "override n: u32; @compute @workgroup_size(n) fn other() {}")
        self.compile(text, "--entry", "main")
        self.assertEqual(support.disassemble(self.out).count("OpEntryPoint"), 1)
        self.compile(text, "--override", "n=2")
        self.assertEqual(support.disassemble(self.out).count("OpEntryPoint"), 2)
        self.assertIn("no entry point 'absent'", self.compile(text, "--entry=absent", status=1))

    def test_one_bad_input_does_not_stop_the_rest(self):
        texts = {"a": wgsl(), "b": wgsl("y"), "c": ""}
        inputs = [self.write(f"{name}.wgsl", text) for name, text in texts.items()]
        result = run(SHADERMEND, "compile", *inputs, "absent", "-o", self.folder / "o", status=1)
        self.assertEqual(sorted(p.name for p in self.folder.glob("o/*")), ["a.spv", "c.spv"])
        error, line, underline, absent = result.stderr.splitlines()
        self.assertRegex(error, f"^{inputs[1]}:4:62: error: .*'y'")
        self.assertEqual(line[underline.index("^")], "y")
        self.assertIn("cannot read absent", absent)

    def test_the_dump_holds_the_source_under_its_hash(self):
        dump = self.folder / "dump"
        self.compile(wgsl(), "--dump", dump)
        name = self.hash_of(self.input)
        self.assertEqual((dump / f"{name}.wgsl").read_text(), wgsl())
        self.assertEqual((dump / f"{name}.mended.spv").read_bytes(), self.out.read_bytes())
        self.compile(wgsl("y"), "--dump", dump, status=1)
        good, bad = shaders.index_of(dump)
        self.assertEqual(
            [good["hash"], good["status"], good["stage"]], [name, "changed", "compute"]
        )
        self.assertEqual(bad["status"], "refused")

        self.assertEqual(self.compile(wgsl(), "--replace", dump), "")
        self.write(f"dump/{name}.wgsl", wgsl("x * 4"))
        self.compile(wgsl(), "--replace", dump)
        self.assertEqual(self.value(), 8)

    def test_a_report_starts_from_what_was_compiled(self):
        self.compile(wgsl(), "--dump", self.folder / "dump", "--passes", shaders.NEGATE_PASS)
        report = self.folder / "report"
        run(SHADERMEND, "report", self.folder / "dump", self.hash_of(self.input), "-o", report)
        self.assertRegex((report / "changes.diff").read_text(), r"\n-.*OpFNegate")

    def test_check(self):
        good = self.write("good.WGSL", wgsl("x * f", "override f: f32;"))
        warned = self.write("warned.wgsl", "diagnostic(off, no_such_rule);")
        bad = self.write("bad.wgsl", wgsl("f32(1h)"))
        result = run(SHADERMEND, "check", good, warned, self.rules("empty.json"))
        self.assertEqual(result.stdout.count(": ok"), 3)
        self.assertIn(f"{warned}:1:17: warning: ", result.stderr)
        result = run(SHADERMEND, "check", bad, good, status=1)
        self.assertEqual(result.stdout, f"{good}: ok\n")
        self.assertRegex(result.stderr, f"{bad}:4:66: error: .*enable f16;")


if __name__ == "__main__":
    unittest.main()
