"""Programs of the AArch64 build, on that processor's loader and lavapipe."""

from pathlib import Path

import support
from platforms import target

RUN_SPIRV = target.program("tests/bin/run_spirv")
SHADERMEND = target.program("bin/shadermend")

# The emulator looks for it under its own root first.
LAVAPIPE = "/usr/share/vulkan/icd.d/lvp_icd.aarch64.json"


def run(*command: object, status: int | None = 0, **variables: object) -> support.Result:
    """Runs one in an empty home, where only the build's layer can be found."""
    variables = {"VK_DRIVER_FILES": LAVAPIPE, "XDG_DATA_DIRS": target.BUILD / "share"} | variables
    assignments = [f"{name}={value}" for name, value in variables.items()]
    stack = support.SOURCE / "tests/support/on-stack", "debian", "env", *assignments
    return support.run(*stack, *target.EMULATOR, *command, status=status, timeout=600)


def output_of(arguments: list[object], **variables: object) -> list[int] | None:
    """The words that run_spirv prints, or None if a signal has ended it."""
    result = run(RUN_SPIRV, *arguments, status=None, **variables)
    if result.returncode > 128:
        return None
    if result.returncode:
        raise AssertionError(result.stderr)
    return [int(word, 16) for word in result.stdout.split()]


def readelf(path: Path, *flags: str) -> str:
    return support.run("readelf", "--wide", *flags, path, env={"LC_ALL": "C"}).stdout
