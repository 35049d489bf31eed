"""What the zip holds, and what its binaries import and export."""

import re
import unittest

import support
from platforms import target
from platforms.windows import wine

SYSTEM = {"kernel32.dll", "msvcrt.dll"}
EXPORTS = {"VkLayer_shadermend.dll": "vkNegotiateLoaderLayerInterfaceVersion"}
if not target.IS_QUICK:
    EXPORTS["shadermend-spirv-tools.dll"] = "shadermend_spirv_tools"
    EXPORTS["shadermend-glsl.dll"] = "shadermend_glsl_tools"


def headers(name, width):
    text = support.run("x86_64-w64-mingw32-objdump", "-p", wine.binary(name, width)).stdout
    assert {64: "pei-x86-64", 32: "pei-i386"}[width] in text
    return text


def libraries():
    return [(name, headers(name, width)) for width in (64, 32) for name in EXPORTS]


def imports(text):
    return {name.lower() for name in re.findall(r"DLL Name: (\S+)", text)}


class Files(unittest.TestCase):
    def test_each_library_exports_one_plain_name(self):
        for name, text in libraries():
            table = text.partition("[Ordinal/Name Pointer] Table")[2].partition("\n\n")[0]
            self.assertEqual(re.findall(r"\] (\S+)", table), [EXPORTS[name]])

    def test_each_library_needs_only_the_systems(self):
        for _, text in libraries():
            self.assertEqual(imports(text), SYSTEM)

    def test_the_layer_calls_nothing_that_is_the_programs_business(self):
        forbidden = {"CreateProcessW", "CreateThread", "_beginthreadex", "ExitProcess"}
        forbidden |= {"SetEnvironmentVariableW", "SetErrorMode", "WriteProcessMemory"}
        for width in 64, 32:
            names = set(headers("VkLayer_shadermend.dll", width).split())
            self.assertIn("CreateFileW", names)
            self.assertEqual(names & forbidden, set())

    def test_the_stripped_layer_keeps_its_build_id(self):
        for width in 64, 32:
            self.assertRegex(headers("VkLayer_shadermend.dll", width), r"RSDS signature \w{32}")

    def test_the_command_needs_the_loader_besides(self):
        for width in 64, 32:
            self.assertEqual(
                imports(headers("shadermend.exe", width)),
                SYSTEM | {"advapi32.dll", "shell32.dll", "vulkan-1.dll"},
            )

    def test_it_has_the_manual_and_the_licences_but_no_loader(self):
        names = {path.name for path in wine.unpacked().rglob("*")}
        self.assertLessEqual({"install.md", "copyright", "cJSON", "MinGW-w64"}, names)
        self.assertNotIn("vulkan-1.dll", names)


if __name__ == "__main__":
    unittest.main()
