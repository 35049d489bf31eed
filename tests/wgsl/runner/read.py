"""The reader of the WGSL cases.

A file in `tests/wgsl/cases/KIND/` holds several cases, and `ctest -R wgsl/KIND` runs them. A
heading starts in the first column, and `#` starts a comment. What stands before a file's first case
belongs to all of them.

- `case NAME`: starts a case
- `given`: WGSL
- `fails debian|current|dawn CAUSE`: the case must fail there

--- check: what the front end says ---

These headings start a case, and the WGSL stands below them.

- `accept WHY`: gives no message
- `warn TEXT`, `reject TEXT`: gives a warning or an error that contains the text
- `errors LINE[:COLUMN]...`: gives errors at just these places, in this order
- `pipeline-reject TEXT`: gives such an error only when a pipeline is made, with the overrides'
  defaults

--- execute: exact words ---

A case runs for Vulkan 1.1 and, unless it enables subgroups, for Vulkan 1.0 with the substitutes and
`-g`. Two entry points are a vertex and a fragment shader, drawn over 2×2 pixels. A word with a
point is a float. The words below each heading are these:

- `input`: binding 0 (storage), binding 2 (uniform) and the immediate data
- `output`: binding 1 (storage) afterwards; `_` is a word that was left alone
- `groups`: the workgroups in x, y and z

--- draw: textures and graphics stages ---

These run through the layer with the validation layer below it. `wgsl/draw_oldest` runs those for
`discard` and stage IO again on Vulkan 1.0, with `flip_y`. Dawn runs the same files as a second
opinion:

    npm install --prefix build/node webgpu@0.6.2
    tests/support/on-stack current python3 tests/wgsl/runner/run.py \\
        --dawn build/node/node_modules draw [NAME…]

A case looks like this, and has the headings below.

    case load
    texture planes texture_2d_array<f32> 8x4 levels=3 layers=3
    rows compute
        textureLoad(planes, vec2(i(3), 1), u(2), 1) -> 3 1 2 1

- `texture NAME TYPE SIZE [levels=N] [layers=N]`: each texel holds (x, y, layer or z, level), or
  zeros if it is write-only
- `target NAME FORMAT SIZE [samples=4]`: an attachment of zeros, or of depth 1; other steps see it
  as a texture
- `sampler NAME [filter=linear] [address=repeat] [compare=less]`: a sampler
- `buffer NAME TYPE COUNT`: a storage array of zeros
- `given`: WGSL, in which the resources are already declared
- `dispatch ENTRY`: runs one workgroup
- `draw TARGET… [OPTION=VALUE…]`: draws a triangle over the targets with the fragment shader `main`.
  The options are `vertex`, `fragment`, `vertices`, `instances`, `first_vertex`, `first_instance`,
  `topology`, `blend`, `depths` and `attributes`; each indented line is a vertex.
- `rows compute`, `rows fragment`: statements, and lines `EXPRESSION -> VALUES`. A fragment's are
  read where `p`, the pixel, is (0, 0).
- `expect NAME`: all that a resource holds at the end, as its channels lie in memory

`i(x)`, `u(x)` and `f(x)` hide a constant from the compiler. A value is a number, `LOW..HIGH` or
`A|B`, and is met to within 0.01.
"""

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
