"""A diagnosis on one screen."""

import textwrap
from collections.abc import Iterator

from stratbench_plots.diagnosis import words
from stratbench_plots.diagnosis.model import Diagnosis, Loop
from stratbench_plots.quantities import counted, duration
from stratbench_plots.words.plain import without_controls

_COLUMNS = 100
_LINES = 40
_MOST_CHANGES = 3


def _wrapped(text: str, indent: int = 2) -> list[str]:
    lead = " " * indent
    return textwrap.wrap(
        without_controls(text), _COLUMNS, initial_indent=lead, subsequent_indent=lead
    )


def _lines_of(diagnosis: Diagnosis, loop: Loop) -> Iterator[str]:
    yield words.title(diagnosis, loop)
    yield from _wrapped(f"{words.contents(loop)} Its time goes to:")
    for part, time, share, line in words.parts(loop):
        yield f"    {part:<20}{time:>10}{share:>6}  {line}".rstrip()
    yield "  Longest on the GPU:"
    for each in loop.heaviest[:3]:
        yield f"    {duration(each.time_us):>10}  {words.activity(each)}"[:_COLUMNS]
    for kernel in loop.thin_kernels[:2]:
        yield from _wrapped(words.thin_kernel(loop, kernel))
    if loop.changes:
        yield "  Changes to try:" if loop.declined else "  Changes, best first:"
        for change in loop.changes[:_MOST_CHANGES]:
            yield f"    {change.name}: {words.promise(loop, change)}"
            yield from _wrapped(f"{change.does}. {words.for_the_run(loop, change)}", 6)
            yield from _wrapped(f"Only if: {change.needs}", 6)
            yield from _wrapped(words.pointers(change), 6)
        for change in loop.changes[_MOST_CHANGES:]:
            yield f"    {change.name}: {words.promise(loop, change)}; see the page"
    elif not loop.thin_kernels:
        yield from _wrapped(words.nothing_to_change(loop))
    if loop.declined:
        yield from _wrapped(words.no_prediction(loop))
    yield ""


def screen(diagnosis: Diagnosis) -> list[str]:
    if not diagnosis.loops:
        return [words.NO_LOOP]
    lines: list[str] = []
    for shown, loop in enumerate(diagnosis.loops):
        more = list(_lines_of(diagnosis, loop))
        if lines and len(lines) + len(more) > _LINES:
            lines.append(f"The page has {counted(len(diagnosis.loops) - shown, 'more loop')}.")
            break
        lines += more
    return lines + _wrapped(words.distortion(diagnosis), 0)
