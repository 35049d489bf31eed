"""What GLSL cannot say, or what the libraries get wrong, comes back from the trip all the same.

Each case edits the assembly of a small shader, since glslang alone writes no such module.
"""

import re
import unittest

import support
from support import SHADERMEND, run, shaders, spirv_tool

TARGET = "--target-env", "vulkan1.2"
FRAGMENT = """#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(location = 0) in vec4 p;
layout(location = 1, component = 2) flat in int n;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform texture2D images[];
layout(binding = 1) uniform sampler s;
void main() { colour = %s; }
"""
MESH = """#version 460
#extension GL_EXT_mesh_shader : require
layout(local_size_x = 1) in;
layout(triangles, max_vertices = 3, max_primitives = 1) out;
out gl_MeshPerVertexEXT { vec4 gl_Position; } gl_MeshVerticesEXT[];
perprimitiveEXT out gl_MeshPerPrimitiveEXT { bool gl_CullPrimitiveEXT; } gl_MeshPrimitivesEXT[];
layout(location = 2) perprimitiveEXT out vec2 flags[];
void main() {
    SetMeshOutputsEXT(3, 1);
    for (int i = 0; i < 3; i++) gl_MeshVerticesEXT[i].gl_Position = vec4(i);
    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
    gl_MeshPrimitivesEXT[0].gl_CullPrimitiveEXT = false;
    flags[0] = vec2(1);
}
"""


def declaring(*lines):
    """An edit that adds capabilities and extensions."""
    capabilities = "".join(f"OpCapability {line}\n" for line in lines if "_" not in line)
    extensions = "".join(f'OpExtension "{line}"\n' for line in lines if "_" in line)
    return r"%1 = OpExtInstImport", rf"{extensions}\g<0>", r"OpCapability", rf"{capabilities}\g<0>"


def modes(*texts):
    return r"OpSource ", "".join(f"OpExecutionMode %main {text}\n" for text in texts) + r"\g<0>"


class Interface(shaders.TestCase):
    def make(self, name, source, *edits):
        """`edits` are patterns and their replacements, in turn."""
        text = support.disassemble(self.glsl(name, source, *TARGET))
        for pattern, replacement in zip(edits[::2], edits[1::2], strict=True):
            text, count = re.subn(pattern, replacement, text, count=1)
            self.assertEqual(count, 1, pattern)
        self.module = self.folder / "edited.spv"
        run(spirv_tool("spirv-as"), *TARGET, self.write("edited.spvasm", text), "-o", self.module)
        run(spirv_tool("spirv-val"), *TARGET, self.module)

    def assert_kept(self, *patterns, lacks="OpUnknown"):
        """Both by the round trip, and with the text of `show` as a replacement."""
        self.write(
            f"r/{self.hash_of(self.module)}.glsl", run(SHADERMEND, "show", self.module).stdout
        )
        for flags in ["--passes", "glsl-roundtrip"], ["--replace", self.folder / "r"]:
            self.assertEqual(self.rewrite(*flags).stderr, "")
            self.assertNotEqual(self.out.read_bytes(), self.module.read_bytes())
            run(spirv_tool("spirv-val"), *TARGET, self.out)
            assembly = support.disassemble(self.out)
            for pattern in patterns:
                self.assertRegex(assembly, pattern)
            self.assertNotRegex(assembly, lacks)

    def assert_left_alone(self, cause):
        self.assertRegex(self.rewrite("--passes", "glsl-roundtrip").stderr, cause)
        self.assertEqual(self.out.read_bytes(), self.module.read_bytes())

    def test_float_controls(self):
        edits = declaring("DenormFlushToZero", "RoundingModeRTZ")
        self.make(
            "a.comp",
            shaders.compute(),
            *edits,
            *modes("DenormFlushToZero 32", "RoundingModeRTZ 32"),
        )
        self.assert_kept("%main DenormFlushToZero 32", "%main RoundingModeRTZ 32")

    def test_what_is_newer_than_the_validator(self):
        edits = declaring(
            "FloatControls2", "SPV_KHR_float_controls2", "SPV_KHR_maximal_reconvergence"
        )
        default = r"OpSource ", r"OpExecutionModeId %main FPFastMathDefault %float %uint_1\n\g<0>"
        self.make(
            "a.comp", shaders.compute("x * x"), *edits, *default, *modes("MaximallyReconvergesKHR")
        )
        self.assert_kept("FPFastMathDefault %float %uint_1", "MaximallyReconvergesKHR")

    def test_no_contraction_where_spirv_cross_drops_it(self):
        source = shaders.compute("dot(vec2(x), vec2(a[1]))")
        decorated = r"(?s)OpDecorate(?=.* (%\d+) = OpDot)", r"OpDecorate \1 NoContraction\n\g<0>"
        self.make("a.comp", source, *decorated)
        self.assert_kept(r"(?s)OpDecorate (%\w+) NoContraction.*\1 = OpDot")

    def test_an_ordered_comparison_with_a_nan(self):
        self.make("a.comp", shaders.compute("float(x != a[1])"), "FUnordNotEqual", "FOrdNotEqual")
        self.assert_kept(lacks="FUnordNotEqual")

    def test_the_defaults_of_a_specialized_workgroup(self):
        size = "local_size_x = 48, local_size_x_id = 7"
        self.make("a.comp", shaders.compute().replace("local_size_x = 1", size))
        self.assert_kept(r"(?s)OpDecorate (%\w+) SpecId 7.*\1 = OpSpecConstant %uint 48")

    def test_the_sign_and_order_of_atomics(self):
        buffer = "layout(binding = 2) buffer B { uint u; };"
        signed = r"OpAtomicUMin (%uint %\w+ %uint_1) %uint_0", r"OpAtomicSMin \1 %uint_72"
        self.make("a.comp", shaders.compute("float(atomicMin(u, 72u))", buffer), *signed)
        self.assert_kept(r"OpAtomicSMin %uint %\w+ %uint_1 %uint_72")
        both = shaders.compute("float(atomicMin(u, 72u) + atomicMin(u, 5u))", buffer)
        self.make("a.comp", both, *signed)
        self.assert_left_alone("would not keep the sign of an OpAtomicSMin")

    def test_the_vulkan_memory_model(self):
        head = "#extension GL_KHR_memory_scope_semantics : require\n#pragma use_vulkan_memory_model"
        source = shaders.compute().replace("\n", f"\n{head}\n", 1).replace("writeonly", "coherent")
        self.make("a.comp", source)
        self.assert_kept("Logical Vulkan", "OpStore .* MakePointerAvailable.NonPrivatePointer")

    def test_arrays_of_descriptors(self):
        sized = r"OpTypeArray (%\w+) %uint_6", r"OpTypeRuntimeArray \1"
        edits = declaring("RuntimeDescriptorArray")
        self.make("a.frag", FRAGMENT % "texture(sampler2D(images[5], s), p.xy)", *sized, *edits)
        self.assert_kept("OpTypeRuntimeArray", "%n Component 2", lacks=r"OpVariable %\w+__arr")
        self.make("a.frag", FRAGMENT % "texture(sampler2D(images[nonuniformEXT(n)], s), p.xy)")
        self.assert_kept(r"(?s)OpDecorate (%\w+) NonUniform.*\1 = OpSampledImage")

    def test_a_derivative_stays_out_of_branches(self):
        source = FRAGMENT % "vec4(all(bvec2(n > 0, dFdx(p.x) > 0.0)))"
        joined = (
            r"%\w+ = OpCompositeConstruct %v2bool (%\w+ %\w+)\n(.*) OpAll.*",
            r"\2 OpLogicalAnd %bool \1",
        )
        self.make("a.frag", source, *joined)
        self.assert_kept("OpDPdx", lacks="(?s)OpBranchConditional.*OpDPdx")

    def test_the_modes_of_tessellation_in_the_control_stage(self):
        control = (
            "#version 450\nlayout(vertices = 3) out;\nvoid main() { gl_TessLevelOuter[0] = 2; }"
        )
        self.make("a.tesc", control, *modes("Triangles", "SpacingFractionalOdd", "VertexOrderCw"))
        self.assert_kept("Triangles", "SpacingFractionalOdd", "VertexOrderCw")
        evaluation = "#version 450\nlayout(triangles) in;\nvoid main() { gl_Position = vec4(1); }"
        self.make("a.tese", evaluation, ".*SpacingEqual", "", ".*VertexOrderCcw", "")
        self.assert_kept("Triangles", lacks="Spacing|VertexOrder")

    def test_transform_feedback(self):
        output = "layout(location = 1, xfb_buffer = 2, xfb_offset = 8, xfb_stride = 32) out vec2 v;"
        self.make("a.vert", f"#version 450\n{output}\nvoid main() {{ v = vec2(1); }}")
        self.assert_kept("%main Xfb", "%v XfbBuffer 2", "%v Offset 8", "%v XfbStride 32")

    def test_a_mesh_shader(self):
        invariant = "OpDecorate", "OpMemberDecorate %gl_MeshPerVertexEXT 0 Invariant\nOpDecorate"
        self.make("a.mesh", MESH, *invariant)
        kept = "OutputVertices 3", "0 Invariant", "CullPrimitiveEXT", "%flags PerPrimitiveEXT"
        self.assert_kept(*kept, lacks="ShadingRate")

    def test_a_variable_does_not_get_the_stride_of_a_buffers_array(self):
        declarations = "layout(binding = 2) buffer B { float f[2]; }; float copy[2];"
        source = shaders.compute("copy[int(x)] + f[1]", declarations)
        self.make("a.comp", source.replace("float x", "copy = float[](1.0, a[1]); float x"))
        self.assert_kept("OpVariable .* Private")
        self.make(
            "a.comp",
            source.replace("copy[int(x)]", "f[0]").replace("float x", "copy[0] = 1; float x"),
        )
        self.assert_kept("OpVariable .* Private")

    def test_a_layout_that_glsl_lacks(self):
        block = "layout(binding = 2) buffer B { float f[4]; };"
        self.make("a.comp", shaders.compute("f[1]", block), r"(uint_4 ArrayStride) 4", r"\1 12")
        self.assert_left_alone("glsl-roundtrip gave up")

    def test_a_tree_of_addresses_on_which_spirv_cross_would_crash(self):
        node = "layout(buffer_reference) buffer Node { Node children[2]; float f; };"
        head = "#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer Node;"
        root = "layout(push_constant) uniform Root { Node root; };"
        self.make("a.comp", shaders.compute("root.children[1].f", f"{head}{node}{root}"))
        self.assert_left_alone("an array of its own addresses")

    def test_an_invalid_module(self):
        self.make("a.comp", shaders.compute())
        words = self.module.read_bytes()
        self.module.write_bytes(words.replace(b"\x7f\x00\x04\x00", b"\x7e\x00\x04\x00"))
        self.assert_left_alone("it is not valid: .*SNegate")


if __name__ == "__main__":
    unittest.main()
