"""Puts a report's files in a folder."""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

from stratbench_plots.model import Run
from stratbench_plots.report.document import pictures_in
from stratbench_plots.report.files import replace
from stratbench_plots.report.markdown import PICTURE_FOLDER, to_markdown
from stratbench_plots.report.outline import outline
from stratbench_plots.report.ownership import earlier_files, foreign_file
from stratbench_plots.report.page import to_html
from stratbench_plots.report.tidy import to_csv


def write_report(
    runs: Sequence[Run], folder: Path, tell: Callable[[str], None], notice: str = ""
) -> Path:
    """Returns the path of the HTML page. `tell` hears if that is not in `folder`, and why."""
    with warnings.catch_warnings():
        # The reader's browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        blocks = outline(runs, notice)
    # The Markdown pages come first, as they are the record of which files are ours.
    texts = to_markdown(blocks) | {"results.csv": to_csv(runs)}
    texts |= {f"{PICTURE_FOLDER}/{each.name}.svg": each.svg for each in pictures_in(blocks)}
    texts["report.html"] = to_html(blocks)
    while foreign := foreign_file(folder, list(texts)):
        folder /= "stratbench-report"
        tell(f"stratbench did not write {foreign}, so the report goes to {folder}")

    stale = earlier_files(folder) - {folder / name for name in texts}
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        replace(folder / name, text)
    for path in stale:
        path.unlink()
    return folder / "report.html"
