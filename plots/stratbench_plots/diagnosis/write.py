"""Puts a diagnosis in a folder, as JSON and as one page."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from stratbench_plots.diagnosis import words
from stratbench_plots.diagnosis.model import MOST_SPANS, SCHEMA, Diagnosis, Loop, Span
from stratbench_plots.diagnosis.timeline import draw_timelines
from stratbench_plots.errors import BadInputError
from stratbench_plots.quantities import digits, duration
from stratbench_plots.reader import is_diagnosis
from stratbench_plots.report.document import Block, Heading, Paragraph, Picture, Pictures, Table
from stratbench_plots.report.files import begins_with, replace
from stratbench_plots.report.page import to_html

_TITLE = "stratbench diagnosis"
_MOST_LOOPS = 16


def _picture_of(loop: Loop) -> Picture:
    panels = {"One pass as it is": loop.timeline}
    if loop.timeline_after:
        # Beside a batch of quicker passes, a single slow one would look like the shorter.
        length, batch = (max(s.end_us for s in t) for t in (loop.timeline, loop.timeline_after))
        shown = (
            min(math.ceil(batch / length), loop.passes_after, MOST_SPANS // len(loop.timeline)) or 1
        )
        spans = [
            Span(each.lane, each.part, each.start_us + k * length, each.end_us + k * length)
            for k in range(shown)
            for each in loop.timeline
        ]
        after = f"{words.passes(loop.passes_after)} after {loop.changes[0].name}, at its slowest"
        panels = {f"{words.passes(shown)} as it is": spans, after: loop.timeline_after}
    return Picture("timeline", "What the host and the GPU do in a pass", draw_timelines(panels))


def _blocks_of(diagnosis: Diagnosis, loop: Loop) -> Iterator[Block]:
    yield Heading(2, words.title(diagnosis, loop))
    yield Paragraph(words.contents(loop))
    yield Pictures([_picture_of(loop)])
    yield Table(
        ["Where a pass goes", "Time", "Share", "Most of it at"][: 3 + bool(loop.lines)],
        [list(row[: 3 + bool(loop.lines)]) for row in words.parts(loop)],
    )
    yield from (Paragraph(words.thin_kernel(loop, each)) for each in loop.thin_kernels)
    for change in loop.changes:
        yield Heading(3, f"{change.name}: {words.promise(loop, change)}")
        yield Paragraph(f"{change.does}. {words.for_the_run(loop, change)}".strip())
        yield Paragraph(f"Only if: {change.needs} {words.pointers(change)}")
    if not loop.changes and not loop.thin_kernels:
        yield Paragraph(words.nothing_to_change(loop))
    if loop.declined:
        yield Paragraph(words.no_prediction(loop))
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
