"""Tells the files of an earlier report from the user's own, which must never be lost."""

import re
from pathlib import Path

from stratbench.report.markdown import PICTURE_FOLDER

# Released reports carry no mark, so each file is known by how it has always begun.
_OPENINGS = {
    "report.html": rb"<!doctype html>.{0,400}<title>stratbench report</title>",
    "report.md": rb"# stratbench( on [^\n]*)?\n\n(> [^\n]*\n\n)*\| Question \|",
    "results.csv": rb"machine,study,strategy,knob,setting,repetition,time_us,",
}


def _is_earlier_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return re.match(_OPENINGS[path.name], file.read(2**20), re.DOTALL) is not None


def earlier_pictures(folder: Path) -> set[Path]:
    """Those that the folder's report shows. A copy under another name is the user's."""
    if not _is_earlier_report(page := folder / "report.md"):
        return set()
    text = page.read_text(encoding="utf-8", errors="replace")
    shown = {folder / link for link in re.findall(rf"\(({PICTURE_FOLDER}/[\w-]+\.svg)\)", text)}
    return {path for path in shown if path.is_file()}


def foreign_file(folder: Path, picture_names: list[str]) -> Path | None:
    """A file of the user's that a report in this folder would replace."""
    pictures = folder / PICTURE_FOLDER
    if pictures.exists() and not pictures.is_dir():
        return pictures
    foreign = [folder / name for name in _OPENINGS if not _is_earlier_report(folder / name)]
    foreign += sorted({pictures / name for name in picture_names} - earlier_pictures(folder))
    return next((path for path in foreign if path.exists()), None)
