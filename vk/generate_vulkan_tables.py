#!/usr/bin/python3
"""Writes every table that comes from Vulkan's registry. main() lists them.

Usage: generate_vulkan_tables.py VK_XML
"""

import itertools
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

ROOT = Path(__file__).resolve().parents[1]

# The layer edits the chains of these.
EDITED = {
    "VkComputePipelineCreateInfo",
    "VkDeviceCreateInfo",
    "VkGraphicsPipelineCreateInfo",
    "VkPipelineShaderStageCreateInfo",
    "VkRayTracingPipelineCreateInfoKHR",
    "VkShaderCreateInfoEXT",
    "VkShaderModuleCreateInfo",
}

# Each C type, as one with the same layout that needs no header.
PLAIN_TYPES = {
    "char": "uint8_t",
    "float": "uint32_t",
    "int32_t": "uint32_t",
    "int64_t": "uint64_t",
    "size_t": "size_t",
    "uint8_t": "uint8_t",
    "uint16_t": "uint16_t",
    "uint32_t": "uint32_t",
    "uint64_t": "uint64_t",
}
POINTER = "void*"
MINOR_VERSIONS = range(5)


def for_vulkan(element: Element, key: str = "api") -> bool:
    return "vulkan" in element.get(key, "vulkan").split(",")


def clauses(extension: Element) -> list[set[str]]:
    """Its `depends`, as sets of versions and extensions. It needs one of each set."""
    tokens: list[str] = re.findall(r"[\w:]+|[(),+]", extension.get("depends", ""))

    def operand() -> list[set[str]]:
        token = tokens.pop(0)
        if token != "(":
            return [{token}]
        value = operation()
        tokens.pop(0)
        return value

    def operation() -> list[set[str]]:
        value = operand()
        while tokens and tokens[0] != ")":
            operator, right = tokens.pop(0), operand()
            value = value + right if operator == "+" else [a | b for a in value for b in right]
        return value

    return operation() if tokens else []


def first_minor(clause: set[str]) -> int | None:
    """The first Vulkan 1.minor that meets it alone."""
    return next((minor for minor in MINOR_VERSIONS if f"VK_VERSION_1_{minor}" in clause), None)


def standalone_from(extensions: list[Element]) -> int | None:
    """The first Vulkan 1.minor where they need no extension but the one that the layer enables."""
    minors = [
        first_minor(clause)
        for extension in extensions
        for clause in clauses(extension)
        if "VK_KHR_get_physical_device_properties2" not in clause
    ]
    return None if not extensions or None in minors else max(filter(None, minors), default=0)


def version_name(minor: int | None) -> str:
    return "NEVER" if minor is None else f"V1({minor})"


class Registry:
    def __init__(self, root: Element) -> None:
        self.root = root
        self.types = {
            entry.get("name", "") or entry.findtext(".//name", ""): entry
            for entry in root.iterfind("types/type")
            if for_vulkan(entry)
        }
        self.wide_enums = {e.get("name") for e in root.iterfind("enums[@bitwidth='64']")}
        self.values = {e.get("name", ""): e.get("value", "") for e in root.iterfind("enums/enum")}
        self.core: dict[str, int] = {}
        self.extensions: dict[str, list[Element]] = {}
        self.device_extensions = {
            extension.get("name", ""): extension
            for extension in root.iterfind("extensions/extension[@type='device']")
            if for_vulkan(extension, "supported")
        }

        for version in filter(for_vulkan, root.iterfind("feature")):
            self.read_values(version)
            for name in self.required_types(version):
                self.core.setdefault(name, int(version.get("number", "").split(".")[1]))
        for extension in root.iterfind("extensions/extension"):
            if for_vulkan(extension, "supported"):
                self.read_values(extension)
                for name in self.required_types(extension):
                    self.extensions.setdefault(name, []).append(extension)

    def read_values(self, owner: Element) -> None:
        for enum in owner.iterfind("require/enum[@value]"):
            self.values[enum.get("name", "")] = enum.get("value", "")
        for enum in owner.iterfind("require/enum[@offset]"):
            number = int(enum.get("extnumber", owner.get("number", "")))
            value = 1_000_000_000 + (number - 1) * 1000 + int(enum.get("offset", ""))
            self.values[enum.get("name", "")] = str(value)

    def required_types(self, owner: Element) -> set[str]:
        names = (entry.get("name", "") for entry in owner.iterfind("require/type"))
        return {self.resolve(name) for name in names if name in self.types}

    def resolve(self, name: str) -> str:
        alias = self.types[name].get("alias")
        return self.resolve(alias) if alias else name

    def members(self, name: str) -> list[Element]:
        return list(filter(for_vulkan, self.types[name].iterfind("member")))

    def structure_type(self, name: str) -> int:
        return int(self.values[self.members(name)[0].get("values", "")])

    def plain_type(self, name: str) -> str:
        name = self.resolve(name)
        entry = self.types[name]
        match entry.get("category"):
            case "struct" | "union" as category:
                return f"{category} {{ {self.shape(self.members(name))} }}"
            case "enum":
                return "uint64_t" if name in self.wide_enums else "uint32_t"
            case "handle":
                return POINTER if entry.findtext("type") == "VK_DEFINE_HANDLE" else "uint64_t"
            case "funcpointer":
                return POINTER
            case "basetype" | "bitmask":
                return self.plain_type(entry.findtext("type", ""))
        return PLAIN_TYPES[name]

    def shape(self, members: list[Element]) -> str:
        """Declarations that any compiler lays out as it does `members`."""
        declarations = []
        for letter, member in zip(itertools.count(ord("a")), members):
            text = "".join(member.itertext()).removesuffix(member.findtext("comment", ""))
            kind = POINTER if "*" in text else self.plain_type(member.findtext("type", ""))
            bounds = "".join(f"[{self.values.get(n, n)}]" for n in re.findall(r"\[(\w+)\]", text))
            declarations.append(f"{kind} {chr(letter)}{bounds};")
        return " ".join(declarations)

    def version(self) -> str:
        complete = self.macro("VK_HEADER_VERSION_COMPLETE")
        major, minor = re.findall(r"\(0, (\d+), (\d+),", complete)[0]
        return f"{major}.{minor}.{self.macro('VK_HEADER_VERSION').split()[-1]}"

    def macro(self, name: str) -> str:
        return "".join(self.types[name].itertext())

    def features(self, name: str) -> list[str]:
        """Empty for a structure that holds no features."""
        if name == "VkPhysicalDeviceFeatures2":
            name = "VkPhysicalDeviceFeatures"
        elif "VkPhysicalDeviceFeatures2" not in self.extended(name):
            return []
        return [m.findtext("name", "") for m in self.members(name) if m[0].text == "VkBool32"]

    def extended(self, name: str) -> list[str]:
        return self.types[name].get("structextends", "").split(",")

    def feature_row(self, name: str) -> str:
        extensions = [e for e in self.extensions.get(name, []) if e.get("type") == "device"]
        fields = [
            version_name(0 if name == "VkPhysicalDeviceFeatures2" else self.core.get(name)),
            version_name(standalone_from(extensions)),
            "(" + (", ".join(f'"{e.get("name")}"' for e in extensions) or "NULL") + ")",
            *(f'"{feature}"' for feature in self.features(name)),
        ]
        return f"FEATURES({name}, {self.structure_type(name)}, {', '.join(fields)}),"

    def row(self, name: str) -> str:
        if self.features(name):
            return self.feature_row(name)
        return f"PLAIN({name}, {self.structure_type(name)}, {self.shape(self.members(name)[2:])}),"

    def chained_structures(self) -> list[str]:
        names = (
            name
            for name in self.types
            if EDITED.intersection(self.extended(name))
            and (name in self.core or name in self.extensions)
        )
        return sorted(names, key=self.structure_type)

    def dependency_rows(self) -> Iterator[str]:
        """A clause that an instance extension meets is left out, since no rule can hide one."""
        for name, extension in sorted(self.device_extensions.items()):
            for clause in clauses(extension):
                needed = sorted(n for n in clause if not n.startswith("VK_VERSION_"))
                if needed and all(n in self.device_extensions for n in needed):
                    names = ", ".join(f'"{n}"' for n in needed)
                    yield f'{{"{name}", {version_name(first_minor(clause))}, {{{names}}}}},'

    def driver_rows(self) -> Iterator[str]:
        for driver in self.root.iterfind("enums[@name='VkDriverId']/enum[@value]"):
            name = driver.attrib["name"].removeprefix("VK_DRIVER_ID_")
            if not name.startswith("RESERVED_"):
                yield f'DRIVER({driver.attrib["value"]}, {name}, "{name.lower()}")'


def strings(names: Iterable[str]) -> list[str]:
    """Each name once, sorted without regard to letter case."""
    row = " ".join(f'"{name}",' for name in sorted(set(names), key=str.lower))
    return textwrap.wrap(row, 100)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    registry = Registry(ElementTree.parse(sys.argv[1]).getroot())
    features = (feature for name in registry.types for feature in registry.features(name))
    tables: dict[str, Iterable[str]] = {
        # The structures that the layer may have to copy or look into.
        "vk/structures.inc": map(registry.row, registry.chained_structures()),
        # What each device extension needs of the others.
        "vk/dependencies.inc": registry.dependency_rows(),
        "config/identity/driver_ids.inc": registry.driver_rows(),
        "config/identity/vulkan_feature_names.inc": strings(features),
        "config/identity/vulkan_extension_names.inc": strings(registry.device_extensions),
    }
    heading = f"/* Generated by vk/generate_vulkan_tables.py from vk.xml {registry.version()}. */"
    wrapper = textwrap.TextWrapper(100, subsequent_indent="    ", break_long_words=False)
    for path, rows in tables.items():
        (ROOT / path).write_text("\n".join([heading, *map(wrapper.fill, rows)]) + "\n")


if __name__ == "__main__":
    main()
