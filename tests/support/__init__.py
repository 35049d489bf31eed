"""What the Python tests share. They are `unittest` programs, run by tests/support/on-stack."""

import os
import shlex
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import NoReturn

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SHADERMEND_TEST_BUILD", SOURCE / "build"))
SHADERMEND = BUILD / "bin/shadermend"
RUN_SPIRV = BUILD / "tests/bin/run_spirv"
STACK = os.environ.get("SHADERMEND_TEST_STACK")
LAYER = "VK_LAYER_SHADERMEND_polyfill"
VALIDATION_LAYER = "VK_LAYER_KHRONOS_validation"

Result = subprocess.CompletedProcess[str]


def skip(reason: str) -> NoReturn:
    """Skips the whole program."""
    print(f"skipped: {reason}")
    sys.exit(77)


def corpus(name: str) -> Path:
    """A file or folder of the unpacked corpora. Without it the program skips, or fails in CI."""
    folder = os.environ.get("SHADERMEND_TEST_CORPUS")
    if folder and Path(folder, name).exists():
        return Path(folder, name)
    if os.environ.get("CI") == "true":
        sys.exit(f"failed: CI needs {name} in SHADERMEND_TEST_CORPUS")
    skip(f"{name} is not in SHADERMEND_TEST_CORPUS")


def current(path: str) -> Path:
    """A file of the current stack, such as "bin/spirv-val". Without it the program skips."""
    prefix = os.environ.get("SHADERMEND_TEST_CURRENT")
    if not prefix:
        skip("SHADERMEND_TEST_CURRENT names no current Vulkan stack")
    return Path(prefix, path)


def spirv_tool(name: str) -> str:
    """The current SPIRV-Tools program if there is one, else the system's."""
    return str(current(f"bin/{name}")) if os.environ.get("SHADERMEND_TEST_CURRENT") else name


def run(
    *command: object,
    env: dict[str, str] | None = None,
    status: int | None = 0,
    stdin: str = "",
    timeout: float = 120,
) -> Result:
    """Runs a command with `env` added, and fails unless it exits with `status` (None: any)."""
    words = [str(word) for word in command]
    result = subprocess.run(
        words,
        env=os.environ | (env or {}),
        input=stdin,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=timeout,
        check=False,
    )
    if status is not None and result.returncode != status:
        raise AssertionError(
            f"{shlex.join(words)} exited with {result.returncode}, not {status}\n"
            f"{result.stdout[-4000:]}{result.stderr[-4000:]}"
        )
    return result


def compile_glsl(source: Path, output: Path, *flags: str) -> Path:
    run("glslangValidator", "--target-env", "vulkan1.1", *flags, source, "-o", output)
    return output


def disassemble(module: Path) -> str:
    return run(spirv_tool("spirv-dis"), module).stdout


def word(text: str) -> int:
    """The 32 bits of a number as run_spirv reads it: one with a point is a float."""
    if "." in text:
        return int.from_bytes(struct.pack("<f", float(text)), "little")
    return int(text, 0) & 0xFFFFFFFF


def words(text: str) -> list[int]:
    return [word(number) for number in text.split()]


class TestCase(unittest.TestCase):
    """A test with an empty folder of its own."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, contents: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def glsl(self, name: str, source: str, *flags: str) -> Path:
        """Compiles GLSL, whose stage the name's ending gives, and returns the module's path."""
        return compile_glsl(self.write(name, source), self.folder / f"{name}.spv", *flags)
