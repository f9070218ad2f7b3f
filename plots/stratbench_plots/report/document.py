"""A report before it has a format. Every string in it is plain text, and the writers escape it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Heading:
    level: int
    text: str
    anchor: str = ""


@dataclass(frozen=True)
class Paragraph:
    text: str
    warning: bool = False


@dataclass(frozen=True)
class Link:
    text: str
    anchor: str
    """That of a Section."""


@dataclass(frozen=True)
class Table:
    head: list[str]
    rows: list[list[str | Link]]
    prose: bool = False
    """Its cells are sentences, so on a narrow screen each row becomes a card."""


@dataclass(frozen=True)
class Picture:
    name: str
    """Safe as a file name."""
    description: str
    svg: str


@dataclass(frozen=True)
class Pictures:
    """Side by side where there is room."""

    pictures: list[Picture]


@dataclass(frozen=True)
class Source:
    """Only the HTML page holds these: on a code host the files are at hand."""

    title: str
    text: str


@dataclass(frozen=True)
class Fold:
    title: str
    blocks: list["Block"] = field(default_factory=list)


@dataclass(frozen=True)
class Picker:
    """A box for the reader's own size. Only the HTML page has these, as they need its script."""

    prompt: str
    example: str
    choices: list[dict[str, object]]
    """For each setting of the other axes, its `title` and its `ranges`."""


@dataclass(frozen=True)
class Section:
    """One study. In Markdown it is a page of its own."""

    title: str
    anchor: str
    blocks: list["Block"]


Block = Heading | Paragraph | Table | Pictures | Source | Fold | Picker | Section


def pictures_in(blocks: Iterable[Block]) -> Iterator[Picture]:
    for block in blocks:
        if isinstance(block, Pictures):
            yield from block.pictures
        elif isinstance(block, Fold | Section):
            yield from pictures_in(block.blocks)
