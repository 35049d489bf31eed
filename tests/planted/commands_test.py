"""`plant`, `with-fault`, and the faults of the compiler itself."""

import signal
import unittest
from pathlib import Path

import support
from support import shaders

PLANT = support.BUILD / "tests/bin/plant"
WITH_FAULT = Path(__file__).with_name("with-fault")


class Driver(support.TestCase):
    def run_with(self, fault: str, expression: str, *prefix: object) -> support.Result:
        command = shaders.run_command(self.glsl("a.comp", shaders.compute(expression)))
        return support.run(WITH_FAULT, fault, *prefix, *command, status=None)

    def test_a_fault_is_as_its_name_says(self) -> None:
        self.assertEqual(self.run_with("fsub-constant", "5.0 - x").stdout, "-3\n")

    def test_a_shader_without_the_instruction_is_sound(self) -> None:
        self.assertEqual(self.run_with("crash", "5.0 - x").stdout, "3\n")

    def test_crash(self) -> None:
        self.assertEqual(self.run_with("crash", "trunc(x)").returncode, 128 + signal.SIGSEGV)

    def test_hang(self) -> None:
        self.assertEqual(self.run_with("hang", "cos(x)", "timeout", 1).returncode, 124)

    def test_refusal(self) -> None:
        stderr = self.run_with("refusal", "int(x) % 3").stderr
        self.assertIn("vkCreateComputePipelines returned -13", stderr)

    def test_an_unknown_fault_is_named(self) -> None:
        self.assertIn("there is no fault 'log3'", self.run_with("log3", "x").stderr)


class Tool(support.TestCase):
    def test_list(self) -> None:
        rows = support.run(PLANT, "list").stdout.splitlines()
        self.assertIn("fmax-magnitude\tarithmetic\tGLSL.std.450.FMax", rows)
        self.assertEqual(len({row.split()[0] for row in rows}), len(rows))

    def test_apply_names_the_id_and_writes_the_module(self) -> None:
        module, out = self.glsl("a.comp", shaders.compute("5.0 - x")), self.folder / "out.spv"
        result_id = support.run(PLANT, "apply", "fsub-constant", module, out).stdout.split()[0]
        self.assertIn(f"%{result_id} = OpFSub", support.disassemble(module))
        self.assertEqual(support.run(*shaders.run_command(out)).stdout, "-3\n")

    def test_what_an_output_depends_on(self) -> None:
        functions = """
            void put(out float to, float x) { to = x; }
            float get(float x) { return x; }
        """
        for body, expected in {
            "float y = log2(x); return y;": "live",
            "float y = log2(x); return x;": "dead",
            "if (log2(x) > 0) return 1.0; return x;": "live",
            "float y; if (log2(x) > 0) y = 1.0; return x;": "dead",
            "float y = 0; while (y < log2(x)) y++; return y;": "live",
            "float y; put(y, log2(x)); return y;": "live",
            "return get(log2(x));": "live",
        }.items():
            with self.subTest(body):
                source = shaders.compute("f(x)", f"{functions} float f(float x) {{ {body} }}")
                found = support.run(PLANT, "find", "log2-inexact", self.glsl("a.comp", source))
                self.assertEqual(found.stdout.split("\t")[1], expected)


if __name__ == "__main__":
    unittest.main()
