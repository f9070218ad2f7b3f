"""The report as Markdown: a page of answers, a page for each study, and pictures beside them."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

from stratbench_plots.report.document import (
    Block,
    Fold,
    Heading,
    Link,
    Paragraph,
    Pictures,
    Section,
    Table,
)

PICTURE_FOLDER = "report_figures"
PAGE_FOLDER = "report_studies"
MARK = "<!-- stratbench wrote this page, and replaces it with each new report. -->"

# An underscore inside a word is no emphasis. The last three would be turned into links.
_MARKUP = re.compile(r"[\\`*\[\]|~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE)


def escape(text: str) -> str:
    one_line = " ".join(text.split())
    return html.escape(_MARKUP.sub(r"\\\g<0>", one_line), quote=False)


def _row(cells: Iterable[str | Link]) -> str:
    shown = (
        f"[{escape(cell.text)}]({PAGE_FOLDER}/{cell.anchor}.md)"
        if isinstance(cell, Link)
        else escape(cell)
        for cell in cells
    )
    return f"| {' | '.join(shown)} |"


def _pieces(blocks: Iterable[Block], to_top: str = "") -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading(level, text):
                yield f"{'#' * level} {escape(text)}"
            case Paragraph(text, warning):
                # At the start of a line these would begin a list or a rule.
                line = re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", escape(text))
                yield f"> **Warning.** {line}" if warning else line
            case Table(head, rows):
                yield "\n".join([_row(head), "|" + "---|" * len(head), *map(_row, rows)])
            case Pictures(pictures):
                for each in pictures:
                    yield f"![{escape(each.description)}]({to_top}{PICTURE_FOLDER}/{each.name}.svg)"
            case Fold(title, inner):
                yield f"<details><summary>{html.escape(' '.join(title.split()))}</summary>"
                yield from _pieces(inner, to_top)
                yield "</details>"


def to_markdown(blocks: Sequence[Block]) -> dict[str, str]:
    """Each page by its path, with the page of answers first."""
    pages = {"report.md": list(_pieces(blocks))}
    for each in blocks:
        if isinstance(each, Section):
            top = [f"# {escape(each.title)}", "[All answers](../report.md)"]
            pages[f"{PAGE_FOLDER}/{each.anchor}.md"] = [*top, *_pieces(each.blocks, "../")]
    return {path: "\n\n".join([MARK, *pieces]) + "\n" for path, pieces in pages.items()}
