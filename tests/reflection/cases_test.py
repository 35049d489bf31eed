"""`shadermend reflect`. The values follow from the WGSL and Vulkan specifications."""

import json
import unittest

import support
from support import SHADERMEND, run

COMPUTE = "@compute @workgroup_size(1) fn main()"


def reflect(text, *flags):
    return json.loads(run(SHADERMEND, "reflect", *flags, "-", stdin=text).stdout)


def entry_of(text, *flags):
    [entry] = reflect(text, *flags)["entry_points"]
    return entry


def pick(items, *keys):
    return [tuple(item.get(key) for key in keys) for item in items]


def using(*variables, before=""):
    """Each variable, named v, gets the next binding."""
    lines = [
        f"@group(0) @binding({i}) {text.replace('v:', f'v{i}:')};"
        for i, text in enumerate(variables)
    ]
    uses = "".join(f"_ = {'&' * ('var<' in text)}v{i};" for i, text in enumerate(variables))
    return "\n".join([before, *lines, f"{COMPUTE} {{ {uses} }}"])


class Layout(unittest.TestCase):
    """WGSL #alignment-and-size and #structure-member-layout."""

    def types(self, before, variable):
        reflection = reflect(using(variable, before=before))
        self.least_size = reflection["entry_points"][0]["bindings"][0]["least_size"]
        return {each["name"]: each for each in reflection["types"]}

    def test_members_are_aligned_and_structures_padded(self):
        types = self.types(
            """struct Inner { a: f32, b: vec2f, c: f32 }
               struct Outer { p: f32, q: vec3f, r: u32, s: Inner, t: mat3x3f, u: array<vec3f, 2>,
                              w: atomic<i32> }""",
            "var<storage, read_write> v: Outer",
        )
        self.assertEqual(
            pick(types["Outer"]["members"], "name", "offset", "size", "alignment"),
            [
                ("p", 0, 4, 4),
                ("q", 16, 12, 16),
                ("r", 28, 4, 4),
                ("s", 32, 24, 8),
                ("t", 64, 48, 16),
                ("u", 112, 32, 16),
                ("w", 144, 4, 4),
            ],
        )
        self.assertEqual(pick([types["Outer"]], "size", "alignment"), [(160, 16)])
        self.assertEqual(self.least_size, 160)
        self.assertEqual(
            pick(
                [types["mat3x3<f32>"], types["array<vec3<f32>, 2>"]], "element", "count", "stride"
            ),
            [("vec3<f32>", 3, 16), ("vec3<f32>", 2, 16)],
        )

    def test_attributes_and_f16(self):
        types = self.types(
            """enable f16; alias H = vec3h;
               struct S { a: f16, b: H, @align(32) c: mat3x2h, @size(10) d: f16, e: f16 }""",
            "var<uniform> v: S",
        )
        self.assertEqual(
            pick(types["S"]["members"], "type", "offset", "size", "alignment"),
            [
                ("f16", 0, 2, 2),
                ("vec3<f16>", 8, 6, 8),
                ("mat3x2<f16>", 32, 12, 32),
                ("f16", 44, 10, 2),
                ("f16", 54, 2, 2),
            ],
        )
        self.assertEqual(self.least_size, 64)

    def test_a_runtime_sized_array_counts_as_one_element(self):
        types = self.types("struct S { n: vec4u, items: array<vec2f> }", "var<storage> v: S")
        self.assertEqual(self.least_size, 32)
        self.assertTrue(types["S"]["runtime_sized"])
        self.assertEqual(
            pick([types["array<vec2<f32>>"]], "count", "stride", "runtime_sized"), [(0, 8, True)]
        )

    def test_untyped_buffers(self):
        entry = entry_of(using("var<storage> v: buffer", "var<uniform> v: buffer<64>"))
        self.assertEqual(pick(entry["bindings"], "least_size"), [(4,), (64,)])

    def test_shared_structures_are_listed_once(self):
        chain = "".join(f"struct S{i + 1} {{ a: S{i}, b: S{i} }}" for i in range(28))
        types = self.types("struct S0 { x: u32 }" + chain, "var<storage> v: S28")
        self.assertEqual(list(types), ["u32", *(f"S{i}" for i in range(29))])
        self.assertEqual(self.least_size, 4 << 28)

    def test_push_constants_are_whole_words(self):
        entry = entry_of(f"enable f16; var<immediate> p: vec3h; {COMPUTE} {{ let x = p; }}")
        self.assertEqual(entry["immediate"], {"name": "p", "type": "vec3<f16>", "size": 8})

    def test_workgroup_variables_take_multiples_of_16_bytes(self):
        text = f"""var<workgroup> a: u32; var<workgroup> b: array<f32, 5>; var<workgroup> c: u32;
                   {COMPUTE} {{ b[0] = f32(a); }}"""
        self.assertEqual(entry_of(text)["workgroup_memory_size"], 16 + 32)


class Bindings(unittest.TestCase):
    def test_textures_and_samplers(self):
        text = using(
            "var v: texture_1d<i32>",
            "var v: texture_depth_cube_array",
            "var v: texture_multisampled_2d<u32>",
            "var v: texture_external",
            "var v: texture_storage_3d<rgb10a2uint, write>",
            "var v: texture_storage_2d_array<bgra8unorm, read>",
            "var v: sampler",
            "var v: sampler_comparison",
        )
        bindings = entry_of(text)["bindings"]
        keys = ["descriptor_type", "view_type", "sample_type", "depth", "multisampled", "access"]
        self.assertEqual(
            pick(bindings[:6], *keys, "format", "vk_format"),
            [
                ("sampled_image", "1d", "i32", False, False, "read", None, None),
                ("sampled_image", "cube_array", "f32", True, False, "read", None, None),
                ("sampled_image", "2d", "u32", False, True, "read", None, None),
                ("sampled_image", "2d", "f32", False, False, "read", None, None),
                ("storage_image", "3d", "u32", False, False, "write", "rgb10a2uint", 68),
                ("storage_image", "2d_array", "f32", False, False, "read", "bgra8unorm", 44),
            ],
        )
        self.assertEqual(
            pick(bindings[6:], "descriptor_type", "comparison"),
            [("sampler", False), ("sampler", True)],
        )

    def test_each_entry_point_has_its_own_at_one_place(self):
        text = """@group(2) @binding(0) var<uniform> late: f32;
                  @group(0) @binding(1) var<uniform> größe: f32;
                  @group(0) @binding(1) var<storage, read_write> out: f32;
                  @group(0) @binding(7) var<uniform> unused: f32;
                  fn helper() -> f32 { return late; }
                  @vertex fn a() -> @builtin(position) vec4f { return vec4f(helper() + größe); }
                  @compute @workgroup_size(2, 3) fn b() { out = 1; }"""
        a, b = reflect(text)["entry_points"]
        keys = ["set", "binding", "name", "descriptor_type", "access"]
        self.assertEqual(
            pick(a["bindings"], *keys),
            [(0, 1, "größe", "uniform_buffer", "read"), (2, 0, "late", "uniform_buffer", "read")],
        )
        self.assertEqual(
            pick(b["bindings"], *keys), [(0, 1, "out", "storage_buffer", "read_write")]
        )
        self.assertEqual(pick([b], "stage", "workgroup_size"), [("compute", [2, 3, 1])])
        self.assertEqual(entry_of(text, "--entry", "b"), b)


class Stages(unittest.TestCase):
    def test_inputs_and_outputs(self):
        vertex, fragment = reflect(
            """enable dual_source_blending;
            struct V { @builtin(position) @invariant p: vec4f, @location(0) uv: vec2f,
                       @location(3) @interpolate(flat) id: u32,
                       @location(1) @interpolate(linear, centroid) fog: f32 }
            struct F { @location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: vec4f }
            @vertex fn v(@location(2) at: vec3f, @builtin(vertex_index) i: u32) -> V { return V(); }
            @fragment fn f(v: V) -> F { return F(); }"""
        )["entry_points"]
        keys = ["location", "name", "type", "interpolation", "sampling"]
        between = [
            (0, "uv", "vec2<f32>", "perspective", "center"),
            (3, "id", "u32", "flat", "first"),
            (1, "fog", "f32", "linear", "centroid"),
        ]
        self.assertEqual(vertex["inputs"], [{"location": 2, "name": "at", "type": "vec3<f32>"}])
        self.assertEqual(pick(vertex["builtin_inputs"], "builtin", "name"), [("vertex_index", "i")])
        self.assertEqual(pick(vertex["outputs"], *keys), between)
        self.assertEqual(pick(vertex["builtin_outputs"], "invariant"), [(True,)])
        self.assertEqual(pick(fragment["inputs"], *keys), between)
        self.assertEqual(pick(fragment["outputs"], "location", "blend_source"), [(0, None), (0, 1)])

    def test_subgroup_size(self):
        reflection = reflect(
            """enable subgroups, subgroup_size_control;
            @compute @workgroup_size(64) @subgroup_size(32) fn a() {}
            @compute @workgroup_size(64) fn b(@builtin(subgroup_size) n: u32) {}"""
        )
        self.assertEqual(
            pick(reflection["entry_points"], "subgroup_size", "reads_subgroup_size"),
            [(32, False), (0, True)],
        )
        self.assertCountEqual(
            reflection["features"],
            ["subgroupSizeControl", "computeFullSubgroups", "VK_SUBGROUP_FEATURE_BASIC_BIT"],
        )


class Overrides(unittest.TestCase):
    TEXT = """override width: u32;
              @id(0) override height = 4u;
              override area = width * height;
              override gain = 0.1; override low = -2147483647 - 1; override on = true;
              var<workgroup> tile: array<f32, area>;
              var<private> scale = gain / f32(width - 1);
              @compute @workgroup_size(area, height + 1) fn main() { tile[5] = scale; }"""

    def test_all_are_listed(self):
        self.assertEqual(
            pick(reflect(self.TEXT)["overrides"], "name", "id", "type", "required", "default"),
            [
                ("width", 1, "u32", True, None),
                ("height", 0, "u32", False, 4),
                ("area", 2, "u32", False, None),
                ("gain", 3, "f32", False, 0.1),
                ("low", 4, "i32", False, -(2**31)),
                ("on", 5, "bool", False, True),
            ],
        )

    def test_only_what_depends_on_a_missing_value_is_unknown(self):
        entry = entry_of(self.TEXT)
        self.assertEqual((entry["workgroup_size"], entry["workgroup_memory_size"]), ([0, 5, 1], 0))
        self.assertEqual(
            entry["workgroup_size_overrides"], [["width", "height", "area"], ["height"], []]
        )
        self.assertEqual(entry["overrides"], ["width", "height", "area", "gain"])

    def test_values_give_sizes_and_leave_defaults(self):
        reflection = reflect(self.TEXT, "--override", "width=3", "--override", "0=2")
        self.assertEqual(
            pick(reflection["entry_points"], "workgroup_size", "workgroup_memory_size"),
            [([6, 3, 1], 32)],
        )
        self.assertEqual(reflection["overrides"][1]["default"], 4)

    def test_those_that_are_used_and_given_no_value_are_kept(self):
        for flags, kept in [([], ["height", "area", "gain"]), (["--keep-overrides=none"], [])]:
            overrides = reflect(self.TEXT, "--override=width=3", *flags)["overrides"]
            self.assertEqual([each["name"] for each in overrides if each["kept"]], kept)

    def test_a_missing_value_may_stand_anywhere(self):
        reflection = reflect(
            """enable f16, subgroups, subgroup_size_control;
            override n: u32; override h: f16; override b: bool; override lo: f32; override hi: f32;
            var<workgroup> a: array<u32, n - 1>; var<workgroup> bytes: buffer<n>;
            var<private> p = array(vec2(lo, hi).yx, vec2f());
            @compute @workgroup_size(n) @subgroup_size(n) fn main() {
                a[n] = (1u << n) / (n - 1) + array(1u, 2u)[n] + bitcast<u32>(frexp(lo).fract);
                *bufferView<u32>(&bytes, n) = extractBits(a[0], n, n);
                if (b && h > 0) || (false && b) { p[n].x = smoothstep(lo, hi, p[0][n]); }
            }"""
        )
        self.assertEqual(
            reflection["features"], ["shaderFloat16", "subgroupSizeControl", "computeFullSubgroups"]
        )


class Features(unittest.TestCase):
    def test_those_without_a_capability(self):
        text = """@group(0) @binding(0) var<storage, read_write> out: f32;
                  @group(0) @binding(1) var<uniform> m: mat2x2f;
                  @fragment fn main() { out = m[1].x; }"""
        self.assertEqual(reflect(text)["features"], ["fragmentStoresAndAtomics"])
        self.assertEqual(
            reflect(text, "--target", "vulkan1.4,uniformBufferStandardLayout")["features"],
            ["fragmentStoresAndAtomics", "uniformBufferStandardLayout"],
        )

    def test_a_substitute_needs_none(self):
        text = "enable f16; @fragment fn main() { discard; }"
        self.assertEqual(reflect(text, "--target", "vulkan1.0")["features"], [])
        self.assertEqual(
            reflect(text, "--target", "vulkan1.3")["features"], ["shaderDemoteToHelperInvocation"]
        )


class Command(support.TestCase):
    def test_a_file_as_people_save_it(self):
        text = Overrides.TEXT
        saved = self.write("in.wgsl", "\ufeff" + text.replace("\n", "\r\n"))
        self.assertEqual(json.loads(run(SHADERMEND, "reflect", saved).stdout), reflect(text))

    def test_an_empty_source(self):
        self.assertEqual(
            reflect(""), {"entry_points": [], "overrides": [], "types": [], "features": []}
        )

    def test_errors_print_no_json(self):
        half = f"enable f16; {COMPUTE} {{ var x = 1h; }}"
        for text, flags, status, message in [
            ("fn f( {}", [], 1, r"in\.wgsl:1:7: error"),
            (half, ["--entry", "other"], 1, "no entry point 'other'"),
            (half, ["--override", "typo=1"], 1, "no override 'typo'"),
            (half, ["--target", "vulkan1.1"], 1, "shaderFloat16"),
            (half, ["--target", "opengl"], 2, "opengl"),
            (half, ["--override", "n"], 2, "NAME=VALUE"),
        ]:
            result = run(SHADERMEND, "reflect", *flags, self.write("in.wgsl", text), status=status)
            self.assertEqual(result.stdout, "")
            self.assertRegex(result.stderr, message)


if __name__ == "__main__":
    unittest.main()
