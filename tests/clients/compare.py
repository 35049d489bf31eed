"""Runs real Vulkan programs without and with the layer, and compares what they give.

scripts/clients installs them and calls this. Exits 1 if a client fails its own check or if the
layer never saw its shaders. So does a result that differs, without --allow-changes.

Precise passes round differently, so `safe` changes some checksums. These are the same again with
--skip no-contraction: llama.cpp's gelu and, on `current`, two of its quantized products and the
frame of vkd3d-gears. These also need split-fma and sincos-polynomial skipped: libplacebo's frames,
TensorFlow.js's fft, sin and erf, one length in wgpu and Dawn on `current`, and VkFFT's transforms.

With the default passes, only `float-negate-bits` changes one: VkFFT's transform of 105 points on
`debian`, within VkFFT's tolerance.
"""

import argparse
import difflib
import hashlib
import os
import re
import shlex
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import support

HERE = Path(__file__).resolve().parent
BOTH = ("debian", "current")
FIRST_PASSES = (
    "scalarize-quantize-f16,float-negate-bits,float-abs-bits,scalar-length,scalar-distance,"
    "f16-io,scalarize-unpack-half,atomic-store-exchange,wrap-switch"
)

ZINK = "GALLIUM_DRIVER=zink LIBGL_ALWAYS_SOFTWARE=1"
CAPTURE = (
    "VK_LAYER_PATH=/usr/share/vulkan/explicit_layer.d"
    " VK_INSTANCE_LAYERS=VK_LAYER_LUNARG_gfxreconstruct"
    " GFXRECON_CAPTURE_FILE_TIMESTAMP=false GFXRECON_CAPTURE_FILE_FLUSH=true"
)
FFMPEG_VULKAN = "-nostdin -v error -init_hw_device vulkan=vk:0 -filter_hw_device vk -f lavfi"
PLACEBO = (
    "format=yuv420p,hwupload,libplacebo=w=480:h=360:upscaler=ewa_lanczos:deband=1:format=rgba,"
    "hwdownload,format=rgba"
)
FILTERS = (
    "format=rgba,hwupload,gblur_vulkan,avgblur_vulkan,bwdif_vulkan,scale_vulkan=w=200:h=150,"
    "transpose_vulkan,hwdownload,format=rgba"
)
VKFFT_LIBRARIES = (
    "-lvulkan -lglslang -lglslang-default-resource-limits -lMachineIndependent -lGenericCodeGen"
    " -lOSDependent -lOGLCompiler -lSPIRV -lSPIRV-Tools-opt -lSPIRV-Tools -lstdc++ -lm"
)


@dataclass
class Trial:
    """One run of a client. `folder` is shared by its runs on a stack; the first has no layer."""

    installed: Path
    folder: Path
    stack: str
    layer: list[str]

    def run(self, command: str, *files: Path, status: int | None = 0) -> str:
        """Each {} of the command stands for the next file."""
        words = shlex.split(command.format(*(shlex.quote(str(file)) for file in files)))
        on_stack = [support.SOURCE / "tests/support/on-stack", self.stack]
        return support.run(
            *on_stack,
            *["env", "-C", self.folder, *self.layer, *words],
            env={"SHADERMEND_TEST_BUILD": str(support.BUILD)},
            status=status,
            timeout=900,
        ).stdout

    def compile(self, source: str, flags: str, prefix: Path | None = None) -> Path:
        program = self.folder / Path(source).stem
        paths = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
        if not program.exists():
            command = ["cc", "-w", f"-I{self.folder}", HERE / source, "-o", program]
            support.run(*command, *(paths if prefix else []), *flags.split())
        return program

    def node(self, script: str, *files: Path, status: int = 0) -> str:
        command = "NODE_PATH={} node {}" + " {}" * len(files)
        modules = self.installed / "node/node_modules"
        return self.run(command, modules, HERE / script, *files, status=status)


def checked(output: str, success: str) -> str:
    if not re.search(success, output):
        raise AssertionError(f"it does not say '{success}':\n{output}")
    return output


def piglit(trial: Trial) -> str:
    return checked(trial.run("{}", HERE / "piglit-subset.sh"), "110 passed, 0 failed")


def glmark2(trial: Trial) -> str:
    output = trial.run(f"xvfb-run -a env {ZINK} glmark2 --validate --off-screen")
    if output.count("Validation: Success") != 27 or "Validation: Failure" in output:
        raise AssertionError(f"27 scenes should succeed:\n{output}")
    return output


def filtered(trial: Trial, ffmpeg: Path, graph: str) -> str:
    command = f"{{}} {FFMPEG_VULKAN} -i testsrc2=s=320x240:r=5:d=1 -vf {graph} -f framemd5 -"
    return checked(trial.run(command, ffmpeg), "[0-9a-f]{32}")


def libplacebo4(trial: Trial) -> str:
    return filtered(trial, Path("/usr/bin/ffmpeg"), PLACEBO)


def libplacebo7(trial: Trial) -> str:
    return filtered(trial, trial.installed / "ffmpeg/bin/ffmpeg", PLACEBO)


def ffmpeg_filters(trial: Trial) -> str:
    return filtered(trial, trial.installed / "ffmpeg/bin/ffmpeg", FILTERS)


def ffmpeg_ffv1(trial: Trial) -> str:
    ffmpeg = trial.installed / "ffmpeg/bin/ffmpeg"
    source = "-i testsrc2=s=64x64:r=1:d=1 -vf format=yuv444p"
    trial.run(f"{{}} {FFMPEG_VULKAN} {source},hwupload -c:v ffv1_vulkan -y o.mkv", ffmpeg)
    original = trial.run(f"{{}} -v error -f lavfi {source} -f md5 -", ffmpeg)
    return checked(trial.run("{} -v error -i o.mkv -f md5 -", ffmpeg), original)


def tfjs(trial: Trial) -> str:
    # For an integer transpose tfjs 4.22 writes invalid WGSL, which Dawn refuses. That line's digest
    # is of stale memory.
    output = checked(trial.node("tfjs-ops.cjs", status=1), "34 passed, 1 failed")
    return re.sub(r"(FAIL transpose_int32_3d) .*", r"\1", output)


def dawn(trial: Trial) -> str:
    return checked(trial.node("dawn-run.cjs", HERE / "builtins.wgsl"), r"(\w{8}\s){64}")


def wgpu(trial: Trial) -> str:
    program = trial.compile("wgpu-run.c", "-lwgpu_native", trial.installed / "wgpu")
    return checked(trial.run("{} {}", program, HERE / "builtins.wgsl"), r"(\w{8}\s){64}")


def vkfft(trial: Trial) -> str:
    # Debian 12's header fits neither its gcc nor its glslang.
    header = Path("/usr/include/vkFFT.h").read_text(encoding="utf-8").replace("= {};", "= {0};")
    header = header.replace("&default_resource", "glslang_default_resource()")
    (trial.folder / "vkFFT.h").write_text(header, encoding="utf-8")
    program = trial.compile("vkfft-run.c", VKFFT_LIBRARIES)
    return checked(trial.run("{}", program), "3 passed, 0 failed")


def llama(trial: Trial) -> str:
    libraries = "-lggml-base -lggml-cpu -lggml-vulkan -lm"
    program = trial.compile("ggml-ops.c", libraries, trial.installed / "llama")
    return checked(trial.run("GGML_VK_VISIBLE_DEVICES=0 {}", program), "13 passed, 0 failed")


def replayed_frame(trial: Trial, capture: str) -> str:
    frame = trial.folder / "s_frame_3.bmp"
    frame.unlink(missing_ok=True)
    trial.run(f"xvfb-run -a gfxrecon-replay --screenshots 3 --screenshot-prefix s {capture}")
    return hashlib.sha256(frame.read_bytes()).hexdigest()


def vkcube(trial: Trial) -> str:
    """The capture holds the layer's output, so its replay also mends each module twice."""
    trial.run(f"xvfb-run -a env {CAPTURE} GFXRECON_CAPTURE_FILE=c.gfxr vkcube --c 20")
    return replayed_frame(trial, "c.gfxr")


def vkd3d(trial: Trial) -> str:
    """The gears turn with the clock, so both runs replay the first one's capture."""
    name = "mended.gfxr" if trial.layer else "c.gfxr"
    command = f"xvfb-run -a env {CAPTURE} GFXRECON_CAPTURE_FILE={name} timeout 10 vkd3d-gears"
    trial.run(command, status=124)
    return replayed_frame(trial, "c.gfxr")


# The client, its stacks, and the folder of an installation that needs micromamba or npm.
CLIENTS: dict[str, tuple[Callable[[Trial], str], tuple[str, ...], str]] = {
    "piglit": (piglit, BOTH, ""),
    "glmark2": (glmark2, BOTH, ""),
    "libplacebo4": (libplacebo4, ("debian",), ""),
    "libplacebo7": (libplacebo7, BOTH, "ffmpeg"),
    "ffmpeg-filters": (ffmpeg_filters, BOTH, "ffmpeg"),
    "ffmpeg-ffv1": (ffmpeg_ffv1, ("current",), "ffmpeg"),
    "tfjs": (tfjs, ("current",), "node"),
    "dawn": (dawn, ("current",), "node"),
    "wgpu": (wgpu, BOTH, "wgpu"),
    "vkfft": (vkfft, BOTH, ""),
    "llama": (llama, BOTH, "llama"),
    "vkcube": (vkcube, BOTH, ""),
    "vkd3d": (vkd3d, BOTH, ""),
}

# Output that differs even under the default passes. It is shown, and must pass the client's check.
KNOWN_CHANGES = {("vkfft", "debian"): "float-negate-bits changes the rounding of one transform"}


def compare(name: str, stack: str, options: argparse.Namespace, folder: Path) -> bool:
    client, _, installation = CLIENTS[name]
    print(f"{name:15} {stack:8}", end=" ", flush=True)
    lacks_stack = stack == "current" and not os.environ.get("SHADERMEND_TEST_CURRENT")
    if lacks_stack or not (options.installed / installation).exists():
        print("skipped: it needs micromamba or npm")
        return True

    dump, log = folder / "dump", folder / "log"
    layer = ["SHADERMEND=1", f"SHADERMEND_PASSES={options.passes}"]
    layer += [f"SHADERMEND_SKIP={options.skip}"]
    layer += [f"SHADERMEND_DUMP={dump}", f"SHADERMEND_LOG_FILE={log}"]
    results = []
    for variables in list[str](), layer:
        try:
            results.append(client(Trial(options.installed, folder, stack, variables)))
        except (AssertionError, OSError) as error:
            print(f"FAILS {'with' if variables else 'without'} the layer: {error}")
            return False

    mended = len(list(dump.glob("*.mended.spv")))
    modules = len(list(dump.glob("*.spv"))) - mended
    same = results[0] == results[1]
    print(f"{'same' if same else 'DIFFERS':8} {mended} of {modules} modules mended")
    for line in difflib.unified_diff(results[0].splitlines(), results[1].splitlines(), n=0):
        if not line.startswith(("---", "+++", "@@")):
            print(f"    {line}")
    known = KNOWN_CHANGES.get((name, stack)) if options.passes == FIRST_PASSES else None
    if known and not same:
        print(f"    known: {known}")
    if log.exists():
        print(log.read_text(encoding="utf-8"), end="")
    return modules > 0 and (same or bool(known) or options.allow_changes)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/clients", description=__doc__)
    parser.add_argument("--installed", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--passes", default=FIRST_PASSES, help="as SHADERMEND_PASSES")
    parser.add_argument("--skip", default="", help="as SHADERMEND_SKIP")
    parser.add_argument("--stack", choices=BOTH)
    parser.add_argument("--allow-changes", action="store_true", help="for passes that round")
    parser.add_argument("clients", nargs="*", metavar="CLIENT", help=", ".join(CLIENTS))
    options = parser.parse_args()
    if unknown := set(options.clients) - set(CLIENTS):
        parser.error(f"unknown client: {', '.join(sorted(unknown))}")

    failed = 0
    for name in options.clients or CLIENTS:
        for stack in CLIENTS[name][1]:
            if options.stack in (None, stack):
                with tempfile.TemporaryDirectory() as folder:
                    failed += not compare(name, stack, options, Path(folder))
    print(f"{failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
