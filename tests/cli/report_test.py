import json
import os
import unittest

import support
from support import SHADERMEND, run, shaders

WITH_FAULT = support.SOURCE / "tests/planted/with-fault"
LOG2_FAULT = WITH_FAULT, "log2-inexact"


class Report(shaders.TestCase):
    def setUp(self):
        super().setUp()
        self.dump, self.report = self.folder / "dump", self.folder / "for the vendor"
        self.hash = self.hash_of(self.module)

    def dump_a_run(self, *flags, application="game"):
        command = shaders.run_command(self.module, "--application", application)
        run(SHADERMEND, "run", "--dump", self.dump, *flags, "--", *command)

    def write_report(self, name=None, status=0, under=(), env=None):
        command = SHADERMEND, "report", self.dump, name or self.hash, "-o", self.report
        return run(*under, *command, status=status, env=env)

    def dump_glsl(self, source):
        self.module = self.glsl("other.comp", source)
        self.hash = self.hash_of(self.module)
        self.dump_a_run()

    def dump_wgsl(self, source, status=0):
        path = self.write("shader.wgsl", source)
        self.hash = self.hash_of(path)
        run(SHADERMEND, "compile", "--dump", self.dump, path, "-o", self.out, status=status)

    def change_device(self, **facts):
        entry = shaders.index_of(self.dump)[0]
        entry["device"] |= facts
        self.write("dump/index.jsonl", json.dumps(entry))

    def text(self, name):
        return (self.report / name).read_text()

    def test_holds_what_a_vendor_needs(self):
        self.dump_a_run("--passes", shaders.NEGATE_PASS)
        self.dump_a_run()
        self.write_report(self.hash.upper())
        self.rewrite("--passes", shaders.NEGATE_PASS)
        self.assertEqual((self.report / "original.spv").read_bytes(), self.module.read_bytes())
        self.assertEqual((self.report / "mended.spv").read_bytes(), self.out.read_bytes())
        self.assertRegex(self.text("changes.diff"), r"\n- .*OpFNegate")
        self.assertIn("original.spv: valid\nmended.spv: valid\n", self.text("validation.txt"))
        self.assertRegex(self.text("README.txt"), r"Driver +mesa_llvmpipe")
        self.assertRegex(self.text("README.txt"), f"Mended by +{shaders.NEGATE_PASS}")
        self.assertEqual(json.loads(self.text("identity.json"))["program"]["application"], "game")

    def test_an_unmended_shader_and_a_torn_index(self):
        self.dump_a_run()
        with (self.dump / "index.jsonl").open("a") as index:
            index.write(f'{{"hash": "{self.hash}", "dev')
        self.assertIn("not mended", self.write_report(self.dump / f"{self.hash}.spv").stdout)
        self.assertIn("llvmpipe", self.text("README.txt"))

    def test_a_line_is_never_joined_to_a_torn_one(self):
        torn = '{"hash": "0123456789abcdef", "dev'
        index = self.write("dump/index.jsonl", torn)
        self.dump_a_run()
        first, second = index.read_text().splitlines()
        self.assertEqual((first, json.loads(second)["hash"]), (torn, self.hash))

    def test_a_whole_record_that_is_joined_to_a_torn_one(self):
        self.dump_a_run(application='{"hash": "0123456789abcdef"}')
        index = self.dump / "index.jsonl"
        line = index.read_text()
        other = line.replace(self.hash, "0123456789abcdef")
        joined = [other[:length] + line for length in (1, 5, 14, len(other) // 2, len(other) - 1)]
        for text in *joined, line[:-1] + other, other[:30] + "\0" * 40 + line:
            with self.subTest(text[:40]):
                index.write_text(text)
                self.assertEqual(self.write_report().stderr, "")
                self.assertEqual(self.text("identity.json"), line)

    def test_bad_input(self):
        self.assertIn(f"{self.hash}.spv", self.write_report(status=1).stderr)
        self.assertIn("16 hexadecimal digits", self.write_report("12ab", status=2).stderr)
        dumped = self.write(f"dump/{self.hash}.spv", self.module.read_bytes()[:-4])
        self.assertIn("has changed", self.write_report(status=1).stderr)
        dumped.unlink()
        os.mkfifo(dumped)
        self.assertIn("Not a regular file", self.write_report(status=1).stderr)
        self.assertFalse(self.report.exists())

    def test_only_its_own_folder_is_overwritten(self):
        self.dump_a_run()
        notes = self.write("for the vendor/README.txt", "mine")
        self.assertIn("holds other files", self.write_report(status=1).stderr)
        self.assertEqual(notes.read_text(), "mine")
        notes.unlink()
        self.write_report()
        self.write_report()

    def test_an_earlier_reports_cure_does_not_stay(self):
        self.dump_a_run("--passes", shaders.NEGATE_PASS)
        self.write_report()
        (self.dump / f"{self.hash}.mended.spv").unlink()
        self.write_report()
        self.assertEqual([*self.report.glob("mended.*"), *self.report.glob("*.diff")], [])

    def test_the_hash_as_people_copy_it(self):
        self.dump_a_run()
        for text in f"XXH3_{self.hash}", f"0x{self.hash.upper()}", f"dump/{self.hash}.mended.spv":
            self.write_report(text)

    def test_a_drivers_fault_gets_a_reproducer_and_a_cure(self):
        self.dump_glsl(shaders.compute("log2(x) + sqrt(x) * x"))
        printed = self.write_report(under=LOG2_FAULT).stdout
        for text in printed, self.text("README.txt"):
            self.assertRegex(text, "^The driver gets this shader wrong")
            self.assertRegex(text, "Instruction +GLSL.std.450.Log2")
            self.assertRegex(text, "Cured by +expand=GLSL.std.450.Log2")
        self.assertIn(" Log2 ", self.text("reduced.spvasm"))
        self.assertNotIn(" Sqrt ", self.text("reduced.spvasm"))

        program = self.folder / "reproduce"
        run("cc", self.report / "reproduce.c", "-lvulkan", "-lm", "-o", program)
        run(*LOG2_FAULT, program, status=1)
        run(program)
        cured = SHADERMEND, "run", "--database", self.report / "fix.json", "--"
        result = run(*LOG2_FAULT, *cured, *shaders.run_command(self.module))
        self.assertAlmostEqual(float(result.stdout), 1 + 2**1.5, places=4)

        # The audit's folder for the shader is a report too.
        found = self.folder / "found"
        run(*LOG2_FAULT, SHADERMEND, "audit", "--only", "", self.dump, "-o", found, status=1)
        self.assertEqual((found / "fix.json").read_text(), self.text("fix.json"))
        for name in {file.name for file in self.report.iterdir()} - {"fix.json", "README.txt"}:
            expected = (self.report / name).read_bytes()
            self.assertEqual((found / self.hash / name).read_bytes(), expected)

        self.assertRegex(self.write_report().stdout, "^No fault of the driver was shown")
        self.assertEqual([*self.report.glob("re*")], [])

    def test_no_rule_or_pass_hides_the_fault(self):
        self.dump_glsl(shaders.compute("log2(x)"))
        cure = "expand=GLSL.std.450.Log2"
        rules = self.rules("rules.json", {"id": "cure", "passes": [cure]})
        index = (self.dump / "index.jsonl").read_text()
        for env in {"SHADERMEND_DATABASE": str(rules)}, {"SHADERMEND_PASSES": cure}:
            env["SHADERMEND_DUMP"] = str(self.dump)
            run(*LOG2_FAULT, SHADERMEND, "audit", self.dump, env=env)
            self.assertRegex(self.write_report(under=LOG2_FAULT, env=env).stdout, "Verdict +driver")
        self.assertEqual((self.dump / "index.jsonl").read_text(), index)

    def test_a_nan_of_the_programs_is_not_the_drivers(self):
        self.dump_glsl(shaders.compute("sqrt(-1 - x * x)"))
        self.write_report()
        self.assertRegex(self.text("README.txt"), "(?s)^No fault of the driver was shown.*NaN")

    def test_the_programs_mistake_is_named(self):
        self.dump_glsl(shaders.compute("float(sum + int(x))", "int sum;"))
        self.write_report()
        self.assertRegex(self.text("README.txt"), "^The program has a mistake")
        self.assertRegex(self.text("README.txt"), "Mistake +OpLoad .* reads 'sum'")

    def test_what_is_no_module_is_the_programs_mistake(self):
        self.hash = self.hash_of(self.write("garbage", bytes(range(32))))
        self.write(f"dump/{self.hash}.spv", bytes(range(32)))
        self.assertRegex(self.write_report().stdout, "Verdict +program")

    def test_wgsl_comes_with_its_source(self):
        source = "\ufeff" + shaders.wgsl("log2(x)")
        self.dump_wgsl(source)
        self.write_report(under=LOG2_FAULT)
        self.assertEqual((self.report / "original.wgsl").read_bytes(), source.encode())
        rule = json.loads(self.text("fix.json"))["rules"][0]
        self.assertEqual(rule["match"]["shader"], [self.hash])

        padded = self.write("padded.WGSL", source + "\0\0\0")
        verdict = json.loads(run(SHADERMEND, "audit", "--json", padded).stdout)["shaders"][0]
        self.assertEqual((verdict["hash"], verdict["verdict"]), (self.hash, "agrees"))

        self.write(f"dump/{self.hash}.wgsl", shaders.wgsl())
        self.assertRegex(self.write_report().stdout, "not audited: .* has changed")

    def test_wgsl_that_was_refused(self):
        self.dump_wgsl(shaders.wgsl("no_such_name"), status=1)
        for _ in range(2):
            self.assertRegex(self.write_report().stdout, "Mistake .*no_such_name")

    def test_each_entry_points_fault_is_reduced(self):
        second = "@compute @workgroup_size(1) fn second() { o[1] = log2(a[1]); }"
        self.dump_wgsl(shaders.wgsl("log2(x)", second))
        self.assertEqual(self.write_report(under=LOG2_FAULT).stdout.count("To reproduce"), 2)
        self.assertNotEqual(self.text("reproduce.c"), self.text("reproduce-2.c"))

    def test_another_device_than_the_dumps(self):
        self.dump_a_run()
        self.assertNotIn("not the dump's", self.write_report().stdout)
        self.change_device(name="Elsewhere", driver_version="1.2.3")
        other = "not the dump's.*Elsewhere with driver version 1.2.3"
        self.assertRegex(self.write_report().stdout, other)
        self.assertRegex(self.text("README.txt"), other)
        self.change_device(vendor_id="0x1002")
        self.assertRegex(run(SHADERMEND, "audit", self.dump).stdout, other)

    def test_without_a_device(self):
        self.dump_a_run("--passes", shaders.NEGATE_PASS)
        nowhere = str(self.folder / "none.json")
        result = self.write_report(env={"VK_DRIVER_FILES": nowhere, "VK_ICD_FILENAMES": nowhere})
        self.assertIn("was not audited", result.stdout)
        self.assertRegex(self.text("README.txt"), "(?s)was not audited.*Driver +mesa_llvmpipe")
        self.assertRegex(self.text("changes.diff"), r"\n- .*OpFNegate")

    def test_names_in_capitals(self):
        self.dump_a_run("--passes", shaders.NEGATE_PASS)
        for file in [*self.dump.glob("*.spv")]:
            file.rename(file.with_name(file.name.upper()))
        self.assertRegex(self.write_report().stdout, "Verdict +agrees")
        self.assertTrue((self.report / "mended.spv").exists())
        self.assertIn("Audited 1 shader ", run(SHADERMEND, "audit", self.dump).stdout)

    def test_text_of_the_index_cannot_forge_a_line(self):
        self.dump_a_run()
        self.change_device(name="x\nVerdict  driver", driver_version="1")
        self.write_report()
        self.assertNotIn("\nVerdict  driver", self.text("README.txt"))


if __name__ == "__main__":
    unittest.main()
