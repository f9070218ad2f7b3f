"""Puts a diagnosis in a folder, as JSON and as one page."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from stratbench_plots.diagnosis import words
from stratbench_plots.diagnosis.model import SCHEMA, Diagnosis, Loop
from stratbench_plots.diagnosis.timeline import draw_timeline
from stratbench_plots.errors import BadInputError
from stratbench_plots.quantities import digits, duration
from stratbench_plots.reader import is_diagnosis
from stratbench_plots.report.document import Block, Heading, Paragraph, Picture, Pictures, Table
from stratbench_plots.report.files import begins_with, replace
from stratbench_plots.report.page import to_html

_TITLE = "stratbench diagnosis"
_MOST_LOOPS = 16


def _blocks_of(diagnosis: Diagnosis, loop: Loop) -> Iterator[Block]:
    yield Heading(2, words.title(diagnosis, loop))
    yield Paragraph(words.contents(loop))
    about = "A pass of median length, as what the host and the GPU were doing"
    yield Pictures([Picture("timeline", about, draw_timeline(loop.timeline))])
    yield Table(["Where a pass goes", "Time", "Share"], [list(row) for row in words.parts(loop)])
    yield from (Paragraph(words.thin_kernel(loop, each)) for each in loop.thin_kernels)
    if loop.changes:
        yield Heading(3, "Changes to try")
        yield Table(
            ["Change", "Share of a pass that it works on", "Only if", "Shown by", "Study"],
            [
                [f"{each.name}: {each.does}", words.percent(each.addresses_us / loop.pass_us),
                 each.needs, each.shown_by, each.study]
                for each in loop.changes
            ],
            prose=True,
        )  # fmt: skip
        yield Paragraph(words.no_prediction(loop))
    elif not loop.thin_kernels:
        yield Paragraph(words.nothing_to_change(loop))
    yield Heading(3, "Longest on the GPU")
    yield Table(
        ["Work", "In a pass", "Time"],
        [[words.activity(a), digits(a.count), duration(a.time_us)] for a in loop.heaviest],
        prose=True,
    )


def _page(diagnosis: Diagnosis) -> str:
    opening = words.distortion(diagnosis) if diagnosis.loops else words.NO_LOOP
    blocks: list[Block] = [Heading(1, _TITLE), Paragraph(opening)]
    for loop in diagnosis.loops[:_MOST_LOOPS]:
        blocks += _blocks_of(diagnosis, loop)
    if len(diagnosis.loops) > _MOST_LOOPS:
        blocks.append(Paragraph("The other loops are in diagnosis.json."))
    return to_html(blocks, _TITLE)


def refuse_foreign_files(folder: Path) -> None:
    data, page = folder / "diagnosis.json", folder / "diagnosis.html"
    opening = rb"<!doctype html>.{0,400}<title>" + re.escape(_TITLE.encode())
    for path, is_ours in ((data, is_diagnosis(data)), (page, begins_with(page, opening))):
        if path.exists() and not is_ours:
            raise BadInputError(f"{path}: stratbench did not write it, so give another --out")


def write_diagnosis(diagnosis: Diagnosis, folder: Path) -> Path:
    """Returns the path of the page."""
    data = json.dumps({"stratbench_diagnosis": SCHEMA} | asdict(diagnosis), indent=1)
    page = _page(diagnosis)
    folder.mkdir(parents=True, exist_ok=True)
    replace(folder / "diagnosis.json", data + "\n")
    replace(folder / "diagnosis.html", page)
    return folder / "diagnosis.html"
