"""Bars for each study's gain over the usual code, and over the best rival."""

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from stratbench_plots.figures.style import (
    FAINT,
    INK,
    WIDTH_INCHES,
    label_log_scale,
    printable,
    set_title,
    to_svg,
)
from stratbench_plots.quantities import digits

_SERIES = {"over the usual code": "#88CCEE", "over the best rival": "#332288"}
_ROW_INCHES = 0.37


@dataclass(frozen=True)
class Gain:
    ratio: float
    """It is 1 where there is no gain to show."""
    words: str


@dataclass(frozen=True)
class Gains:
    study: str
    size: str
    over_usual: Gain
    over_rival: Gain


def draw_gains(rows: Sequence[Gains], title: str) -> str:
    height = 1.0 + _ROW_INCHES * len(rows)
    figure = Figure(figsize=(WIDTH_INCHES, height))
    # A tick may fall on the right edge, and half of its label then lies beyond.
    axes = figure.add_axes((0.3, 0.3 / height, 0.64, 1 - 0.95 / height))
    beside = axes.get_yaxis_transform()
    for row, each in enumerate(rows):
        axes.text(
            -0.02, row - 0.06, printable(each.study)[:22], transform=beside, ha="right", color=INK
        )
        axes.text(
            -0.02, row + 0.1, printable(each.size)[:28], transform=beside, ha="right", va="top",
            size=8, color=FAINT,
        )  # fmt: skip
        gains = {row - 0.19: each.over_usual, row + 0.19: each.over_rival}
        for (y, gain), colour in zip(gains.items(), _SERIES.values(), strict=True):
            axes.barh(y, gain.ratio - 1, 0.36, left=1, color=colour)
            axes.annotate(
                gain.words, (max(gain.ratio, 1), y), (4, -0.5), textcoords="offset points",
                va="center", size=8.5, color=INK if gain.ratio > 1 else FAINT,
            )  # fmt: skip
    most = max(gain.ratio for each in rows for gain in (each.over_usual, each.over_rival))
    axes.set_xscale("log")
    axes.set_xlim(1, max(most, 2) ** 1.15)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.set_yticks([])
    label_log_scale(axes.xaxis, lambda ratio: f"{digits(ratio)}x")
    axes.grid(visible=True)
    axes.set_axisbelow(True)
    axes.legend(
        handles=[Patch(color=colour, label=name) for name, colour in _SERIES.items()],
        frameon=False, ncols=2, loc="lower left", bbox_to_anchor=(-0.02, 1), borderaxespad=0,
        fontsize=9,
    )  # fmt: skip
    set_title(figure, title)
    return to_svg(figure)
