"""A line for each strategy along one axis: time, throughput, or time above its counters."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from stratbench_plots.analysis.ranges import Slice, crossovers, leads, share_between
from stratbench_plots.analysis.verdicts import headline
from stratbench_plots.figures.labels import Box, Place, place_labels
from stratbench_plots.figures.style import (
    FAINT,
    WIDTH_INCHES,
    Look,
    drawn_interval,
    in_distinct_colours,
    label_log_scale,
    label_values,
    printable,
    readable,
    set_title,
    to_svg,
)
from stratbench_plots.model import Study
from stratbench_plots.quantities import duration, rate
from stratbench_plots.words.phrases import near

_GREY = "#C8C8C8"
_LABEL_POINTS = 10


@dataclass(frozen=True)
class _Line:
    label: str
    colour: str
    places: list[Place]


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
        title = "throughput" if unit == "byte" else f"throughput ({unit} count per second)"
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


def _roles(study: Study, along: Slice, counters: Sequence[str]) -> dict[str, str]:
    """The winners, the baseline and the best rival, each with its label."""
    names = [lead.strategy for lead in leads(along) if lead.strategy]
    shown = headline(study, along.points)
    rival = shown.verdict.best_rival.name if shown and shown.verdict.best_rival else ""
    # Where every race is too noisy, the quickest still deserves its name.
    names += [each.verdict.choice.name for each in along.points if not names or each is shown]
    if shown and (on_gpu := shown.verdict.on_gpu):
        names.append(on_gpu.choice.name)
    # A panel of a counter needs the line that goes highest in it.
    last = along.points[-1].verdict.entries
    for counter in counters:
        heights = ((e.counters.get(counter, 0), n in [*names, rival], n) for n, e in last.items())
        names.append(max(heights)[2])
    labels = {}
    for name in dict.fromkeys([*names, rival, study.baseline]):
        roles = ["usual code"] * (name == study.baseline) + ["best rival"] * (name == rival)
        labels[name] = printable(name)[:30] + f" ({', '.join(roles)})" * bool(roles)
    return labels


def _room(axes: Axes) -> Place:
    """Its width and height in points."""
    scale = 72 / axes.figure.dpi
    return axes.bbox.width * scale, axes.bbox.height * scale


def _label_lines(axes: Axes, named: list[_Line], taken: list[Box]) -> None:
    width, height = _room(axes)
    to_share = axes.transScale + axes.transLimits
    lines = [
        [(x * width, y * height) for x, y in to_share.transform(line.places)] for line in named
    ]
    sizes = [(0.6 * _LABEL_POINTS * len(line.label), 1.25 * _LABEL_POINTS) for line in named]
    for line, label in zip(named, place_labels(lines, sizes, (width, height), taken), strict=True):
        box = label.box
        if label.points_at:
            ends = [label.points_at, box.nearest_to(label.points_at)]
            axes.plot(
                [x / width for x, _ in ends], [y / height for _, y in ends], color=line.colour,
                lw=0.8, transform=axes.transAxes, scalex=False, scaley=False, zorder=4,
            )  # fmt: skip
        axes.text(
            (box.left + box.width / 2) / width, (box.bottom + box.height / 2) / height, line.label,
            transform=axes.transAxes, ha="center", va="center", size=_LABEL_POINTS,
            color=readable(line.colour), zorder=5,
            bbox={"facecolor": "white", "alpha": 0.75, "lw": 0, "pad": 0.5},
        )  # fmt: skip


def _mark_crossovers(axes: Axes, along: Slice) -> list[Box]:
    """Returns the room that their labels take."""
    width, height = _room(axes)
    place_of = dict(zip(map(along.x, range(len(along.points))), _places(along), strict=True))
    boxes: list[Box] = []
    for each in crossovers(along):
        low, high = place_of[each.low], place_of[each.high]
        if each.estimate is None:
            axes.axvspan(low, high, color=FAINT, alpha=0.1, lw=0)
            place, label = (low + high) / 2, "lead changes"
        else:
            place = low + (high - low) * share_between(each.low, each.high, each.estimate)
            axes.axvline(place, color=FAINT, ls="--", lw=1)
            label = near(each, along.axis)
        size = 0.56 * 8.5 * (len(label) + 2)
        left = axes.transLimits.transform((place, 0))[0] * width - size / 2
        box = Box(min(max(left, 0), width - size), height - 11, size, 11)
        while any(map(box.meets, boxes)):
            box = replace(box, bottom=box.bottom - 11)
        boxes.append(box)
        axes.text(
            (box.left + size / 2) / width, box.bottom / height, printable(label),
            transform=axes.transAxes, ha="center", va="bottom", size=8.5, color="#555555", zorder=5,
            bbox={"facecolor": "white", "alpha": 0.85, "lw": 0, "pad": 0.5},
        )  # fmt: skip
    return boxes


def _draw_measure(
    axes: Axes, along: Slice, measure: Measure, looks: Mapping[str, Look], roles: Mapping[str, str]
) -> None:
    located = list(zip(_places(along), along.points, strict=True))
    named = []
    for name in dict.fromkeys([*roles, *(n for _, e in located for n in e.verdict.entries)]):
        timed = [(x, each) for x, each in located if name in each.verdict.entries]
        xs, ys, lows, highs = [x for x, _ in timed], [], [], []
        for _, each in timed:
            timing = each.verdict.entries[name].timing
            bounds = drawn_interval(timing) or [timing.median]
            ys.append(measure.of(timing.median, each.point.units))
            lows.append(min(measure.of(bound, each.point.units) for bound in bounds))
            highs.append(max(measure.of(bound, each.point.units) for bound in bounds))
        if xs:
            _plot(axes, xs, ys, looks[name] if name in roles else None)
        if xs and name in roles:
            axes.vlines(xs, lows, highs, color=looks[name].colour, lw=1, zorder=3)
            named.append(_Line(roles[name], looks[name].colour, list(zip(xs, ys, strict=True))))
    floors = [(x, measure.of(e.point.floor, e.point.units)) for x, e in located if e.point.floor]
    if floors:
        axes.plot(*zip(*floors, strict=True), color=FAINT, ls=":", marker="_", ms=14, mew=2, lw=2)
        named.append(_Line("hardware limit", FAINT, floors))

    # The extra room is for the labels of the outermost lines and of the crossovers.
    if measure.logarithmic:
        axes.set_yscale("log")
        low, high = axes.get_ylim()
        low = min(low, high / 1.6)
        axes.set_ylim(low / (high / low) ** 0.05, high * (high / low) ** 0.08)
        label_log_scale(axes.yaxis, measure.show)
    else:
        axes.set_ylim(0, 1.12 * axes.get_ylim()[1])
        axes.yaxis.set_major_formatter(lambda value, _: measure.show(value))
    axes.set_xlim(axes.get_xlim())
    axes.set_ylabel(printable(measure.title))
    axes.grid(visible=True)
    _label_lines(axes, named, _mark_crossovers(axes, along))


def _plot(axes: Axes, xs: Sequence[float], ys: Sequence[float], look: Look | None) -> None:
    if look is None:
        axes.plot(xs, ys, color=_GREY, lw=0.9, marker="." if len(xs) == 1 else "", zorder=2)
    else:
        axes.plot(
            xs, ys, color=look.colour, ls=look.dashes, marker=look.marker, ms=5, lw=2.2, zorder=3
        )


def _draw_counter(axes: Axes, along: Slice, counter: str, looks: Mapping[str, Look]) -> None:
    lines: dict[str, list[tuple[float, float]]] = {}
    for x, each in zip(_places(along), along.points, strict=True):
        for name, entry in each.verdict.entries.items():
            if counter in entry.counters:
                lines.setdefault(name, []).append((x, entry.counters[counter]))
    for name, line in lines.items():
        xs, ys = zip(*line, strict=True)
        _plot(axes, xs, ys, looks.get(name))
    axes.set_ylabel(printable(counter))
    axes.grid(visible=True)


def _key(along: Slice, roles: Mapping[str, str]) -> str:
    """Explains the marks that have no room for a whole label."""
    sentences = []
    if any(each.estimate is not None for each in crossovers(along)):
        sentences.append("The lead changes at a vertical dashed line.")
    if any(name not in roles for each in along.points for name in each.verdict.entries):
        sentences.append("Grey lines are the other strategies.")
    return " ".join(sentences)


def draw_lines(
    study: Study,
    along: Slice,
    measure: Measure,
    counters: Sequence[str],
    looks: Mapping[str, Look],
    title: str,
) -> str:
    height = 4.4 + 1.3 * len(counters)
    figure = Figure(figsize=(WIDTH_INCHES, height))
    shares = [3] + [1] * len(counters)
    panels = figure.subplots(len(shares), squeeze=False, sharex=True, height_ratios=shares)[:, 0]
    figure.subplots_adjust(left=0.165, right=0.96, top=1 - 0.5 / height, bottom=0.68 / height)
    roles = _roles(study, along, counters)
    looks = in_distinct_colours({name: looks[name] for name in roles if name in looks})
    _draw_measure(panels[0], along, measure, looks, roles)
    for panel, counter in zip(panels[1:], counters, strict=True):
        _draw_counter(panel, along, counter, looks)
    figure.text(0.975, 0.06 / height, _key(along, roles), ha="right", size=8, c=FAINT)
    # The planned values are rounder than those added near a crossover.
    placed = list(enumerate(_places(along)))
    planned = [(index, place) for index, place in placed if not along.points[index].point.narrows]
    values = {place: along.x(index) for index, place in planned or placed}
    label_values(panels[-1].xaxis, along.axis, values)
    set_title(figure, title)
    return to_svg(figure)
