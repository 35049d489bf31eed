"""SPIR-V modules that are large in one way each. All hold work for many passes."""

import struct
from array import array
from collections.abc import Callable
from enum import IntEnum

Op = IntEnum(
    "Op",
    {
        "Name": 5, "ExtInstImport": 11, "ExtInst": 12, "MemoryModel": 14, "EntryPoint": 15,
        "ExecutionMode": 16, "Capability": 17, "TypeVoid": 19, "TypeBool": 20, "TypeInt": 21,
        "TypeFloat": 22, "TypeVector": 23, "TypeArray": 28, "TypeStruct": 30, "TypePointer": 32,
        "TypeFunction": 33, "Constant": 43, "ConstantComposite": 44, "Function": 54,
        "FunctionEnd": 56, "FunctionCall": 57, "Variable": 59, "Load": 61, "Store": 62,
        "AccessChain": 65, "Decorate": 71, "MemberDecorate": 72, "CompositeConstruct": 80,
        "CompositeExtract": 81, "FNegate": 127, "IAdd": 128, "FAdd": 129, "FSub": 131, "FMul": 133,
        "SDiv": 135, "Dot": 148, "FOrdLessThan": 184, "Phi": 245, "SelectionMerge": 247,
        "Label": 248, "Branch": 249, "BranchConditional": 250, "Return": 253,
    },
)  # fmt: skip
MAGIC, VERSION_1_3, SHADER, LOGICAL, GLSL450, GLSL_ABS = 0x07230203, 0x10300, 1, 0, 1, 4
VERTEX, FRAGMENT, COMPUTE = 0, 4, 5
ORIGIN_UPPER_LEFT, LOCAL_SIZE = 7, 17
INPUT, OUTPUT, PRIVATE, FUNCTION = 1, 3, 6, 7
RELAXED_PRECISION, LOCATION, OFFSET = 0, 30, 35


def string(text: str) -> array:  # type: ignore[type-arg]
    return array("I", text.encode().ljust(len(text) // 4 * 4 + 4, b"\0"))


class Module:
    def __init__(self) -> None:
        self.bound = 1
        self.sections = {
            name: array("I") for name in ("head", "entries", "modes", "notes", "globals", "code")
        }
        self.add("head", Op.Capability, SHADER)
        self.glsl = self.declare("head", Op.ExtInstImport, *string("GLSL.std.450"))
        self.add("head", Op.MemoryModel, LOGICAL, GLSL450)
        self.void, self.bool = self.type(Op.TypeVoid), self.type(Op.TypeBool)
        self.int, self.float = self.type(Op.TypeInt, 32, 1), self.type(Op.TypeFloat, 32)
        self.vector = self.type(Op.TypeVector, self.float, 4)
        self.signature = self.type(Op.TypeFunction, self.void)
        self.local = self.type(Op.TypePointer, FUNCTION, self.float)
        self.output = self.type(Op.TypePointer, OUTPUT, self.float)
        self.seven = self.value("globals", Op.Constant, self.int, 7)
        self.half = self.value("globals", Op.Constant, self.float, 0x3F000000)

    def new_id(self) -> int:
        self.bound += 1
        return self.bound - 1

    def add(self, section: str, op: int, *words: int) -> None:
        self.sections[section].extend(((len(words) + 1) << 16 | op, *words))

    def declare(self, section: str, op: int, *words: int) -> int:
        self.add(section, op, result := self.new_id(), *words)
        return result

    def value(self, section: str, op: int, kind: int, *words: int) -> int:
        self.add(section, op, kind, result := self.new_id(), *words)
        return result

    def type(self, op: int, *words: int) -> int:
        return self.declare("globals", op, *words)

    def begin_function(self) -> tuple[int, int]:
        """The function, and its one variable."""
        function = self.value("code", Op.Function, self.void, 0, self.signature)
        self.declare("code", Op.Label)
        return function, self.value("code", Op.Variable, self.local, FUNCTION)

    def end_function(self) -> None:
        self.add("code", Op.Return)
        self.add("code", Op.FunctionEnd)

    def compute(self, variable: int) -> int:
        """Twelve instructions, of which `safe` rewrites one."""
        x = y = self.value("code", Op.Load, self.float, variable)
        for op in (Op.FMul, Op.FAdd, Op.FSub) * 3:
            y = self.value("code", op, self.float, x, y)
        self.add("code", Op.Store, variable, y := self.value("code", Op.FNegate, self.float, y))
        return y

    def small_function(self) -> int:
        function, variable = self.begin_function()
        self.compute(variable)
        self.end_function()
        return function

    def entry_point(self, model: int, function: int, *variables: int) -> None:
        self.add("entries", Op.EntryPoint, model, function, *string(f"f{function}"), *variables)
        if model == COMPUTE:
            self.add("modes", Op.ExecutionMode, function, LOCAL_SIZE, 1, 1, 1)
        elif model == FRAGMENT:
            self.add("modes", Op.ExecutionMode, function, ORIGIN_UPPER_LEFT)

    def is_below(self, size: int) -> bool:
        return 4 * sum(map(len, self.sections.values())) < size

    def encode(self) -> bytes:
        header = struct.pack("5I", MAGIC, VERSION_1_3, 0, self.bound, 0)
        return header + b"".join(section.tobytes() for section in self.sections.values())


def one_block(m: Module, size: int) -> None:
    function, variable = m.begin_function()
    while m.is_below(size):
        m.compute(variable)
    m.end_function()
    m.entry_point(FRAGMENT, function)


def blocks(m: Module, size: int) -> None:
    function, variable = m.begin_function()
    while m.is_below(size):
        test = m.value("code", Op.FOrdLessThan, m.bool, m.compute(variable), m.half)
        taken, merge = m.new_id(), m.new_id()
        m.add("code", Op.SelectionMerge, merge, 0)
        m.add("code", Op.BranchConditional, test, taken, merge)
        m.add("code", Op.Label, taken)
        m.compute(variable)
        m.add("code", Op.Branch, merge)
        m.add("code", Op.Label, merge)
    m.end_function()
    m.entry_point(FRAGMENT, function)


def functions(m: Module, size: int) -> None:
    callees: list[int] = []
    while m.is_below(size - 16 * len(callees)):
        callees.append(m.small_function())
    function, _ = m.begin_function()
    for callee in callees:
        m.value("code", Op.FunctionCall, m.void, callee)
    m.end_function()
    m.entry_point(FRAGMENT, function)


def types(m: Module, size: int) -> None:
    while m.is_below(size):
        length = m.value("globals", Op.Constant, m.int, m.bound)
        structure = m.type(Op.TypeStruct, m.type(Op.TypeArray, m.float, length), m.int, m.vector)
        m.type(Op.TypePointer, PRIVATE, structure)
    m.entry_point(FRAGMENT, m.small_function())


def constants(m: Module, size: int) -> None:
    while m.is_below(size):
        parts = [m.value("globals", Op.Constant, m.float, 0x3F000000 + m.bound) for _ in range(4)]
        m.value("globals", Op.ConstantComposite, m.vector, *parts)
    m.entry_point(FRAGMENT, m.small_function())


def decorations(m: Module, size: int) -> None:
    function, variable = m.begin_function()
    while m.is_below(size):
        m.add("notes", Op.Decorate, m.compute(variable), RELAXED_PRECISION)
        structure = m.type(Op.TypeStruct, *[m.float] * 32)
        for member in range(32):
            m.add("notes", Op.MemberDecorate, structure, member, OFFSET, 4 * member)
    m.end_function()
    m.entry_point(FRAGMENT, function)


def entry_points(m: Module, size: int) -> None:
    while m.is_below(size):
        for model in VERTEX, FRAGMENT:
            output = m.value("globals", Op.Variable, m.output, OUTPUT)
            m.add("notes", Op.Decorate, output, LOCATION, 0)
            function, variable = m.begin_function()
            m.add("code", Op.Store, output, m.compute(variable))
            m.end_function()
            m.entry_point(model, function, output)
        m.entry_point(COMPUTE, m.small_function())


SHAPES = {
    "one block": one_block,
    "one function of many blocks": blocks,
    "functions": functions,
    "types": types,
    "constants": constants,
    "decorations": decorations,
    "entry points": entry_points,
}


def generate(shape: Callable[[Module, int], None], size: int) -> bytes:
    module = Module()
    shape(module, size)
    return module.encode()
