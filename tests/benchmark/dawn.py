"""Runs dawn.cjs, on the stack whose lavapipe Dawn accepts."""

from pathlib import Path

import support
from benchmark.rows import Bench


def run(bench: Bench, *arguments: object, **variables: str) -> str:
    modules = bench.installed / "node/node_modules"
    if not modules.is_dir():
        support.skip("scripts/clients has not installed Dawn")
    script = Path(__file__).with_suffix(".cjs")
    return bench.run(
        "node", script, *arguments, stack="current", NODE_PATH=str(modules), **variables
    )
