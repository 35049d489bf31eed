"""The example rules for vkd3d-proton's fixes, each on a shader with the fault that it is for.

The programs and hashes are those of vkd3d-proton's libs/vkd3d/device.c."""

import json
import unittest

import support

RULES = support.SOURCE / "docs/examples/vkd3d-proton.json"

HEAD = """#version 460
#extension GL_EXT_buffer_reference : enable
#extension GL_EXT_nonuniform_qualifier : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
#extension GL_KHR_shader_subgroup_quad : enable
%s
layout(binding = 0) buffer Data { float v[]; };
layout(binding = 1) uniform sampler2D image;
layout(binding = 2) uniform samplerCube cube;
layout(binding = 3) uniform texture2D heap[];
layout(binding = 4) uniform sampler nearest;
layout(buffer_reference) buffer Constants { float c[16384]; };
layout(push_constant) uniform Root { Constants constants; };
void main() { %s; }
"""
GROUP = "layout(local_size_x = 32) in; shared float s[32]; uint i = gl_LocalInvocationIndex;"
PIXEL = "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;"
BRANCH = "if (uv.x > 0.5) colour = texture(image, uv)"
HEAP = "v[0] = textureLod(sampler2D(heap[int(v[1])], nearest), vec2(0), 0).x"

# Each: the stage, its declarations, its body, and a pattern that only the mended module has.
RACE = "comp", GROUP, "s[i] = v[i]; v[i] = s[31 - i]", "OpControlBarrier"
MAD = "vert", "", "gl_Position.x = fma(v[0], v[1], v[2])", r"(?s)\A(?!.* Fma ).*NoContraction"
PRECISE_MAD = "vert", "", "precise float x = v[0] * v[1] + v[2]; gl_Position.x = x", " Fma "
ROOT = "comp", GROUP, "v[0] = v[1] / sqrt(v[2])", r"3\.40282347e\+38"
LEVELS = "tesc", "layout(vertices = 3) out;", "gl_TessLevelOuter[0] = v[0]"
SIZE = "comp", GROUP, "v[0] = gl_SubgroupSize"
GRADIENTS = "frag", PIXEL, "colour = textureGrad(image, uv, dFdx(uv) * v[0], dFdy(uv) * v[0])"
HALF = "comp", GROUP, "v[0] = float16_t(v[1]) * float16_t(v[2])", "OpFMul %float"
READ_BACK = "comp", GROUP, "v[i] = 1; barrier(); v[i + 32] = v[31 - i]", "Coherent"
CUBE = "comp", GROUP, "v[0] = textureLod(cube, vec3(1), v[1]).x", "OpImageQueryLevels"
QUAD = "comp", GROUP, "if (v[i] > 0) v[i] = subgroupQuadBroadcast(v[i], 1)", "Ballot"
UNSET = "comp", GROUP, "float x; while (v[i]-- > 0) x += 1; v[0] = x", r"OpVariable \S+ Function %"
FAR = "comp", GROUP, HEAP, "999999"
DIVERGENT = "comp", GROUP, HEAP, "NonUniform"
DIVERGENT_RAY = "rgen", "#extension GL_EXT_ray_tracing : enable", HEAP, "NonUniform"
CONSTANTS = "comp", GROUP, "v[0] = constants.c[int(v[1])]", "16383"

ANY = ["0123456789abcdef"]
RESIDENT_EVIL = ["re2.exe", "re4.exe", "re7.exe"]
UNREAL = """08a323ee81c1e393 75dcbd76ee898815 6c37b5a66059b751 af6d07d7b56a3eff a48ead2a618e12d8
ebfd864995d3fc07 cca7b582db60199c"""

# Each row: programs, hashes of Direct3D shaders, and a shader.
FIXES = (
    (["F1_2019_dx12.exe", "F1_2020_dx12.exe"], ANY, RACE),
    (["Borderlands3.exe"], ["bf0af7db6a7fb86b"], MAD),
    (["MonsterHunterRise.exe"], ["d892f8024f52d3ca"], MAD),
    (["HuntGame.exe"], ANY, MAD),
    (["DS2.exe"], ANY, PRECISE_MAD),
    (["Control_DX12.exe"], ["db22fce4505969f2.ClosestHit"], ROOT),
    (["WoLong.exe", "Ronin.exe"], ANY, (*LEVELS, "OpSelect .* %float_8 ")),
    (["Atelier_Yumia.exe"], ANY, (*LEVELS, "OpSelect .* %float_16 ")),
    (RESIDENT_EVIL, ["a100b53736f9c1bf", "1c4c8782b75c498b"], (*SIZE, r"UMin .* %uint_1\n")),
    (
        RESIDENT_EVIL,
        ["db1593ced60da3f1", "5784e9e2f7a76819", "7b3cec4ba6d32cac"],
        (*GRADIENTS, " Bias "),
    ),
    (["re4.exe"], ANY, HALF),
    (["Empire-Win64-Shipping.exe", "PRAGMATA_SKETCHBOOK.exe"], ANY, (*SIZE, "UMin .* %uint_32")),
    (["Dragon Age The Veilguard.exe"], ANY, READ_BACK),
    (["M1-Win64-Shipping.exe"], ["74b8eaf23e3d166c"], CUBE),
    (["CrimsonDesert.exe"], ANY, QUAD),
    (["Dead Space.exe"], ["8b981fdafe14b649"], ("frag", PIXEL, BRANCH, " Grad ")),
    (["Game-Win64-Shipping.exe"], UNREAL.split(), ("frag", PIXEL, BRANCH, " Lod ")),
    (["DuneSandbox-Win64-Shipping.exe"], ANY, UNSET),
    (["Starfield.exe"], ANY, DIVERGENT),
    (["forzahorizon6.exe"], ANY, DIVERGENT_RAY),
    (["Pioneers of Pagonia.exe", "MonsterHunterWilds.exe", "3DMarkPortRoyal.exe"], ANY, FAR),
    (["forzahorizon6.exe"], ANY, FAR),
    (["Wow.exe", "WoWClassic.exe"], ["ef2f620cbce5630c"], FAR),
    (["GZWClientSteam-Win64-Shipping.exe"], ANY, CONSTANTS),
)


class Example(support.TestCase):
    def compiled(self, stage, declarations, body):
        source = HEAD % (declarations, body)
        return support.disassemble(self.glsl(f"a.{stage}", source, "--target-env", "vulkan1.2"))

    def named(self, assembly, name):
        """With the OpString that vkd3d-proton gives it."""
        text = assembly.replace("OpSource ", f'%name = OpString "{name}.dxil"\nOpSource ', 1)
        module = self.folder / f"{name}.spv"
        tool = support.spirv_tool("spirv-as")
        support.run(tool, "--target-env", "vulkan1.2", "-o", module, "-", stdin=text)
        return module

    def mended(self, module, program):
        output = self.folder / "mended.spv"
        flags = "--database", RULES, "--as-app", f"engine=vkd3d,application={program}"
        result = support.run(support.SHADERMEND, "rewrite", *flags, "-o", output, module)
        self.assertEqual(result.stderr, "")
        support.run(support.spirv_tool("spirv-val"), "--target-env", "vulkan1.2", output)
        return support.disassemble(output)

    def test_check_accepts_it(self):
        self.assertEqual(support.run(support.SHADERMEND, "check", RULES).stderr, "")
        self.assertEqual(len(json.loads(RULES.read_text())["rules"]), len(FIXES))

    def test_each_fix(self):
        for programs, hashes, (*shader, cure) in FIXES:
            with self.subTest(programs[0]):
                assembly = self.compiled(*shader)
                modules = [self.named(assembly, name) for name in hashes]
                self.assertNotRegex(self.mended(modules[0], "other.exe"), cure)
                for program in programs:
                    for module in modules:
                        self.assertRegex(self.mended(module, program), cure)
                if hashes != ANY:
                    self.assertNotRegex(self.mended(self.named(assembly, *ANY), programs[0]), cure)

    def test_other_stages_and_sizes_are_spared(self):
        for program, (*shader, cure) in (
            ("HuntGame.exe", ("comp", GROUP, "v[0] *= v[1]", "NoContraction")),
            ("forzahorizon6.exe", DIVERGENT),
            ("Empire-Win64-Shipping.exe", ("comp", GROUP.replace("32", "64"), SIZE[2], "UMin")),
        ):
            module = self.named(self.compiled(*shader), *ANY)
            self.assertNotRegex(self.mended(module, program), cure)


if __name__ == "__main__":
    unittest.main()
