"""Every public name in names.txt still exists. A line is never removed from that file.

With the argument --pin, this adds today's names to it.
"""

import json
import re
import sys
import tempfile
import unittest
from pathlib import Path

from support import SHADERMEND, SOURCE, run, shaders

PINNED = Path(__file__).with_name("names.txt")
STORED = Path(__file__).with_name("format-1")
VARIABLE = re.compile(r"SHADERMEND(?:_[A-Z_]+)?|PYROVEIL_CONFIG")
JSON_KINDS = {dict: "object", list: "list", str: "string", bool: "boolean", int: "number"}


def output_of(*arguments):
    return run(SHADERMEND, *arguments, status=None).stdout


def commands_and_flags():
    for command in re.findall(r"^  ([a-z]+)  ", output_of("--help"), re.MULTILINE):
        yield f"command {command}"
        spellings = re.findall(r"^  (?:(-\w), )?(--[\w-]+)", output_of(command, "-h"), re.MULTILINE)
        yield from (f"flag {command} {flag}" for both in spellings for flag in both if flag)


def variables_and_macros():
    manual = output_of("--man-page")
    yield from (f"variable {name}" for name in VARIABLE.findall(manual))
    header = (SOURCE / "include/shadermend/wgsl.h").read_text()
    for name, value in re.findall(r"^#define (\w+) (.+)", header, re.MULTILINE):
        yield f"macro {name}" if name.endswith("SPEC_VERSION") else f"macro {name} {value}"


def passes_and_rules():
    for entry in json.loads(output_of("passes", "--json")):
        yield f"pass {entry['name']}"
        values = entry.get("parameter", {}).get("values", "")
        yield from (f"pass {entry['name']}={word}" for word in re.findall(r"[a-z][\w-]*", values))
    explanation = json.loads(output_of("explain", "--json", "--as-driver", "vendor=amd"))
    yield from (f"rule {rule['id']}" for rule in explanation["verdicts"])


def keys_of(value, path):
    """Each path, with the kind of its value unless that is null."""
    yield f"json {path} {JSON_KINDS[type(value)]}" if value is not None else f"json {path}"
    if isinstance(value, dict):
        for key, member in value.items():
            yield from keys_of(member, f"{path}.{key}")
    if isinstance(value, list):
        for item in value:
            yield from keys_of(item, f"{path}[]")


def json_keys(folder):
    plan = "--database", STORED / "rules", "--as-driver", "vendor=amd,driver=mesa_radv,version=25.2"
    program = "--as-app", "executable=game.exe,application=Game,engine=vkd3d"
    modules = (STORED / "dump").glob("?" * 16 + ".spv")

    run(SHADERMEND, "rewrite", *plan, *program, "--dump", folder, *modules, "-o", folder / "out")
    outputs = {
        "passes": json.loads(output_of("passes", "--json")),
        "explain": json.loads(output_of("explain", "--json", *plan, *program)),
        "index": shaders.index_of(folder),
    }
    for name, value in outputs.items():
        yield from keys_of(value, name)

    # Which of these are null depends on the driver.
    probe = json.loads(output_of("probe", "--json", "unpack-half-constant"))
    yield from (f"json {line.split()[1]}" for line in keys_of(probe, "probe"))


def todays_names():
    with tempfile.TemporaryDirectory() as folder:
        keys = json_keys(Path(folder))
        return {*commands_and_flags(), *variables_and_macros(), *passes_and_rules(), *keys}


def pinned_names():
    return set(PINNED.read_text().splitlines())


def is_unlisted_flag(name):
    """One that --help leaves out, but the command takes. An unknown flag is refused before -h."""
    kind, *words = name.split()
    return kind == "flag" and output_of(*words, "value", "-h").startswith(f"shadermend {words[0]}:")


class Names(unittest.TestCase):
    def test_none_has_gone(self):
        names = todays_names()
        # A key that was null may have a value by now.
        names |= {" ".join(name.split()[:2]) for name in names}
        gone = [name for name in sorted(pinned_names() - names) if not is_unlisted_flag(name)]
        self.assertEqual(gone, [])


if __name__ == "__main__":
    if sys.argv[1:] == ["--pin"]:
        PINNED.write_text("".join(f"{name}\n" for name in sorted(pinned_names() | todays_names())))
    else:
        unittest.main()
