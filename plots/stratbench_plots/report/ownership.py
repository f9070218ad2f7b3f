"""Tells the files of an earlier report from the user's own, which must never be lost."""

import re
from pathlib import Path

from stratbench_plots.report.files import begins_with
from stratbench_plots.report.markdown import MARK, PAGE_FOLDER, PICTURE_FOLDER

_MARKED = re.escape(MARK.encode())
# The first release's files carry no mark, so each is known by how it has always begun.
_OPENINGS = {
    "report.html": rb"<!doctype html>.{0,400}<title>stratbench report</title>",
    "report.md": _MARKED + rb"|# stratbench( on [^\n]*)?\n\n(> [^\n]*\n\n)*\| Question \|",
    "results.csv": rb"machine,study,strategy,knob,setting,repetition,time_us,",
}


def _linked_from(page: Path, link: str) -> list[str]:
    return re.findall(
        rf"\((?:\.\./)?({link})\)", page.read_text(encoding="utf-8", errors="replace")
    )


def earlier_files(folder: Path) -> set[Path]:
    """Those of the folder's report. A copy under another name is the user's."""
    ours = {folder / name for name, how in _OPENINGS.items() if begins_with(folder / name, how)}
    if (first := folder / "report.md") not in ours:
        return ours
    linked = (folder / link for link in _linked_from(first, rf"{PAGE_FOLDER}/[\w-]+\.md"))
    pages = [first, *(page for page in linked if begins_with(page, _MARKED))]
    shown = (
        link for page in pages for link in _linked_from(page, rf"{PICTURE_FOLDER}/[\w-]+\.svg")
    )
    return ours | set(pages) | {folder / link for link in shown if (folder / link).is_file()}


def foreign_file(folder: Path, names: list[str]) -> Path | None:
    """A file of the user's that a report of these files would replace."""
    in_the_way = [
        folder / name for name in (PICTURE_FOLDER, PAGE_FOLDER) if (folder / name).is_file()
    ]
    in_the_way += sorted({folder / name for name in names} - earlier_files(folder))
    return next((path for path in in_the_way if path.exists()), None)
