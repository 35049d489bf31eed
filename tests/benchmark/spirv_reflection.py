"""Reads a SPIR-V module's interface, as far as shader_inputs.py needs it for Unity's shaders."""

import struct
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path

from benchmark.shader_inputs import Item


class Op(IntEnum):
    NAME = 5
    ENTRY_POINT = 15
    TYPE_INT = 21
    TYPE_FLOAT = 22
    TYPE_VECTOR = 23
    TYPE_MATRIX = 24
    TYPE_IMAGE = 25
    TYPE_SAMPLER = 26
    TYPE_SAMPLED_IMAGE = 27
    TYPE_ARRAY = 28
    TYPE_STRUCT = 30
    TYPE_POINTER = 32
    CONSTANT = 43
    VARIABLE = 59
    LOAD = 61
    DECORATE = 71
    MEMBER_DECORATE = 72
    SAMPLED_IMAGE = 86


BLOCK, ARRAY_STRIDE, LOCATION, BINDING, DESCRIPTOR_SET, OFFSET = 2, 6, 30, 33, 34, 35
INPUT = 1
FRAGMENT = 4
COLUMN_STRIDE = 16  # of std140
VIEW_TYPES = {(1, 0): "2d", (1, 1): "2d_array", (2, 0): "3d", (3, 0): "cube"}  # by Dim and Arrayed


def instructions(path: Path) -> Iterator[tuple[int, tuple[int, ...]]]:
    data = path.read_bytes()
    words, at = struct.unpack(f"<{len(data) // 4}I", data), 5
    while at < len(words):
        end = at + (words[at] >> 16)
        yield words[at] & 0xFFFF, words[at + 1 : end]
        at = end


def string(words: tuple[int, ...]) -> str:
    return struct.pack(f"<{len(words)}I", *words).partition(b"\0")[0].decode()


class Module:
    def __init__(self, path: Path) -> None:
        self.names: dict[int, str] = {}
        self.decorations: dict[tuple[int, ...], int] = {}  # by id, member if any, and decoration
        self.definitions: dict[int, tuple[int, ...]] = {}  # the opcode, and all but the result
        self.compared: set[int] = set()  # the loaded images and samplers of depth comparisons
        self.types: dict[str, Item] = {}
        for op, operands in instructions(path):
            if op == Op.NAME:
                self.names[operands[0]] = string(operands[1:])
            elif op == Op.ENTRY_POINT:
                self.model, self.entry = operands[0], string(operands[2:])
            elif op in (Op.DECORATE, Op.MEMBER_DECORATE):
                self.decorations[operands[: 2 if op == Op.DECORATE else 3]] = operands[-1]
            elif Op.TYPE_INT <= op <= Op.TYPE_POINTER:
                self.definitions[operands[0]] = (op, *operands[1:])
            elif op in (Op.CONSTANT, Op.VARIABLE, Op.LOAD):
                self.definitions[operands[1]] = (op, operands[0], *operands[2:])
            elif op == Op.SAMPLED_IMAGE and self.is_depth(operands[0]):
                self.compared |= set(operands[2:])

    def is_depth(self, sampled_image: int) -> bool:
        return self.definitions[self.definitions[sampled_image][1]][3] == 1

    def decorated(self, decoration: int) -> list[int]:
        return [key[0] for key in self.decorations if key[1:] == (decoration,)]

    def pointee(self, variable: int) -> int:
        return self.definitions[self.definitions[variable][1]][2]

    def sequence(self, name: str, element: str, count: int, stride: int) -> Item:
        size = count * stride
        return {"name": name, "element": element, "count": count, "stride": stride, "size": size}

    def describe_type(self, number: int) -> Item:
        match self.definitions[number]:
            case (Op.TYPE_FLOAT, 32):
                return {"name": "f32", "size": 4}
            case (Op.TYPE_INT, 32, signed):
                return {"name": "i32" if signed else "u32", "size": 4}
            case (Op.TYPE_VECTOR, component, count):
                scalar = self.type_name(component)
                return self.sequence(f"vec{count}<{scalar}>", scalar, count, 4)
            case (Op.TYPE_MATRIX, column, count):
                return self.sequence(str(number), self.type_name(column), count, COLUMN_STRIDE)
            case (Op.TYPE_ARRAY, element, length):
                count, stride = self.definitions[length][2], self.decorations[number, ARRAY_STRIDE]
                return self.sequence(str(number), self.type_name(element), count, stride)
            case (Op.TYPE_STRUCT, *types):
                members: list[Item] = [
                    {"type": self.type_name(member), "offset": self.decorations[number, i, OFFSET]}
                    for i, member in enumerate(types)
                ]
                size = members[-1]["offset"] + self.types[members[-1]["type"]]["size"]
                return {"name": str(number), "members": members, "size": size}
        raise NotImplementedError(f"the type %{number}")

    def type_name(self, number: int) -> str:
        item = self.describe_type(number)
        self.types[item["name"]] = item
        return str(item["name"])

    def describe_resource(self, variable: int) -> Item:
        pointee = self.pointee(variable)
        compared = any(self.definitions[load][2] == variable for load in self.compared)
        match self.definitions[pointee]:
            case (Op.TYPE_SAMPLER,):
                return {"descriptor_type": "sampler", "comparison": compared}
            case (Op.TYPE_IMAGE, scalar, dim, _, arrayed, 0, 1, _):
                return {
                    "descriptor_type": "sampled_image",
                    "view_type": VIEW_TYPES[dim, arrayed],
                    "sample_type": self.type_name(scalar),
                    "depth": compared,
                }
            case (Op.TYPE_STRUCT, *_) if (pointee, BLOCK) in self.decorations:
                name = self.type_name(pointee)
                size = self.types[name]["size"]
                return {"descriptor_type": "uniform_buffer", "type": name, "least_size": size}
        raise NotImplementedError(f"the resource %{variable}")

    def place(self, variable: int) -> Item:
        decorations = {"set": DESCRIPTOR_SET, "binding": BINDING}
        return {key: self.decorations[variable, value] for key, value in decorations.items()}

    def describe_input(self, variable: int) -> Item:
        name = self.type_name(self.pointee(variable))
        smooth = "f32" in name
        return {
            "location": self.decorations[variable, LOCATION],
            "type": name,
            "interpolation": "perspective" if smooth else "flat",
            "sampling": "center" if smooth else "first",
        }

    def reflect(self) -> Item:
        """In the form of `shadermend reflect`."""
        if self.model != FRAGMENT:
            raise NotImplementedError("a stage other than the fragment stage")
        inputs = [v for v in self.decorated(LOCATION) if self.definitions[v][2] == INPUT]
        entry = {
            "name": self.entry,
            "stage": "fragment",
            "inputs": [self.describe_input(variable) for variable in inputs],
            "bindings": [
                {"name": str(variable)} | self.place(variable) | self.describe_resource(variable)
                for variable in self.decorated(BINDING)
            ],
        }
        return {"entry_points": [entry], "types": list(self.types.values())}
