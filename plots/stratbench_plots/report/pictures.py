"""Draws the figures that a study declares, for as many of them as a run has the points."""

import re
import zlib
from collections.abc import Iterator, Mapping

from stratbench_plots.analysis.ranges import group_by_others, slices_along
from stratbench_plots.analysis.verdicts import Judged, distance, headline
from stratbench_plots.figures.dots import draw_dots
from stratbench_plots.figures.lines import draw_lines, measure_for
from stratbench_plots.figures.maps import draw_knob_map, draw_winners, filled_grid
from stratbench_plots.figures.style import Look
from stratbench_plots.model import Figure, Study, Value
from stratbench_plots.report.document import Picture

MOST_PANELS = 4
"""Of one figure. A sweep with more slices has the rest in its tables and its CSV."""


def slug(text: str) -> str:
    """Safe as a file name and as an anchor, and different for different texts."""
    plain = re.sub(r"[^a-z0-9_]+", "-", text.lower()).strip("-")[:80]
    return plain if plain == text else f"{plain}-{zlib.crc32(text.encode()):08x}".lstrip("-")


class Painter:
    """For one study on one machine."""

    def __init__(self, study: Study, machine: str, prefix: str, looks: Mapping[str, Look]) -> None:
        self._study, self._machine, self._prefix, self._looks = study, machine, prefix, looks

    def _title(self, fixed: Mapping[str, Value], what: str = "") -> str:
        return " | ".join(filter(None, [what, self._study.describe(fixed), self._machine]))

    def _picture(self, what: str, fixed: Mapping[str, Value], svg: str) -> tuple[str, Picture]:
        """With a key that is the same for the same figure of another machine."""
        described = self._study.describe(fixed)
        key = "-".join(filter(None, [self._study.name, what.replace(" ", "_"), described]))
        description = f"{self._study.name}: {self._title(fixed, what)}"
        return key, Picture(self._prefix + slug(key), description, svg)

    def _panels(self, figure: Figure, judged: list[Judged]) -> Iterator[tuple[str, Picture]]:
        study, axis = self._study, self._study.axes[figure.x]
        if figure.kind == "winners" and figure.y in study.axes:
            # A point that narrows one row would leave the rest of its column empty.
            planned = [each for each in judged if not each.point.narrows]
            for fixed, members in group_by_others(planned, figure.x, figure.y)[:MOST_PANELS]:
                if filled := filled_grid(figure.x, figure.y, members):
                    title = self._title(fixed, f"What to use, and its gain over {study.baseline}")
                    svg = draw_winners(axis, study.axes[figure.y], filled, self._looks, title)
                    yield self._picture(f"winners by {figure.x} and {figure.y}", fixed, svg)
        slices = sorted(
            slices_along(axis, judged), key=lambda s: distance(s.others, study.defaults)
        )
        # A line of two points is drawn only where it is the figure's first.
        slices[1:] = [along for along in slices[1:] if len(along.points) > 2]
        for along in slices[:MOST_PANELS]:
            what = f"{figure.kind} by {figure.x}"
            if figure.kind in ("time", "time_per_unit", "throughput", "counters"):
                measure, title = measure_for(figure.kind, study.unit), self._title(along.others)
                svg = draw_lines(study, along, measure, figure.names, self._looks, title)
                yield self._picture(what, along.others, svg)
            elif figure.kind == "knob_map" and figure.strategy in study.strategies:
                title = self._title(
                    along.others, f"{figure.strategy}: each time, and its ratio to the best"
                )
                strategy = study.strategies[figure.strategy]
                if drawn := draw_knob_map(along, strategy, figure.names, title):
                    yield self._picture(f"{what} for {figure.strategy}", along.others, drawn)

    def comparisons(self, judged: list[Judged]) -> dict[str, Picture]:
        """The first is the study's main figure."""
        drawn = (figure for figure in self._study.figures if figure.kind != "pairs")
        pictures = dict(each for f in drawn for each in self._panels(f, judged))
        if not pictures and (shown := headline(self._study, judged)):
            timings = {name: entry.timing for name, entry in shown.verdict.entries.items()}
            title = self._title(shown.point.values)
            svg = draw_dots(timings, shown.point.floor, self._looks, title, "time for one job")
            return dict([self._picture("time", shown.point.values, svg)])
        return pictures

    def prices(self, judged: list[Judged]) -> dict[str, Picture]:
        pictures = []
        for each in filter(None, [headline(self._study, judged)]):
            timings = {
                name: entry.timing.scaled(1 / entry.counters["operations"])
                for name, entry in each.verdict.entries.items()
                if entry.counters.get("operations", 0) > 0
            }
            if timings:
                title = self._title(each.point.values)
                svg = draw_dots(timings, None, {}, title, "time for one operation")
                pictures.append(self._picture("prices", each.point.values, svg))
        return dict(pictures)
