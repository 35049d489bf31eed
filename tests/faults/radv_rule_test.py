"""The rule for RADV before Mesa 25.3, executed on lavapipe."""

import re
import unittest

import support
from reproducers import HERE, output_of

SIGN_OPERATIONS = re.compile(r"OpFNegate|\bFAbs|\bLength|\bDistance")


def canonical(half):
    """One pattern for all NaNs."""
    return 0x7E00 if half & 0x7FFF > 0x7C00 else half


class RadvRule(support.TestCase):
    def run_as_radv(self, command):
        """The output, and the disassembly of the dumped module before and after."""
        dump = self.folder / "dump"
        output = output_of(
            command,
            SHADERMEND="1",
            SHADERMEND_AS_DRIVER="vendor=amd,driver=mesa_radv,version=25.2.8,os=linux",
            SHADERMEND_DUMP=str(dump),
        )
        (mended,) = dump.glob("*.mended.spv")
        original = dump / mended.name.replace(".mended", "")
        return output, support.disassemble(original), support.disassemble(mended)

    def check_four_operations(self, *flags):
        module = support.compile_glsl(HERE / "float-sign.comp", self.folder / "a.spv", *flags)
        inputs = ["-1.5", "2.0", "-2.5", "1.0", "2.0"]
        output, original, mended = self.run_as_radv([support.RUN_SPIRV, module, *inputs])
        self.assertEqual(output, support.words("1.5 -2.0 2.5 1.0"))
        self.assertEqual(len(SIGN_OPERATIONS.findall(original)), 4)
        self.assertEqual(SIGN_OPERATIONS.findall(mended), [])
        self.assertEqual((mended.count("OpBitwiseXor"), mended.count("OpBitwiseAnd")), (1, 3))

    def test_f32(self):
        self.check_four_operations()

    def test_f16(self):
        self.check_four_operations("-DHALF")

    def test_every_f16_value(self):
        module = support.compile_glsl(HERE / "every-half.comp", self.folder / "a.spv")
        command = [support.RUN_SPIRV, "--groups", 65536 // 64, "--outputs", 2 * 65536, module]
        mended_output, _, mended = self.run_as_radv(command)
        self.assertEqual(SIGN_OPERATIONS.findall(mended), [])

        for name, output in ("original", output_of(command)), ("mended", mended_output):
            self.assertEqual(len(output), 2 * 65536)
            wrong = [
                f"{index // 2:#06x} gives {word:#010x}"
                for index, word in enumerate(output)
                if canonical(word & 0xFFFF) != canonical(index // 2 ^ 0x8000)
                or canonical(word >> 16) != canonical(index // 2 & 0x7FFF)
            ]
            self.assertEqual(wrong[:5], [], name)


if __name__ == "__main__":
    unittest.main()
