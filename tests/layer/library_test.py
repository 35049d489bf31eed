"""The layer as a file: its symbols, its dependencies, its manifests and its table of sizes."""

import json
import os
import platform
import re
import unittest
from pathlib import Path

import support

LIBRARY = support.BUILD / "lib/libVkLayer_shadermend.so"


class Library(support.TestCase):
    def test_one_symbol_is_exported(self):
        symbols = support.run("nm", "--dynamic", "--defined-only", "--format=just-symbols", LIBRARY)
        self.assertEqual(symbols.stdout.split(), ["vkNegotiateLoaderLayerInterfaceVersion"])

    def test_it_needs_only_libc_and_libm(self):
        dynamic = support.run("readelf", "--dynamic", LIBRARY, env={"LC_ALL": "C"}).stdout
        self.assertEqual(set(re.findall(r"\(NEEDED\).*\[(.*)\.so", dynamic)), {"libc", "libm"})
        self.assertNotRegex(dynamic, r"\(R(UN)?PATH\)")

    def test_it_imports_only_from_glibc(self):
        """The weak symbols that the compiler's start files name are the exception."""
        imports = support.run("nm", "--dynamic", "--undefined-only", LIBRARY).stdout
        strong = re.findall(r" U (\S+)", imports)
        self.assertGreater(len(strong), 20)
        self.assertEqual([name for name in strong if "@GLIBC_" not in name], [])

    def test_it_calls_nothing_that_is_the_programs_business(self):
        imports = support.run(
            "nm", "--dynamic", "--undefined-only", "--format=just-symbols", LIBRARY
        )
        names = {name.partition("@")[0] for name in imports.stdout.split()}
        forbidden = {"abort", "exit", "_exit", "atexit", "__cxa_atexit", "__assert_fail", "getenv"}
        forbidden |= {
            "stdout",
            "printf",
            "puts",
            "setlocale",
            "pthread_create",
            "fork",
            "sigaction",
        }
        self.assertIn("secure_getenv", names)
        self.assertEqual(names & forbidden, set())

    def test_both_manifests_lead_to_it(self):
        width = {1: "32", 2: "64"}[LIBRARY.read_bytes()[4]]
        for kind in "implicit", "explicit":
            (path,) = (support.BUILD / f"share/vulkan/{kind}_layer.d").iterdir()
            layer = json.loads(path.read_text())["layer"]
            self.assertEqual((layer["name"], layer["library_arch"]), (support.LAYER, width))
            self.assertFalse(Path(layer["library_path"]).is_absolute())
            self.assertTrue((path.parent / layer["library_path"]).samefile(LIBRARY))

    def test_only_the_explicit_manifest_has_an_instance_extension(self):
        """Loader 1.3.239 would list it to every program, and then refuse to enable it."""
        for kind, expected in ("implicit", []), ("explicit", ["VK_EXT_layer_settings"]):
            (path,) = (support.BUILD / f"share/vulkan/{kind}_layer.d").iterdir()
            stated = json.loads(path.read_text())["layer"]["instance_extensions"]
            self.assertEqual([each["name"] for each in stated], expected)


class Hooks(support.TestCase):
    def test_the_tables_are_sorted_for_bsearch(self):
        for table in "layer/proc_addr.c", "layer/device/functions.inc":
            text = (support.SOURCE / table).read_text()
            names = re.findall(r"FUNCTION\((\w+), HOOKS_", text)
            self.assertGreater(len(names), 10)
            self.assertEqual(names, sorted(names))


class Structures(support.TestCase):
    def test_the_table_agrees_with_the_header(self):
        """The compiler compares each row with the real structure, where the header has it."""
        include = Path(os.environ.get("SHADERMEND_TEST_CURRENT", "/usr"), "include")
        header = (include / "vulkan/vulkan_core.h").read_text()
        declared = set(re.findall(r"^} (Vk\w+);", header, re.MULTILINE))
        table = (support.SOURCE / "vk/structures.inc").read_text()
        names = (support.SOURCE / "config/identity/vulkan_feature_names.inc").read_text()
        all_features = re.findall(r'"(\w+)"', names)
        rows = re.findall(
            r"^(\w+)\((\w+),\s+\d+,\s+(.*?)\),$(?!\n )", table, re.MULTILINE | re.DOTALL
        )
        lines = ["#include <stddef.h>", "#include <vulkan/vulkan_core.h>"]
        for kind, name, members in (row for row in rows if row[1] in declared):
            if kind == "FEATURES":
                indices = re.findall(r"\d+", members.rpartition(")")[2])
                features = [all_features[int(index)] for index in indices]
                members = f"VkBool32 values[{len(features)}];"
                within = "features." if name == "VkPhysicalDeviceFeatures2" else ""
                lines += [
                    f"_Static_assert(offsetof({name}, {within}{feature}) =="
                    f' sizeof(VkBaseInStructure) + 4 * {index}, "{feature}");'
                    for index, feature in enumerate(features)
                ]
            shape = f"struct {{ VkBaseInStructure header; {members} }}"
            lines.append(f'_Static_assert(sizeof({name}) == sizeof({shape}), "{name}");')

        self.assertGreater(len(lines), 500)
        source = self.write("sizes.c", "\n".join(lines))
        abis = [["-m32"], ["-m32", "-malign-double"]] if platform.machine() == "x86_64" else []
        for flags in [], *abis:
            support.run("gcc", "-fsyntax-only", "-ffreestanding", f"-I{include}", *flags, source)


if __name__ == "__main__":
    unittest.main()
