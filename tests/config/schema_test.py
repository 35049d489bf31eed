"""The JSON Schema and the loader accept and refuse the same files."""

import copy
import json
import re
import unittest

import jsonschema
import support
from rule_files import ABS, TestCase

SCHEMA = json.loads((support.SOURCE / "config/rules.schema.json").read_text())
DEFINITIONS = SCHEMA["definitions"]
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
HASH = "0123456789abcdef"
POLYFILL = "fn polyfill(x: T) -> T { return T(0) - x; }"

MATCH = {
    "vendor": ["amd", "0x8086", 4318],
    "driver": "mesa_radv",
    "device_id": ["0x19??", {"from": 1, "below": "0x20"}],
    "device_name": "*",
    "driver_info": "*",
    "os": DEFINITIONS["platform"]["enum"],
    "missing_features": "shaderInt16",
    "limits": dict.fromkeys(DEFINITIONS["match"]["properties"]["limits"]["properties"], 1),
    "driver_version": {"from": "1", "below": "25.3"},
    "executable": "game.exe",
    "application": "Game",
    "application_version": "1.2",
    "engine": "vkd3d",
    "engine_version": ["2"],
    "steam_app_id": 620,
    "process_bits": 32,
    "shader": [HASH, {"from": HASH}],
    "stage": DEFINITIONS["stage"]["enum"],
    "capability": "Float16",
    "instruction": "OpFNegate",
    "workgroup_size": ["8x8x1", {"from": 32}],
    "source": "*.dxil",
    "fossilize_hash": [HASH, {"below": HASH}],
    "except": {"engine": "DXVK"},
}

# Between them, every key of the schema.
SAMPLES = [
    *({"id": "a", "match": {key: value}, "passes": []} for key, value in MATCH.items()),
    {"id": "a", "why": "", "links": ["x"], "evidence": "upstream", "passes": [ABS]},
    {"id": "amd-mesa-float-sign", "enabled": False},
    {"id": "a", "skip": [ABS], "enabled": True},
    {"id": "a", "emulate": ["storageInputOutput16"]},
    {"id": "a", "hide": ["VK_EXT_mesh_shader", "shaderInt16"]},
    {"id": "a", "replace": {HASH: "a.spv"}},
    {"id": "a", "match": {"source": "a.dxil"}, "replace": "a.glsl"},
    {"id": "a", "polyfills": [{"instruction": "OpFNegate", "types": ["f32"], "wgsl": POLYFILL}]},
    {"id": "a", "polyfills": [{"instruction": "OpFNegate", "wgsl_file": "a.wgsl"}]},
    {"id": "a", "polyfills": [{"instruction": "OpSNegate", "types": "i8", "wgsl": POLYFILL}]},
    {"id": "a", "polyfills": [{"builtin": "FragCoord", "wgsl": POLYFILL}]},
    {"id": "a", "wgsl": {"flip_y": True}},
    {"id": "a", "subgroups": {"size": 32, "full": True, "varying": False, "unless_required": True}},
    {"id": "a", "dump": "my-game"},
]

# No strings: the loader alone knows which names exist.
STRANGERS = None, True, -1, 2.5, [], {}, [[]], [{}], {"stranger": 1}


def mutations(value):
    """Copies of `value`, each with one part replaced, wrapped, removed or added."""
    yield from STRANGERS
    yield [value]
    if isinstance(value, dict):
        yield value | {"stranger": 1}
    if isinstance(value, (dict, list)):
        for key in list(value if isinstance(value, dict) else range(len(value)))[:6]:
            without = copy.copy(value)
            del without[key]
            yield without
            for part in mutations(value[key]):
                changed = copy.copy(value)
                changed[key] = part
                yield changed


class Schema(TestCase):
    def refused_by_loader(self, rules):
        """The indices of the rules that are left out. Each stands on a line of its own."""
        self.write("a.wgsl", POLYFILL)
        text = '{"rules": [\n' + ",\n".join(json.dumps(rule) for rule in rules) + "]}"
        flags = "--json", "--as-driver", "vendor=1", "--database", self.write("rules.json", text)
        plan = json.loads(support.run(support.SHADERMEND, "explain", *flags).stdout)
        return {problem["line"] - 2 for problem in plan["problems"]}

    def test_the_built_in_rules_follow_the_schema(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)
        VALIDATOR.validate(json.loads((support.SOURCE / "config/drivers.json").read_text()))

    def test_both_accept_every_key(self):
        self.assertEqual(set(MATCH), set(DEFINITIONS["match"]["properties"]))
        self.assertEqual(set().union(*SAMPLES), set(DEFINITIONS["rule"]["properties"]))
        VALIDATOR.validate({"rules": SAMPLES})
        self.assertEqual(self.refused_by_loader(SAMPLES), set())

    def test_the_loader_has_no_further_match_key(self):
        source = (support.SOURCE / "config/rules/match_reader.c").read_text()
        self.assertEqual(set(re.findall(r'\[MATCH_\w+\] = "(\w+)"', source)), set(MATCH))

    def test_both_judge_each_mutation_alike(self):
        rules = [mutated for sample in SAMPLES for mutated in mutations(sample)]
        refused = self.refused_by_loader(rules)
        self.assertGreater(len(refused), 1000)
        for index, rule in enumerate(rules):
            self.assertEqual(VALIDATOR.is_valid({"rules": [rule]}), index not in refused, rule)

    def test_both_refuse_misspelt_values(self):
        matches = (
            {"vendor": "0x"},
            {"device_id": "19??"},
            {"os": "macos"},
            {"driver_version": "1.2.3.4.5"},
            {"driver_version": 25},
            {"steam_app_id": 1 << 32},
            {"process_bits": 16},
            {"shader": HASH[1:]},
            {"stage": "pixel"},
            {"except": {"except": {"os": "linux"}}},
        )
        rules = [{"id": "a", "match": match, "passes": []} for match in matches]
        rules += [{"id": name, "passes": []} for name in ("", "a,b", " a", "a*")]
        rules += [{"id": "a", "dump": name} for name in ("", "..", "/tmp")]
        self.assertEqual(self.refused_by_loader(rules), set(range(len(rules))))
        for rule in rules:
            self.assertFalse(VALIDATOR.is_valid({"rules": [rule]}), rule)


if __name__ == "__main__":
    unittest.main()
