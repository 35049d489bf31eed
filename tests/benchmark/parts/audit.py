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


def memory_rows(files: list[Path], count: int) -> Iterator[Row]:
    """Both sides have the same shaders, since the hungriest one sets the peak."""
    own_peak, child_peak = Rounds(), Rounds()

    for _ in range(count):
        repeated, once = usage(files * 4), usage(files)
        own_peak.add(repeated["audit_peak_bytes"], once["audit_peak_bytes"])
        child_peak.add(repeated["device_peak_bytes"], once["device_peak_bytes"])
    for process, rounds in ("the audit", own_peak), ("the driver's process", child_peak):
        work = f"peak memory of {process}, {len(files)} modules four times over"
        yield Row(work, "the same once", rounds, times(1.1), BYTES)


def measure(bench: Bench) -> Iterator[Row]:
    files, time = modules(bench.folder), Rounds()

    for _ in range(bench.rounds):
        figures = usage(files)
        time.add(figures["audit_milliseconds"] / 1e3, figures["compile_milliseconds"] / 1e3)
    yield Row(f"own time, {len(files)} modules", "the driver, compiling them", time, times(1))
    yield from memory_rows(files[::16], bench.rounds)
