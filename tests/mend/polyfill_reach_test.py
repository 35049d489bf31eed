"""Polyfills of narrow integers, images, subgroup operations and built-in inputs, executed."""

import re
import unittest

import support
from support import SHADERMEND, run, shaders

HEAD = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_arithmetic : require
"""
BUFFERS = "layout(binding = 0) buffer In { int a[]; }; layout(binding = 1) buffer Out { int o[]; };"
IMAGES = """layout(binding = 0) buffer Out { vec4 o; };
layout(binding = 1) uniform sampler2D mipped;
layout(binding = 2) uniform texture2DArray layered;
layout(binding = 3) uniform sampler nearest;
layout(binding = 4, r32f) uniform image2D stored;
layout(binding = 5) uniform sampler2DShadow depths;
layout(binding = 6) uniform sampler2D pair[2];
"""
VERTEX = """#version 450
void main() { gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); }
"""
SAMPLED = "t: texture_2d<f32>, s: sampler, p: vec2f"
STORAGE = "t: texture_storage_2d<r32float, read_write>"
LANE = "@builtin(subgroup_invocation_id) lane: u32"


def polyfill(name, parameters, body, result="T", helpers="", **keys):
    wgsl = f"{helpers} fn polyfill({parameters}) -> {result} {{ return {body}; }}"
    key = "instruction" if name.startswith(("Op", "GLSL")) else "builtin"
    return {key: name, "wgsl": wgsl, **keys}


class Case(shaders.TestCase):
    def database(self, *polyfills):
        return self.rules("r.json", {"id": "mine", "polyfills": polyfills})

    def mend(self, *polyfills, environment="vulkan1.1"):
        """The polyfills must pass `check`. Returns the log."""
        database = self.database(*polyfills)
        self.assertEqual(run(SHADERMEND, "check", database).stderr, "")
        log = self.rewrite("--skip", "built-in", "--database", database, "--log", "info").stderr
        run(support.spirv_tool("spirv-val"), "--target-env", environment, self.out)
        return log

    def compute(self, body, size="local_size_x = 1"):
        source = f"{HEAD}{BUFFERS} layout({size}) in; void main() {{ {body} }}"
        self.module = self.glsl("use.comp", source)

    def integers(self, *inputs, options=()):
        result = run(support.RUN_SPIRV, "--print", "int", *options, self.out, *inputs)
        return [int(word) for word in result.stdout.split()]


class NarrowIntegers(Case):
    def test_a_bitcast_splits_bytes(self):
        self.compute("ivec2 v = ivec2(unpack8(int16_t(a[0]))); o[0] = v.x; o[1] = v.y;")
        split = polyfill("OpBitcast", "x: i32", "vec2(x, x >> 8)", "vec2i", types="i8")
        self.mend(split)
        self.assertNotRegex(support.disassemble(self.out), "OpBitcast %v2char")
        self.assertEqual(self.integers("0x80ff")[:2], [-1, -128])

    def test_extension_and_truncation(self):
        self.compute("""int8_t x = int8_t(a[0]), y = int8_t(a[1]);
            o[0] = x / y; o[1] = x + y; o[2] = int(uint8_t(x) * uint8_t(y)); o[3] = int(x < y);""")
        self.mend(
            polyfill("OpSDiv", "a: u32, b: u32", "a >> 24", "u32", types="i8"),
            polyfill("OpIAdd", "a: u32, b: u32", "a / 16 + 256", "u32", types="i8"),
            polyfill("OpIMul", "a: i32, b: i32", "a / 16", "i32", types="u8"),
            polyfill("OpSLessThan", "a: i32, b: i32", "a != -32", "bool", types="u8"),
        )
        self.assertEqual(self.integers(-32, 2), [-1, 14, 254, 0])

    def test_they_are_taken_only_by_name_and_with_their_widths(self):
        self.compute("o[0] = a[0] << a[0]; o[1] = int16_t(a[0]) << a[0]; o[2] = int8_t(a[0]) << 1;")
        width = polyfill("OpShiftLeftLogical", "x: T, n: T", "T(RESULT_WIDTH + OPERAND_WIDTH)")
        self.assertIn('left 2 places alone: "types" does not name', self.mend(width))
        self.assertEqual(self.integers(1)[:3], [64, 2, 2])
        self.mend(width | {"types": ["i8", "i16"]})
        self.assertEqual(self.integers(1)[:3], [2, 32, 16])


class BuiltIns(Case):
    SHUFFLE = polyfill(
        "OpGroupNonUniformShuffleXor", f"v: T, mask: u32, {LANE}", "subgroupShuffle(v, lane ^ mask)"
    )

    def test_a_lane_turns_one_shuffle_into_another(self):
        body = "uint i = gl_LocalInvocationIndex; if (i < 4) o[i] = int(subgroupShuffleXor(i, 1));"
        self.compute(body, "local_size_x = 8")
        self.mend(self.SHUFFLE)
        self.assertNotIn("= OpGroupNonUniformShuffleXor", support.disassemble(self.out))
        self.assertEqual(self.integers(0), [1, 0, 3, 2])
        scoped = "scope: u32, v: u32, mask: u32"
        self.mend(polyfill("OpGroupNonUniformShuffleXor", scoped, "scope", "u32"))
        self.assertEqual(self.integers(0), [3] * 4)

    def test_a_group_operation_is_chosen_by_its_key(self):
        self.compute("o[0] = subgroupAdd(a[0]); o[1] = subgroupInclusiveAdd(a[0]);")
        tenfold = polyfill("OpGroupNonUniformIAdd", "x: T", "x * 10")
        self.assertIn("group_operation", self.mend(tenfold))
        self.assertEqual(self.integers(3)[:2], [30, 3])
        self.mend(tenfold | {"group_operation": "InclusiveScan"})
        self.assertEqual(self.integers(3)[:2], [3, 30])

    def test_a_subgroup_operation_may_shuffle_its_own_types(self):
        body = "int x = int(subgroupAdd(float16_t(gl_LocalInvocationIndex))); o[0] = x;"
        self.compute(body, "local_size_x = 2")
        self.mend(polyfill("OpGroupNonUniformFAdd", "x: T", "subgroupShuffle(x, 1) * 5"))
        self.assertEqual(self.integers(0)[0], 5)

    def test_inputs_are_reused_or_added(self):
        self.compute("o[gl_GlobalInvocationID.x] = -a[0];", "local_size_x = 2")
        inputs = f"""@builtin(global_invocation_index) i: u32, x: i32, {LANE},
                     @builtin(workgroup_index) group: u32"""
        self.mend(polyfill("OpSNegate", inputs, "x + i32(i * 100 + group * 10 + lane)", "i32"))
        self.assertEqual(support.disassemble(self.out).count("BuiltIn GlobalInvocationId"), 1)
        self.assertEqual(self.integers(1000, options=["--groups", 2]), [1000, 1101, 1210, 1311])

    def test_entry_points_that_share_a_function(self):
        source = """@group(0) @binding(1) var<storage, read_write> o: array<i32>;
            fn put(i: u32) { o[i] = -o[4]; }
            @compute @workgroup_size(1) fn other() { put(0); }
            @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { put(i); }
            """
        self.module = self.folder / "two.spv"
        run(SHADERMEND, "compile", self.write("two.wgsl", source), "-o", self.module)
        index = "x: i32, @builtin(local_invocation_index) i: u32"
        self.mend(polyfill("OpSNegate", index, "i32(i)", "i32"))
        self.assertEqual(self.integers(0, options=["--outputs", 5])[:4], [0, 1, 2, 3])

    def test_an_input_that_the_shader_cannot_have(self):
        facing = polyfill("OpFNegate", "x: T, @builtin(front_facing) f: bool", "select(x, -x, f)")
        self.assertIn("a builtin of another stage", self.mend(facing))
        self.module = self.glsl("old.comp", shaders.compute(), "--target-env", "spirv1.0")
        self.assertIn("needs SPIR-V 1.3", self.mend(polyfill("OpFNegate", f"x: T, {LANE}", "x")))
        self.assertEqual(self.out.read_bytes(), self.module.read_bytes())

    def test_reads_whole_and_by_component(self):
        self.compute("""uvec3 n = gl_NumWorkGroups; o[0] = int(n.y); o[1] = int(gl_NumWorkGroups.y);
            o[2] = int(gl_NumWorkGroups[a[0]]); o[3] = int(gl_SubgroupSize);""")
        self.mend(
            polyfill("NumWorkgroups", "n: vec3u", "n.yxx * vec3(1, 10, 100)", "vec3u"),
            polyfill("subgroup_size", "", "77", instruction="OpLoad"),
        )
        self.assertEqual(self.integers(2, options=["--groups", 3]), [30, 30, 300, 77])

    def test_a_copy_is_a_read(self):
        self.compute("uvec3 n = gl_NumWorkGroups; o[0] = int(n.x);")
        pattern = r"%\w+ = OpLoad %v3uint (%\w+)\s+OpStore (%\w+) %\w+"
        text, count = re.subn(pattern, r"OpCopyMemory \2 \1", support.disassemble(self.module))
        self.assertEqual(count, 1)
        source = self.write("copy.spvasm", text)
        run(support.spirv_tool("spirv-as"), "--target-env", "vulkan1.1", source, "-o", self.module)
        self.mend(polyfill("NumWorkgroups", "n: T", "n * 7"))
        self.assertEqual(self.integers(0)[0], 7)

    def test_a_fragment(self):
        source = f"""{HEAD} layout(location = 0) out vec4 c;
            void main() {{ c = vec4(gl_FragCoord.x, gl_FrontFacing, gl_SampleMaskIn[0], 0); }}"""
        self.module = self.glsl("use.frag", source)
        vertex = self.glsl("use.vert", VERTEX)
        self.mend(
            polyfill("FragCoord", f"p: T, {LANE}", "p * 10 + f32(lane / 128)"),
            polyfill("FrontFacing", "f: T, @builtin(front_facing) g: bool", "f == g"),
            polyfill("SampleMask", "m: T, @builtin(sample_mask) n: u32", "m + T(n)"),
        )
        result = run(support.RUN_SPIRV, "--print", "float", "--vertex", vertex, self.out, 0)
        self.assertEqual([float(word) for word in result.stdout.split()], [15, 1, 2, 0])


class Images(Case):
    def use(self, body, functions="", stage="comp", flags=()):
        source = f"{HEAD}{IMAGES}{functions} void main() {{ {body} }}"
        self.module = self.glsl(f"use.{stage}", source, *flags)

    def floats(self, *vertex):
        result = run(support.BUILD / "tests/bin/polyfill_images", self.out, *vertex)
        return [float(word) for word in result.stdout.split()]

    def test_levels_gradients_and_offsets(self):
        self.use("""o.x = textureLod(mipped, vec2(0.25), 1).x;
            o.y = textureGrad(mipped, vec2(0.25), vec2(0), vec2(0)).x;
            o.z = textureLodOffset(mipped, vec2(0.25), 0, ivec2(0, 1)).x;
            o.w = textureLod(sampler2DArray(layered, nearest), vec3(0.75, 0, 0.6), 0).x;""")
        name = "OpImageSampleExplicitLod"
        level = polyfill(name, f"{SAMPLED}, l: f32", "textureSampleLevel(t, s, p, l) + 100")
        self.assertIn("left 3 places alone", self.mend(level))
        self.assertEqual(self.floats(), [150, 1, 3, 40])
        self.mend(
            level,
            polyfill(name, f"{SAMPLED}, x: vec2f, y: vec2f", "-textureSampleGrad(t, s, p, x, y)"),
            polyfill(
                name,
                f"{SAMPLED}, l: f32, offset: vec2i",
                "textureSampleLevel(t, s, p + vec2f(offset) / vec2f(textureDimensions(t)), l) * 2",
            ),
            polyfill(
                name,
                "t: texture_2d_array<f32>, s: sampler, p: vec2f, layer: i32",
                "textureSampleLevel(t, s, p, layer, 0) + 1",
            ),
        )
        self.assertEqual(self.floats(), [150, -1, 6, 41])

    def test_implicit_levels_and_bias(self):
        self.use(
            """o.x = texture(mipped, vec2(0.75)).x; o.y = texture(mipped, vec2(0.25), 0.5).x;
            o.z = texture(depths, vec3(0.75, 0, 0.5));
            o.w = textureProj(mipped, vec3(3, 1, 4)).x;""",
            stage="frag",
        )
        self.mend(
            polyfill("OpImageSampleImplicitLod", SAMPLED, "textureSample(t, s, p) * 10"),
            polyfill(
                "OpImageSampleImplicitLod",
                f"{SAMPLED}, b: f32",
                "textureSampleBias(t, s, p, b) + b",
            ),
            polyfill(
                "OpImageSampleDrefImplicitLod",
                "t: texture_depth_2d, s: sampler_comparison, p: vec2f, d: f32",
                "textureSampleCompare(t, s, p, d) + d",
            ),
            polyfill(
                "OpImageSampleProjImplicitLod",
                "t: texture_2d<f32>, s: sampler, p: vec3f",
                "-textureSample(t, s, p.xy / p.z)",
            ),
        )
        self.assertEqual(self.floats(self.glsl("use.vert", VERTEX)), [40, 1.5, 1.5, -2])

    def test_gathers_fetches_and_queries(self):
        self.use("""o.x = textureGather(mipped, vec2(0.5)).x;
            o.y = texelFetch(layered, ivec3(0, 0, 1), 0).x; o.z = textureSize(mipped, 1).x;
            o.w = textureGather(depths, vec2(0.5), 0.5).y;""")
        self.mend(
            polyfill("OpImageGather", f"c: i32, {SAMPLED}", "textureGather(0, t, s, p).yxzw"),
            polyfill(
                "OpImageFetch",
                "t: texture_2d_array<f32>, p: vec3i, l: i32",
                "textureLoad(t, p.xy + vec2(1, 0), p.z, l)",
            ),
            polyfill(
                "OpImageQuerySizeLod",
                "t: texture_2d<f32>, l: u32",
                "textureDimensions(t, l) + textureNumLevels(t)",
                "vec2u",
            ),
            polyfill(
                "OpImageDrefGather",
                "t: texture_depth_2d, s: sampler_comparison, p: vec2f, d: f32",
                "textureGatherCompare(t, s, p, d) * 9",
            ),
        )
        self.assertEqual(self.floats(), [4, 40, 3, 9])

    def test_reads_and_writes(self):
        self.use("imageStore(stored, ivec2(0), vec4(5)); o.x = imageLoad(stored, ivec2(0)).x;")
        write = f"""fn polyfill({STORAGE}, p: vec2i, v: T) {{
            textureStore(t, p, v + textureLoad(t, p)); }}"""
        self.mend(
            {"instruction": "OpImageWrite", "wgsl": write, "types": "f32"},
            polyfill("OpImageRead", f"{STORAGE}, p: vec2i", "textureLoad(t, p) * 2", "vec4f"),
        )
        self.assertEqual(self.floats()[0], 24)

    def test_arrays_and_parameters(self):
        helper = (
            f"fn look({SAMPLED}) -> vec4f {{ let u = t; return textureSampleLevel(u, s, p, 0); }}"
        )
        doubled = polyfill("OpImageSampleExplicitLod", SAMPLED, "look(t, s, p) * 2", helpers=helper)
        self.use(
            """uint i = gl_NumWorkGroups.x; o.x = textureLod(pair[0], vec2(0.25), 0).x;
            o.y = textureLod(pair[i], vec2(0.25), 0).x; o.w = look(mipped);
            o.z = textureLod(pair[nonuniformEXT(i)], vec2(0.75), 0).x;""",
            "float look(sampler2D s) { return textureLod(s, vec2(0.75), 0).x; }",
            flags=("--target-env", "spirv1.5"),
        )
        self.mend(doubled, environment="vulkan1.2")
        self.assertEqual(self.floats(), [2, 14, 16, 8])

        # Only what the shader itself passes is passed, and one access is not uniform.
        text = support.disassemble(self.out)
        self.assertEqual(text.count("OpFunctionParameter %_ptr_UniformConstant"), 1 + 2 * 2)
        sampled = re.findall(r"OpImageSampleExplicitLod %\w+ (%\w+)", text)
        self.assertEqual(sum(f"OpDecorate {name} NonUniform" in text for name in sampled), 1)


class Checking(Case):
    def test_a_body_for_some_shapes_takes_those(self):
        self.module = self.glsl(
            "use.comp", shaders.compute("normalize(x) + normalize(vec2(x, 0)).x")
        )
        tenfold = polyfill("GLSL.std.450.Normalize", "x: T", "normalize(x) * 10")
        self.assertIn("does not compile with that T", self.mend(tenfold))
        self.assertEqual(float(run(*shaders.run_command(self.out)).stdout), 11)

    def test_good_ones(self):
        self.mend(
            polyfill("GLSL.std.450.Reflect", "a: T, b: T", "reflect(a, b)"),
            polyfill("GLSL.std.450.Refract", "a: T, b: T, e: f32", "refract(a, b, e)", types="f32"),
            polyfill("GLSL.std.450.Determinant", "m: mat3x3<T>", "determinant(m)"),
            polyfill("OpDot", "a: vec3<T>, b: vec3<T>", "dot(a, b)"),
            polyfill("OpTranspose", "m: T", "transpose(m)"),
            polyfill("OpTranspose", "m: mat2x3f", "transpose(m)", "mat3x2f"),
            polyfill("OpMatrixTimesMatrix", "a: T, b: T", "a * b"),
            polyfill("OpMatrixTimesVector", "m: mat2x3f, v: vec2f", "m * v", "vec3f"),
            polyfill("OpBitcast", "x: vec4u", "pack4xU8(x)", "u32", types="u8"),
            polyfill("OpSDot", "a: vec4i, b: vec4i", "dot(a, b)", "i32", types="i8"),
            polyfill("OpGroupNonUniformElect", LANE, "lane == subgroupMin(lane)"),
        )

    def test_those_that_can_match_nothing(self):
        both = "x: T, @builtin(vertex_index) i: u32, @builtin(position) p: vec4f"
        slope = "fn slope() -> u32 { return u32(dpdx(1.0)); }"
        for mistake in [
            polyfill("OpBitcast", "x: i32", "vec2(x)", "vec2i"),
            polyfill("OpBitcast", "x: i32", "vec3(x)", "vec3i", types="i8"),
            polyfill("OpSConvert", "x: T", "x"),
            polyfill("OpFConvert", "x: T", "x"),
            polyfill("OpFAdd", "a: T, b: i32", "a"),
            polyfill("OpIEqual", "a: T, b: T", "a"),
            polyfill("OpConvertSToF", "x: T", "x"),
            polyfill("OpDot", "a: T, b: T", "a"),
            polyfill("OpDot", "a: vec2f, b: vec3f", "1", "f32"),
            polyfill("OpMatrixTimesVector", "m: mat2x3f, v: vec3f", "v", "vec3f"),
            polyfill("GLSL.std.450.Determinant", "m: mat2x3f", "1", "f32"),
            polyfill("OpFNegate", both, "x"),
            polyfill("OpDPdx", "x: T, @builtin(vertex_index) i: u32", "x"),
            polyfill("VertexIndex", "x: u32", "slope()", helpers=slope),
            polyfill("FragCoord", "x: f32", "T(x)"),
            polyfill("OpImageFetch", "t: texture_cube<f32>, p: vec3i", "T()"),
            polyfill("OpImageRead", "t: texture_2d<f32>, p: vec2i", "T()"),
            polyfill("OpImageSampleImplicitLod", f"{SAMPLED}, x: vec2f, y: vec2f", "T()"),
            polyfill("OpImageSampleImplicitLod", SAMPLED, "T()", types="u32"),
            polyfill("OpImageQuerySizeLod", "t: texture_3d<f32>, l: i32", "vec2u()", "vec2u"),
        ]:
            with self.subTest(mistake):
                message = run(SHADERMEND, "check", self.database(mistake), status=1).stderr
                self.assertIn("can match nothing", message)

    def test_one_that_cannot_be_judged_is_a_warning(self):
        unknown = self.database(polyfill("OpSubgroupAllKHR", "x: f32", "T()"))
        self.assertIn("may match nothing", run(SHADERMEND, "check", unknown).stderr)


if __name__ == "__main__":
    unittest.main()
