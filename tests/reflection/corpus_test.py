"""Reflection agrees with each entry point's module, and with what other tools read in that.

It takes a sample of the corpus, or all of it with --all.
"""

import json
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import support
from reflection import opinions
from support import SHADERMEND, run

SAMPLE = 61

# With uniformBufferStandardLayout, every buffer's type shows in the module.
TARGET = ",".join(
    [
        "--target=vulkan1.4,uniformBufferStandardLayout,dualSrcBlend,VK_SHADER_STAGE_FRAGMENT_BIT",
        *opinions.CAPABILITY_FEATURES.values(),
    ]
)

PEERS = {"spirv-reflect": opinions.of_spirv_reflect, "spirv-cross": opinions.of_spirv_cross}

# The module reads these for the sake of others: to zero workgroup memory, and for linear indices.
IMPLIED = {"local_invocation_index", "num_workgroups", "workgroup_id", "global_invocation_id"}
COMPUTED = {"workgroup_index", "global_invocation_index"}

counts = Counter()


def compare(who, ours, theirs):
    for key, value in theirs.items():
        if key in ours or key[1] not in IMPLIED:
            said = ours.get(key, "nothing")
            assert said == value, f"{key} is {value} for {who}, but we say {said}"
    counts[f"facts of {who}"] += len(theirs)


def check_entry(reflection, entry, module):
    ours, decorated = opinions.of_reflection(reflection, entry), opinions.Module(module).facts()
    compare("the module", ours, decorated)

    # In WGSL a mention is a use, even in `_ = t` or after a `return`, which give no code.
    present = {key[0] for key in decorated} | {"inputs", "outputs"}
    unseen = [key for key in ours if key not in decorated and key[1] not in COMPUTED]
    assert not [key for key in unseen if key[0] in present], f"the module lacks {unseen}"
    counts["bindings that are only mentioned"] += len({key[0] for key in unseen})

    for name, read in PEERS.items():
        compare(name, ours, read(module))
    counts["entry points"] += 1


def without_sizes(reflection):
    keys = ["name", "bindings", "inputs", "outputs", "overrides"]
    entries = [[entry[key] for key in keys] for entry in reflection["entry_points"]]
    overrides = [{**override, "kept": None} for override in reflection["overrides"]]
    return entries, overrides, reflection["types"], reflection["features"]


def check(source, module):
    flags = [TARGET]
    result = run(SHADERMEND, "reflect", *flags, source, status=None)
    if result.returncode == 0:
        reflection = json.loads(result.stdout)
        flags += [f"--override={o['name']}=4" for o in reflection["overrides"] if o["required"]]
    if len(flags) > 1:
        result = run(SHADERMEND, "reflect", *flags, source, status=None)
    if result.returncode:
        refusal = run(SHADERMEND, "compile", *flags, source, "-o", module, status=1).stderr
        assert (result.returncode, result.stderr) == (1, refusal), result.stderr
        counts["files that make no pipeline"] += 1
        return
    if len(flags) > 1:
        with_values = json.loads(result.stdout)
        assert without_sizes(with_values) == without_sizes(reflection), "values have changed it"
        reflection = with_values
        counts["files with required overrides"] += 1

    features = set()
    for entry in reflection["entry_points"]:
        # SPIRV-Cross gives the id of a specialization constant in place of its value.
        baked = ["--keep-overrides=none", "--entry", entry["name"]]
        run(SHADERMEND, "compile", *flags, *baked, source, "-o", module)
        check_entry(reflection, entry, module)
        features |= opinions.Module(module).features()
    if reflection["overrides"]:
        run(SHADERMEND, "compile", *flags, source, "-o", module)
        ids = sorted(map(int, re.findall(r"SpecId (\d+)", support.disassemble(module))))
        kept = sorted(override["id"] for override in reflection["overrides"] if override["kept"])
        assert kept == ids, f"the module has the SpecIds {ids}, but we say {kept}"
    ours = set(reflection["features"]) & set(opinions.CAPABILITY_FEATURES.values())
    assert ours == features, f"the capabilities need {features}, but we say {ours}"


def main():
    sources = sorted(support.corpus("wgsl-valid").rglob("*.wgsl"))
    for name in [name for name in PEERS if not shutil.which(name)]:
        print(f"skipped: the opinion of {name}, which is not installed")
        del PEERS[name]
    with tempfile.TemporaryDirectory() as folder:
        for source in sources if "--all" in sys.argv else sources[::SAMPLE]:
            counts["files"] += 1
            try:
                check(source, Path(folder, "out.spv"))
            except AssertionError as error:
                print(f"{source}: {error}", flush=True)
                counts["files that disagree"] += 1
    for what, count in counts.items():
        print(f"{count:8} {what}")
    return bool(counts["files that disagree"] or not counts["entry points"])


if __name__ == "__main__":
    sys.exit(main())
