"""Turns a case that draws into a job for draw.c or draw.cjs, and checks what they read back."""

import itertools
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from read import Case, Section

Json = dict[str, Any]

TOLERANCE = 0.01

# i(), u() and f() give their argument back, as a value that no compiler can know.
PRELUDE = """
fn i(x: i32) -> i32 { return x + i32(zero[0]); }
fn u(x: u32) -> u32 { return x + zero[0]; }
fn f(x: f32) -> f32 { return x + f32(zero[0]); }
fn corner(index: u32) -> vec2f { return array(vec2f(-1, 1), vec2f(-1, -3), vec2f(3, 1))[index]; }
@vertex fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(corner(index), 0.5, 1);
}
"""

ROWS = {
    "compute": "@compute @workgroup_size(1) fn rows() {{\n{body}\nresults = found;\n}}",
    "fragment": """var<private> p: vec2f;
@fragment fn rows(@builtin(position) position: vec4f) -> @location(0) vec4f {{
p = floor(position.xy);
{body}
if all(p == vec2()) {{ results = found; }}
return vec4();
}}""",
}

CHANNEL_CODES = {
    "8unorm": "B", "8snorm": "b", "8uint": "B", "8sint": "b",
    "16unorm": "H", "16snorm": "h", "16uint": "H", "16sint": "h", "16float": "e",
    "32uint": "I", "32sint": "i", "32float": "f",
}  # fmt: skip
SAMPLED_FORMATS = {"f32": "rgba32float", "i32": "rgba32sint", "u32": "rgba32uint"}
SAMPLE_TYPES = {"f32": "float", "i32": "sint", "u32": "uint"}


def texel_layout(texel_format: str) -> str:
    """One of the struct module's codes for each channel."""
    channels, encoding = re.split(r"(?<=[a-z])(?=\d)", texel_format)
    return CHANNEL_CODES[encoding] * (1 if channels == "depth" else len(channels))


def pack(layout: str, values: list[float]) -> bytes:
    numbers = [v if code in "ef" else int(v) for code, v in zip(layout, values, strict=False)]
    return struct.pack("<" + layout, *numbers)


def addresses(texture: Json) -> Iterator[list[float]]:
    """What each texel holds at first, which tells where it is."""
    for level in range(texture["levels"]):
        width, height, depth = (max(side >> level, 1) for side in texture["size"])
        for z, y, x in itertools.product(*map(range, (depth * texture["layers"], height, width))):
            if texture["sampleType"] == "depth":
                yield [2 * (10000 * level + 100 * z + 10 * y + x)]
            else:
                yield [x, y, z, level]


def fits(found: float, wanted: str) -> bool:
    """`wanted` is a number, LOW..HIGH, or several of them between bars."""
    ranges = (choice.split("..") for choice in wanted.split("|"))
    return any(float(r[0]) - TOLERANCE <= found <= float(r[-1]) + TOLERANCE for r in ranges)


@dataclass
class Check:
    label: str
    resource: str
    wanted: list[str]
    part: slice


class Drawing:
    def __init__(self, case: Case) -> None:
        self.source = PRELUDE
        self.resources: dict[str, Json] = {}
        self.steps: list[Json] = []
        self.checks: list[Check] = []
        self.add_buffer("zero", "u32", 1, "read")
        for section in case.sections:
            getattr(self, "on_" + section.heading)(section)
        if not self.checks:
            raise ValueError(f"{case.name} checks nothing")

    def job(self) -> Json:
        return {"source": self.source, "resources": [*self.resources.values()], "steps": self.steps}

    def faults(self, contents: list[list[int]]) -> Iterator[str]:
        """Judges the bytes that the resources hold after the job."""
        for check in self.checks:
            layout = "<" + self.resources[check.resource]["layout"]
            texels = struct.iter_unpack(layout, bytes(contents[self.binding(check.resource)]))
            found = [*itertools.chain(*texels)][check.part]
            if len(found) != len(check.wanted) or not all(map(fits, found, check.wanted)):
                shown = " ".join(f"{value:g}" for value in found)
                yield f"{check.label}\n        is  {shown}\n        not {' '.join(check.wanted)}"

    def binding(self, name: str) -> int:
        return [*self.resources].index(name)

    def declare(self, name: str, wgsl_type: str, resource: Json, space: str = "") -> None:
        self.resources[name] = resource
        self.source += f"@group(0) @binding({self.binding(name)}) var{space} {name}: {wgsl_type};\n"

    def add_buffer(self, name: str, element: str, count: int, access: str = "read_write") -> None:
        layout = "f" if element == "f32" else "I"
        buffer = {"kind": "buffer", "access": access, "layout": layout, "bytes": [0] * 4 * count}
        self.declare(name, f"array<{element}, {count}>", buffer, f"<storage, {access}>")

    def add_texture(self, name: str, wgsl_type: str, texel_format: str, section: Section) -> None:
        shape = re.search(r"(\dd|cube)(_array)?", wgsl_type)
        scalar = re.search(r"[iu]32(?=>)", wgsl_type)
        access = re.search(r",(\w+)>", wgsl_type)
        sample_type = SAMPLE_TYPES[scalar[0] if scalar else "f32"]
        layout = texel_layout(texel_format)
        texture: Json = {
            "kind": section.heading,
            "format": texel_format,
            "layout": layout,
            "texelSize": struct.calcsize(layout),
            "shape": shape[0].replace("_", "-") if shape else "2d",
            "size": [*map(int, section.words[-1].split("x")), 1, 1][:3],
            "sampleType": "depth" if "depth" in wgsl_type else sample_type,
            "access": access and access[1],
            "isExternal": wgsl_type == "texture_external",
            **{option: section.number(option, 1) for option in ("layers", "levels", "samples")},
        }
        texels = [*addresses(texture)]
        if section.heading == "target" or texture["access"] == "write":
            texels = [[texture["sampleType"] == "depth"] * 4] * len(texels)
        if texture["samples"] == 1:
            texture["bytes"] = [*b"".join(pack(layout, texel) for texel in texels)]
        self.declare(name, wgsl_type, texture)

    def on_given(self, section: Section) -> None:
        # In front, where `enable` must stand.
        self.source = "\n".join([*section.lines, self.source])

    def on_buffer(self, section: Section) -> None:
        name, element, count = section.words
        self.add_buffer(name, element, int(count))

    def on_sampler(self, section: Section) -> None:
        sampler = {"kind": "sampler", "filter": "nearest", "address": "clamp-to-edge"}
        wgsl_type = "sampler_comparison" if "compare" in section.options else "sampler"
        self.declare(section.words[0], wgsl_type, sampler | section.options)

    def on_texture(self, section: Section) -> None:
        name, wgsl_type, _ = section.words
        parameter = re.search(r"<(\w+)", wgsl_type)
        plain = "depth16unorm" if "depth" in wgsl_type else "rgba16float"
        texel_format = SAMPLED_FORMATS.get(parameter[1], parameter[1]) if parameter else plain
        self.add_texture(name, wgsl_type, texel_format, section)

    def on_target(self, section: Section) -> None:
        name, texel_format, _ = section.words
        shape = "multisampled_2d" if "samples" in section.options else "2d"
        scalar = {"uint": "u32", "sint": "i32"}.get(texel_format[-4:], "f32")
        kind = f"depth_{shape}" if "depth" in texel_format else f"{shape}<{scalar}>"
        self.add_texture(name, "texture_" + kind, texel_format, section)

    def on_dispatch(self, section: Section) -> None:
        self.steps.append({"compute": section.words[0], "targets": []})

    def on_draw(self, section: Section) -> None:
        formats = section.options["attributes"].split(",") if section.lines else []
        layouts = [texel_layout(name) for name in formats]
        offsets = [0, *itertools.accumulate(map(struct.calcsize, layouts))]
        vertices = (pack("".join(layouts), [*map(float, v.split())]) for v in section.lines)
        counts = {"vertices": 3, "instances": 1, "first_vertex": 0, "first_instance": 0}
        self.steps.append({
            "vertex": section.options.get("vertex", "cover"),
            "fragment": section.options.get("fragment", "main"),
            "topology": section.options.get("topology", "triangle-list"),
            "blend": section.options.get("blend"),
            "depths": [*map(float, section.options.get("depths", "0,1").split(","))],
            "targets": [self.binding(name) for name in section.words],
            "counts": [section.number(*count) for count in counts.items()],
            "attributes": [{"format": f, "offset": offsets[k]} for k, f in enumerate(formats)],
            "stride": offsets[-1],
            "bytes": [*b"".join(vertices)],
        })  # fmt: skip

    def on_expect(self, section: Section) -> None:
        self.checks.append(Check(section.words[0], section.words[0], section.values(), slice(None)))

    def on_rows(self, section: Section) -> None:
        body, count = [], 0
        for line in section.lines:
            expression, _, values = (part.strip() for part in line.partition("->"))
            wanted = values.split()
            if not wanted:
                body.append(line)
                continue
            size = len(wanted)
            vector = f"vec{size}f({expression})" if size > 1 else f"array(f32({expression}))"
            stores = "".join(f" found[{count + k}] = row[{k}];" for k in range(size))
            body.append(f"{{ let row = {vector};{stores} }}")
            self.checks.append(Check(expression, "results", wanted, slice(count, count + size)))
            count += size
        self.add_buffer("results", "f32", max(count, 1))
        body.insert(0, f"var found: array<f32, {max(count, 1)}>;")
        self.source += ROWS[section.words[0]].format(body="\n".join(body))
        if section.words[0] == "compute":
            self.on_dispatch(Section("dispatch", "rows"))
        else:
            self.on_target(Section("target", "quad rgba8unorm 2x2"))
            self.on_draw(Section("draw", "quad fragment=rows"))
