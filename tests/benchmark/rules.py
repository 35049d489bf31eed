"""Applications' shaders as a driver's default rules mend them, beside the same unmended."""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import support
from benchmark import shader_inputs, shaders
from benchmark.rows import Bench, Rounds, Row, percent, times
from benchmark.shader_inputs import Item
from benchmark.spirv_reflection import Module

TARGETS = ["benchmark_shader", "shadermend"]
PEER = "no rules"
BOUND = 1.1

# Unity passes the number of lights as a float, and what the rules change is in the loop over them.
FLOATS = (1, 3)
# On some inputs an alpha test discards every fragment, and shader.c says so.
SEEDS, NO_OUTPUT = range(1, 9), "the shader wrote hardly anything"
LONGER = 5  # times as many rounds, for a shader that seems the worst


@dataclass
class Driver:
    """A stack's driver, or the one that the variables name."""

    bench: Bench
    stack: str
    variables: dict[str, str]

    def describe(self) -> Item:
        command = [support.SHADERMEND, "explain", "--json"]
        output = self.bench.run(*command, stack=self.stack, **self.variables)
        return dict(json.loads(output)["device"])

    def time(self, job: Path, factor: int = 1) -> Rounds:
        bench = replace(self.bench, rounds=factor * self.bench.rounds)
        rounds = bench.program("shader", job, 0, stack=self.stack, **self.variables)
        return rounds[f"{job.name}:{PEER}:run"]


def mend(bench: Bench, plan: str, output: Path, *modules: Path) -> None:
    bench.run(support.SHADERMEND, "rewrite", "--as-driver", plan, "-o", output, *modules)


def new_folder(bench: Bench) -> Path:
    return Path(tempfile.mkdtemp(dir=bench.folder))


def gather(bench: Bench) -> dict[Path, Path]:
    """Gives each shader's module with its source."""
    sources: dict[Path, Path] = {}
    for application in sorted(support.corpus("wgsl-valid/real").iterdir()):
        files, output = sorted(application.glob("*.wgsl")), new_folder(bench)
        bench.run(support.SHADERMEND, "compile", "-o", output, *files)
        sources |= {output / f"{file.stem}.spv": file for file in files}
    unity = sorted(support.corpus("spirv/spv/unity-boat-attack").glob("*.spv"))
    return sources | {file: file for file in unity}


def changed_sources(bench: Bench, plan: str, sources: dict[Path, Path]) -> Iterator[Path]:
    for parent in dict.fromkeys(module.parent for module in sources):
        modules = [module for module in sources if module.parent == parent]
        output = new_folder(bench)
        mend(bench, plan, output, *modules)
        for module in modules:
            if (output / module.name).read_bytes() != module.read_bytes():
                yield sources[module]


def prepare_job(bench: Bench, plan: str, source: Path, seed: int) -> Path:
    is_wgsl = source.suffix == ".wgsl"
    if is_wgsl:
        reflection = json.loads(bench.run(support.SHADERMEND, "reflect", source))
    else:
        reflection = Module(source).reflect()
    entry = reflection["entry_points"][0]
    data = shader_inputs.Data(reflection["types"], FLOATS, seed)
    name = shaders.short_name(f"{source.parent.name}/{source.name}")
    folder = new_folder(bench) / name.replace("/", "-")
    folder.mkdir()
    text = source.read_text(encoding="utf-8") if is_wgsl else ""
    job = {"name": folder.name} | shaders.describe_work(folder, text, entry, data)
    if is_wgsl:
        side = shaders.compile_entry(bench, folder, entry["name"], entry["stage"])
    else:
        shutil.copy(source, folder)
        stage = shaders.STAGES[entry["stage"]]
        side = {"file": source.name, "entry": entry["name"], "stage": stage}
    side["bindings"] = list(shaders.write_resources(folder, entry, data).values())
    mend(bench, plan, folder / "mended.spv", folder / side["file"])
    job["sides"] = [side | {"file": "mended.spv"}, side | {"name": PEER}]
    shaders.finish_job(bench, folder, job, entry["stage"])
    return folder


def first_run(driver: Driver, plan: str, source: Path) -> tuple[Path, Rounds] | None:
    """The shader's job with its times, if it can be run."""
    for seed in SEEDS:
        try:
            job = prepare_job(driver.bench, plan, source, seed)
            return job, driver.time(job)
        except NotImplementedError as error:
            print(f"{source} is left out, because it has {error}", file=sys.stderr)
            return None
        except AssertionError as error:
            if NO_OUTPUT not in str(error):
                raise
    print(f"{source} is left out, because {NO_OUTPUT}", file=sys.stderr)
    return None


def count_row(work: str, count: int, whole: str, total: int) -> Row:
    return Row(work, whole, Rounds([count], [total]), percent(), {"shaders": 1})


def time_rows(driver: Driver, title: str, runs: dict[Path, Rounds]) -> Iterator[Row]:
    """The worst of many figures is likely noise, so it counts only once it is measured again."""
    mean = shaders.geometric_mean(list(runs.values()))
    yield Row(f"{title}: geometric mean", PEER, mean, times(BOUND))

    repeated = set()
    while (worst := max(runs, key=lambda job: shaders.median_ratio(runs[job]))) not in repeated:
        runs[worst] = driver.time(worst, LONGER)
        repeated.add(worst)
    yield Row(f"{title}: the worst, `{worst.name}`", PEER, runs[worst], times(BOUND))


def measure(bench: Bench, stack: str, **variables: str) -> Iterator[Row]:
    driver = Driver(bench, stack, variables | shaders.NO_CACHES)
    device = driver.describe()
    plan = "driver={driver},version={driver_version},os={os}".format_map(device)
    title = "`{driver}` {driver_version}".format_map(device)

    sources = gather(bench)
    changed = list(changed_sources(bench, plan, sources))
    yield count_row(f"{title}: changed", len(changed), "all", len(sources))
    runs = dict(filter(None, (first_run(driver, plan, source) for source in changed)))
    if changed:
        yield count_row(f"{title}: timed", len(runs), "the changed", len(changed))
    if runs:
        yield from time_rows(driver, title, runs)
