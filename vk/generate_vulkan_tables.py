#!/usr/bin/python3
"""Writes every table that comes from Vulkan's registry. main() lists them.

Usage: generate_vulkan_tables.py VK_XML
"""

import functools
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

# Live mode keeps copies of these, with their chains.
COPIED = re.compile(
    r"Vk(ComputePipeline|GraphicsPipeline|PipelineShaderStage)CreateInfo|VkShaderCreateInfoEXT"
    r"|VkPipeline(VertexInput|InputAssembly|Tessellation|Viewport|Rasterization|Multisample"
    r"|DepthStencil|ColorBlend|Dynamic)StateCreateInfo"
)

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

# The audit's device has Vulkan 1.2 or 1.3, and enables these extensions if SPIR-V depends on them.
# The others bring stages or state that it never uses, and some of them exclude each other.
AUDITED = re.compile(
    r"VK_(KHR|EXT|GOOGLE|AMD|NV|INTEL)_"
    r"((compute_|gpu_|fragment_)?shader_(?!tile_image|abort|constant_data).*"
    r"|workgroup_memory_explicit_layout|post_depth_coverage"
    r"|gcn_shader|texture_gather_bias_lod|hlsl_functionality1|user_type|decorate_string)"
)
# These widen what a shader may do without an extension of SPIR-V.
ALSO_AUDITED = {"VK_KHR_maintenance4", "VK_KHR_zero_initialize_workgroup_memory"}


def for_vulkan(element: Element, key: str = "api") -> bool:
    return "vulkan" in element.get(key, "vulkan").split(",")


def is_pointer(member: Element) -> bool:
    return any("*" in (part.tail or "") for part in member)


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
            kind = POINTER if is_pointer(member) else self.plain_type(member.findtext("type", ""))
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

    @functools.cached_property
    def feature_names(self) -> list[str]:
        return in_order(feature for name in self.types for feature in self.features(name))

    def extended(self, name: str) -> list[str]:
        return self.types[name].get("structextends", "").split(",")

    def feature_row(self, name: str) -> str:
        extensions = [e for e in self.extensions.get(name, []) if e.get("type") == "device"]
        fields = [
            version_name(0 if name == "VkPhysicalDeviceFeatures2" else self.core.get(name)),
            version_name(standalone_from(extensions)),
            "(" + (", ".join(f'"{e.get("name")}"' for e in extensions) or "NULL") + ")",
            *(str(self.feature_names.index(feature)) for feature in self.features(name)),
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
            if (EDITED.intersection(self.extended(name)) or self.is_copied(name))
            and (name in self.core or name in self.extensions)
        )
        return sorted(names, key=self.structure_type)

    def is_copied(self, name: str) -> bool:
        """The pipelines' own create-infos are left to the layer, which knows their rules."""
        is_state = name not in EDITED and COPIED.fullmatch(name)
        return bool(is_state) or any(map(COPIED.fullmatch, self.extended(name)))

    def is_flat(self, name: str) -> bool:
        """Whether a copy of its bytes refers to nothing else."""
        name = self.resolve(name)
        members = self.members(name)
        return self.types[name].get("category") != "handle" and all(
            not is_pointer(m) and self.is_flat(m.findtext("type", "")) for m in members
        )

    def pointers(self, members: list[Element], path: str = "") -> Iterator[str | None]:
        """The arguments of a row for each, and None for what cannot be described.

        A pointer to a single item stands in for its own count.
        """
        letters = {m.findtext("name"): f"{path}{chr(ord('a') + i)}" for i, m in enumerate(members)}
        for member in members:
            kind, name = member.findtext("type", ""), member.findtext("name")
            length = member.get("len")
            if name == "pNext" or (not is_pointer(member) and self.is_flat(kind)):
                continue
            if not is_pointer(member) and self.members(self.resolve(kind)):
                yield from self.pointers(self.members(self.resolve(kind)), f"{letters[name]}.")
            elif not self.is_flat(kind) or (length and length not in letters):
                yield None
            else:
                count = letters[length or name]
                may_dangle = member.get("noautovalidity", "false")
                yield f"{letters[name]}, {count}, {self.plain_type(kind)}, {may_dangle}"

    def pointer_rows(self) -> Iterator[str]:
        for name in filter(self.is_copied, self.chained_structures()):
            members, number = self.members(name)[2:], self.structure_type(name)
            for pointer in self.pointers(members):
                if pointer:
                    yield f"POINTER({name}, {number}, {self.shape(members)}, {pointer}),"
                else:
                    yield f"OTHER({name}, {number}),"

    def dependency_rows(self) -> Iterator[str]:
        """A clause that an instance extension meets is left out, since no rule can hide one."""
        for name, extension in sorted(self.device_extensions.items()):
            for clause in clauses(extension):
                needed = sorted(n for n in clause if not n.startswith("VK_VERSION_"))
                if needed and all(n in self.device_extensions for n in needed):
                    names = ", ".join(f'"{n}"' for n in needed)
                    yield f'{{"{name}", {version_name(first_minor(clause))}, {{{names}}}}},'

    def audited_extensions(self) -> dict[str, Element]:
        """In the order of their names. Each depends only on Vulkan 1.2 and on the others."""
        enables = self.root.iterfind(".//spirvextension/enable[@extension]")
        names = set(filter(AUDITED.fullmatch, (e.get("extension", "") for e in enables)))
        names |= ALSO_AUDITED
        met = names | {f"VK_VERSION_1_{minor}" for minor in range(3)}
        return {
            name: self.device_extensions[name]
            for name in sorted(names)
            if all(clause & met for clause in clauses(self.device_extensions[name]))
        }

    def audited_extension_rows(self) -> Iterator[str]:
        for name, extension in self.audited_extensions().items():
            structures = [s for s in sorted(self.required_types(extension)) if self.features(s)]
            # A structure that Vulkan 1.2 has is a part of VkPhysicalDeviceVulkan12Features.
            own = [s for s in structures if self.core.get(s, 3) >= 3]
            if not own:
                yield f'{{"{name}"}},'
            for structure in own:
                in_core = str(self.core.get(structure) == 3).lower()
                yield f'{{"{name}", {self.structure_type(structure)}, {in_core}}},'

    def spirv_enable(self, enable: Element) -> str | None:
        """None for what the audit's device never has."""
        audited = self.audited_extensions()
        if version := enable.get("version"):
            return f"VERSION({version[-1]})"
        if extension := enable.get("extension"):
            return f'EXTENSION("{extension}")' if extension in audited else None
        required = enable.get("requires", "").split(",")
        if not any(name in audited or name.startswith("VK_VERSION_") for name in required):
            return None
        if structure := enable.get("property"):
            is_core = required[0].startswith("VK_VERSION_")
            fields = f"{structure.removeprefix('VkPhysicalDevice')}, {enable.get('member')}"
            return f"PROPERTY({fields}, {enable.get('value')})" if is_core else None
        structure = self.resolve(enable.get("struct", ""))
        if structure == "VkPhysicalDeviceFeatures":
            structure += "2"
        index = self.features(structure).index(enable.get("feature", ""))
        return f"FEATURE({self.structure_type(structure)}, {index})"

    def spirv_rows(self) -> Iterator[str]:
        for entry in itertools.chain(
            self.root.iterfind("spirvextensions/*"), self.root.iterfind("spirvcapabilities/*")
        ):
            for enable in dict.fromkeys(filter(None, map(self.spirv_enable, entry))):
                yield f'{{"{entry.get("name")}", {enable}}},'

    def driver_rows(self) -> Iterator[str]:
        for driver in self.root.iterfind("enums[@name='VkDriverId']/enum[@value]"):
            name = driver.attrib["name"].removeprefix("VK_DRIVER_ID_")
            if not name.startswith("RESERVED_"):
                yield f'DRIVER({driver.attrib["value"]}, {name}, "{name.lower()}")'


def in_order(names: Iterable[str]) -> list[str]:
    """Each name once, sorted without regard to letter case."""
    return sorted(set(names), key=str.lower)


def strings(names: Iterable[str]) -> list[str]:
    row = " ".join(f'"{name}",' for name in in_order(names))
    return textwrap.wrap(row, 100)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    registry = Registry(ElementTree.parse(sys.argv[1]).getroot())
    tables: dict[str, Iterable[str]] = {
        # The structures that the layer may have to copy or look into.
        "vk/structures.inc": map(registry.row, registry.chained_structures()),
        # What the structures that live mode copies refer to.
        "vk/pointers.inc": registry.pointer_rows(),
        # What each device extension needs of the others.
        "vk/dependencies.inc": registry.dependency_rows(),
        # The extensions that the audit's device enables, with their structures of features.
        "audit/device/executor/extensions.inc": registry.audited_extension_rows(),
        # Each way in which that device may come to take a capability or extension of SPIR-V.
        "audit/device/spirv_enables.inc": registry.spirv_rows(),
        "config/identity/driver_ids.inc": registry.driver_rows(),
        "config/identity/vulkan_feature_names.inc": strings(registry.feature_names),
        "config/identity/vulkan_extension_names.inc": strings(registry.device_extensions),
    }
    heading = f"/* Generated by vk/generate_vulkan_tables.py from vk.xml {registry.version()}. */"
    wrapper = textwrap.TextWrapper(100, subsequent_indent="    ", break_long_words=False)
    for path, rows in tables.items():
        (ROOT / path).write_text("\n".join([heading, *map(wrapper.fill, rows)]) + "\n")


if __name__ == "__main__":
    main()
