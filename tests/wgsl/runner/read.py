"""The reader of the WGSL cases, whose format docs/testing.md describes."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

# Like `case`, each of these headings starts a case.
OUTCOMES = ("accept", "reject", "warn", "pipeline-reject", "errors")


@dataclass
class Section:
    """A heading, the rest of its line, and the indented lines below it."""

    heading: str
    text: str
    lines: list[str] = field(default_factory=list)

    @property
    def words(self) -> list[str]:
        return [word for word in self.text.split() if "=" not in word]

    @property
    def options(self) -> dict[str, str]:
        return dict(word.split("=") for word in self.text.split() if "=" in word)

    def number(self, option: str, default: int) -> int:
        return int(self.options.get(option, default))

    def values(self) -> list[str]:
        return " ".join(self.lines).replace(",", " ").split()


@dataclass
class Case:
    name: str
    start: Section
    sections: list[Section]
    fails_on: set[str]

    def source(self) -> str:
        """The WGSL that the file gives."""
        givens = [section for section in self.sections if section.heading == "given"]
        return "".join(line + "\n" for section in [*givens, self.start] for line in section.lines)


def read_sections(path: Path) -> list[Section]:
    sections: list[Section] = []
    for line in path.read_text(encoding="utf-8").split("\n"):
        text = line.partition("#")[0].strip(" \t")
        if text and line[0].isspace():
            sections[-1].lines.append(text)
        elif text:
            heading, _, rest = text.partition(" ")
            sections.append(Section(heading, rest))
    return sections


def read_cases(path: Path) -> Iterator[Case]:
    """What stands before a file's first case belongs to each of them."""
    sections = read_sections(path)
    starts = [at for at, each in enumerate(sections) if each.heading in ("case", *OUTCOMES)]
    for start, end in itertools.pairwise([*starts, len(sections)]):
        own = sections[: starts[0]] + sections[start + 1 : end]
        yield Case(
            f"{path.stem}/{sections[start].text}",
            sections[start],
            [section for section in own if section.heading != "fails"],
            {section.words[0] for section in own if section.heading == "fails"},
        )
