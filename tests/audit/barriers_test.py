"""Missing barriers: `audit` finds them, and `shared-store-barrier` adds them and no others.

The reference's race detection is the judge, and lavapipe runs each result."""

import unittest
from pathlib import Path

import support
from auditing import audit

PASS = "shared-store-barrier"
VULKAN_MODEL = "#pragma use_vulkan_memory_model"

HEAD = """
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer In { uint seed; };
layout(binding = 1) buffer Out { uint o[32]; };
shared uint t[40], other[40], total;
void sum(uint id) { for (uint s = 16; s > 0; s >>= 1) if (id < s) t[id] += t[id + s]; }
void add(uint to, uint from) { t[to] += t[from]; }
uint get(uint at) { return t[at]; }
uint swap(uint id, uint x) { if (id >= 16) return 7; t[id] = x; return t[15 - id]; }
"""

FILL = "t[id] = seed + id;"
TREE = "for (uint s = 16; s > 0; s >>= 1)"
SCAN = "for (uint s = 1; s < 32; s *= 2)"
HALVES = [16, 8, 4, 2, 1]

IDS = range(32)
REVERSED = [131 - i for i in IDS]
SUM = [sum(100 + i for i in IDS)] * 32
PREFIXES = [sum(100 + k for k in range(i + 1)) for i in IDS]

# The body, what it writes for the seed 100, and the fewest barriers that it takes.
RACES = [
    (f"{FILL} o[id] = t[31 - id];", REVERSED, 1),
    (f"{FILL} o[id] = get(31 - id);", REVERSED, 1),
    (f"{FILL} memoryBarrierShared(); o[id] = t[31 - id];", REVERSED, 1),
    (f"{FILL} barrier(); uint x = t[31 - id]; t[id] = x; o[id] = t[id];", REVERSED, 1),
    ("t[id] = 0; t[31 - id] = seed + id; barrier(); o[id] = t[id];", REVERSED, 1),
    ("if (id == 0) total = seed; o[id] = total;", [100] * 32, 1),
    ("if (id == 0) total = 0; atomicAdd(total, seed + id); o[id] = total;", SUM, 2),
    (f"{FILL} {TREE} if (id < s) t[id] += t[id + s]; o[id] = t[0];", SUM, 2),
    (f"{FILL} {TREE} if (id < s) add(id, id + s); o[id] = t[0];", SUM, None),
    (f"{FILL} {TREE} {{ if (id >= s) continue; t[id] += t[id + s]; }} o[id] = t[0];", SUM, 2),
    (f"{FILL} sum(id); o[id] = t[0];", SUM, 2),
    (
        FILL + "".join(f"if (id < {s}) t[id] += t[id + {s}];" for s in HALVES) + "o[id] = t[0];",
        SUM,
        6,
    ),
    (
        f"{FILL} if (id < 16) {{ {''.join(f't[id] += t[id + {s}];' for s in HALVES)} }}"
        "o[id] = t[0];",
        SUM,
        10,
    ),
    (f"{FILL} {SCAN} if (id >= s) t[id] += t[id - s]; o[id] = t[id];", PREFIXES, 2),
    (f"{FILL} {SCAN} t[id] += id >= s ? t[id - s] : 0; o[id] = t[id];", PREFIXES, 2),
    (
        f"{FILL} barrier(); {SCAN} {{ if (id >= s) t[id] += t[id - s]; barrier(); }}o[id] = t[id];",
        PREFIXES,
        1,
    ),
    (
        "uint x; if (id < 16) { t[id] = seed + id; x = t[15 - id];"
        "if (id % 2 == 0) { other[id] = x; x = other[14 - id]; } else x = 0; }"
        "else { t[id] = id; x = t[47 - id]; } o[id] = x;",
        [0 if i % 2 else 101 + i for i in range(16)] + [47 - i for i in range(16, 32)],
        3,
    ),
    (
        "uint x = seed + id; for (uint k = 0; k < seed % 7 + 1; k++)"
        "for (uint m = 0; m < seed % 4 + 1; m++) { t[id] = x; barrier(); x = t[31 - id]; }"
        "o[id] = x;",
        REVERSED,
        1,
    ),
]

HALF_REVERSED = [115 - i for i in range(16)]
FOLD = "t[id] += t[id + s];"

# Some invocations skip the accesses, and must come to the barriers all the same.
RACES += [
    (
        f"o[id] = 7; if (id + 84 >= seed) return; {FILL} o[id] = t[15 - id];",
        HALF_REVERSED + [7] * 16,
        1,
    ),
    (
        f"o[id] = 0; if (id + 80 >= seed) return; if (seed == 0) return; {FILL}"
        f"{TREE} {{ if (id >= s || id + s >= 20) continue; {FOLD} }}"
        "if (id != 0) return; o[0] = t[0];",
        [sum(range(100, 120))] + [0] * 31,
        None,
    ),
    (f"{FILL} barrier(); if (id < 16) {TREE} {FOLD} o[id] = t[0];", SUM, None),
    (
        f"{FILL} uint x = 5, s = 16; if (id < 16) do {{ {FOLD} x += s; s /= 2; }} while (s > 0);"
        "o[id] = t[0] + x + s;",
        [SUM[0] + 36] * 16 + [SUM[0] + 21] * 16,
        None,
    ),
    (
        "uint x = seed + id; if (id < 16) { for (int k = 0; k < 3; k++)"
        "for (int m = 3; m != 0; m--) { t[id] = x; x = t[15 - id]; } }"
        "else for (int k = 0; k < 3; k++) { t[id] = x; x = t[47 - id] + 1; } o[id] = x;",
        HALF_REVERSED + [150 - i for i in range(16, 32)],
        None,
    ),
    (f"{FILL} if (id < 24) sum(id); o[id] = t[0];", SUM, None),
    (
        "o[id] = 1; if (id >= 20) return; uint x = seed + id;"
        "for (int k = 0; k < 3; k++) x = swap(id, x); o[id] = x;",
        HALF_REVERSED + [7] * 4 + [1] * 12,
        None,
    ),
]

CORRECT = [
    f"{FILL} barrier(); o[id] = t[31 - id];",
    f"{FILL} t[id] *= 2; o[id] = t[id];",
    f"{FILL} other[31 - id] = seed; barrier(); o[id] = t[3] + other[id];",
    f"{FILL} barrier(); {TREE} {{ if (id < s) t[id] += t[id + s]; barrier(); }} o[id] = t[0];",
    f"{FILL} barrier(); {SCAN} {{ uint x = id >= s ? t[id - s] : 0; barrier(); t[id] += x;"
    "barrier(); } o[id] = t[id];",
    "if (id < 16) { t[2 * id] = seed; t[2 * id + 1] = id; } barrier(); o[id] = t[id];",
    "if (id < 8) for (uint k = 0; k < 4; k++) t[4 * id + k] = k; barrier(); o[id] = t[id];",
    "if (id == 0) { total = seed; total *= total; } barrier(); atomicAdd(total, 1);"
    "atomicMax(total, 9); barrier(); o[id] = total;",
    "o[id] = seed; o[id] += id;",
]

# No control barrier can stand between the write and the read.
DIVERGENT = [
    f"if (id > seed) return; for (uint k = 0; k < seed; k++) {{ {FILL} o[id] = t[id ^ 1]; }}",
    f"if (id > seed) return; barrier(); {FILL} o[id] = t[id ^ 1];",
    "for (uint k = 0; k < id; k++) { t[id] = k; o[id] = t[id ^ 1]; }",
    f"switch (id & 2) {{ case 0: {FILL} o[id] = t[id ^ 1]; }}",
    f"{TREE} {{ if (id >= s) break; {FILL} o[id] = t[id ^ 1]; }}",
]

BUFFER = "o[id] = seed + id; uint x = o[31 - id]; o[id] = x;"
IMAGE = (
    "imageStore(image, ivec2(id, 0), uvec4(seed + id));"
    "o[id] = imageLoad(image, ivec2(31 - id, 0)).x;"
)


def count(module: Path, instruction: str = "OpControlBarrier") -> int:
    return support.disassemble(module).count(instruction)


class Barriers(support.TestCase):
    def compile(self, name: object, body: str, head: str = "") -> Path:
        main = f"void main() {{ uint id = gl_LocalInvocationID.x; {body} }}"
        return self.glsl(f"{name}.comp", f"#version 450\n{head}\n{HEAD}{main}")

    def forms(self, name: object, body: str) -> list[Path]:
        plain = self.compile(name, body)
        optimized = plain.with_suffix(".optimized.spv")
        support.run(support.spirv_tool("spirv-opt"), "-O", plain, "-o", optimized)
        return [plain, optimized]

    def rewrite(self, module: Path, item: str = PASS) -> Path:
        result = module.with_suffix(".mended.spv")
        support.run(support.SHADERMEND, "rewrite", "--passes", item, module, "-o", result)
        return result

    def mend(self, module: Path, item: str = PASS) -> Path:
        result = self.rewrite(module, item)
        support.run(support.spirv_tool("spirv-val"), "--target-env", "vulkan1.2", result)
        self.assertEqual(self.rewrite(result, item).read_bytes(), result.read_bytes())
        return result

    def execute(self, module: Path) -> list[int]:
        printed = support.run(support.RUN_SPIRV, "--outputs", 32, module, 100).stdout
        return support.words(printed)

    def assert_verdicts(self, found: list[dict], verdict: str) -> None:
        self.assertTrue(found)
        self.assertEqual([shader for shader in found if shader["verdict"] != verdict], [])

    def test_races_are_cured(self):
        mended = []
        for number, (body, outputs, fewest) in enumerate(RACES):
            for module in self.forms(number, body):
                with self.subTest(body, module=module.name):
                    mended.append(self.mend(module))
                    self.assertEqual(self.execute(mended[-1]), outputs)
                    if fewest:
                        self.assertEqual(count(mended[-1]) - count(module), fewest)
        self.assert_verdicts(audit(*mended), "agrees")

    def test_audit_blames_the_program_and_writes_the_rule(self):
        image = "layout(binding = 2, r32ui) uniform uimage2D image;"
        cures = {
            self.compile("exchange", RACES[0][0]): PASS,
            self.compile("tree", f"{FILL} sum(id); o[id] = t[0];"): PASS,
            self.compile("buffer", BUFFER): f"{PASS}=buffers",
            self.compile("both", f"{RACES[0][0]} uint x = o[31 - id]; o[id] = x;"): (
                f"{PASS}=workgroup+buffers+images"
            ),
        }
        incurable = self.compile("incurable", DIVERGENT[2])
        found = audit("-o", self.folder / "found", *cures, incurable)
        self.assert_verdicts(found, "program")
        self.assertEqual([shader["cure"] for shader in found], [*cures.values(), None])
        self.assert_verdicts(audit("--database", self.folder / "found/fix.json", *cures), "agrees")

        mended = self.mend(self.compile("image", IMAGE, image), f"{PASS}=images")
        self.assertEqual((count(mended), count(mended, "Coherent")), (1, 1))

    def test_correct_shaders_stay_as_they_are(self):
        for number, body in enumerate(CORRECT):
            for module in self.forms(number, body):
                with self.subTest(body, module=module.name):
                    result = self.rewrite(module, f"{PASS}=workgroup+buffers+images")
                    self.assertEqual(result.read_bytes(), module.read_bytes())

    def test_a_specialized_size_may_be_any(self):
        size = "layout(local_size_x_id = 0) in;"
        own = self.compile("own", f"{FILL} o[id] = t[id];", size)
        apart = f"{FILL} o[id] = t[id + 32];"
        modules = own, self.compile("fixed", apart), self.compile("specialized", apart, size)
        self.assertEqual([count(self.mend(module)) for module in modules], [0, 0, 1])

    def test_divergent_flow_gets_only_memory_barriers(self):
        for number, body in enumerate(DIVERGENT):
            for module in self.forms(number, body):
                with self.subTest(body, module=module.name):
                    mended = self.mend(module)
                    self.assertEqual(count(mended), count(module))
                    self.assertGreater(count(mended, "OpMemoryBarrier"), 0)

    def test_buffers_are_a_choice(self):
        module = self.compile("buffer", BUFFER)
        self.assertEqual(count(self.mend(module)), 0)
        self.assertEqual(self.execute(self.mend(module, f"{PASS}=buffers")), REVERSED)

    def test_the_vulkan_memory_model_takes_operands_for_decorations(self):
        mended = self.mend(self.compile("model", BUFFER, VULKAN_MODEL), f"{PASS}=buffers")
        self.assertEqual((count(mended), count(mended, "NonPrivatePointer")), (2, 3))


if __name__ == "__main__":
    unittest.main()
