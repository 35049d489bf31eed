"""The commands that start other programs, and those that meet Windows's habits."""

import json
import os
import signal
import subprocess
import threading
import unittest
from pathlib import Path

import support
from platforms.windows import wine
from platforms.windows.wine import CURED
from support import shaders

ARGUMENTS = ["", "a b", 'say "hi"', "C:\\dir name\\", '\\\\"', "100% & <more>", "*.spv", "ü 試験"]


class Commands(wine.TestCase):
    def test_the_calls_to_the_system(self):
        for width in wine.WIDTHS:
            wine.run(wine.test_program("system_test", width), wine.test_program("puppet", width))

    def test_run_needs_no_installation(self):
        for width in wine.WIDTHS:
            self.assertEqual(self.shadermend("run", "--", *self.game(width)).strip(), CURED)
        old = self.shadermend("run", *self.game(), SHADERMEND_TEST_OLD_LOADER=1)
        self.assertEqual(old.strip(), CURED)

    def test_run_hands_on_arguments_and_the_status(self):
        puppet = wine.test_program("puppet")
        for width in wine.WIDTHS:
            echoed = self.shadermend("run", "--", puppet, "echo", *ARGUMENTS, width=width)
            self.assertEqual(echoed.splitlines(), ARGUMENTS)
        self.shadermend("run", puppet, "exit", 42, status=42)
        self.assertIn("cannot run 'no such'", self.shadermend("run", "no such", status=1))

    def test_a_batch_file_takes_its_arguments_for_text(self):
        self.write("a test.bat", f'@"{wine.spelt(wine.test_program("puppet"))}" echo %1 %2\r\n')
        echoed = self.shadermend("run", "./a test.bat", "a&b", "c d")
        self.assertEqual(echoed.splitlines(), ["a&b", "c d"])
        for argument in '"&echo', "%PATH%":
            self.assertIn("cannot run", self.shadermend("run", "./a test.bat", argument, status=1))

    def test_probe(self):
        for width in wine.WIDTHS:
            report = json.loads(
                wine.run(
                    wine.binary("shadermend.exe", width), "probe", "--json", wine.FAULT.stem
                ).stdout
            )
            self.assertIn('"cured"', json.dumps(report))
        self.assertFalse(wine.STATE.exists())

    def audit(self, *words, width=64, status=0):
        """Of one shader."""
        command = wine.binary("shadermend.exe", width), "audit", "--json"
        (shader,) = json.loads(wine.run(*command, *words, status=status).stdout)["shaders"]
        return shader["verdict"], shader["instruction"]

    def test_audit_writes_a_cure_that_works(self):
        self.need_companions()
        for width in wine.WIDTHS:
            found = self.folder / f"gefünden {width}"
            verdict = self.audit("--only=", self.fault, "-o", found, width=width, status=1)
            self.assertEqual(verdict, ("driver", "GLSL.std.450.UnpackHalf2x16"))
            (rule,) = json.loads((found / "fix.json").read_text())["rules"]
            flags = "--database", found / "fix.json", "--only", rule["id"]
            self.assertEqual(self.shadermend("run", *flags, *self.game(width)).strip(), CURED)
            self.assertIn("cured", self.shadermend("probe", found, width=width, status=None))
        self.assertEqual(self.audit(self.module), ("agrees", None))

        (source,) = found.rglob("reproduce.c")
        loader = wine.DRIVE / "windows/system32/vulkan-1.dll"
        include = f"-I{support.SOURCE}/build-windows/work/include"
        support.run("x86_64-w64-mingw32-gcc-posix", include, source, loader, "-o", "reproduce.exe")
        wine.run(self.folder / "reproduce.exe", status=1)

    def test_hunt(self):
        self.need_companions()
        report = self.shadermend("hunt", "--programs", 5, "--seed", 1, "-o", "found", status=None)
        self.assertIn("5 programs", report)

    def judge(self, width=64):
        return wine.test_program("puppet", width), "expect", CURED, *self.game(width)

    def test_bisect_finds_the_cure(self):
        for width in wine.WIDTHS:
            command = (
                wine.binary("shadermend.exe", width),
                "bisect",
                "--skip",
                "lavapipe-unpack-half",
            )
            (rule,) = json.loads(wine.run(*command, "--", *self.judge(width)).stdout)["rules"]
            self.assertEqual(rule["passes"], ["scalarize-unpack-half"])
        self.assertEqual(list(wine.USER.rglob("shadermend-*")), [])

    def test_bisect_takes_a_timeout_and_a_crash_for_bad(self):
        for verb, phrase in ("sleep", "timed out"), ("crash", "Access violation"):
            command = "--timeout", 2, "--", wine.test_program("puppet"), verb
            self.assertIn(phrase, self.shadermend("bisect", *command, status=1))

    def test_ctrl_c_ends_the_child_and_leaves_nothing(self):
        """Wine turns SIGINT into Ctrl+C. Its 32-bit loader would put another process between."""
        command = (
            wine.binary("shadermend.exe"),
            "bisect",
            "--",
            wine.test_program("puppet"),
            "sleep",
        )
        loader = Path(os.environ["WINELOADER"])
        words = [
            w.replace(str(loader), str(loader.with_name("wine64"))) for w in wine.command(*command)
        ]
        with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as bisect:
            watchdog = threading.Timer(60, subprocess.run, [[os.environ["WINESERVER"], "--kill"]])
            watchdog.start()
            self.addCleanup(watchdog.cancel)
            while "sleeping" not in (line := bisect.stderr.readline()):
                self.assertTrue(line)
            bisect.send_signal(signal.SIGINT)
            # The child holds this pipe for as long as it lives.
            self.assertIn("bisect was stopped", bisect.stderr.read())
        self.assertEqual(bisect.returncode, 1)
        self.assertEqual(list(wine.USER.rglob("shadermend-*")), [])

    def test_wildcards_and_letter_case(self):
        for name in "in/a[1].wgsl", "in/B.WGSL", "in/c.txt", "other/b.wgsl":
            self.write(name, shaders.wgsl())
        self.shadermend("compile", "in\\*.wgsl", "-o", "out\\")
        self.assertEqual({p.name for p in (self.folder / "out").iterdir()}, {"a[1].spv", "B.spv"})
        self.assertIn(
            "b.wgsl", self.shadermend("compile", "in/?.wgsl", "other/*", "-o", "out/", status=1)
        )
        self.assertIn(
            "none*.wgsl", self.shadermend("compile", "none*.wgsl", "-o", "out/", status=1)
        )
        self.shadermend("compile", "in/B.WGSL", "-o", "NUL")

    def test_text_is_that_of_linux(self):
        commands = [
            ("passes", "--json"),
            (
                "explain",
                "--as-driver",
                "vendor=intel,os=windows,version=31.0.101.2115",
                "--as-app",
                "executable=a.exe,process_bits=64",
            ),
        ]
        for words in commands:
            ours = support.run(support.SHADERMEND, *words).stdout.encode()
            theirs = subprocess.check_output(wine.command(wine.binary("shadermend.exe"), *words))
            self.assertEqual(theirs, ours)

    def test_show_diff_check_and_report(self):
        self.need_companions()
        for width in wine.WIDTHS:
            self.assertIn("void main()", self.shadermend("show", self.module, width=width))
        self.assertIn("+", self.shadermend("diff", "--passes", shaders.NEGATE_PASS, self.module))
        broken = self.write("regeln/kaputt ü.json", "{\r\n  nonsense")
        self.assertIn(f"{wine.spelt(broken)}:2", self.shadermend("check", broken, status=1))
        self.shadermend("run", "--dump", "dump", *self.game())
        self.assertIn(self.hash_of(self.fault), self.shadermend("show", "dump"))
        self.shadermend("report", "dump", self.hash_of(self.fault), "-o", "report")
        self.assertTrue(any((self.folder / "report").rglob("reproduce.c")))


if __name__ == "__main__":
    unittest.main()
