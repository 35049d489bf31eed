"""Engines' shaders as Shadermend, Tint and naga compile them."""

import json
import re
import statistics
from collections.abc import Iterator
from pathlib import Path

import support
from benchmark import dawn, kernels, shader_inputs
from benchmark.rows import Bench, Rounds, Row, read_rounds, times
from benchmark.shader_inputs import PARTNER, Item
from benchmark.spirv_reflection import BINDING, Module

TARGETS = ["benchmark_shader", "benchmark_naga_pipeline", "shadermend", "VkLayer_shadermend"]
PROGRAMS = support.BUILD / "tests/bin"
HERE = Path(__file__).parent

# Like Dawn, we may then leave out the point size, since the pipelines draw triangles.
TARGET = "vulkan1.1,maintenance5,shaderDemoteToHelperInvocation,imageCubeArray"
PEERS = ("Tint's", "naga's")
NO_CACHES = {"MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0"}
BY_VALUE, IN_PLACE = "by_value", "in_place"
STAGES = {"vertex": 1, "fragment": 16, "compute": 32}


def descriptors(path: Path) -> list[tuple[Item, str, str]]:
    """The set and binding of each variable of a module, with its name and its type's, in order."""
    module = Module(path)
    found = [
        (module.place(v), module.names.get(v, ""), module.names.get(module.pointee(v), ""))
        for v in module.decorated(BINDING)
    ]
    return sorted(found, key=lambda each: (each[0]["set"], each[0]["binding"]))


def bind_by_name(path: Path, resources: dict[str, Item]) -> list[Item]:
    """Tint names a buffer's block after its variable."""
    found = {
        variable or block.partition("_block")[0]: place
        for place, variable, block in descriptors(path)
    }
    return [resources[name] | found[name] for name in resources if name in found]


def bind_in_order(path: Path, resources: dict[str, Item]) -> list[Item]:
    """wgpu closes the gaps between bindings."""
    pairs = zip(resources.values(), descriptors(path), strict=True)
    return [item | place for item, (place, _, _) in pairs]


def compile_entry(bench: Bench, folder: Path, entry: str, stage: str) -> Item:
    file = f"{entry}.spv"
    flags = ["--target", TARGET, "--entry", entry, "-o", folder / file]
    bench.run(support.SHADERMEND, "compile", folder / "shader.wgsl", *flags)
    return {"file": file, "entry": entry, "stage": STAGES[stage]}


def capture(bench: Bench, folder: Path, stage: str, resources: dict[str, Item]) -> Iterator[Item]:
    """The peers' sides. Each creates the job's pipeline under the layer."""
    settings = {"SHADERMEND": "1", "SHADERMEND_SKIP": "built-in"}
    dawn.run(bench, "pipeline", folder, **settings, SHADERMEND_DUMP=str(folder / "tint"))
    naga = PROGRAMS / "benchmark_naga_pipeline"
    bench.run(naga, folder, stack="current", **settings, SHADERMEND_DUMP=str(folder / "naga"))
    for peer, dump, bind in zip(
        PEERS, ("tint", "naga"), (bind_by_name, bind_in_order), strict=True
    ):
        lines = (folder / dump / "index.jsonl").read_text(encoding="utf-8").splitlines()
        module = [item for item in map(json.loads, lines) if item["stage"] == stage][-1]
        file, entry = f"{dump}/{module['hash']}.spv", module["entry_points"][0]["name"]
        side = {"name": peer, "file": file, "entry": entry, "stage": STAGES[stage]}
        yield side | {"bindings": bind(folder / file, resources)}


def describe_work(folder: Path, text: str, entry: Item, data: shader_inputs.Data) -> Item:
    """Writes the source with its other stage, and gives the pipeline and the size of the work."""
    work: Item = {entry["stage"]: entry["name"]}
    if entry["stage"] == "compute":
        work["groups"] = [shader_inputs.ELEMENTS // entry["workgroup_size"][0], 1, 1]
    elif entry["stage"] == "fragment":
        text = shader_inputs.with_vertex_stage(text, entry)
        work |= {"vertex": PARTNER, "attributes": [], "width": 256, "vertex_count": 3}
    else:
        text = shader_inputs.with_fragment_stage(text, entry)
        work |= {"fragment": PARTNER, "attributes": shader_inputs.attributes(entry["inputs"])}
        work |= {"width": shader_inputs.VERTEX_FRAME, "vertex_count": 128 * shader_inputs.TILE}
        (folder / "vertices").write_bytes(data.vertices(entry["inputs"]))
    (folder / "zeros").write_bytes(bytes(4096))
    warm_up = "\n@compute @workgroup_size(1) fn benchmark_warm_up() {}\n"
    (folder / "shader.wgsl").write_text(text + warm_up, encoding="utf-8")
    return work


def write_resources(
    folder: Path, entry: Item, data: shader_inputs.Data, kernel: kernels.Kernel | None = None
) -> dict[str, Item]:
    resources = {}
    for binding in sorted(entry["bindings"], key=lambda item: (item["set"], item["binding"])):
        item, contents = data.resource(binding)
        if kernel:
            item["size"], contents = kernel.buffers[binding["binding"]]
        place = {"set": binding["set"], "binding": binding["binding"]}
        resources[binding["name"]] = item | place | {"file": f"{binding['name']}.data"}
        (folder / f"{binding['name']}.data").write_bytes(contents)
    return resources


def finish_job(bench: Bench, folder: Path, job: Item, stage: str) -> None:
    """Adds the modules that all sides share."""
    job["warm_up"] = compile_entry(bench, folder, "benchmark_warm_up", "compute")
    if stage != "compute":
        other = "fragment" if stage == "vertex" else "vertex"
        job["partner"] = compile_entry(bench, folder, PARTNER, other)
    (folder / "job.json").write_text(json.dumps(job), encoding="utf-8")


def prepare_job(
    bench: Bench, name: str, source: Path, kernel: kernels.Kernel | None = None
) -> Path:
    """A folder for shader.c, for the source's first entry point."""
    folder = bench.folder / name.replace("/", "-")
    folder.mkdir()
    reflection = json.loads(bench.run(support.SHADERMEND, "reflect", source))
    entry, data = reflection["entry_points"][0], shader_inputs.Data(reflection["types"])
    stage = entry["stage"]
    # PlayCanvas names every extension that its browser has, and naga refuses some.
    directives = r"enable (subgroups|primitive_index);|requires \w+;"
    text = re.sub(directives, "", source.read_text(encoding="utf-8"))
    job: Item = {"name": name} | describe_work(folder, text, entry, data)
    if kernel:
        job["groups"] = kernel.groups
    (folder / "job.json").write_text(json.dumps(job), encoding="utf-8")

    resources = write_resources(folder, entry, data, kernel)
    ours = {"bindings": list(resources.values())}
    job["sides"] = [ours | compile_entry(bench, folder, entry["name"], stage)]
    if name != BY_VALUE:
        job["sides"] += capture(bench, folder, stage, resources)
    else:
        job["sides"].append(
            ours | compile_entry(bench, folder, IN_PLACE, stage) | {"name": IN_PLACE}
        )
    finish_job(bench, folder, job, stage)
    return folder


def short_name(path: str) -> str:
    return path.replace("-boat-attack/unity_webgpu_", "/")


def sources() -> dict[str, Path]:
    lines = (HERE / "shaders.txt").read_text(encoding="utf-8").splitlines()
    paths = [line for line in lines if not line.startswith("#")]
    real = {short_name(path): path for path in paths}
    found = {name: support.corpus(f"wgsl-valid/real/{path}.wgsl") for name, path in real.items()}
    return found | {BY_VALUE: HERE / f"{BY_VALUE}.wgsl"}


def prepare_jobs(bench: Bench, scale: int) -> list[Path]:
    folders = [prepare_job(bench, name, source) for name, source in sources().items()]
    return folders + [
        prepare_job(bench, k.name, k.source, k) for k in kernels.capture(bench, scale)
    ]


def measure(bench: Bench, scale: int, **variables: str) -> Iterator[Row]:
    """Each side is the first to be created in one of three processes."""
    if not (PROGRAMS / "benchmark_naga_pipeline").exists():
        support.skip("scripts/clients has not installed wgpu-native")
    variables |= NO_CACHES
    outputs = [
        bench.run(PROGRAMS / "benchmark_shader", folder, first, stack="current", **variables)
        for folder in prepare_jobs(bench, scale)
        for first in range(3)
    ]
    return rows("".join(outputs))


def median_ratio(rounds: Rounds) -> float:
    return statistics.median(x / y for x, y in zip(rounds.ours, rounds.peer, strict=True))


def geometric_mean(shaders: list[Rounds]) -> Rounds:
    def of_each_round(series: list[list[float]]) -> list[float]:
        return [statistics.geometric_mean(values) for values in zip(*series, strict=True)]

    return Rounds(
        of_each_round([s.ours for s in shaders]), of_each_round([s.peer for s in shaders])
    )


def rows(output: str) -> Iterator[Row]:
    """From what the programs printed."""
    rounds = read_rounds(output)
    names = list(dict.fromkeys(label.partition(":")[0] for label in rounds))
    names.remove(BY_VALUE)

    def beside_better(name: str) -> Row:
        peer = max(PEERS, key=lambda peer: median_ratio(rounds[f"{name}:{peer}:run"]))
        return Row(f"`{name}`", peer, rounds[f"{name}:{peer}:run"], times(1.5), group="run time")

    runs = [beside_better(name) for name in names]
    yield from runs
    mean = geometric_mean([row.rounds for row in runs])
    yield Row(f"geometric mean of these {len(runs)}", "the better", mean, times(1))
    # A driver reuses what it has compiled for another side, so each counts where it came first.
    for turn, peer in enumerate(PEERS, 1):
        creations = [rounds[f"{name}:{peer}:creation"] for name in names]
        mean = geometric_mean([Rounds([each.ours[0]], [each.peer[turn]]) for each in creations])
        yield Row("creating the pipeline, geometric mean", peer, mean, times())
    yield Row("a table by value", "ours in place", rounds[f"{BY_VALUE}:{IN_PLACE}:run"], times(1.5))
