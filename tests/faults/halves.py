"""Every 16-bit float through every-half-widened.comp, judged by Python's own conversions."""

import math
import struct
from pathlib import Path

import support

COUNT = 65536
RESULTS = struct.Struct("<4f2e")
LEAST_NORMAL = 2.0**-14
LEAST_OVERFLOW = 65520


def arguments(folder: Path) -> list[object]:
    """For run_spirv."""
    source = Path(__file__).with_name("every-half-widened.comp")
    module = support.compile_glsl(source, folder / "every-half.spv")
    words = [half + 1 << 16 | half for half in range(0, COUNT, 2)]
    return ["--groups", COUNT // 64, "--outputs", COUNT * RESULTS.size // 4, module, *words]


def narrowed(value: float) -> float:
    if abs(value) >= LEAST_OVERFLOW:
        return math.copysign(math.inf, value)
    return float(struct.unpack("<e", struct.pack("<e", value))[0])


def mistakes(output: str) -> list[str]:
    """The first few. As text, NaNs are equal and the zeros are not."""
    data = b"".join(struct.pack("<I", int(word, 16)) for word in output.split())
    found = []
    for bits, results in zip(range(COUNT), RESULTS.iter_unpack(data), strict=True):
        (x,) = struct.unpack("<e", struct.pack("<H", bits))
        # OpQuantizeToF16 gives either zero for a denormal.
        quantized = results[3] if results[3] == 0 and abs(x) < LEAST_NORMAL else x
        expected = x, x, x, quantized, narrowed(x * 1.5), narrowed(x * 0.3125)
        if str(results) != str(expected):
            found.append(f"{bits:#06x} gives {results}, not {expected}")
    return found[:5]
