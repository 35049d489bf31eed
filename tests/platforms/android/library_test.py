"""The layer for Android as a file, and its answers to a loader that has no instance yet."""

import ctypes
import json
import re
import struct
import unittest

import support
from platforms import target

LIBRARY = target.BUILD / "lib/libVkLayer_shadermend.so"
(MANIFEST,) = (target.BUILD / "share/vulkan/explicit_layer.d").iterdir()
NAME = support.LAYER.encode()

# VkLayerProperties and VkExtensionProperties
LAYER = struct.Struct("256sII256s")
EXTENSION = struct.Struct("256sI")
SUCCESS, INCOMPLETE, LAYER_NOT_PRESENT = 0, 5, -6


def readelf(flag):
    return support.run("readelf", "--wide", flag, LIBRARY, env={"LC_ALL": "C"}).stdout


class File(unittest.TestCase):
    def test_seven_symbols_are_exported(self):
        symbols = support.run("nm", "--dynamic", "--defined-only", "--format=just-symbols", LIBRARY)
        self.assertCountEqual(
            symbols.stdout.split(),
            [
                "vkEnumerateDeviceExtensionProperties",
                "vkEnumerateDeviceLayerProperties",
                "vkEnumerateInstanceExtensionProperties",
                "vkEnumerateInstanceLayerProperties",
                "vkGetDeviceProcAddr",
                "vkGetInstanceProcAddr",
                "vkNegotiateLoaderLayerInterfaceVersion",
            ],
        )

    def test_its_segments_suit_pages_of_16_kib(self):
        rows = [line.split() for line in readelf("--segments").splitlines()]
        loads = [row for row in rows if row[:1] == ["LOAD"]]
        self.assertTrue(loads)
        for _, offset, address, *_, alignment in loads:
            self.assertEqual(int(alignment, 0), 16384)
            self.assertEqual((int(address, 0) - int(offset, 0)) % 16384, 0)

    def test_it_binds_to_itself_and_needs_only_the_system(self):
        dynamic = readelf("--dynamic")
        self.assertIn("SYMBOLIC", dynamic)
        self.assertIn(f"soname: [{LIBRARY.name}]", dynamic)
        self.assertNotRegex(dynamic, r"TEXTREL|\(R(UN)?PATH\)")
        needed = re.findall(r"\(NEEDED\).*\[(.*)\.so", dynamic)
        self.assertCountEqual(needed, ["libc", "liblog", "libm"])


class Enumerations(unittest.TestCase):
    def setUp(self):
        ctypes.CDLL(target.BUILD / "tests/lib/liblog.so")
        library = ctypes.CDLL(LIBRARY)
        self.manifest = json.loads(MANIFEST.read_text())["layer"]
        # Each function with the arguments before its count. No physical device is given.
        self.instance_layers = (library.vkEnumerateInstanceLayerProperties,)
        self.device_layers = library.vkEnumerateDeviceLayerProperties, None
        self.extensions = {
            "instance_extensions": (library.vkEnumerateInstanceExtensionProperties,),
            "device_extensions": (library.vkEnumerateDeviceExtensionProperties, None),
        }

    def only_item(self, shape, function, *arguments):
        """Goes through the two-call idiom. What is not written keeps a filler."""
        count = ctypes.c_uint32(7)
        self.assertEqual(function(*arguments, ctypes.byref(count), None), SUCCESS)
        self.assertEqual(count.value, 1)
        for room, result in (0, INCOMPLETE), (1, SUCCESS), (2, SUCCESS):
            items = ctypes.create_string_buffer(b"?" * 2 * shape.size, 2 * shape.size)
            count.value = room
            self.assertEqual(function(*arguments, ctypes.byref(count), items), result)
            self.assertEqual(count.value, min(room, 1))
            self.assertEqual(set(items.raw[count.value * shape.size :]), set(b"?"))
        return items.raw[: shape.size]

    def test_both_layer_enumerations_give_the_manifests_bytes(self):
        major, minor, patch = map(int, self.manifest["api_version"].split("."))
        expected = LAYER.pack(
            NAME,
            major << 22 | minor << 12 | patch,
            int(self.manifest["implementation_version"]),
            self.manifest["description"].encode(),
        )
        self.assertEqual(self.only_item(LAYER, *self.instance_layers), expected)
        self.assertEqual(self.only_item(LAYER, *self.device_layers), expected)

    def test_the_extensions_are_the_manifests(self):
        for key, call in self.extensions.items():
            (stated,) = self.manifest[key]
            expected = EXTENSION.pack(stated["name"].encode(), int(stated["spec_version"]))
            self.assertEqual(self.only_item(EXTENSION, *call, NAME), expected)

    def test_it_answers_for_no_other_layer(self):
        count = ctypes.byref(ctypes.c_uint32())
        for function, *arguments in self.extensions.values():
            for name in None, support.VALIDATION_LAYER.encode():
                self.assertEqual(function(*arguments, name, count, None), LAYER_NOT_PRESENT)


if __name__ == "__main__":
    unittest.main()
