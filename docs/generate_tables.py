#!/usr/bin/python3
"""Renews the lists of passes.md from the registry, and those of drivers.md from the database.

Usage: generate_tables.py SHADERMEND
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterable
from operator import itemgetter
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parent
DATABASE = DOCS.parent / "config" / "drivers.json"

# A list stands below its comment, up to the next empty line.
LIST = re.compile(r"^(<!-- list: (.+) -->\n)(?:- .*\n)*", re.MULTILINE)

CLASSES = ("exact", "precise", "defining", "altering")
SELF_EVIDENT_KEYS = ("vendor", "driver", "driver_version", "os", "stage")

Entry = dict[str, Any]


def bullets(items: Iterable[str]) -> str:
    return "".join(f"- {item}\n" for item in items)


def code(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def pass_item(entry: Entry) -> str:
    mark = "" if entry["safe"] or entry["class"] == "altering" else "†"
    return f"`{entry['name']}`{mark}: {entry['summary']}"


def parameter_item(entry: Entry) -> str:
    parameter = entry["parameter"]
    values = parameter["values"].split("+")
    defaults = parameter["default"].split("+") if parameter["default"] else []
    shown = [f"**`{value}`**" if value in defaults else f"`{value}`" for value in values]
    shown += [f"**`{value}`**" for value in defaults if value not in values]
    group = f"; in a group, `{parameter['in_safe']}`" if "in_safe" in parameter else ""
    return f"`{entry['name']}` ({', '.join(shown)}{group}): {parameter['summary']}."


def pass_lists(passes: list[Entry]) -> dict[str, str]:
    passes = sorted(passes, key=itemgetter("name"))
    lists = {
        name: bullets(pass_item(entry) for entry in passes if entry["class"] == name)
        for name in CLASSES
    }
    lists["parameters"] = bullets(parameter_item(entry) for entry in passes if "parameter" in entry)
    return lists


def describe_value(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(f"{key} {describe_value(item)}" for key, item in value.items())
    return " or ".join(map(str, as_list(value)))


def describe_match(match: Entry) -> str:
    return ", ".join(
        describe_value(value if key in SELF_EVIDENT_KEYS else {key: value})
        for key, value in match.items()
    )


def rule_item(rule: Entry) -> str:
    actions = [code(as_list(rule["passes"]))] if "passes" in rule else []
    actions += [
        f"{action} {code(as_list(rule[action]))}"
        for action in ("skip", "emulate", "hide")
        if action in rule
    ]
    match = describe_match(rule.get("match", {}))
    return f"`{rule['id']}` (`{match}`): {'; '.join(actions)}; *{rule['evidence']}*"


def section_of(rule: Entry) -> str:
    if rule.get("enabled", True):
        return "on"
    return "games" if rule["id"].startswith("game-") else "off"


def rule_lists(rules: list[Entry]) -> dict[str, str]:
    rules = sorted(rules, key=itemgetter("id"))
    return {
        name: bullets(rule_item(rule) for rule in rules if section_of(rule) == name)
        for name in ("on", "off", "games")
    }


def renewed(page: Path, lists: dict[str, str]) -> str:
    """The page's text with these lists. Others, such as those of measure_reach.py, stay."""
    text = page.read_text(encoding="utf-8")
    if sorted(name for _, name in LIST.findall(text) if name in lists) != sorted(lists):
        sys.exit(f"{page}: it must hold <!-- list: NAME --> once for each of {', '.join(lists)}")
    return LIST.sub(
        lambda found: found[1] + lists[found[2]] if found[2] in lists else found[0], text
    )


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    passes = json.loads(subprocess.check_output([sys.argv[1], "passes", "--json"]))
    rules = json.loads(DATABASE.read_text(encoding="utf-8"))["rules"]
    pages = {DOCS / "passes.md": pass_lists(passes), DOCS / "drivers.md": rule_lists(rules)}
    for page, lists in pages.items():
        page.write_text(renewed(page, lists), encoding="utf-8")


if __name__ == "__main__":
    main()
