"""What a reflection, a module's decorations, SPIRV-Reflect and SPIRV-Cross say of one entry point.

Each gives facts: {("0.1", 2, "offset"): 16} says that member 2 of the block at set 0, binding 1
lies at byte 16. A path leads through members, and passes over arrays.
"""

import json
import re
import struct
from collections import defaultdict
from pathlib import Path
from typing import Any

import support

Key = tuple[object, ...]
Facts = dict[Key, object]
Json = dict[str, Any]

# Vulkan, "Capabilities".
CAPABILITY_FEATURES = {
    2: "geometryShader",
    9: "shaderFloat16",
    32: "shaderClipDistance",
    35: "sampleRateShading",
    45: "imageCubeArray",
    55: "shaderStorageImageReadWithoutFormat",
    56: "shaderStorageImageWriteWithoutFormat",
    61: "VK_SUBGROUP_FEATURE_BASIC_BIT",
    62: "VK_SUBGROUP_FEATURE_VOTE_BIT",
    63: "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT",
    64: "VK_SUBGROUP_FEATURE_BALLOT_BIT",
    65: "VK_SUBGROUP_FEATURE_SHUFFLE_BIT",
    66: "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT",
    68: "VK_SUBGROUP_FEATURE_QUAD_BIT",
    4433: "storageBuffer16BitAccess",
    4434: "uniformAndStorageBuffer16BitAccess",
    4435: "storagePushConstant16",
    4436: "storageInputOutput16",
    5379: "shaderDemoteToHelperInvocation",
    6019: "shaderIntegerDotProduct",
}

# The VkFormat of each Image Format, from Unknown, which stands for bgra8unorm. Vulkan,
# "Compatibility Between SPIR-V Image Formats and Vulkan Formats".
VK_FORMATS = [44, 109, 97, 100, 37, 38, 103, 83, 122, 76, 91, 64, 77, 16, 70, 9, 92, 78, 17, 71]
VK_FORMATS += [10, 108, 96, 42, 99, 102, 82, 21, 75, 14, 107, 95, 41, 98, 68, 101, 81, 20, 74, 13]

BUILTINS = {
    0: "position",
    3: "clip_distances",
    7: "primitive_index",
    15: "position",
    17: "front_facing",
    18: "sample_index",
    20: "sample_mask",
    22: "frag_depth",
    24: "num_workgroups",
    26: "workgroup_id",
    27: "local_invocation_id",
    28: "global_invocation_id",
    29: "local_invocation_index",
    36: "subgroup_size",
    38: "num_subgroups",
    40: "subgroup_id",
    41: "subgroup_invocation_id",
    42: "vertex_index",
    43: "instance_index",
}

STAGES = {0: "vertex", 4: "fragment", 5: "compute"}


def view_type(dimension: int, is_arrayed: int) -> str:
    return ["1d", "2d", "3d", "cube"][dimension] + "_array" * is_arrayed


# --- Ours ---


def add_layout(facts: Facts, types: Json, path: Key, name: str) -> None:
    laid_out, depth = types[name], 0
    while laid_out["kind"] == "array":
        facts[*path, "count", depth] = laid_out["count"]
        facts[*path, "stride", depth] = laid_out["stride"]
        laid_out, depth = types[laid_out["element"]], depth + 1
    if laid_out["kind"] == "matrix":
        facts[*path, "matrix stride"] = laid_out["stride"]
    if laid_out["kind"] != "structure":
        facts[*path, "type"] = re.sub(r"atomic<(.*)>", r"\1", laid_out["name"])
    for index, member in enumerate(laid_out.get("members", [])):
        facts[*path, index, "offset"] = member["offset"]
        add_layout(facts, types, (*path, index), member["type"])


def add_block(facts: Facts, types: Json, block: str, name: str, is_uniform: bool = False) -> None:
    """All but a structure with a runtime-sized array is the one member of its block."""
    laid_out = types[name]
    if laid_out["kind"] == "structure" and laid_out.get("runtime_sized"):
        add_layout(facts, types, (block,), name)
        return
    facts[block, 0, "offset"] = 0
    if laid_out["kind"] == "buffer":
        stride, element = (16, "vec4<u32>") if is_uniform else (4, "u32")
        facts[block, 0, "count", 0] = (laid_out["size"] + stride - 1) // stride
        facts[block, 0, "stride", 0] = stride
        facts[block, 0, "type"] = element
    else:
        add_layout(facts, types, (block, 0), name)


def of_reflection(reflection: Json, entry: Json) -> Facts:
    types = {each["name"]: each for each in reflection["types"]}
    facts: Facts = {("entry", "stage"): entry["stage"]}
    if "workgroup_size" in entry:
        facts["entry", "workgroup_size"] = entry["workgroup_size"]
    for binding in entry["bindings"]:
        at = f"{binding['set']}.{binding['binding']}"
        for key in ["descriptor_type", "view_type", "sample_type", "depth", "multisampled"]:
            if key in binding:
                facts[at, key] = binding[key]
        if "vk_format" in binding:
            facts[at, "vk_format"] = binding["vk_format"]
        if binding["descriptor_type"].startswith("storage"):
            facts[at, "access"] = binding["access"]
        if "least_size" in binding:
            add_block(
                facts, types, at, binding["type"], binding["descriptor_type"] == "uniform_buffer"
            )
    if "immediate" in entry:
        add_block(facts, types, "immediate", entry["immediate"]["type"])
    for side in ["inputs", "outputs"]:
        for variable in entry[side]:
            path = (side, variable["location"], variable.get("blend_source", 0))
            facts[*path, "type"] = variable["type"]
            facts[*path, "interpolation"] = variable.get("interpolation", "perspective")
            sampling = variable.get("sampling")
            facts[*path, "sampling"] = sampling if sampling in ["centroid", "sample"] else None
        for variable in entry[f"builtin_{side}"]:
            facts[side, variable["builtin"], "invariant"] = variable.get("invariant", False) and (
                side == "outputs"
            )
    return facts


# --- The module's own decorations. The numbers are those of the SPIR-V specification. ---


class Module:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        words = struct.unpack(f"<{len(data) // 4}I", data)
        self.by_opcode: dict[int, list[tuple[int, ...]]] = defaultdict(list)
        self.types: dict[int, tuple[int, ...]] = {}
        at = 5
        while at < len(words) and words[at] & 0xFFFF != 54:  # OpFunction
            opcode, operands = words[at] & 0xFFFF, words[at + 1 : at + (words[at] >> 16)]
            self.by_opcode[opcode].append(operands)
            if 19 <= opcode <= 32:
                self.types[operands[0]] = (opcode, *operands[1:])
            at += 1 + len(operands)

        self.constants = {result: value for _, result, value in self.by_opcode[43]}
        self.decorations: dict[object, dict[int, int]] = defaultdict(dict)
        for target, decoration, *value in self.by_opcode[71]:
            self.decorations[target][decoration] = value[0] if value else 1
        for target, member, decoration, *value in self.by_opcode[72]:
            self.decorations[target, member][decoration] = value[0] if value else 1

    def features(self) -> set[str]:
        capabilities = {operands[0] for operands in self.by_opcode[17]}
        return {name for number, name in CAPABILITY_FEATURES.items() if number in capabilities}

    def type_name(self, type_id: int) -> str:
        opcode, first, *rest = self.types[type_id]
        if opcode == 21:
            return f"{'ui'[rest[0]]}{first}"
        if opcode == 22:
            return f"f{first}"
        if opcode == 23:
            return f"vec{rest[0]}<{self.type_name(first)}>"
        return f"mat{rest[0]}x{self.type_name(first)[3:]}"

    def add_layout(self, facts: Facts, path: Key, type_id: int) -> None:
        depth = 0
        while self.types[type_id][0] in [28, 29]:
            _, element, *length = self.types[type_id]
            facts[*path, "count", depth] = self.constants[length[0]] if length else 0
            facts[*path, "stride", depth] = self.decorations[type_id][6]
            type_id, depth = element, depth + 1
        if self.types[type_id][0] != 30:
            facts[*path, "type"] = self.type_name(type_id)
            return
        for index, member in enumerate(self.types[type_id][1:]):
            decorations = self.decorations[type_id, index]
            facts[*path, index, "offset"] = decorations[35]
            if 7 in decorations:
                facts[*path, index, "matrix stride"] = decorations[7]
            self.add_layout(facts, (*path, index), member)

    def add_resource(self, facts: Facts, has: dict[int, int], storage: int, type_id: int) -> None:
        at, (opcode, *operands) = f"{has[34]}.{has[33]}", self.types[type_id]
        if opcode == 30:
            kind = "storage_buffer" if storage == 12 else "uniform_buffer"
            self.add_layout(facts, (at,), type_id)
        elif opcode == 25:
            texel, dimension, depth, is_arrayed, is_multisampled, sampled, image_format = operands
            kind = "sampled_image" if sampled == 1 else "storage_image"
            facts[at, "view_type"] = view_type(dimension, is_arrayed)
            facts[at, "sample_type"] = self.type_name(texel)
            facts[at, "depth"] = depth == 1
            facts[at, "multisampled"] = is_multisampled == 1
            if sampled == 2:
                facts[at, "vk_format"] = VK_FORMATS[image_format]
        else:
            kind = "sampler"
        facts[at, "descriptor_type"] = kind
        if kind.startswith("storage"):
            facts[at, "access"] = "read" if 24 in has else "write" if 25 in has else "read_write"

    def add_stage_variable(
        self, facts: Facts, has: dict[int, int], side: str, type_id: int
    ) -> None:
        if 30 in has:
            path = (side, has[30], has.get(32, 0))
            facts[*path, "type"] = self.type_name(type_id)
            facts[*path, "interpolation"] = (
                "flat" if 14 in has else "linear" if 13 in has else "perspective"
            )
            facts[*path, "sampling"] = "centroid" if 16 in has else "sample" if 17 in has else None
        elif has[11] != 1:  # PointSize, which WGSL lacks
            facts[side, BUILTINS[has[11]], "invariant"] = 18 in has

    def facts(self) -> Facts:
        facts: Facts = {("entry", "stage"): STAGES[self.by_opcode[15][0][0]]}
        for _, mode, *values in self.by_opcode[16]:
            if mode == 17:
                facts["entry", "workgroup_size"] = values
        for pointer, variable, storage, *_ in self.by_opcode[59]:
            has, type_id = self.decorations[variable], self.types[pointer][2]
            if 33 in has:
                self.add_resource(facts, has, storage, type_id)
            elif storage == 9:
                self.add_layout(facts, ("immediate",), type_id)
            elif storage in [1, 3]:
                self.add_stage_variable(facts, has, ["inputs", "outputs"][storage > 1], type_id)
        return facts


# --- SPIRV-Reflect ---

DESCRIPTOR_TYPE = re.compile(r"descriptor_type: \d+ # VK_DESCRIPTOR_TYPE_(\w+)")


def of_spirv_reflect(module: Path) -> Facts:
    """Its YAML has one item for each block variable, binding and interface variable."""
    lists, _, summary = support.run("spirv-reflect", "-y", module).stdout.partition("\nmodule:")
    items = dict(re.findall(r"^  - &(\w+)\n((?:    .*\n)+)", lists + "\n", re.MULTILINE))

    def number(text: str, key: str) -> int:
        return int(re.findall(rf"\b{key}: (\w+)", text)[0], 0)

    def add_members(path: Key, block: str) -> None:
        for index, name in enumerate(re.findall(r"- \*(bv\d+)", items[block])):
            member, at = items[name], (*path, index)
            matrix, array = (re.findall(rf"{key}: .*", member)[0] for key in ["matrix", "array"])
            facts[*at, "offset"] = number(member, "offset")
            if number(matrix, "column_count") and number(matrix, "stride"):
                facts[*at, "matrix stride"] = number(matrix, "stride")
            if number(array, "dims_count") == 1 and number(array, "stride"):
                facts[*at, "stride", 0] = number(array, "stride")
            add_members(at, name)

    facts: Facts = {("entry", "stage"): STAGES[number(summary, "spirv_execution_model")]}
    for name, item in items.items():
        if name.startswith("db"):
            at = f"{number(item, 'set')}.{number(item, 'binding')}"
            facts[at, "descriptor_type"] = kind = DESCRIPTOR_TYPE.findall(item)[0].lower()
            if kind.endswith("buffer"):
                add_members((at,), re.findall(r"block: \*(\w+)", item)[0])
            elif kind.endswith("image"):
                facts[at, "view_type"] = view_type(number(item, "dim"), number(item, "arrayed"))
                facts[at, "depth"] = number(item, "depth") == 1
                facts[at, "multisampled"] = number(item, "ms") == 1
            if kind == "storage_image":
                facts[at, "vk_format"] = VK_FORMATS[number(item, "image_format")]
        elif name.startswith("iv") and "BUILT_IN" not in item:
            side = "inputs" if number(item, "storage_class") == 1 else "outputs"
            facts[side, number(item, "location"), 0, "interpolation"] = (
                "flat" if "FLAT" in item else "linear" if "NOPERSPECTIVE" in item else "perspective"
            )
    for block in re.findall(r"push_constants:\n +- \*(\w+)", summary):
        add_members(("immediate",), block)
    return facts


# --- SPIRV-Cross ---

CROSS_DESCRIPTORS = {
    "ubos": "uniform_buffer",
    "ssbos": "storage_buffer",
    "images": "storage_image",
    "separate_images": "sampled_image",
    "separate_samplers": "sampler",
}


def of_spirv_cross(module: Path) -> Facts:
    said = json.loads(support.run("spirv-cross", module, "--reflect").stdout)
    facts: Facts = {}

    def add_members(path: Key, name: str) -> None:
        for index, member in enumerate(said.get("types", {}).get(name, {}).get("members", [])):
            facts[*path, index, "offset"] = member["offset"]
            if "array_stride" in member:
                facts[*path, index, "stride", 0] = member["array_stride"]
                facts[*path, index, "count", 0] = member["array"][-1]
            if "matrix_stride" in member:
                facts[*path, index, "matrix stride"] = member["matrix_stride"]
            add_members((*path, index), member["type"])

    for key, kind in CROSS_DESCRIPTORS.items():
        for resource in said.get(key, []):
            at = f"{resource['set']}.{resource['binding']}"
            facts[at, "descriptor_type"] = kind
            add_members((at,), resource["type"])
    for block in said.get("push_constants", []):
        add_members(("immediate",), block["type"])
    if "workgroup_size" in said["entryPoints"][0]:
        facts["entry", "workgroup_size"] = said["entryPoints"][0]["workgroup_size"]
    return facts
