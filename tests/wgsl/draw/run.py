"""Draws the cases with the layer or with Dawn, and judges what is read back.

Run it through tests/support/on-stack.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from cases import Case, read_cases

HERE = Path(__file__).parent


def expected_failures(suite: str) -> set[str]:
    lines = (HERE.parent / "expectations.txt").read_text(encoding="utf-8").splitlines()
    return {line.split("\t")[1] for line in lines if line.startswith(suite + "\t")}


def execute(command: list[str], cases: list[Case]) -> Iterator[list[str]]:
    """Each case's faults. A crash fails one case, and the rest still run."""
    while cases:
        jobs = "".join(json.dumps(case.job()) + "\n" for case in cases)
        done = subprocess.run(command, input=jobs, stdout=subprocess.PIPE, text=True, check=False)
        answers = [json.loads(line) for line in done.stdout.splitlines()]
        if done.returncode and len(answers) == len(cases):
            sys.exit(f"{command[0]} ended with status {done.returncode} after the last case")
        if len(answers) < len(cases):
            answers.append(f"{command[0]} ended with status {done.returncode}")
        for case, answer in zip(cases, answers, strict=False):
            yield [answer] if isinstance(answer, str) else [*case.faults(answer)]
        cases = cases[len(answers) :]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--dawn", metavar="NODE_MODULES", help="the folder with npm's webgpu package")
    way.add_argument("--oldest", action="store_true", help="use Vulkan 1.0 and the option flip_y")
    parser.add_argument("names", nargs="*", help="run the cases whose name contains one of these")
    arguments = parser.parse_args()

    cases = [case for path in sorted(HERE.glob("cases/*.case")) for case in read_cases(path)]
    cases = [case for case in cases if any(part in case.name for part in arguments.names or [""])]
    if arguments.dawn:
        os.environ["NODE_PATH"] = arguments.dawn
        command, peer = ["node", str(HERE / "execute.cjs")], "dawn"
    else:
        command = [os.environ["SHADERMEND_TEST_BUILD"] + "/tests/bin/wgsl_draw"]
        peer = os.environ["SHADERMEND_TEST_STACK"]
    if arguments.oldest:
        os.environ["SHADERMEND_DATABASE"] = str(HERE / "flip-y.json")
        command.append("--oldest")
        # The device has no extensions, and these need a later version.
        cases = [case for case in cases if not re.search("enable (f16|subgroups)", case.source)]

    expected = expected_failures("draw@" + peer)
    passed = surprises = 0
    for case, faults in zip(cases, [*execute(command, cases)], strict=True):
        passed += not faults
        if bool(faults) != (case.name in expected):
            surprises += 1
            print(case.name, *faults or ["passes, but expectations.txt lists it"], sep="\n    ")
    values = sum(len(check.wanted) for case in cases for check in case.checks)
    print(f"{passed} of {len(cases)} cases pass ({values} values); {surprises} unexpected")
    return 1 if surprises or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
