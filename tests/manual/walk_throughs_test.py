"""Follows the manual's three walk-throughs, with every block taken from the page.

The game is a real program. For `audit` it meets a planted fault. For `bisect` it meets a difference
of both lavapipes that the specification permits, so the audit cannot see it.
"""

import contextlib
import json
import os
import re
import shlex
import unittest

import support
from support import shaders

FAULT = (support.SOURCE / "cli/commands/probe/faults/length-f16-scalar.comp").read_text()
GAME = """#!/bin/sh
picture=$({program} --application Skyfall --outputs 2 --print float {shader} -3.0 1000.0)
echo $picture | grep -q '3 1000$'
"""
PLANTED = support.SOURCE / "tests/planted/with-fault", "fmax-magnitude"
MEETS_PLANTED = shaders.compute("-max(x, -1000.0); o[1] = a[1]")
BLOCK = re.compile(r"^```\w+\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class WalkThroughs(support.TestCase):
    def setUp(self):
        super().setUp()
        self.folder /= "Sky fäll"
        self.module = self.glsl("shaders/fog.comp", FAULT)
        self.under = ()
        stack = os.environ["XDG_DATA_DIRS"].split(":")[-1]
        self.env = {
            "HOME": str(self.folder.parent / "home"),
            "PATH": f"{self.folder}/bin:{support.SHADERMEND.parent}:{os.environ['PATH']}",
            # The layer is not installed, and the system's gfxreconstruct is.
            "XDG_DATA_DIRS": f"{stack}:/usr/share",
        }

    def open_page(self, name):
        self.blocks = BLOCK.findall((support.SOURCE / "docs" / name).read_text())
        self.untried = set(self.blocks)

    def tearDown(self):
        self.assertEqual(self.untried, set())

    def block(self, phrase):
        """The page's first block that holds the phrase."""
        block = next(block for block in self.blocks if phrase in block)
        self.untried.discard(block)
        return block

    def shell(self, script, status=0):
        script = f"cd {shlex.quote(str(self.folder))}\n{script}"
        return support.run(*self.under, "sh", "-ec", script, env=self.env, status=status)

    def type(self, phrase, status=0):
        return self.shell(self.block(phrase), status).stdout

    def write_program(self, name, text):
        self.write(name, text).chmod(0o755)

    def write_game(self, name):
        program, shader = shlex.quote(str(support.RUN_SPIRV)), shlex.quote(str(self.module))
        self.write_program(name, GAME.format(program=program, shader=shader))

    @contextlib.contextmanager
    def planted_fault(self):
        self.under = PLANTED
        self.glsl("shaders/fog.comp", MEETS_PLANTED)
        yield
        self.under = ()
        self.glsl("shaders/fog.comp", FAULT)

    def audit(self, status):
        """The program fails, and a person goes on to the next line."""
        return self.shell("set +e\n" + self.block("shadermend audit"), status).stdout

    def looks_right_in_steam(self, option="%command%"):
        launch = self.block(option).replace("%command%", "./skyfall")
        return self.shell(launch, status=None).returncode == 0

    def test_a_player(self):
        self.open_page("for-players.md")
        self.write_game("skyfall")
        self.assertIn("The layer loads", self.type("shadermend install"))
        self.assertFalse(self.looks_right_in_steam())
        self.assertRegex(self.type("--last"), "Application +Skyfall")

        self.write_game("game")
        with self.planted_fault():
            self.assertRegex(self.audit(status=1), r"(?s)GLSL.std.450.FMax .* cures it")
            self.assertFalse(self.looks_right_in_steam("SHADERMEND_DUMP"))
            self.shell("cd\n" + self.block("shadermend audit").splitlines()[1], status=1)
            self.shell("cd\n" + self.block("cp found"))
            self.assertTrue(self.looks_right_in_steam())
            self.assertIn("skyfall.json: 1 hit", self.type("--last"))

        printed = self.type("bisect start")
        for _ in range(25):
            if printed:
                break
            looks_right = self.looks_right_in_steam("SHADERMEND_LIVE")
            printed = self.type("bisect good" if looks_right else "bisect bad")
        self.assertEqual(json.loads(printed)["rules"][0]["passes"], ["scalar-length"])
        self.type("mv ")
        self.assertTrue(self.looks_right_in_steam())
        self.assertIn("skyfall.json: 1 hit", self.type("--last"))

        self.type("uninstall")
        self.assertFalse(self.looks_right_in_steam())

    def test_qa(self):
        self.open_page("for-qa.md")
        self.write_game("render-test")
        with self.planted_fault():
            self.assertIn("GLSL.std.450.FMax", self.audit(status=1))
            self.type("cp found")
            self.assertRegex(self.type("shadermend report"), "^The driver gets this shader wrong")
            self.type("./reproduce", status=1)
        self.shell("./reproduce; rm -r dump for-vendor")

        self.assertIn("try 'shadermend bisect'", self.audit(status=0))
        self.type("shadermend bisect")
        printed = self.shell(self.block("shadermend report") + "echo $hash").stdout
        self.env["hash"] = printed.split()[-1]
        self.assertRegex(printed, "^No fault of the driver was shown")
        self.assertRegex((self.folder / "for-vendor/changes.diff").read_text(), r"\n-.* Length ")

        for capture, status in ("SHADERMEND_DISABLE=1", 1), ("VK_LAYER_PATH=", 0):
            self.type(capture, status)
            self.assertIn(self.env["hash"], self.type("gfxrecon-extract"))
            self.shell("rm -r captured for-vendor/fault.gfxr")

        # The mistake that the page warns of.
        self.env["SHADERMEND_DATABASE"] = "fix.json"
        self.shell(self.block("_DISABLE=1").replace("SHADERMEND_DISABLE=1", "SHADERMEND=1"))
        self.type("gfxrecon-extract", status=1)

    def test_a_studio(self):
        self.open_page("for-studios.md")
        self.write_game("skyfall")
        self.write("shadermend.json", self.block('"rules"'))
        self.write_program("launch.sh", self.block("#!/bin/sh"))
        self.shell("./launch.sh", status=1)

        tree = self.folder / "shadermend"
        support.run("cmake", "--install", support.BUILD, "--component", "layer", "--prefix", tree)
        self.type("shadermend check")
        self.assertNotIn(" Length ", support.disassemble(self.folder / "mended/fog.comp.spv"))
        self.assertRegex(self.type("--last"), "rule skyfall-fog of .*: 1 hit")
        self.shell("SHADERMEND_DISABLE=1 ./launch.sh", status=1)


if __name__ == "__main__":
    unittest.main()
