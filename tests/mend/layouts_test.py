"""Valid modules that have no function, or that go on after their last one."""

import json
import unittest

import support
from support import SHADERMEND, run, shaders

MODULE = """
OpCapability Shader
OpCapability Float16
OpCapability VulkanMemoryModel
OpCapability TensorsARM
OpCapability GraphARM
OpExtension "SPV_ARM_tensors"
OpExtension "SPV_ARM_graph"
OpMemoryModel Logical Vulkan
{entry_point}
OpDecorate %in DescriptorSet 0
OpDecorate %in Binding 0
OpDecorate %out DescriptorSet 0
OpDecorate %out Binding 1
%u32 = OpTypeInt 32 0
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%zero = OpConstant %u32 0
%one = OpConstant %u32 1
%half = OpConstant %f32 0.5
%shape_type = OpTypeArray %u32 %one
%shape = OpConstantComposite %shape_type %one
%tensor = OpTypeTensorARM %f16 %one %shape
%pointer = OpTypePointer UniformConstant %tensor
%in = OpVariable %pointer UniformConstant
%out = OpVariable %pointer UniformConstant
%graph_type = OpTypeGraphARM 1 %tensor %tensor
{function}
{graphs}
"""
GRAPH_ENTRY = 'OpGraphEntryPointARM %graph "graph" %in %out\n'
GRAPH = """%graph = OpGraphARM %graph_type
%value = OpGraphInputARM %tensor %zero
OpGraphSetOutputARM %value %zero
OpGraphEndARM
"""
ENTRY_POINT = 'OpEntryPoint GLCompute %main "main"\nOpExecutionMode %main LocalSize 1 1 1'
FUNCTION = """%void = OpTypeVoid
%main_type = OpTypeFunction %void
%main = OpFunction %void None %main_type
%label = OpLabel
%negated = OpFNegate %f32 %half
OpReturn
OpFunctionEnd
"""
LIBRARY = """
OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
OpDecorate %constant LinkageAttributes "constant" Export
%f32 = OpTypeFloat 32
%pointer = OpTypePointer Private %f32
%constant = OpVariable %pointer Private
"""


def every_pass():
    passes = json.loads(run(SHADERMEND, "passes", "--json").stdout)
    names = [p["name"] for p in passes if "parameter" not in p or p["parameter"]["default"]]
    return ",".join(name for name in names if name != "glsl-roundtrip")


class Layouts(support.TestCase):
    def validate(self, module):
        run(support.current("bin/spirv-val"), "--target-env", "spv1.6", module)

    def assemble(self, text):
        module = self.folder / "module.spv"
        source = self.write("module.spvasm", text)
        run(support.current("bin/spirv-as"), "--target-env", "spv1.6", source, "-o", module)
        self.validate(module)
        return module

    def graph_modules(self):
        for graphs in GRAPH_ENTRY + GRAPH, GRAPH + GRAPH_ENTRY:
            yield self.assemble(MODULE.format(entry_point="", function="", graphs=graphs))

    def rewrite(self, module, *flags, status=0):
        out = self.folder / "out.spv"
        return out, run(SHADERMEND, "rewrite", *flags, module, "-o", out, status=status).stderr

    def test_a_graph_comes_back_word_for_word(self):
        for module in self.graph_modules():
            self.assertIn("ok", run(SHADERMEND, "check", module).stdout)
            for passes in "safe", every_pass(), "spirv-opt=-O":
                out, messages = self.rewrite(module, "--passes", passes)
                self.assertEqual((out.read_bytes(), messages), (module.read_bytes(), ""))

    def test_the_layer_hands_a_graph_on(self):
        for number, module in enumerate(self.graph_modules()):
            dump = self.folder / f"dump-{number}"
            env = {"SHADERMEND": "1", "SHADERMEND_PASSES": "safe", "SHADERMEND_DUMP": str(dump)}
            # lavapipe knows no graphs, so the program only creates the module and then dies.
            result = run(support.BUILD / "tests/bin/mend_and_crash", module, env=env, status=-9)
            self.assertNotIn("shadermend", result.stderr)
            self.assertEqual([line["status"] for line in shaders.index_of(dump)], ["unchanged"])

    def test_a_graph_that_was_cut_short_is_refused(self):
        for module in self.graph_modules():
            whole = module.read_bytes()
            cuts = [self.write(f"{size}.spv", whole[:size]) for size in range(4, len(whole), 4)]
            result = run(SHADERMEND, "check", *cuts, status=1)
            self.assertEqual(result.stdout, "")
            self.assertEqual(result.stderr.count(": word "), len(cuts))

    def test_a_new_function_goes_above_the_graphs(self):
        text = MODULE.format(entry_point=ENTRY_POINT, function=FUNCTION, graphs=GRAPH_ENTRY + GRAPH)
        source = "fn polyfill(x: f32) -> f32 { return 0 - x; }"
        polyfill = {"instruction": "OpFNegate", "wgsl": source}
        rules = {"format": 1, "rules": [{"id": "negate", "polyfills": [polyfill]}]}
        database = self.write("rules.json", json.dumps(rules))
        out, messages = self.rewrite(self.assemble(text), "--database", database)
        self.assertEqual(messages, "")
        self.assertEqual(support.disassemble(out).count("OpFunctionEnd"), 2)
        self.validate(out)

    def test_a_library_without_a_function(self):
        out, messages = self.rewrite(self.assemble(LIBRARY), "--passes", "safe")
        self.assertEqual(messages, "")
        self.validate(out)


if __name__ == "__main__":
    support.current("bin/spirv-as")
    unittest.main()
