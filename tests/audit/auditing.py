"""What the tests of `shadermend audit` and `hunt` share."""

import json
from pathlib import Path
from typing import Any

import support

WITH_FAULT = support.SOURCE / "tests/planted/with-fault"


def command(*arguments: object, name: str = "audit", fault: str | None = None) -> list[object]:
    """For the bare driver, or for one with a planted fault."""
    planted = [WITH_FAULT, fault] if fault else []
    return [*planted, support.SHADERMEND, name, "--skip", "built-in", *arguments]


def audit(*arguments: object, fault: str | None = None) -> list[dict[str, Any]]:
    """The verdicts. It fails unless the exit status is the one that they call for."""
    result = support.run(*command("--json", *arguments, fault=fault), status=None)
    assert result.stdout, result.stderr
    shaders: list[dict[str, Any]] = json.loads(result.stdout)["shaders"]
    has_findings = any(shader["verdict"] in ("driver", "program") for shader in shaders)
    assert result.returncode == has_findings, f"status {result.returncode}\n{result.stderr}"
    return shaders


def hunt(*arguments: object, fault: str | None = None) -> dict[str, Any]:
    result = support.run(*command("--json", *arguments, name="hunt", fault=fault))
    report: dict[str, Any] = json.loads(result.stdout)
    return report


def build_reproducer(found: Path, shader: dict[str, Any]) -> Path:
    """As its README says."""
    folder = found / str(shader["hash"])
    support.run("cc", folder / "reproduce.c", "-lvulkan", "-lm", "-o", folder / "reproduce")
    return folder / "reproduce"
