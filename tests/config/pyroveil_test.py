"""Files in Pyroveil's format. What they mean is taken from its layer/pyroveil.cpp."""

import json
import struct
import unittest

import support
from rule_files import explain
from support import SHADERMEND, run, shaders

ROUND_TRIP = {"action": {"glsl-roundtrip": True}}
COMPUTE_MODEL, COMPUTE_BIT = 5, 32


def fossilize_hash(module):
    value = 0xCBF29CE484222325
    for (word,) in struct.iter_unpack("<I", module.read_bytes() + bytes(4)):
        value = (value * 0x100000001B3 ^ word) % 2**64
    return value


class Pyroveil(shaders.TestCase):
    def setUp(self):
        super().setUp()
        self.module = self.glsl("Water[1].comp", shaders.compute(), "-g")
        self.hash = fossilize_hash(self.module)
        self.triple = self.glsl("triple.comp", shaders.compute("3.0 * x")).read_bytes()

    def config(self, *matches, name="game/pyroveil.json", **keys):
        matches = [ROUND_TRIP | match for match in matches]
        file = {"version": 2, "type": "pyroveil", "matches": matches} | keys
        return self.write(name, json.dumps(file, indent=1))

    def cached_config(self, *matches):
        return self.config(*matches, roundtripCache="cache")

    def changes(self, config, *flags):
        """What was done to the module, as the dump's index has it."""
        self.rewrite("--database", config, "--dump", self.folder / "dump", *flags)
        entry = shaders.index_of(self.folder / "dump")[-1]
        return "cache" if entry["replacement"] else " ".join(entry["passes"])

    def run_layer(self, config):
        env = {"PYROVEIL_CONFIG": str(config), "XDG_STATE_HOME": str(self.folder)}
        result = run(SHADERMEND, "run", "--", *shaders.run_command(self.module), env=env)
        self.assertNotIn("shadermend", result.stderr)
        return float(result.stdout), run(SHADERMEND, "doctor", "--last", env=env).stdout

    def test_which_shaders_match(self):
        own, below, above = (f"{self.hash + step:x}" for step in (0, -1, 1))
        self.write(f"game/cache/{self.hash:016x}.spv", self.triple)
        for match, expected in [
            ({"opStringSearch": "ater[1]"}, True),
            ({"opStringSearch": "water[1]"}, False),
            ({"opStringSearch": "W*r"}, False),
            ({"spirvExecutionModel": COMPUTE_MODEL}, True),
            ({"spirvExecutionModel": 0}, False),
            ({"fossilizeModuleHash": f"0x{own.upper()}"}, True),
            ({"fossilizeModuleHash": above}, False),
            ({"fossilizeModuleHashRange": [own, own]}, True),
            ({"fossilizeModuleHashRange": ["0", "f" * 16]}, True),
            ({"fossilizeModuleHashRange": ["0", below]}, False),
            ({"fossilizeModuleHashRange": [above, "f" * 16]}, False),
            ({"opStringSearch": "fire", "spirvExecutionModel": COMPUTE_MODEL}, True),
            ({"opStringSearch": "Water", "action": {"glsl-roundtrip": False}}, False),
        ]:
            with self.subTest(match):
                self.assertEqual(self.changes(self.cached_config(match)) == "cache", expected)

    def test_the_two_kinds_of_mesh_shader_differ(self):
        source = "#version 450\n#extension GL_EXT_mesh_shader : require\n"
        source += "layout(points, max_vertices = 1, max_primitives = 1) out; void main() {}"
        self.module = self.glsl("a.mesh", source, "--target-env", "spirv1.4")
        for model, expected in (5365, "glsl-roundtrip"), (5268, ""):
            self.assertEqual(self.changes(self.config({"spirvExecutionModel": model})), expected)

    def test_the_round_trip_in_the_layer_while_the_cache_is_missing(self):
        config = self.cached_config({"opStringSearch": "Water"})
        value, record = self.run_layer(config)
        self.assertEqual(value, -2)
        self.assertIn(f"PYROVEIL_CONFIG={config}", record)
        self.assertIn(f"rule pyroveil-1 of {config}: 1 hit", record)
        self.assertFalse((self.folder / "game/cache").exists())

    def test_the_cache_in_the_layer(self):
        self.write(f"game/cache/{self.hash:016x}.spv", self.triple)
        value, record = self.run_layer(self.cached_config({"opStringSearch": "Water"}))
        self.assertEqual(value, 6)
        self.assertEqual(record.count("pyroveil.json: 1 hit"), 2)

    def test_the_cache_stands_in_for_the_round_trip(self):
        config = self.cached_config({"opStringSearch": "Water"})
        for ending, expected in [
            ("spv", "cache"),
            (f"main.{COMPUTE_BIT}.spv", "cache"),
            ("main.16.spv", "glsl-roundtrip"),
            (f"other.{COMPUTE_BIT}.spv", "glsl-roundtrip"),
            ("orig.spv", "glsl-roundtrip"),
            ("spv.tmp", "glsl-roundtrip"),
        ]:
            with self.subTest(ending):
                cached = self.write(f"game/cache/{self.hash:016x}.{ending}", self.triple)
                self.assertEqual(self.changes(config), expected)
                self.assertEqual(self.out.read_bytes() == self.triple, expected == "cache")
                self.assertEqual(self.changes(config, "--skip", "glsl-roundtrip"), "")
                cached.unlink()

    def test_a_cached_shader_takes_the_entry_point_s_name(self):
        names = "-e", "a.start", "--source-entrypoint", "main"
        self.module = self.glsl("start.comp", shaders.compute(), *names)
        name = f"{fossilize_hash(self.module):016x}.a.start.{COMPUTE_BIT}.spv"
        self.write(f"game/cache/{name}", self.triple)
        self.rewrite("--database", self.cached_config({"spirvExecutionModel": COMPUTE_MODEL}))
        assembly = support.disassemble(self.out)
        self.assertRegex(assembly, r'(?s)OpEntryPoint \S+ \S+ "a.start".*OpFMul')

    def test_our_own_rules_can_select_by_fossilize_s_hash(self):
        for value, expected in (self.hash, shaders.NEGATE_PASS), (self.hash ^ 1, ""):
            match = {"fossilize_hash": f"{value:016x}"}
            rules = self.rules("a.json", {"id": "a", "match": match, "passes": shaders.NEGATE_PASS})
            self.assertEqual(self.changes(rules), expected)

    def test_disabled_extensions(self):
        config = self.config(disabledExtensions=["VK_NV_raw_access_chains"])
        plan = explain(env={"PYROVEIL_CONFIG": str(config)})
        self.assertEqual((plan["hide"], plan["stderr"]), (["VK_NV_raw_access_chains"], ""))

    def test_it_is_refused_where_every_program_would_read_it(self):
        match = {"spirvExecutionModel": COMPUTE_MODEL}
        config = self.config(match, name="shadermend/rules.d/pyroveil.json")
        advice = r"pyroveil.json:3: .*every program.*PYROVEIL_CONFIG"
        self.assertRegex(run(SHADERMEND, "check", config, status=1).stderr, advice)

        config.parent.rename(self.folder / "elsewhere")
        config.parent.symlink_to(self.folder / "elsewhere")
        plan = explain(env={"XDG_CONFIG_HOME": str(self.folder)})
        self.assertRegex(plan["stderr"], advice)
        self.assertEqual(plan["passes"], [])

    def test_a_mistake_in_a_key_costs_only_that_key(self):
        for key, value, cause in [
            ("opStringSearch", 5, "takes a string"),
            ("opStringSearch", "", "is empty"),
            ("spirvExecutionModel", "mesh", "takes a number"),
            ("spirvExecutionModel", 6, "no execution model"),
            ("fossilizeModuleHash", "xyz", "no hash"),
            ("fossilizeModuleHash", "1" * 17, "no hash"),
            ("fossilizeModuleHashRange", ["1"], "two hashes"),
            ("fossilizeModuleHashRange", ["2", "1"], "nothing is from 2 to 1"),
        ]:
            with self.subTest(cause):
                plan = explain("--database", self.config({key: value}, {"opStringSearch": "a"}))
                self.assertRegex(plan["stderr"], f"pyroveil.json:9: .*{cause}")
                self.assertEqual(plan["rules"], ["pyroveil-2"])

    def test_mistakes_in_the_file(self):
        for keys, message in [
            ({"version": 1}, ':2: .*"version": 2'),
            ({"type": "Pyroveil"}, ':3: .*"type": "pyroveil"'),
            ({"matches": {}}, ":4: .*takes a list"),
            ({"matches": [1]}, ":5: .*is an object"),
            ({"matches": [{"action": {"glsl-roundtrip": 1}}]}, ":7: .*true or false"),
        ]:
            with self.subTest(message):
                errors = run(SHADERMEND, "check", self.config(**keys), status=1).stderr
                self.assertRegex(errors, message)

    def test_an_unknown_key_is_a_warning(self):
        config = self.config({"opStringSearch": "a", "OpStringSearch": "b"}, comment="x")
        result = run(SHADERMEND, "check", config)
        self.assertIn("ok, 1 rule", result.stdout)
        self.assertRegex(result.stderr, ':10: .*"OpStringSearch" is ignored; did you mean')
        self.assertRegex(result.stderr, ':13: .*"comment" is ignored')


if __name__ == "__main__":
    unittest.main()
