"""The reproducers of known faults: probe's compute shaders, and the fragment shaders here."""

import sys
from pathlib import Path

import support

sys.path.append(str(support.SOURCE / "cli/probe"))
from generate_faults import read_header, word  # noqa: E402

HERE = Path(__file__).resolve().parent
LAVAPIPE = {"debian": "22.3.6", "current": "26.2.3"}


class Reproducer:
    def __init__(self, source: Path) -> None:
        self.source = source
        self.name = source.stem
        self.header = read_header(source)
        self.expected = [word(text) for text in self.header["Expected"].split()]

    def is_seen_here(self) -> bool:
        """Whether this stack's lavapipe is known to have the fault."""
        return LAVAPIPE[str(support.STACK)] in self.header["Observed"]

    def may_hide(self) -> bool:
        """Whether the fault also depends on the processor or on the libraries in the process."""
        return "AVX2" in self.header["Observed"] or "libm" in self.header["Observed"]

    def build(self, folder: Path) -> list[object]:
        """Compiles it and returns the command that runs it."""
        command: list[object] = [support.BUILD / "tests/bin/run_spirv_without_libm"]
        if "Vertex" in self.header:
            vertex, *flags = self.header["Vertex"].split()
            command += ["--vertex", support.compile_glsl(HERE / vertex, folder / "v.spv", *flags)]
        module = support.compile_glsl(self.source, folder / f"{self.name}.spv")
        return [*command, "--outputs", len(self.expected), module, *self.header["Input"].split()]


def output_of(command: list[object], **variables: str) -> list[int] | None:
    """The words that the shader wrote, or None if the driver ended the process."""
    result = support.run(*command, env=variables, status=None)
    if result.returncode < 0:
        return None
    if result.returncode:
        raise AssertionError(result.stderr)
    return [int(text, 16) for text in result.stdout.split()]


def is_known_lavapipe() -> bool:
    """False on a distribution whose lavapipe is not the one that the faults were seen on."""
    return LAVAPIPE[str(support.STACK)] in support.run(support.SHADERMEND, "explain").stdout


ALL = {
    source.stem: Reproducer(source)
    for source in sorted([*support.SOURCE.glob("cli/probe/faults/*.comp"), *HERE.glob("*.frag")])
}
