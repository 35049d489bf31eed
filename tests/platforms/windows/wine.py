"""The unpacked zip, in a Wine prefix that prefix.sh has made."""

import functools
import json
import os
import re
import shutil
import zipfile
from pathlib import Path
from typing import Any

import support
from platforms import target
from support import shaders

WIDTHS = [int(width) for width in os.environ["SHADERMEND_TEST_WIDTHS"].split()]
DRIVE = Path(os.environ["WINEPREFIX"], "drive_c")
USER = DRIVE / "users" / os.environ["USER"]
RULES = USER / "AppData/Roaming/shadermend/rules.d"
STATE = USER / "AppData/Local/shadermend"
LAYERS_KEY = r"Software\Khronos\Vulkan\ImplicitLayers"

FAULT = support.SOURCE / "cli/commands/probe/faults/unpack-half-constant.comp"
FAULTY, CURED = "1 0 1 0.5", "1 0.5 1 0.5"


def spelt(path: Path) -> str:
    """As a Windows program knows it."""
    rooted = f"C:/{path.relative_to(DRIVE)}" if path.is_relative_to(DRIVE) else f"Z:{path}"
    return rooted.replace("/", "\\")


def command(*words: object) -> list[str]:
    return [*target.EMULATOR, *(spelt(w) if isinstance(w, Path) else str(w) for w in words)]


def run(*words: object, status: int | None = 0, stdin: str = "", **env: object) -> support.Result:
    variables = {k: spelt(v) if isinstance(v, Path) else str(v) for k, v in env.items()}
    return support.run(*command(*words), env=variables, status=status, stdin=stdin, timeout=120)


@functools.cache
def unpacked() -> Path:
    folder = DRIVE / target.AWKWARD_NAME
    if not folder.exists():
        with zipfile.ZipFile(os.environ["SHADERMEND_TEST_ZIP"]) as archive:
            archive.extractall(folder)
    (top,) = folder.iterdir()
    return top


def binary(name: str, width: int = 64) -> Path:
    return unpacked() / {64: "bin", 32: "bin32"}[width] / name


def test_program(name: str, width: int = 64) -> Path:
    build = target.BUILD if width == 64 else Path(f"{target.BUILD}-32")
    return build / f"tests/bin/{name}.exe"


def registered(root: str, width: int = 64) -> list[str]:
    """The names of the values in the loader's key."""
    result = run("reg", "query", f"{root}\\{LAYERS_KEY}", f"/reg:{width}", status=None)
    return re.findall(r"^\s+(.*?)\s+REG_DWORD", result.stdout, re.MULTILINE)


class TestCase(shaders.TestCase):
    """A test in a folder of drive C, by a user who has no rules and no installation."""

    def setUp(self) -> None:
        super().setUp()
        self.folder = DRIVE / "Spïele & 游戏"
        self.module = self.glsl("negate.comp", shaders.compute())
        self.fault = self.glsl("fault.comp", FAULT.read_text())
        self.addCleanup(self.remove_folders)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)

    def remove_folders(self) -> None:
        for folder in self.folder, RULES.parent, STATE:
            shutil.rmtree(folder, ignore_errors=True)

    def shadermend(self, *words: object, width: int = 64, **options: Any) -> str:
        result = run(binary("shadermend.exe", width), *words, **options)
        return result.stdout + result.stderr

    def install(self, *flags: str) -> str:
        self.addCleanup(self.shadermend, "uninstall", *flags)
        return self.shadermend("install", *flags)

    def game(self, width: int = 64) -> list[object]:
        """Prints FAULTY or CURED."""
        return [test_program("run_spirv", width), "--print", "float", self.fault, "0x38003c00"]

    def play(self, width: int = 64, **env: Any) -> str:
        return run(*self.game(width), **env).stdout.strip()

    def save_rules(self, *rules: dict[str, Any]) -> Path:
        return self.write(str(RULES / "mine.json"), json.dumps({"format": 1, "rules": rules}))

    def need_companions(self) -> None:
        if target.IS_QUICK:
            self.skipTest("a quick build has no SPIRV-Tools")
