"""Every public name in names.txt still exists. A line is never removed from that file.

With the argument --pin, this adds today's names to it. A flag that --help leaves out is added by
hand.
"""

import json
import re
import sys
import tempfile
import unittest
from pathlib import Path

from support import BUILD, SHADERMEND, SOURCE, run, shaders

PINNED = Path(__file__).with_name("names.txt")
STORED = Path(__file__).with_name("format-1")
SECOND_STORED = Path(__file__).with_name("format-1-0.2.0")
VARIABLE = re.compile(r"SHADERMEND(?:_[A-Z_]+)?|PYROVEIL_CONFIG")
JSON_KINDS = {dict: "object", list: "list", str: "string", bool: "boolean"}


def output_of(*arguments):
    return run(SHADERMEND, *arguments, status=None).stdout


def json_of(command, *arguments):
    return json.loads(output_of(command, "--json", *arguments))


def commands_and_flags():
    for command in re.findall(r"^  ([a-z]+)  ", output_of("--help"), re.MULTILINE):
        yield f"command {command}"
        spellings = re.findall(r"^  (?:(-\w), )?(--[\w-]+)", output_of(command, "-h"), re.MULTILINE)
        yield from (f"flag {command} {flag}" for both in spellings for flag in both if flag)
    words = re.findall(r"\| (\w+)", output_of("bisect", "-h"))
    yield from (f"command bisect {word}" for word in words)


def variables_and_macros():
    manual = output_of("--man-page")
    yield from (f"variable {name}" for name in VARIABLE.findall(manual))
    header = (SOURCE / "include/shadermend/wgsl.h").read_text()
    for name, value in re.findall(r"^#define (\w+) (.+)", header, re.MULTILINE):
        yield f"macro {name}" if name.endswith("SPEC_VERSION") else f"macro {name} {value}"


def settings():
    (manifest,) = BUILD.glob("share/vulkan/implicit_layer.d/*.json")
    for setting in json.loads(manifest.read_text())["layer"]["features"]["settings"]:
        yield f"setting {setting['key']}"
        yield from (f"setting {setting['key']}={flag['key']}" for flag in setting.get("flags", []))


def library_declarations():
    """With the types and the order that a program built on this header relies on."""
    header = (SOURCE / "include/shadermend/shadermend.h").read_text()
    header = " ".join(re.sub(r"(?s)/\*.*?\*/|#[^\n]*", "", header).split())
    for function in re.findall(r"SHADERMEND_API (.*?);", header):
        without_names = re.sub(r"(?: |(?<=\*))\w+(?=[,)])", "", function)
        yield f"function {without_names.replace('* ', '*')}"
    for name, body in re.findall(r"enum (\w+) \{(.*?)\}", header):
        for index, (word, value) in enumerate(re.findall(r"(\w+)(?: = (\w+))?", body)):
            yield f"enum {name} {word} {value or index}"
    for name, body in re.findall(r"struct (\w+) \{(.*?)\}", header):
        declarations = re.findall(r" ([\w ]+) ([^ ]+(?:, [^ ]+)*);", body)
        members = [f"{kind} {each}" for kind, names in declarations for each in names.split(", ")]
        yield from (f"struct {name} {index} {member}" for index, member in enumerate(members))


def rule_keys(schema, path):
    """config/schema_test.py holds the loader to the schema."""
    yield from (f"key {path}={value}" for value in schema.get("enum", []))
    for key, member in schema.get("properties", {}).items():
        yield f"key {path}.{key}"
        yield from rule_keys(member, f"{path}.{key}")


def rule_file_keys():
    schema = json.loads((SOURCE / "config/rules.schema.json").read_text())
    for name, definition in ({"file": schema} | schema["definitions"]).items():
        yield from rule_keys(definition, name)


def passes_and_rules():
    for entry in json_of("passes"):
        yield f"pass {entry['name']}"
        values = entry.get("parameter", {}).get("values", "")
        yield from (f"pass {entry['name']}={word}" for word in re.findall(r"[a-z][\w-]*", values))
    explanation = json_of("explain", "--as-driver", "vendor=amd")
    yield from (f"rule {rule['id']}" for rule in explanation["verdicts"])


def keys_of(value, path):
    """Each path, with the kind of its value unless that is null."""
    kind = JSON_KINDS.get(type(value), "number")
    yield f"json {path} {kind}" if value is not None else f"json {path}"
    if isinstance(value, dict):
        for key, member in value.items():
            yield from keys_of(member, f"{path}.{key}")
    if isinstance(value, list):
        for item in value:
            yield from keys_of(item, f"{path}[]")


def offline_outputs(folder):
    plan = "--database", STORED / "rules", "--as-driver", "vendor=amd,driver=mesa_radv,version=25.2"
    program = "--as-app", "executable=game.exe,application=Game,engine=vkd3d"
    modules = (STORED / "dump").glob("?" * 16 + ".spv")
    run(SHADERMEND, "rewrite", *plan, *program, "--dump", folder, *modules, "-o", folder / "out")
    yield "index", shaders.index_of(folder)
    yield "passes", json_of("passes")
    yield "explain", json_of("explain", *plan, *program)
    yield "reflect", json.loads(output_of("reflect", Path(__file__).with_name("reflected.wgsl")))

    (folder / "bad.json").write_text('{"format": 1, "rules": [{"id": "a", "pases": "safe"}]}')
    plan = "--database", folder / "bad.json", "--database", SECOND_STORED / "rules"
    yield "explain", json_of("explain", *plan, "--as-driver", "driver=mesa_radv")

    (folder / "bad.wgsl").write_text("const a = 1; const a = 2;")
    yield "check", json_of("check", folder / "bad.wgsl")
    yield "compile", json_of("compile", folder / "bad.wgsl", "-o", folder / "bad.spv")


def outputs_on_lavapipe_22(folder):
    bare = "--skip", "built-in"
    yield "audit", json_of("audit", *bare, SECOND_STORED / "dump", "-o", folder / "found")
    faulty = STORED.with_name("fault-format-1") / "reduced.spv"
    yield "hunt", json_of("hunt", *bare, "--programs", 10, faulty)

    malformed = folder / "malformed.spv"
    malformed.write_bytes(faulty.read_bytes()[:24])
    flags = "--passes", "safe", "--dump", folder / "dump"
    run(SHADERMEND, "rewrite", *flags, malformed, "-o", folder / "out.spv", status=1)
    game = shaders.run_command(STORED / "dump/06900a01b13a6555.spv")
    run(SHADERMEND, "run", *flags, "--", *game, env={"SteamAppId": "10"})
    yield "index", shaders.index_of(folder / "dump")


def json_keys():
    with tempfile.TemporaryDirectory() as name:
        for path, value in *offline_outputs(Path(name)), *outputs_on_lavapipe_22(Path(name)):
            yield from keys_of(value, path)

    # Which of these are null depends on the driver.
    probe = json_of("probe", "unpack-half-constant")
    yield from (f"json {line.split()[1]}" for line in keys_of(probe, "probe"))


def todays_names():
    return {
        *commands_and_flags(),
        *variables_and_macros(),
        *settings(),
        *library_declarations(),
        *rule_file_keys(),
        *passes_and_rules(),
        *json_keys(),
    }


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
