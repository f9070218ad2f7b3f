"""A report before it has a format. Every string in it is plain text, and the writers escape it."""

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


Block = Heading | Paragraph | Table | Pictures | Source | Fold
