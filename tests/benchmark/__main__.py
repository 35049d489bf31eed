"""Measures Shadermend and its peers side by side, and prints a table for each part."""

import argparse
import importlib
import pkgutil
import tempfile
from pathlib import Path

import support
from benchmark import page, parts
from benchmark.rows import Bench, Row

PARTS = {
    module.name.replace("_", "-"): importlib.import_module(f"{parts.__name__}.{module.name}")
    for module in pkgutil.iter_modules(parts.__path__)
}


def measure(name: str, options: argparse.Namespace) -> list[Row]:
    part, rows = PARTS[name], []
    support.run("cmake", "--build", support.BUILD, "--target", *part.TARGETS, timeout=1800)
    print(f"\n{name}: {part.__doc__}\n\n{page.HEAD}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for row in part.measure(Bench(options.rounds, options.installed, Path(folder))):
            print(page.line(row.cells()), flush=True)
            rows.append(row)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="scripts/benchmark",
        description=__doc__,
        epilog="parts:\n" + "\n".join(f"  {name:12}{part.__doc__}" for name, part in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--installed", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--rounds", type=int, default=7, help="how many to measure (default 7)")
    parser.add_argument(
        "--write", action="store_true", help="renew docs/performance.md and its chart"
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="the default is all")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"unknown part: {', '.join(sorted(unknown))}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    for name in options.parts or PARTS:
        try:
            rows = measure(name, options)
        except SystemExit:
            continue  # support.skip() has said what the part lacks
        if options.write:
            page.put_table(name, rows)
            page.draw_chart()


main()
