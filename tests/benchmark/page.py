"""Puts tables into docs/performance.md, and draws the chart from the tables that stand there."""

import html
import math
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import support
from benchmark.rows import Row, margin

PAGE = support.SOURCE / "docs/performance.md"
CHART = PAGE.with_suffix(".svg")
TABLE = re.compile(r"<!-- scripts/benchmark (?P<part>[\w-]+) -->\n(?P<lines>(?:\|.*\n)*)")
JUDGED = re.compile(
    r"\| (?P<ratio>[\d.e+-]+)[^|]*\| (?P<target>(?P<relation>[≥≤]) (?P<bound>[\d.]+)[^,|]*)"
)

WIDTH, LABELS, LINE, TOP = 760, 300, 22, 44
TICKS = (0.25, 0.5, 1, 2, 4, 8)


def line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


HEAD = line(list(Row.HEADINGS)) + "\n|---|--:|---|--:|--:|---|"


def worst_of_groups(rows: list[Row]) -> Iterator[Row]:
    for index, row in enumerate(rows):
        group = [other for other in rows if other.group == row.group]
        if not row.group:
            yield row
        elif index == rows.index(group[0]):
            worst = max(group, key=lambda other: statistics.median(other.ratios()))
            name = worst.work.removesuffix(f": {row.group}")
            yield replace(worst, work=f"{row.group}, the worst of {len(group)}: {name}")


def put_table(part: str, rows: list[Row]) -> None:
    """Replaces the table under the part's comment. A new part's goes at the end."""
    text, rows = PAGE.read_text(encoding="utf-8"), list(worst_of_groups(rows))
    lines = [f"<!-- scripts/benchmark {part} -->", HEAD, *(line(row.cells()) for row in rows)]
    table = "\n".join(lines) + "\n"
    if part in (found["part"] for found in TABLE.finditer(text)):
        text = TABLE.sub(lambda found: table if found["part"] == part else found[0], text)
    else:
        text += "\n" + table
    PAGE.write_text(text, encoding="utf-8")


def read_margins() -> dict[str, list[float]]:
    """The margins of the page's rows, by part and target."""
    margins = defaultdict(list)
    for table in TABLE.finditer(PAGE.read_text(encoding="utf-8")):
        for row in JUDGED.finditer(table["lines"]):
            factor = margin(float(row["ratio"]), row["relation"], float(row["bound"]))
            margins[f"{table['part']}: {row['target'].strip()}"].append(factor)
    return margins


def position(factor: float) -> float:
    """On a logarithmic axis. What is off the scale stands at its end."""
    low, high = TICKS[0], TICKS[-1]
    share = math.log(min(max(factor, low), high) / low, high / low)
    return round(LABELS + share * (WIDTH - LABELS - 30), 1)


def text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{html.escape(words)}</text>'


def draw_chart() -> None:
    margins = read_margins()
    bottom = TOP + LINE * len(margins)
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 30}"'
        ' font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(WIDTH / 2, 22, "middle", "Each row of the tables against its target; right is better"),
    ]
    for tick in TICKS:
        x, colour = position(tick), "black" if tick == 1 else "#ddd"
        shapes.append(f'<path d="M{x} {TOP - 6}V{bottom}" stroke="{colour}"/>')
        shapes.append(text(x, bottom + 18, "middle", "target" if tick == 1 else f"{tick:g}×"))
    for index, (label, factors) in enumerate(margins.items()):
        y = TOP + LINE * index + LINE // 2
        shapes.append(text(LABELS - 16, y + 4, "end", label))
        shapes.append(f'<path d="M{LABELS} {y}H{position(TICKS[-1])}" stroke="#eee"/>')
        for factor in factors:
            fill = "#0072b2" if factor >= 1 else "#d55e00"
            shapes.append(
                f'<circle cx="{position(factor)}" cy="{y}" r="5" fill="{fill}" opacity=".7"/>'
            )
    CHART.write_text("\n".join([*shapes, "</svg>\n"]), encoding="utf-8")
