"""A real installation of the build, moved, and a user who has no other copy of the layer."""

import os
from pathlib import Path

import support
from support import run, shaders


class TestCase(shaders.TestCase):
    original: Path

    def setUp(self) -> None:
        super().setUp()
        self.prefix = self.folder / "moved ü"
        self.home = self.folder / "a home"
        self.home.mkdir()
        stack = os.environ["XDG_DATA_DIRS"].split(":")[-1]
        self.env = {"HOME": str(self.home), "XDG_DATA_DIRS": stack}
        self.command = self.prefix / "bin/shadermend"

        # A prefix of its own for each test would copy megabytes that none of them changes.
        run("cp", "--archive", "--link", self.original, self.prefix)

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(run("mktemp", "--directory").stdout.strip())
        cls.addClassCleanup(run, "rm", "--recursive", folder)
        run("cmake", "--install", support.BUILD, "--prefix", folder / "first")
        cls.original = (folder / "first").rename(folder / "second")

    def shadermend(self, *arguments: object, status: int = 0) -> str:
        result = run(self.command, *arguments, env=self.env, status=status)
        return result.stdout + result.stderr

    def is_mended(self, *launcher: object, program: Path = support.RUN_SPIRV, **env: str) -> bool:
        """Whether the layer changes a program's shader, and finds its companion to validate it."""
        dump = self.folder / "dump"
        run("rm", "--recursive", "--force", dump)
        env |= {"SHADERMEND_PASSES": shaders.NEGATE_PASS, "SHADERMEND_VALIDATE": "1"}
        env |= {"SHADERMEND_DUMP": str(dump)}
        _, *arguments = shaders.run_command(self.module)
        result = run(*launcher, program, *arguments, env=self.env | env)
        self.assertEqual((float(result.stdout), result.stderr), (-2, ""))
        return any(dump.glob("*.mended.spv"))
