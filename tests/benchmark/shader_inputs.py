"""What a shader needs in order to run, made from its reflection: data, and the other stage."""

import random
import re
import struct
from typing import Any

Item = dict[str, Any]

PARTNER = "benchmark_partner"
TILE = 768  # elements or vertices, after which the data repeat
ELEMENTS = 16384  # of a runtime-sized array
VERTEX_FRAME = 16  # pixels a side, with a triangle on each

# Vulkan's numbers, and those of enum runner_shape with the image's layers and depth.
DESCRIPTOR_TYPES = {"sampler": 0, "sampled_image": 2, "uniform_buffer": 6, "storage_buffer": 7}
TEXTURE_FORMATS = {"f32": 37, "u32": 41, "i32": 42}
DEPTH_FORMAT = 126
ATTRIBUTES = {"f32": ("float32x4", 109), "u32": ("uint32x4", 107), "i32": ("sint32x4", 108)}
SHAPES = {"2d": (0, 1, 1), "2d_array": (1, 4, 1), "3d": (4, 1, 4), "cube": (5, 6, 1)}


def scalar_of(name: str) -> str:
    return next(scalar for scalar in ATTRIBUTES if scalar in name)


def width_of(name: str) -> int:
    return int(name[3]) if name.startswith("vec") else 1


class Data:
    """Floats in a range, and integers from 1 to 3, to suit most counts, indices and factors."""

    def __init__(
        self, types: list[Item], floats: tuple[float, float] = (0.1, 1), seed: int = 1
    ) -> None:
        self.floats = floats
        self.types = {item["name"]: item for item in types}
        self.random = random.Random(seed)

    def scalar(self, name: str) -> bytes:
        if scalar_of(name) == "f32":
            return struct.pack("<f", self.random.uniform(*self.floats))
        return struct.pack("<I", self.random.randint(1, 3))

    def value(self, name: str) -> bytes:
        item = self.types[name]
        if "members" in item:
            data = b""
            for member in item["members"]:
                data = data.ljust(member["offset"], b"\0") + self.value(member["type"])
        elif "stride" in item:
            count, stride = item["count"] or ELEMENTS, item["stride"]
            parts = (self.value(item["element"]) for _ in range(min(count, TILE)))
            tile = b"".join(part.ljust(stride, b"\0") for part in parts)
            data = (tile * (count // TILE + 1))[: count * stride]
        else:
            data = self.scalar(name)
        return data.ljust(item["size"], b"\0")

    def vertices(self, inputs: list[Item]) -> bytes:
        return b"".join(self.scalar(i["type"]) for _ in range(TILE) for i in inputs for _ in "xyzw")

    def resource(self, binding: Item) -> tuple[Item, bytes]:
        """Its description for shader.c, and its contents."""
        item: Item = {"type": DESCRIPTOR_TYPES[binding["descriptor_type"]]}
        if "least_size" in binding:
            data = self.value(binding["type"])
            return item | {"size": len(data)}, data
        if "view_type" not in binding:
            return item | {"compares": int(binding.get("comparison", False))}, b""
        item |= dict(zip(("shape", "layers", "depth"), SHAPES[binding["view_type"]], strict=True))
        item["width"] = 64
        if binding.get("depth"):
            depths = (struct.pack("<f", self.random.uniform(0.1, 1)) for _ in range(TILE))
            return item | {"format": DEPTH_FORMAT}, b"".join(depths)
        low, high = (25, 255) if binding["sample_type"] == "f32" else (1, 3)
        texels = bytes(self.random.randint(low, high) for _ in range(4 * TILE))
        return item | {"format": TEXTURE_FORMATS[binding["sample_type"]]}, texels


def attributes(inputs: list[Item]) -> list[Item]:
    formats = [ATTRIBUTES[scalar_of(item["type"])] for item in inputs]
    return [
        {"location": item["location"], "format": name, "vk_format": number}
        for item, (name, number) in zip(inputs, formats, strict=True)
    ]


def varyings(items: list[Item]) -> str:
    members = "".join(
        f"@location({item['location']}) @interpolate({item['interpolation']}, {item['sampling']}) "
        f"v{item['location']}: {item['type']},\n"
        for item in items
    )
    return f"struct BenchmarkVaryings {{ @builtin(position) position: vec4f,\n{members}}}\n"


def with_vertex_stage(text: str, entry: Item) -> str:
    """One triangle covers the frame, and each input of the fragment shader varies across it."""
    values = "".join(
        f", {item['type']}((fract(vec4f(0.13, 0.37, 0.59, 0.83) * {item['location'] + 1}) * 0.5"
        f" + 0.1 + corner.xyyx * 0.15).{'xyzw'[: width_of(item['type'])]})"
        for item in entry["inputs"]
    )
    return f"""{text}
{varyings(entry["inputs"])}
@vertex fn {PARTNER}(@builtin(vertex_index) index: u32) -> BenchmarkVaryings {{
    let corner = vec2f(vec2(index & 1, index >> 1)) * 2;
    return BenchmarkVaryings(vec4(corner * 2 - 1, 0.5, 1){values});
}}
"""


def with_fragment_stage(text: str, entry: Item) -> str:
    """The first triangles each cover a pixel, which shows all their outputs. The others lie outside
    the frame, so they cost little beyond the vertex shader. The position becomes the depth."""
    builtins = {i["builtin"]: i["name"] for i in entry["builtin_inputs"] + entry["builtin_outputs"]}
    index, position = builtins.get("vertex_index", "benchmark_index"), builtins["position"]
    start = text.index("@vertex")
    end = text.index("\n}", start)
    function = re.sub(r"return (.*);", rf"return benchmark_place(\1, {index});", text[start:end])
    if "vertex_index" not in builtins:
        function = function.replace("(", f"(@builtin(vertex_index) {index}: u32, ", 1)
    result = re.findall(r"->\s*(\w+)", function)[0]
    total = "".join(
        f" + vec4f(vec{width}f(v.v{item['location']}){', 0' * (4 - width)})"
        for item in entry["outputs"]
        for width in [max(width_of(item["type"]), 2)]
    )
    return f"""{text[:start]}{function}{text[end:]}
fn benchmark_place(outputs: {result}, index: u32) -> {result} {{
    let pixel = vec2(index / 3 % {VERTEX_FRAME}, index / 3 / {VERTEX_FRAME});
    let corner = vec2f(pixel) + vec2f(vec2((index % 3) & 1, (index % 3) >> 1)) * 1.25;
    let sum = dot(outputs.{position}, vec4f(1));
    var placed = outputs;
    placed.{position} = vec4(corner * 2 / {VERTEX_FRAME} - 1, 0.5 + 0.4 * sum / (1 + abs(sum)), 1);
    return placed;
}}
{varyings(entry["outputs"])}
@fragment fn {PARTNER}(v: BenchmarkVaryings) -> @location(0) vec4f {{
    return v.position.zzzz{total};
}}
"""
