#!/usr/bin/python3
"""Renews the tables of passes.md from the registry, and those of drivers.md from the database.

Usage: generate_tables.py SHADERMEND
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parent
DATABASE = DOCS.parent / "config" / "drivers.json"

# A table stands below its comment, up to the next empty line.
TABLE = re.compile(r"^(<!-- table: (.+) -->\n)(?:\|.*\n)*", re.MULTILINE)

Entry = dict[str, Any]


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"

    return line(heading) + "|---" * len(heading) + "|\n" + "".join(map(line, rows))


def code(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def parameter_row(entry: Entry) -> list[str]:
    parameter = entry["parameter"]
    default = f"`{parameter['default']}`" if parameter["default"] else "none"
    if "in_safe" in parameter:
        default += f"; in a group, `{parameter['in_safe']}`"
    values = code(parameter["values"].split("+"))
    return [f"`{entry['name']}`", parameter["summary"], values, default]


def pass_tables(passes: list[Entry]) -> dict[str, str]:
    passes = sorted(passes, key=itemgetter("name"))
    return {
        "passes": table(
            ("Pass", "Class", "In `safe`", "What it does"),
            (
                (f"`{entry['name']}`", entry["class"], "yes" * entry["safe"], entry["summary"])
                for entry in passes
            ),
        ),
        "parameters": table(
            ("Pass", "Parameter", "Values", "Default"),
            (parameter_row(entry) for entry in passes if "parameter" in entry),
        ),
        "features": table(
            ("Pass", "Features"),
            (
                (f"`{entry['name']}`", code(entry["features"]))
                for entry in passes
                if entry["features"]
            ),
        ),
    }


def describe_value(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(f"{key} {describe_value(item)}" for key, item in value.items())
    if isinstance(value, list):
        return " or ".join(map(describe_value, value))
    return f"`{value}`"


def describe_match(match: Entry) -> str:
    return ", ".join(f"{key} {describe_value(value)}" for key, value in match.items())


def rule_row(rule: Entry) -> list[str]:
    links = [f"[{number}]({link})" for number, link in enumerate(as_list(rule.get("links", [])), 1)]
    actions = [code(as_list(rule["passes"]))] if "passes" in rule else []
    actions += [
        f"{action} {code(as_list(rule[action]))}"
        for action in ("skip", "emulate", "hide")
        if action in rule
    ]
    return [
        f"`{rule['id']}`",
        describe_match(rule.get("match", {})),
        "; ".join(actions),
        rule["evidence"],
        " ".join([rule["why"], *links]),
    ]


def section_of(rule: Entry) -> str:
    if rule.get("enabled", True):
        return "on"
    return "games" if rule["id"].startswith("game-") else "off"


def rule_tables(rules: list[Entry]) -> dict[str, str]:
    heading = ("Rule", "Where", "Cure", "Evidence", "Why")
    rules = sorted(rules, key=itemgetter("id"))
    return {
        name: table(heading, (rule_row(rule) for rule in rules if section_of(rule) == name))
        for name in ("on", "off", "games")
    }


def renewed(page: Path, tables: dict[str, str]) -> str:
    """The page's text with these tables. Others, such as those of measure_reach.py, stay."""
    text = page.read_text(encoding="utf-8")
    if sorted(name for _, name in TABLE.findall(text) if name in tables) != sorted(tables):
        sys.exit(f"{page}: it must hold <!-- table: NAME --> once for each of {', '.join(tables)}")
    return TABLE.sub(
        lambda found: found[1] + tables[found[2]] if found[2] in tables else found[0], text
    )


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    passes = json.loads(subprocess.check_output([sys.argv[1], "passes", "--json"]))
    rules = json.loads(DATABASE.read_text(encoding="utf-8"))["rules"]
    pages = {DOCS / "passes.md": pass_tables(passes), DOCS / "drivers.md": rule_tables(rules)}
    for page, tables in pages.items():
        page.write_text(renewed(page, tables), encoding="utf-8")


if __name__ == "__main__":
    main()
