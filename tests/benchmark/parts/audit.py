"""`audit` on the corpus: its time beside the driver's compiler, and its memory."""

import csv
import json
import os
from collections.abc import Iterator
from pathlib import Path

import support

from benchmark.rows import BYTES, Bench, Rounds, Row, times

TARGETS = ["shadermend"]

STAGES = {"vert", "frag", "comp"}


def modules(folder: Path) -> list[Path]:
    """The corpus's modules of the stages that the audit runs, in the order of its index."""
    corpus, found = support.corpus("spirv"), []
    with (corpus / "index.tsv").open(encoding="utf-8") as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    rows = [row for row in rows if set(row["stages"].split(",")) <= STAGES]
    for number, row in enumerate(rows[:: int(os.environ.get("BENCHMARK_EVERY", "1"))]):
        file = corpus / row["path"]
        if not row["path"].startswith("spv/"):
            text, file = file, folder / f"{number}.spv"
            flags = ["--preserve-numeric-ids", "--target-env", row["target_env"]]
            support.run(support.current("bin/spirv-as"), *flags, text, "-o", file)
        found.append(file)
    return found


def usage(files: list[Path]) -> dict[str, int]:
    """The exit status says only whether there were findings."""
    command: list[object] = [support.SOURCE / "tests/support/on-stack", "current"]
    command += [support.SHADERMEND, "audit", "--skip", "built-in", "--json", *files]
    report = json.loads(support.run(*command, status=None, timeout=4 * 3600).stdout)
    if not report["complete"]:
        raise AssertionError("the audit has not reached every file")
    figures: dict[str, int] = report["usage"]
    return figures


def measure(bench: Bench) -> Iterator[Row]:
    files = modules(bench.folder)
    largest = set(sorted(files, key=lambda file: -file.stat().st_size)[: len(files) // 4])
    quarter = [file for file in files if file in largest]
    time, own_peak, child_peak = Rounds(), Rounds(), Rounds()

    for _ in range(bench.rounds):
        whole, part = usage(files), usage(quarter)
        time.add(whole["audit_milliseconds"] / 1e3, whole["compile_milliseconds"] / 1e3)
        own_peak.add(whole["audit_peak_bytes"], part["audit_peak_bytes"])
        child_peak.add(whole["device_peak_bytes"], part["device_peak_bytes"])

    yield Row(f"own time, {len(files)} modules", "the driver, compiling them", time, times(1))
    for process, rounds in ("the audit", own_peak), ("the driver's process", child_peak):
        yield Row(f"peak memory of {process}", "the largest quarter", rounds, times(1.1), BYTES)
