"""The build for another platform, and the emulator that runs its programs."""

import os
import shlex
from pathlib import Path

BUILD = Path(os.environ["SHADERMEND_TEST_TARGET"])
EMULATOR = shlex.split(os.environ.get("SHADERMEND_TEST_EMULATOR", ""))
IS_QUICK = bool(os.environ.get("SHADERMEND_TEST_QUICK"))

# A name that no ANSI code page can spell.
AWKWARD_NAME = "a földer 試験 проба"


def program(path: str) -> Path:
    """A program of the build, such as "bin/shadermend"."""
    windows = BUILD / f"{path}.exe"
    return windows if windows.exists() else BUILD / path
