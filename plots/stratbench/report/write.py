"""Puts a report's files in a folder."""

import warnings
from collections.abc import Sequence
from pathlib import Path

from stratbench.model import Run
from stratbench.printing import say
from stratbench.report.document import Pictures
from stratbench.report.markdown import PICTURE_FOLDER, to_markdown
from stratbench.report.outline import outline
from stratbench.report.ownership import earlier_pictures, foreign_file
from stratbench.report.page import to_html
from stratbench.report.tidy import to_csv


def _replace(path: Path, text: str) -> None:
    """In one step, so that a full disk leaves the earlier file whole."""
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(text.encode())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_report(runs: Sequence[Run], folder: Path, notice: str = "") -> Path:
    """Returns the path of the HTML page."""
    with warnings.catch_warnings():
        # The reader's browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        blocks = outline(runs, notice)
    pictures = {
        f"{picture.name}.svg": picture.svg
        for block in blocks
        if isinstance(block, Pictures)
        for picture in block.pictures
    }
    while foreign := foreign_file(folder, list(pictures)):
        folder /= "stratbench-report"
        say(f"stratbench did not write {foreign}, so the report goes to {folder}", err=True)
    stale = earlier_pictures(folder)
    page = folder / "report.html"
    # The Markdown page comes first, as it is the record of which pictures are ours.
    texts = {folder / "report.md": to_markdown(blocks), folder / "results.csv": to_csv(runs)}
    texts |= {folder / PICTURE_FOLDER / name: svg for name, svg in pictures.items()}
    texts[page] = to_html(blocks)

    (folder / PICTURE_FOLDER).mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        _replace(path, text)
    for path in stale - set(texts):
        path.unlink()
    return page
