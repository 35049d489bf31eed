"""What live mode adds to a real program's frames while no file changes, and to each pipeline."""

import shutil
import threading
from collections.abc import Iterator
from functools import partial

import support
from benchmark.parts import clients
from benchmark.rows import BYTES, Bench, Rounds, Row, percent, read_rounds, times
from clients import compare

TARGETS = ["benchmark_layer", "benchmark_stopwatch", "VkLayer_shadermend"]

RULES = '{"format": 1, "rules": []}'
SCENES = "-b ideas:nframes=300 -b desktop:nframes=100 -b jellyfish:nframes=100"
PROGRAMS = {
    "vkcube": "vkcube --c 2000",
    "glmark2 on Zink": f"env {compare.ZINK} glmark2 -s 320x240 {SCENES}",
}


def run_frames(bench: Bench, command: str, live: bool, reloads: bool = False) -> dict[str, Rounds]:
    output, rules = bench.folder / "rounds", bench.folder / "rules.json"
    variables = [f"VK_LAYER_PATH={bench.folder}", f"VK_INSTANCE_LAYERS={clients.NAME}"]
    variables += [f"SHADERMEND_LIVE={live:d}", f"SHADERMEND_DATABASE={rules}"]
    variables += [f"BENCHMARK_OUTPUT={output}", "BENCHMARK_FRAMES=1"]
    saving = threading.Timer(1, rules.write_text, [RULES])

    output.unlink(missing_ok=True)
    rules.write_text(RULES, encoding="utf-8")
    if reloads:
        saving.start()
    compare.Trial(bench.installed, bench.folder, "debian", variables).run(f"xvfb-run -a {command}")
    saving.cancel()
    return read_rounds(output.read_text(encoding="utf-8"))


def frames(bench: Bench, title: str, command: str) -> Iterator[Row]:
    """After a reload every bind looks its pipeline up, so that is the dearer rest."""
    own, whole = Rounds(), Rounds()

    for _ in range(bench.rounds):
        live = run_frames(bench, command, live=True, reloads=True)["wall"]
        off = run_frames(bench, command, live=False)["wall"]
        own.add(sum(live.ours), sum(live.peer))
        whole.add(sum(live.peer), sum(off.peer))
    yield Row(f"{title}: time in the layer", "its frames", own, percent(2))
    yield Row(f"{title}: its frames", "the same without live mode", whole, times())


def memory(bench: Bench) -> Row:
    modules = [bench.folder / f"{stage}.spv" for stage in ("vert", "frag")]
    for module in modules:
        source = support.SOURCE / f"tests/layer/shaders/negate.{module.stem}"
        support.run("glslangValidator", "-V", source, "-o", module)

    def weigh(live: str) -> float:
        command = [support.BUILD / "tests/bin/benchmark_layer", "pipelines", *modules]
        return float(bench.run(*command, SHADERMEND="1", SHADERMEND_LIVE=live))

    both = bench.take_turns(partial(weigh, "1"), partial(weigh, "0"))
    added = Rounds([on - off for on, off in zip(both.ours, both.peer, strict=True)], both.peer)
    return Row("heap for each graphics pipeline", "the driver's own", added, percent(), BYTES)


def measure(bench: Bench) -> Iterator[Row]:
    if not shutil.which("glmark2") or not shutil.which("vkcube"):
        support.skip("run scripts/clients first")
    clients.write_manifest(bench.folder)
    for title, command in PROGRAMS.items():
        yield from frames(bench, title, command)
    yield memory(bench)
