"""How many shaders make the trip through GLSL, and that none comes back different.

SPIRV-Tools judges validity, SPIRV-Cross's reflection the interface, and the reference the results.
Without arguments it takes a sample of each set. `--all [SET...]` takes whole sets, and lists why
shaders were left alone. A set may also be a folder of modules, such as a dump.
"""

import collections
import csv
import json
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import support
from support import SHADERMEND, run, spirv_tool

ROUND_TRIP = support.BUILD / "tests/bin/round_trip"
APPLICATION = "spv/unity-boat-attack/"
LEAST_PERCENT = {"application": 90, "generated": 50}
SAMPLE = {"application": 12, "corpus": 40, "wgsl": 8, "generated": 24}
GENERATED_COUNT = 1000


class Shader(NamedTuple):
    name: str
    make: Callable[[Path], object]  # gives the argument for round_trip, or None
    validator_flags: tuple[str, ...] = ("--target-env", "vulkan1.3")


def from_corpus(is_application: bool) -> Iterator[Shader]:
    corpus = support.corpus("spirv")
    with (corpus / "index.tsv").open(encoding="utf-8") as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    for row in rows:
        source, target = corpus / row["path"], ("--target-env", row["target_env"])

        def make(module: Path, source: Path = source, target: tuple[str, str] = target) -> Path:
            if source.suffix == ".spv":
                return source
            run(spirv_tool("spirv-as"), "--preserve-numeric-ids", *target, source, "-o", module)
            return module

        if row["path"].startswith(APPLICATION) == is_application:
            flags = [flag for flag in row["flags"].split() if flag != "-"]
            yield Shader(row["path"], make, (*target, *flags))


def from_wgsl() -> Iterator[Shader]:
    for source in sorted(support.corpus("wgsl-valid/real").rglob("*.wgsl")):

        def make(module: Path, source: Path = source) -> Path | None:
            compiled = run(SHADERMEND, "compile", source, "-o", module, status=None)
            return None if compiled.returncode else module

        yield Shader(str(source), make)


def shaders_of(name: str) -> list[Shader]:
    if name == "generated":
        return [Shader(f"seed {n}", lambda _, n=n: n) for n in range(GENERATED_COUNT)]
    if name == "wgsl":
        return list(from_wgsl())
    if name in ("application", "corpus"):
        return list(from_corpus(name == "application"))
    flags = ("--target-env", "vulkan1.3", "--scalar-block-layout")
    modules = [path for path in sorted(Path(name).glob("*.spv")) if len(path.suffixes) == 1]
    return [Shader(str(path), lambda _, path=path: path, flags) for path in modules]


def interface_of(module: Path) -> set[str] | None:
    """What SPIRV-Cross reflects, without names. None if it is too old for the module."""
    reflected = run("spirv-cross", "--reflect", "--remove-unused-variables", module, status=None)
    try:
        reflection = json.loads(reflected.stdout)
    except json.JSONDecodeError:
        return None
    types = reflection.pop("types", {})

    def plain(item: dict[str, Any]) -> dict[str, Any]:
        kept = {key: value for key, value in item.items() if key in KEYS}
        known = types.get(item.get("type"), {})
        if item.get("physical_pointer") or known.get("physical_pointer"):
            # The stride of an address is for the shader's own arithmetic.
            kept |= {"type": "address", "array_stride": "array" in item and item["array_stride"]}
        elif "members" in known:
            kept["type"] = [plain(member) for member in known["members"]]
        else:
            kept["type"] = plain(known) if known else item["type"].replace("Shadow", "")
        if False in item.get("array_size_is_literal", []):
            del kept["array"]
        return kept

    entry = reflection.pop("entryPoints")[0]
    facts = {f"entry point {entry['name']} {entry['mode']}"}
    # It gives zeros for LocalSizeId.
    if all(entry.get("workgroup_size", [0])):
        facts.add(f"workgroup {entry['workgroup_size']}")
    for kind, items in reflection.items():
        for item in map(plain, items):
            if kind in ("inputs", "outputs") and entry["mode"] in ("tesc", "tese", "geom"):
                item.pop("array", None)
            facts.add(f"{kind} {json.dumps(item, sort_keys=True)}")
    return facts


KEYS = {
    *("set", "binding", "location", "format", "input_attachment_index", "id", "default_value"),
    *("array", "offset", "array_stride", "matrix_stride", "row_major"),
}


def complaint_about(shader: Shader, before: Path, after: Path) -> str | None:
    valid = run(spirv_tool("spirv-val"), *shader.validator_flags, after, status=None)
    if valid.returncode:
        return f"it is not valid: {valid.stderr.strip()}"
    old, new = interface_of(before), interface_of(after)
    if old is None or new is None:
        return None
    # A load whose result nothing uses may go.
    lost = {fact for fact in old - new if fact.startswith(("entry", "workgroup", "outputs"))}
    gained = {fact for fact in new - old if not fact.startswith("workgroup")}
    return f"its interface has lost {lost} and gained {gained}" if lost or gained else None


def check_set(name: str, whole: bool, folder: Path) -> bool:
    shaders = shaders_of(name)
    if not whole:
        shaders = shaders[:: len(shaders) // SAMPLE[name]]
    made = [(shader, shader.make(folder / f"in{n}.spv")) for n, shader in enumerate(shaders)]
    made = [pair for pair in made if pair[1] is not None]
    lines = run(ROUND_TRIP, folder, *(pair[1] for pair in made), timeout=3600).stdout.splitlines()
    counts: collections.Counter[str] = collections.Counter()
    reasons = collections.defaultdict(list)

    for n, ((shader, _), line) in enumerate(zip(made, lines, strict=True)):
        verdict, outputs, why = line.split("\t", 2)
        if verdict == "left":
            reasons[re.sub(r"\d+", "N", why)[:110]].append(shader.name)
            continue
        complaint = complaint_about(shader, folder / f"{n}.spv", folder / f"{n}.glsl.spv")
        if complaint or verdict == "differs":
            print(f"FAIL {shader.name}: {complaint or why}")
            counts["failed"] += 1
        counts.update(made=1, judged=int(outputs) > 0, outputs=int(outputs))

    print(
        f"{name}: {counts['made']} of {len(made)} make the trip, and {counts['failed']} of those "
        f"fail. The reference compared {counts['outputs']} outputs of {counts['judged']}."
    )
    for why, names in sorted(reasons.items(), key=lambda item: -len(item[1])) if whole else []:
        print(f"{len(names):6} {why} ({names[0]})")
    is_enough = counts["made"] * 100 >= len(made) * LEAST_PERCENT.get(name, 0)
    return is_enough and counts["outputs"] > 0 and not counts["failed"]


def main() -> int:
    whole = "--all" in sys.argv
    is_good = True
    for name in [word for word in sys.argv[1:] if word != "--all"] or list(SAMPLE):
        with tempfile.TemporaryDirectory() as folder:
            is_good &= check_set(name, whole, Path(folder))
    return 0 if is_good else 1


if __name__ == "__main__":
    sys.exit(main())
