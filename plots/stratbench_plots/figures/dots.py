"""A dot for each of some times, for a single point or a price list."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from stratbench_plots.analysis.statistics import Timing
from stratbench_plots.figures.style import (
    FAINT,
    INK,
    WIDTH_INCHES,
    Look,
    drawn_interval,
    label_log_scale,
    printable,
    set_title,
    to_svg,
)
from stratbench_plots.quantities import duration


def draw_dots(
    timings: Mapping[str, Timing],
    floor: float | None,
    looks: Mapping[str, Look],
    title: str,
    measure: str,
) -> str:
    names = sorted(timings, key=lambda name: -timings[name].median)
    height = min(1.3 + 0.25 * len(names), 30)
    figure = Figure(figsize=(WIDTH_INCHES, height))
    axes = figure.add_axes((0.32, 0.55 / height, 0.64, 1 - 1.05 / height))
    for row, name in enumerate(names):
        look, timing = looks.get(name, Look(INK, "-", "o")), timings[name]
        axes.plot(timing.median, row, color=look.colour, marker=look.marker)
        if interval := drawn_interval(timing):
            axes.hlines(row, *interval, color=look.colour)
        axes.annotate(
            duration(timing.median), (timing.median, row), (9, 0), textcoords="offset points",
            va="center", size=9,
        )  # fmt: skip
    if floor:
        axes.axvline(floor, color=FAINT, ls=":", lw=2, label="hardware limit")
        axes.legend(frameon=False, loc="upper right")
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    axes.set_xlim(low / 1.2, high * max(1.4, (high / low) ** 0.15))
    label_log_scale(axes.xaxis, duration)
    axes.set_yticks(range(len(names)), [printable(name)[:28] for name in names])
    axes.set_ylim(-0.6, len(names) - 0.4)
    axes.set_xlabel(measure)
    set_title(figure, title)
    axes.grid(visible=True)
    return to_svg(figure)
