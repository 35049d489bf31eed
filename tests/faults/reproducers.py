"""The reproducers of known faults: probe's compute shaders, and the fragment shaders here."""

import functools
import sys
from pathlib import Path

import support

sys.path.append(str(support.SOURCE / "cli/commands/probe"))
from generate_faults import compile_file, read_header, word  # noqa: E402

HERE = Path(__file__).resolve().parent

# How the reproducers' headers and `shadermend explain` name the drivers that they were seen on.
DRIVERS = {
    "22.3.6": "driver mesa_llvmpipe, version 22.3.6",
    "26.2.3": "driver mesa_llvmpipe, version 26.2.3",
    "SwiftShader": "driver google_swiftshader",
    "NVIDIA 580": "driver nvidia_proprietary, version 580.",
}


@functools.cache
def driver() -> str:
    """The driver in use. The program skips on one whose faults are not known."""
    description = support.run(support.SHADERMEND, "explain", status=None).stdout
    for name, text in DRIVERS.items():
        if text in description:
            return name
    support.skip("the faults of this driver are not known")


class Reproducer:
    def __init__(self, source: Path) -> None:
        self.source = source
        self.name = source.stem
        self.header = read_header(source)
        self.expected = [word(text) for text in self.header["Expected"].split()]

    def is_seen_here(self) -> bool:
        return driver() in self.header["Observed"]

    def is_in_probe(self) -> bool:
        return self.source.parent != HERE

    def is_cured_by_default(self) -> bool:
        return self.header["Kind"] == "violation" and self.header.get("Rule") != "off"

    def may_hide(self) -> bool:
        """Whether the fault also depends on the processor or on the libraries in the process."""
        return any(cause in self.header["Observed"] for cause in ("AVX2", "F16C", "libm"))

    def build(self, folder: Path) -> list[object]:
        """Compiles it and returns the command that runs it."""
        command: list[object] = [support.BUILD / "tests/bin/run_spirv_without_libm"]
        if "Vertex" in self.header:
            vertex, *flags = self.header["Vertex"].split()
            command += ["--vertex", support.compile_glsl(HERE / vertex, folder / "v.spv", *flags)]
        module = compile_file(self.source, folder / f"{self.name}.spv")
        return [*command, "--outputs", len(self.expected), module, *self.header["Input"].split()]


def output_of(command: list[object], **variables: str) -> list[int] | None:
    """The words that the shader wrote, or None if the driver ended the process."""
    result = support.run(*command, env=variables, status=None)
    if result.returncode < 0:
        return None
    if result.returncode:
        raise AssertionError(result.stderr)
    return [int(text, 16) for text in result.stdout.split()]


SOURCES = [*support.SOURCE.glob("cli/commands/probe/faults/*"), *HERE.glob("*.frag")]
ALL = {source.stem: Reproducer(source) for source in sorted(SOURCES)}
