"""Runs the WGSL cases of one folder. For `execute` and `draw`, use tests/support/on-stack."""

import argparse
import json
import os
import re
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from draw import Drawing, Json
from read import OUTCOMES, Case, read_cases

HERE = Path(__file__).parent


def check_job(case: Case) -> Json:
    if case.start.heading not in OUTCOMES or any(s.heading != "given" for s in case.sections):
        raise ValueError(f"{case.name} has a heading that the front end's cases do not take")
    return {"source": case.source(), "outcome": case.start.heading, "message": case.start.text}


def word(text: str) -> int | None:
    if "." in text:
        return int.from_bytes(struct.pack("<f", float(text)), "little")
    return None if text == "_" else int(text, 0) & 0xFFFFFFFF


def execute_job(case: Case) -> Json:
    job: Json = {"source": case.source(), "groups": [], "input": [], "output": []}
    for section in case.sections:
        if section.heading != "given":
            job[section.heading] += map(word, section.values())
    return job


def answers_to(command: list[str], jobs: list[Json]) -> Iterator[Any]:
    """See jobs.h. A crash fails one job, and the rest still run."""
    while jobs:
        lines = "".join(json.dumps(job) + "\n" for job in jobs)
        done = subprocess.run(command, input=lines.encode(), stdout=subprocess.PIPE, check=False)
        answers = [json.loads(line) for line in done.stdout.splitlines()]
        if done.returncode and len(answers) == len(jobs):
            sys.exit(f"{command[0]} ended with status {done.returncode} after the last case")
        if len(answers) < len(jobs):
            answers.append(f"{command[0]} ended with status {done.returncode}")
        yield from answers
        jobs = jobs[len(answers) :]


def faults_of(kind: str, command: list[str], cases: list[Case]) -> list[list[str]]:
    """What is wrong with each case."""
    if kind != "draw":
        jobs = [*map(check_job if kind == "check" else execute_job, cases)]
        return [[] if answer is None else [answer] for answer in answers_to(command, jobs)]
    drawings = [*map(Drawing, cases)]
    answers = [*answers_to(command, [drawing.job() for drawing in drawings])]
    print(sum(len(check.wanted) for each in drawings for check in each.checks), "values expected")
    return [
        [answer] if isinstance(answer, str) else [*drawing.faults(answer)]
        for drawing, answer in zip(drawings, answers, strict=True)
    ]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--dawn", metavar="NODE_MODULES", help="draw with npm's webgpu package")
    way.add_argument("--oldest", action="store_true", help="draw with Vulkan 1.0 and flip_y")
    way.add_argument("--save", metavar="FOLDER", type=Path, help="only write each case's WGSL")
    parser.add_argument("kind", choices=["check", "execute", "draw"], help="the folder in cases/")
    parser.add_argument("names", nargs="*", help="run the cases whose name contains one of these")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    paths = sorted(HERE.parent.glob(f"cases/{arguments.kind}/*.case"))
    cases = [case for path in paths for case in read_cases(path)]
    cases = [case for case in cases if any(part in case.name for part in arguments.names or [""])]
    if arguments.save:
        for number, case in enumerate(cases):
            source = Drawing(case).source if arguments.kind == "draw" else case.source()
            (arguments.save / f"{arguments.kind}-{number}.wgsl").write_text(source, "utf-8")
        return 0

    if arguments.dawn:
        os.environ["NODE_PATH"] = arguments.dawn
        command, peer = ["node", str(HERE / "draw.cjs")], "dawn"
    else:
        command = [f"{os.environ['SHADERMEND_TEST_BUILD']}/tests/bin/wgsl_{arguments.kind}"]
        peer = os.environ.get("SHADERMEND_TEST_STACK", "")
    if arguments.oldest:
        os.environ["SHADERMEND_DATABASE"] = str(HERE / "flip-y.json")
        command.append("--oldest")
        # The device has no extensions, and these need a later version.
        cases = [case for case in cases if not re.search("enable (f16|subgroups)", case.source())]

    passed = surprises = 0
    for case, faults in zip(cases, faults_of(arguments.kind, command, cases), strict=True):
        passed += not faults
        if bool(faults) != (peer in case.fails_on):
            surprises += 1
            print(case.name, *faults or [f"passes, but says `fails {peer}`"], sep="\n    ")
    print(f"{passed} of {len(cases)} cases pass; {surprises} unexpected")
    return 1 if surprises or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
