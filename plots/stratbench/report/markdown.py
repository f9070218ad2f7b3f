"""The report as Markdown, with its pictures in files beside it."""

import html
import re
from collections.abc import Iterable, Iterator

from stratbench.report.document import Block, Fold, Heading, Link, Paragraph, Pictures, Table

PICTURE_FOLDER = "report_figures"

# An underscore inside a word is no emphasis. The last three would be turned into links.
_MARKUP = re.compile(r"[\\`*\[\]|~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE)


def escape(text: str) -> str:
    one_line = " ".join(text.split())
    return html.escape(_MARKUP.sub(r"\\\g<0>", one_line), quote=False)


def _row(cells: Iterable[str | Link]) -> str:
    shown = (
        f"[{escape(cell.text)}](#{cell.anchor})" if isinstance(cell, Link) else escape(cell)
        for cell in cells
    )
    return f"| {' | '.join(shown)} |"


def _pieces(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading(level, text, anchor):
                target = f'<a id="{anchor}"></a>\n\n' if anchor else ""
                yield f"{target}{'#' * level} {escape(text)}"
            case Paragraph(text, warning):
                # At the start of a line these would begin a list or a rule.
                line = re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", escape(text))
                yield f"> **Warning.** {line}" if warning else line
            case Table(head, rows):
                yield "\n".join([_row(head), "|" + "---|" * len(head), *map(_row, rows)])
            case Pictures(pictures):
                for each in pictures:
                    yield f"![{escape(each.description)}]({PICTURE_FOLDER}/{each.name}.svg)"
            case Fold(title, inner):
                yield f"<details><summary>{html.escape(' '.join(title.split()))}</summary>"
                yield from _pieces(inner)
                yield "</details>"


def to_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(_pieces(blocks)) + "\n"
