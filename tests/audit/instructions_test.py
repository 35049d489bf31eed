"""The reference beside lavapipe, on shaders that use every instruction in its tables."""

import re
import unittest

import support
from auditing import audit

MODULES = {
    source.name: support.BUILD / f"tests/audit/shaders/{source.name}.spv"
    for source in sorted(support.SOURCE.glob("tests/audit/shaders/*"))
    if source.suffix not in (".glsl", ".txt")
}

# Rows that no shader here uses, and why.
UNUSED = {
    "OpInBoundsPtrAccessChain": "it needs the capability Addresses, which Vulkan forbids",
    "OpReadClockKHR": "any result is allowed",
    "OpFmaKHR": "lavapipe lacks it; it shares its function with GLSL.std.450.Fma",
    "OpCompositeConstructReplicateEXT": "it is newer than Debian's validator",
    "OpGroupNonUniformQuadAllKHR": "it is newer than Debian's validator",
    "OpGroupNonUniformQuadAnyKHR": "it is newer than Debian's validator",
}

# Shaders for which a stack's lavapipe lacks a feature.
LACKING = {"debian": {"assumptions.spvasm", "descriptors.comp", "shuffles.comp"}, "current": set()}


class Instructions(support.TestCase):
    @unittest.skipUnless(support.STACK == "current", "once is enough")
    def test_every_row_of_the_tables_is_used(self):
        rows = set(support.run(support.BUILD / "tests/bin/reference_show").stdout.split())
        text = "".join(map(support.disassemble, MODULES.values()))
        used = set(re.findall(r"\bOp\w+", text))
        used |= {f"GLSL.std.450.{name}" for name in re.findall(r"OpExtInst \S+ \S+ (\w+)", text)}
        self.assertEqual(rows - used, set(UNUSED))

    def test_lavapipe_agrees_in_every_block_and_output(self):
        for name, shader in zip(MODULES, audit(*MODULES.values()), strict=True):
            with self.subTest(name):
                if name in LACKING[support.STACK]:
                    self.assertEqual(shader["verdict"], "unsupported")
                    continue
                coverage = shader["coverage"]
                self.assertEqual(shader["verdict"], "agrees", shader["why"])
                self.assertEqual(coverage["blocks_run"], coverage["blocks"])
                self.assertEqual(coverage["outputs_compared"], coverage["outputs"])

    def test_an_array_of_textures_needs_a_feature_that_glslang_does_not_declare(self):
        module = self.glsl(
            "a.frag",
            """#version 450
            layout(binding = 0) uniform sampler2D planes[3];
            layout(binding = 1) uniform In { int which; };
            layout(location = 0) out vec4 colour;
            void main() { colour = texture(planes[which], vec2(0.3)); }""",
        )
        expected = {"debian": "unsupported", "current": "agrees"}[support.STACK]
        self.assertEqual(audit(module)[0]["verdict"], expected)


if __name__ == "__main__":
    unittest.main()
