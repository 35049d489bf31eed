"""`shadermend audit`: its verdicts, what it takes, and what it prints."""

import json
import os
import re
import signal
import struct
import subprocess
import unittest
from pathlib import Path

import support
from auditing import audit, command
from support import shaders

FOUR = """#version 450
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) buffer Out { int o[4], total; };
#define i gl_LocalInvocationIndex
int global;
shared int group[4];
"""

# A program's mistake: the body, the variable that is named, and the pass that covers it up.
MISTAKES = [
    ("int local; o[i] = local + a[i];", "local", "zero-init-locals"),
    ("o[i] = global + a[i];", "global", "zero-init-locals"),
    ("float sum; o[i] = floatBitsToInt(sum + a[i]);", "sum", "zero-init-locals"),
    ("o[i] = group[i] + a[i];", "group", "zero-init-workgroup=missing"),
    ("group[i] = a[i]; o[i] = group[3 - i];", "group", "shared-store-barrier"),
    ("int t[4]; for (int k = 0; k < 3; k++) t[k] = a[k]; o[i] = t[3];", "t", "zero-init-locals"),
    ("mat2 m; m[0] = vec2(1, 2); o[i] = int((vec2(a[i], 3) * m).y);", "m", "zero-init-locals"),
]

LOOK_ALIKES = [
    "int local; o[i] = a[i] + (local & 0);",
    "int local; if (a[i] > 0) local = 1; o[i] = a[i] > 0 ? local : 2;",
    "int local; if (a[0] * a[0] == 998001) local = 1; o[i] = local; total = 1;",
    "ivec2 local; local.x = a[i]; ivec2 copy = local; o[i] = copy.x;",
    "mat2 m; m[0] = vec2(1, 2); o[i] = floatBitsToInt((vec2(sqrt(a[i] & 7 | 2), 3) * m).x);",
    "vec3 v; v.xy = vec2(1, 2); o[i] = floatBitsToInt(cross(v, vec3(3, sqrt(2 + i), 1)).z);",
    "if (a[0] != 0) global = 1; o[i] = global;",
    "group[i] = a[i]; o[i] = group[i];",
    "group[i] = a[i]; barrier(); o[i] = group[3 - i];",
    "total = 7;",
    "atomicAdd(total, a[i]);",
    "o[a[i] & 3] = int(i);",
]

GEOMETRY = "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out; void main() {}"


def verdicts(found: list[dict]) -> list[str]:
    return [shader["verdict"] for shader in found]


class Case(shaders.TestCase):
    def four(self, name: object, body: str) -> Path:
        return self.glsl(f"{name}.comp", f"{FOUR} void main() {{ {body} }}")

    def logarithm(self) -> Path:
        return self.glsl("log.comp", shaders.compute("log2(x)"))

    def assemble(self, name: str, text: str) -> Path:
        module, assembler = self.folder / name, support.spirv_tool("spirv-as")
        support.run(assembler, "--target-env", "vulkan1.1", "-o", module, "-", stdin=text)
        return module


class Verdicts(Case):
    def test_each_verdict_in_json_and_in_the_summary(self):
        files = {
            "agrees": self.module,
            "unsupported": self.glsl("a.geom", GEOMETRY),
            "undecided": self.four("endless", "for (;;) o[i]++;"),
            "program": self.four("unwritten", "o[i] = global;"),
            "driver": self.logarithm(),
        }
        found = audit(*files.values(), fault="log2-inexact")
        self.assertEqual(verdicts(found), list(files))
        for shader, file in zip(found, files.values(), strict=True):
            expected = {"file": str(file), "hash": self.hash_of(file), "entry": "main"}
            self.assertEqual({key: shader[key] for key in expected}, expected)
            self.assertEqual(shader["why"] is None, shader["verdict"] == "agrees")
        self.assertIn("geometry", found[1]["why"])
        self.assertIn("more steps than the limit", found[2]["why"])
        self.assertEqual(found[4]["instruction"], "GLSL.std.450.Log2")
        self.assertRegex(support.disassemble(files["driver"]), rf"%{found[4]['id']} = .* Log2")

        del files["undecided"]
        summary = support.run(*command(*files.values(), fault="log2-inexact"), status=1).stdout
        self.assertLess(summary.index(found[4]["why"]), summary.index(found[3]["why"]))

    def test_a_huge_array_is_undecided_and_no_failure(self):
        huge = self.four("huge", "int all[50000000]; all[a[i]] = 1; o[i] = all[a[i]];")
        self.assertEqual(verdicts(audit(huge, self.module)), ["undecided", "agrees"])

    def test_an_invalid_module_is_the_programs(self):
        text = support.disassemble(self.module).replace("OpFNegate", "OpSNegate")
        cut = self.write("cut.spv", self.module.read_bytes()[:-12])
        wgsl = self.write("a.wgsl", shaders.wgsl("x + true"))
        found = audit(self.assemble("invalid.spv", text), cut, wgsl)
        self.assertEqual(verdicts(found), ["program"] * 3)
        self.assertIn("SNegate", found[0]["why"])

    def test_a_derivative_in_a_stage_without_any_is_covered(self):
        text = support.disassemble(self.module).replace("OpFNegate", "OpDPdx")
        module = self.assemble("invalid.spv", text)
        (found,) = audit("-o", self.folder / "found", module)
        self.assertEqual((found["verdict"], found["cure"]), ("program", "explicit-lod"))
        covered = audit("--database", self.folder / "found/fix.json", module)
        self.assertEqual(verdicts(covered), ["agrees"])

    def test_mistakes_are_named_and_covered(self):
        modules = [self.four(number, body) for number, (body, *_) in enumerate(MISTAKES)]
        found = audit("-o", self.folder / "found", *modules)
        covered = audit("--database", self.folder / "found/fix.json", *modules)
        for (body, variable, cover), shader, after in zip(MISTAKES, found, covered, strict=True):
            with self.subTest(body):
                self.assertEqual(shader["verdict"], "program")
                self.assertIn(f"'{variable}'", shader["why"])
                self.assertEqual((shader["instruction"], shader["cure"]), ("OpLoad", cover))
                self.assertEqual(after["verdict"], "agrees")

    def test_what_looks_like_a_mistake_is_not_blamed(self):
        found = audit(*(self.four(number, body) for number, body in enumerate(LOOK_ALIKES)))
        self.assertEqual(
            dict(zip(LOOK_ALIKES, verdicts(found), strict=True)),
            dict.fromkeys(LOOK_ALIKES, "agrees"),
        )

    def test_elements_that_another_input_would_write_are_not_blamed(self):
        bodies = [
            "int t[99]; for (int k = a[0]; k <= a[1]; k++) t[k + 49] = k; o[i] = t[0] + t[98];",
            "int t[999]; t[a[0]] = 1; t[a[1]] = 2; o[i] = t[700] + t[800];",
        ]
        found = audit(*(self.four(number, body) for number, body in enumerate(bodies)))
        self.assertEqual(len(found), len(bodies))
        self.assertLessEqual(set(verdicts(found)), {"agrees", "undecided"})

    def test_stores_of_one_unknown_value_are_no_race(self):
        same = self.four("same", "total = floatBitsToInt(sin(100.0 + (a[0] & 7))); o[i] = 1;")
        self.assertEqual(verdicts(audit(same)), ["agrees"])

    def test_stores_race_unless_the_input_picks_who_stores(self):
        many = FOUR.replace("local_size_x = 4", "local_size_x = 256")
        lookup = many + "void main() { if (a[i + 1] >> 8 == a[0]) total = int(i); }"
        found = audit(self.glsl("lookup.comp", lookup), self.four("all", "total = int(i);"))
        self.assertIn(verdicts(found), (["agrees", "program"], ["undecided", "program"]))

    def test_a_block_without_an_instance_name_goes_by_its_type(self):
        self.assertIn("for 'Out'", audit(self.four("all", "total = int(i);"))[0]["why"])

    def test_a_helper_may_store_at_an_undefined_index(self):
        append = """#version 450
        layout(binding = 0) buffer List { uint count; float depths[]; };
        void main() { depths[atomicAdd(count, 1)] = gl_FragCoord.z; }"""
        self.assertEqual(verdicts(audit(self.glsl("append.frag", append))), ["agrees"])

    def test_a_pointer_out_of_bounds_is_undefined_even_if_unused(self):
        text = support.disassemble(self.four("beyond", "int t[2]; t[i & 1] = 1; o[i] = 1;"))
        text = re.sub(r"OpBitwiseAnd (%\w+) %\w+ (%\w+)", r"OpIAdd \1 \2 \2", text)
        text = re.sub(r"(= OpAccessChain .*\n) *OpStore .*", r"\1", text, count=1)
        (shader,) = audit(self.assemble("beyond.spv", text))
        self.assertIn("out of bounds, at OpAccessChain", shader["why"])

    def test_a_vertex_shader_keeps_the_reason_for_undecided(self):
        far = "#version 450\nvoid main() { gl_Position = vec4(sin(gl_VertexIndex + 99.0)); }"
        (shader,) = audit(self.glsl("far.vert", far))
        self.assertIn("GLSL.std.450.Sin", shader["why"])

    def test_wgsl_without_an_entry_point_is_unsupported(self):
        (shader,) = audit(self.write("empty.wgsl", "const one = 1;"))
        self.assertEqual((shader["verdict"], shader["entry"]), ("unsupported", None))

    def test_a_seed_decides_all(self):
        first, again, other = (
            audit("--seed", seed, self.module, self.logarithm(), fault="log2-inexact")
            for seed in (5, 5, 6)
        )
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)
        self.assertEqual(verdicts(first), verdicts(other))


class Inputs(Case):
    def dump(self, shader: Path, *values: int) -> Path:
        """A dump as docs/cli.md describes it, with a pipeline for each value of constant 7."""
        name = self.hash_of(shader)
        use = {"hash": name, "entry_point": "main", "stage": "compute"}
        sets = [[{"id": 7, "bytes": struct.pack("<i", value).hex()}] for value in values]
        lines = [json.dumps(use | {"constants": constants}) + "\n" for constants in sets]
        self.write(f"{name}/specializations.jsonl", "".join(lines))
        return self.write(f"{name}/{name}{shader.suffix}", shader.read_bytes()).parent

    def test_a_dump_that_the_layer_has_written(self):
        dump = self.folder / "dump"
        run = [support.SHADERMEND, "run", "--passes", shaders.NEGATE_PASS, "--dump", dump, "--"]
        support.run(*run, *shaders.run_command(self.module))
        (shader,) = audit(dump)
        self.assertEqual((shader["hash"], shader["verdict"]), (self.hash_of(self.module), "agrees"))

    def test_a_dumps_program_has_the_rules_of_its_width(self):
        dump = self.folder / "dump"
        match = {"process_bits": 32}
        rules = self.rules("a.json", {"id": "a", "match": match, "passes": shaders.NEGATE_PASS})
        rewrite = support.SHADERMEND, "rewrite", self.module, "-o", self.out
        for bits in 32, 64:
            support.run(*rewrite, "--as-app", f"process_bits={bits}", "--dump", dump / str(bits))
            result = support.run(*command("--database", rules, "--log", "info", dump / str(bits)))
            self.assertEqual(f"mended by {shaders.NEGATE_PASS}" in result.stderr, bits == 32)

    def test_a_dumps_values_expose_what_the_defaults_hide(self):
        constant = "layout(constant_id = 7) const int mode = 0;"
        spirv = self.glsl("a.comp", shaders.compute("mode == 3 ? log2(x) : x", constant))
        override = "@id(7) override mode = 0;"
        wgsl = self.write("a.wgsl", shaders.wgsl("select(x, log2(x), mode == 3)", override))
        for shader in spirv, wgsl:
            with self.subTest(shader.name):
                found = audit(shader, self.dump(shader, 1, 3), fault="log2-inexact")
                self.assertEqual(verdicts(found), ["agrees", "driver"])
                self.assertEqual(found[1]["instruction"], "GLSL.std.450.Log2")

    def test_an_override_without_a_default_needs_a_dump(self):
        wgsl = self.write("a.wgsl", shaders.wgsl("x * f32(n)", "@id(7) override n: i32;"))
        self.assertEqual(verdicts(audit(wgsl, self.dump(wgsl, 2))), ["unsupported", "agrees"])

    def test_each_entry_point_has_its_verdict(self):
        source = """
            @vertex fn place(@location(0) p: vec4f) -> @builtin(position) vec4f { return p; }
            @fragment fn paint(@location(0) c: vec4f) -> @location(0) vec4f { return log2(c); }
        """
        found = audit(self.write("a.wgsl", source), fault="log2-inexact")
        self.assertEqual(
            {shader["entry"]: shader["verdict"] for shader in found},
            {"place": "agrees", "paint": "driver"},
        )

    def test_a_bad_file_costs_one_line(self):
        (self.folder / "bare").mkdir()
        bad = [self.folder / "missing.spv", self.write("empty.spv", ""), self.folder / "bare"]
        bad.append(self.write("text.spv", "OpCapability Shader\n"))
        result = support.run(*command("--json", *bad, self.module), status=1)
        for path in bad:
            self.assertEqual(result.stderr.count(str(path)), 1, result.stderr)
        report = json.loads(result.stdout)
        self.assertFalse(report["complete"])
        self.assertEqual(verdicts(report["shaders"]), ["agrees"])

    def test_a_pipe_in_a_folder_is_passed_over(self):
        os.mkfifo(self.module.with_name("pipe.spv"))
        self.assertEqual(verdicts(audit(self.module.parent)), ["agrees"])

    def test_a_folder_that_cannot_be_written_is_refused_at_once(self):
        result = support.run(*command("-o", "/proc/self", self.module), status=1)
        message = "^shadermend: .*cannot write to the folder /proc/self: .*\n$"
        self.assertRegex(result.stderr, message)

    def test_wrong_usage_and_a_missing_device(self):
        support.run(*command(), status=2)
        support.run(*command("--seed", "x", self.module), status=2)
        self.assertIn("7", support.run(*command("--device", 7, self.module), status=1).stderr)


class Output(Case):
    def test_names_stay_text(self):
        name = 'a"\\ */ %s\x1b[2J\n$(b)'
        quoted = name.replace("\\", "\\\\").replace('"', '\\"')

        def renamed(file: str, module: Path) -> Path:
            text = support.disassemble(module)
            for old in '"main"', '"global"':
                text = text.replace(old, f'"{quoted}"')
            return self.assemble(file + name.replace("/", ""), text)

        files = [renamed("1", self.logarithm()), renamed("2", self.four("a", "o[i] = global;"))]
        found = audit(*files, fault="log2-inexact")
        self.assertEqual(verdicts(found), ["driver", "program"])
        self.assertEqual([shader["file"] for shader in found], [str(file) for file in files])
        self.assertEqual([shader["entry"] for shader in found], [name, name])

        folder = self.folder / "found"
        result = support.run(*command("-o", folder, *files, fault="log2-inexact"), status=1)
        readmes = [path.read_text() for path in folder.glob("*/README.txt")]
        for text in result.stdout, result.stderr, *readmes:
            self.assertIn("%s", text)
            self.assertNotRegex(text, r"\x1b|\n\$\(b\)")
        support.run(support.SHADERMEND, "check", folder / "fix.json")
        support.run("cc", "-fsyntax-only", folder / found[0]["hash"] / "reproduce.c")

    def test_an_interrupt_keeps_the_findings(self):
        found, mistake = self.folder / "found", self.four("unwritten", "o[i] = global;")
        endless = self.four("endless", "for (;;) o[i]++;")
        words = command("--json", "-o", found, mistake, self.glsl("a.geom", GEOMETRY))
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen([*words, *[endless] * 200], text=True, **pipes) as process:
            next(line for line in process.stderr if "unsupported" in line)
            process.send_signal(signal.SIGINT)
            report = json.loads(process.communicate()[0])
        self.assertEqual(process.returncode, 1)
        self.assertFalse(report["complete"])
        self.assertLess(len(report["shaders"]), 200)
        self.assertEqual(report["shaders"][0]["verdict"], "program")
        self.assertIn("zero-init-locals", (found / "fix.json").read_text())


if __name__ == "__main__":
    unittest.main()
