"""`audit` on the reproducers of `probe`, of whose inputs and expected results it knows nothing."""

import json
import os
import re
import struct
import unittest

import support
from auditing import audit, build_reproducer
from faults.reproducers import ALL, compile_file, driver, output_of, read_header

PROBE = support.SOURCE / "cli/commands/probe"

# No pass cures these, and they are slow to reduce.
ONLY_FOUND = {"deep-nesting", "load-after-break", "loop-limit", "untaken-address-load"}

# A violation that gives wrong values on one stack, whatever the processor, and not on the other.
PECULIAR = {"debian": "unpack-half-constant", "current": "findmsb-from-float"}[support.STACK]
OTHER_STACK = {"debian": "current", "current": "debian"}[support.STACK]


def probes_code() -> dict[str, bytes]:
    rows = re.findall(
        r'name = "(.*?)".*?code = WORDS\((.*?)\)', (PROBE / "faults.inc").read_text(), re.DOTALL
    )
    return {
        name: b"".join(struct.pack("<I", int(word)) for word in words.split(","))
        for name, words in rows
    }


def present_violations() -> set[str]:
    """`probe` is asked about those that also depend on the processor."""
    known = {
        name
        for name, each in ALL.items()
        if each.is_in_probe() and each.header["Kind"] == "violation"
        if each.is_seen_here()
    }
    doubtful = [name for name in known if ALL[name].may_hide()]
    report = support.run(support.SHADERMEND, "probe", "--json", PECULIAR, *doubtful).stdout
    faults = json.loads(report)["faults"]
    return known - {fault["name"] for fault in faults if fault["status"] == "absent"}


class KnownFaults(support.TestCase):
    def test_violations_are_found_and_cured_and_nothing_else_is_accused(self):
        violations = present_violations()
        self.assertIn(PECULIAR, violations)

        modules = {name: self.write(f"{name}.spv", code) for name, code in probes_code().items()}
        self.assertEqual(modules.keys(), {path.stem for path in PROBE.glob("faults/*")})
        if support.STACK == "debian":
            violations.remove("deep-nesting")  # It is slow, and the same on both stacks.
            del modules["deep-nesting"]
        curable, found = sorted(violations - ONLY_FOUND), self.folder / "found"
        rest = sorted(modules.keys() - curable)
        shaders = audit("-o", found, *map(modules.get, curable))
        shaders += audit(*map(modules.get, rest))
        shaders = dict(zip(curable + rest, shaders, strict=True))
        self.assertEqual(
            {name: shader["verdict"] for name, shader in shaders.items()},
            {name: "driver" if name in violations else "agrees" for name in shaders},
        )

        rules = {"SHADERMEND_SKIP": "built-in", "SHADERMEND_DATABASE": str(found / "fix.json")}
        for name in curable:
            with self.subTest(name):
                expected, words = ALL[name].expected, ALL[name].header["Input"].split()
                run = [support.RUN_SPIRV, "--outputs", len(expected), modules[name], *words]
                self.assertEqual(output_of(run, SHADERMEND="1", **rules), expected)

        reproducer = build_reproducer(found, shaders[PECULIAR])
        support.run(reproducer, status=1)
        if "SHADERMEND_TEST_CURRENT" in os.environ:
            support.run(support.SOURCE / "tests/support/on-stack", OTHER_STACK, reproducer)

    def test_what_a_built_in_rule_cures_agrees(self):
        code = probes_code()
        curable = sorted(present_violations() - ONLY_FOUND)
        cured = [name for name in curable if ALL[name].is_cured_by_default()]
        modules = [self.write(f"{name}.spv", code[name]) for name in cured]
        report = support.run(support.SHADERMEND, "audit", "--json", *modules, status=None).stdout
        verdicts = [shader["verdict"] for shader in json.loads(report)["shaders"]]
        self.assertEqual(dict(zip(cured, verdicts, strict=True)), dict.fromkeys(cured, "agrees"))

    def test_faults_that_probe_lacks(self):
        for source in sorted(support.SOURCE.glob("tests/faults/*.spvasm")):
            with self.subTest(source.stem):
                module, header = compile_file(source, self.folder / "a.spv"), read_header(source)
                (shader,) = audit(module)
                is_seen_here = driver() in header["Observed"]
                if not (is_seen_here and "processor" in header["Observed"]):
                    self.assertEqual(shader["verdict"] == "driver", is_seen_here, shader)
                if is_seen_here and "Cure" in header:
                    (cured,) = audit("--passes", header["Cure"], module)
                    self.assertNotEqual(cured["verdict"], "driver", cured)


if __name__ == "__main__":
    unittest.main()
