"""A line for each strategy along one axis: time, throughput, or time above its counters."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from stratbench.analysis.ranges import Slice
from stratbench.figures.style import (
    FAINT,
    INK,
    Look,
    drawn_interval,
    label_log_scale,
    label_values,
    printable,
    to_svg,
)
from stratbench.model import Study
from stratbench.quantities import duration, rate

_FLOOR = Look(FAINT, ":", "_")


@dataclass(frozen=True)
class Measure:
    """What the vertical axis shows."""

    title: str
    of: Callable[[float, float], float]
    """From a job's time and its units."""
    show: Callable[[float], str]
    logarithmic: bool = True


def measure_for(kind: str, unit: str) -> Measure:
    if kind == "throughput":
        title = "throughput" if unit == "byte" else f"throughput ({unit} count a second)"
        # Bandwidths end within a small factor of one ceiling, which a logarithm would hide.
        return Measure(
            title, lambda time, units: 1e6 * units / time, lambda y: rate(y, unit), unit != "byte"
        )
    if kind == "time_per_unit":
        return Measure(f"time per {unit}", lambda time, units: time / units, duration)
    return Measure("time for one job", lambda time, _: time, duration)


def _places(along: Slice) -> list[float]:
    """Logarithmic, with a zero one decade left of the least other value."""
    values = [along.x(index) for index in range(len(along.points))]
    least = min((value for value in values if value > 0), default=1)
    return [math.log10(value if value > 0 else least / 10) for value in values]


def spread(wanted: Sequence[float], gap: float) -> list[float]:
    """Ascending places in 0 to 1, moved just enough to be `gap` apart."""
    places: list[float] = []
    for place in wanted:
        places.append(max(place, places[-1] + gap if places else 0))
    for index in reversed(range(len(places))):
        places[index] = min(
            places[index], places[index + 1] - gap if index + 1 < len(places) else 1
        )
    return places


def _name_lines(axes: Axes, ends: list[tuple[float, float, str, Look]], baseline: str) -> None:
    """Names stand at the right in the order of the lines, which a legend of fifteen cannot do."""
    to_share = axes.transScale + axes.transLimits
    placed = sorted(
        ((to_share.transform(end[:2]), *end[2:]) for end in ends), key=lambda e: e[0][1]
    )
    heights = spread([end[0][1] for end in placed], min(0.048, 1 / max(len(placed), 1)))
    outside: dict[str, Any] = {
        "transform": axes.transAxes,
        "clip_on": False,
        "scalex": False,
        "scaley": False,
    }
    for ((x, y), name, look), height in zip(placed, heights, strict=True):
        # A line that stops early gets no leader, which would be taken for more of it.
        if x > 0.9:
            axes.plot([x, 1.05], [y, height], color=look.colour, lw=0.5, alpha=0.6, **outside)
        axes.plot(
            [1.05, 1.085, 1.12], [height] * 3, color=look.colour, ls=look.dashes,
            marker=look.marker, markevery=[1], ms=5, **outside,
        )  # fmt: skip
        label = printable(name)[:30] + (" (baseline)" if name == baseline else "")
        axes.text(1.135, height, label, transform=axes.transAxes, va="center", size=9, color=INK)


def _draw_measure(
    axes: Axes, study: Study, along: Slice, measure: Measure, looks: Mapping[str, Look]
) -> None:
    located = list(zip(_places(along), along.points, strict=True))
    ends = []
    for name in study.strategies:
        look = looks[name]
        timed = [(x, each) for x, each in located if name in each.verdict.entries]
        xs, ys, lows, highs = [x for x, _ in timed], [], [], []
        for _, each in timed:
            timing = each.verdict.entries[name].timing
            bounds = drawn_interval(timing) or [timing.median]
            ys.append(measure.of(timing.median, each.point.units))
            lows.append(min(measure.of(bound, each.point.units) for bound in bounds))
            highs.append(max(measure.of(bound, each.point.units) for bound in bounds))
        if xs:
            axes.plot(xs, ys, color=look.colour, ls=look.dashes, marker=look.marker, ms=4.5, lw=1.5)
            axes.vlines(xs, lows, highs, color=look.colour, lw=1)
            ends.append((xs[-1], ys[-1], name, look))
    floors = [(x, measure.of(e.point.floor, e.point.units)) for x, e in located if e.point.floor]
    if floors:
        axes.plot(*zip(*floors, strict=True), color=FAINT, ls=":", marker="_", ms=16, mew=2, lw=2)
        ends.append((*floors[-1], "floor", _FLOOR))

    if measure.logarithmic:
        axes.set_yscale("log")
        low, high = axes.get_ylim()
        axes.set_ylim(min(low, high / 1.6), high)
        label_log_scale(axes.yaxis, measure.show)
    else:
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_formatter(lambda value, _: measure.show(value))
    axes.set_xlim(axes.get_xlim())
    axes.set_ylabel(printable(measure.title))
    axes.grid(visible=True)
    _name_lines(axes, ends, study.baseline)


def _draw_counter(axes: Axes, along: Slice, counter: str, looks: Mapping[str, Look]) -> None:
    lines: dict[str, list[tuple[float, float]]] = {}
    for x, each in zip(_places(along), along.points, strict=True):
        for name, entry in each.verdict.entries.items():
            if counter in entry.counters:
                lines.setdefault(name, []).append((x, entry.counters[counter]))
    for name, line in lines.items():
        look = looks[name]
        xs, ys = zip(*line, strict=True)
        axes.plot(xs, ys, color=look.colour, ls=look.dashes, marker=look.marker, ms=4.5, lw=1.3)
    axes.set_ylabel(printable(counter))
    axes.grid(visible=True)


def draw_lines(
    study: Study,
    along: Slice,
    measure: Measure,
    counters: Sequence[str],
    looks: Mapping[str, Look],
    title: str,
) -> str:
    height = (4.7 if len(study.strategies) < 12 else 6.2) + 1.4 * len(counters)
    figure = Figure(figsize=(8.6, height))
    shares = [3] + [1] * len(counters)
    panels = figure.subplots(len(shares), squeeze=False, sharex=True, height_ratios=shares)[:, 0]
    figure.subplots_adjust(left=0.115, right=0.68, top=1 - 0.4 / height, bottom=0.55 / height)
    _draw_measure(panels[0], study, along, measure, looks)
    for panel, counter in zip(panels[1:], counters, strict=True):
        _draw_counter(panel, along, counter, looks)
    # The planned values are rounder than those added near a crossover.
    placed = list(enumerate(_places(along)))
    planned = [(index, place) for index, place in placed if not along.points[index].point.narrows]
    values = {place: along.x(index) for index, place in planned or placed}
    label_values(panels[-1].xaxis, along.axis, values)
    panels[0].set_title(printable(title), pad=12)
    return to_svg(figure)
