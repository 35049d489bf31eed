#!/usr/bin/python3
"""Measures the share of the SPIR-V corpus that each driver's default plan changes, and each rule.

It prints all the figures, and renews the two lists under "Reach" in docs/drivers.md. A rule runs
alone, under the first plan that turns it on. Run scripts/test first, which builds the command and
unpacks the corpus.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from generate_tables import DATABASE, DOCS, bullets, renewed

ROOT = DOCS.parent
APPLICATION = "unity-boat-attack"
WIDE_REACH = 0.1  # The page names the rules that change more than this share.

# Values of --as-driver. Between them, they must turn on every default rule.
DRIVERS = (
    "driver=mesa_radv,version=25.2.8,os=linux",
    "driver=mesa_radv,version=25.3,os=linux",
    "driver=amd_proprietary,version=2.0.316,os=windows",
    "driver=intel_open_source_mesa,version=24.2,os=linux,device_id=0x5917",
    "driver=intel_open_source_mesa,version=25.2,os=linux",
    "driver=intel_proprietary_windows,version=101.2115,os=windows",
    "driver=nvidia_proprietary,version=418,os=linux",
    "driver=nvidia_proprietary,version=425,os=windows",
    "driver=nvidia_proprietary,version=580,os=linux,missing_features=storageInputOutput16",
    "driver=arm_proprietary,version=46,os=android",
    "driver=imagination_proprietary,version=1,os=android",
    "driver=qualcomm_proprietary,version=512.800,os=android",
    "driver=mesa_turnip,version=25.2,os=linux",
    "driver=samsung_proprietary,version=24,os=android",
    "driver=mesa_llvmpipe,version=22.3.6,os=linux",
    "driver=mesa_llvmpipe,version=26.2.3,os=linux",
    "driver=mesa_llvmpipe,version=22.3.6,os=linux,missing_features=shaderFloat16",
    "driver=google_swiftshader,version=5,os=linux",
)
# Each plan is for a program that no rule names, but for these, which are added to reach such rules.
PROGRAMS = {"driver=intel_open_source_mesa,version=24.2,os=linux,device_id=0x5917": "engine=DXVK"}

Shares = dict[str, list[float]]


@dataclass
class Corpus:
    shadermend: Path
    folder: Path  # holds in/NUMBER.spv, and gets out/NUMBER.spv
    modules: list[bytes]
    applications: set[int]

    def run(self, *arguments: str) -> bytes:
        # The user's own rules and settings must not count.
        environment = {"HOME": str(self.folder), "XDG_CONFIG_DIRS": str(self.folder)}
        command = [str(self.shadermend), *arguments]
        return subprocess.check_output(command, cwd=self.folder, env=environment)

    def shares(self, flags: list[str]) -> list[float]:
        """The share of changed modules: among all, and among the application's."""
        numbers = range(len(self.modules))
        inputs = [f"in/{n}.spv" for n in numbers]
        self.run("rewrite", *flags, "--log", "error", "-o", "out", *inputs)
        changed = {
            n for n in numbers if (self.folder / f"out/{n}.spv").read_bytes() != self.modules[n]
        }
        return [len(changed & part) / len(part) for part in (set(numbers), self.applications)]


def gather(build: Path, source: Path, folder: Path) -> Corpus:
    # This test leaves the corpus's text modules behind, assembled.
    subprocess.run(["ctest", "--test-dir", build, "-Q", "-R", "corpus/round-trip"], check=True)
    paths = sorted([*source.glob("spv/**/*.spv"), *build.glob("tests/corpus/assembled/*.spv")])
    listed = len((source / "index.tsv").read_text(encoding="utf-8").splitlines()) - 1
    if len(paths) != listed:
        sys.exit(f"{source} lists {listed} modules, but {len(paths)} are there or in {build}")
    (folder / "in").mkdir()
    (folder / "out").mkdir()
    for number, path in enumerate(paths):
        (folder / f"in/{number}.spv").symlink_to(path)
    applications = {number for number, path in enumerate(paths) if APPLICATION in path.parts}
    return Corpus(build / "bin/shadermend", folder, [p.read_bytes() for p in paths], applications)


def measure(corpus: Corpus) -> tuple[Shares, Shares]:
    """The shares of each plan, and those of each rule."""
    plans = [["--as-driver", driver] for driver in DRIVERS]
    plans += [["--as-driver", driver, "--as-app", program] for driver, program in PROGRAMS.items()]
    plan_of_rule: dict[str, list[str]] = {}
    for plan in plans:
        for rule in json.loads(corpus.run("explain", "--json", *plan))["rules"]:
            plan_of_rule.setdefault(rule, plan)
    for rule in json.loads(DATABASE.read_text(encoding="utf-8"))["rules"]:
        if rule.get("enabled", True) and rule["id"] not in plan_of_rule:
            sys.exit(f"no plan turns on the rule {rule['id']}: add a driver to DRIVERS")

    return (
        {" ".join(plan[1:]): corpus.shares(plan) for plan in plans},
        {
            rule: corpus.shares([*plan, "--only", rule])
            for rule, plan in sorted(plan_of_rule.items())
        },
    )


def describe(shares: Shares) -> str:
    return bullets(f"`{name}`: {whole:.1%}, {part:.1%}" for name, (whole, part) in shares.items())


def renew_page(plans: Shares, rules: Shares) -> None:
    wide = {rule: shares for rule, shares in rules.items() if max(shares) > WIDE_REACH}
    page = DOCS / "drivers.md"
    text = renewed(page, {"plans": describe(plans), "reach": describe(wide)})
    page.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", nargs="?", type=Path, default=ROOT / "build")
    build = parser.parse_args().build.resolve()
    source = Path(os.environ.get("SHADERMEND_TEST_CORPUS", ROOT / ".cache/corpus")) / "spirv"
    if not (source / "index.tsv").is_file():
        sys.exit(f"{source} holds no corpus: see SHADERMEND_TEST_CORPUS in docs/testing.md")

    with tempfile.TemporaryDirectory() as folder:
        plans, rules = measure(gather(build, source.resolve(), Path(folder)))
    renew_page(plans, rules)
    print(describe(plans), describe(rules), sep="\n")


if __name__ == "__main__":
    main()
