"""Puts a report's files in a folder."""

import warnings
from collections.abc import Sequence
from pathlib import Path

from stratbench.model import Run
from stratbench.report.document import Pictures
from stratbench.report.markdown import PICTURE_FOLDER, to_markdown
from stratbench.report.outline import outline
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
        folder / PICTURE_FOLDER / f"{picture.name}.svg": picture.svg
        for block in blocks
        if isinstance(block, Pictures)
        for picture in block.pictures
    }
    page = folder / "report.html"
    texts = {folder / "report.md": to_markdown(blocks), folder / "results.csv": to_csv(runs)}
    texts[page] = to_html(blocks)

    (folder / PICTURE_FOLDER).mkdir(parents=True, exist_ok=True)
    for path, text in (pictures | texts).items():
        _replace(path, text)
    for stale in set((folder / PICTURE_FOLDER).glob("*.svg")) - set(pictures):
        stale.unlink()
    return page
