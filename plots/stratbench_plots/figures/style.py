"""The look that all figures share, and each strategy's own colour, dashes and marker."""

import io
import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import matplotlib
from matplotlib.axis import Axis as PlotAxis
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FuncFormatter, LogLocator, NullFormatter, NullLocator

from stratbench_plots.analysis.statistics import Timing
from stratbench_plots.model import Axis, Study
from stratbench_plots.words.plain import without_controls

# Paul Tol's muted scheme and black, which readers with any common colour blindness can tell apart.
# Dashes and markers repeat on other periods, so no line is known by its colour alone.
_COLOURS = (
    *("#332288", "#CC6677", "#117733", "#88CCEE", "#882255"),
    *("#44AA99", "#999933", "#AA4499", "#DDCC77", "#000000"),
)
_DASHES = ("-", "--", "-.")
_MARKERS = ("o", "s", "^", "D", "v", "P", "X")

INK = "#222222"
FAINT = "#777777"
WIDTH_INCHES = 6.2
"""A figure this narrow can still be read when a phone shrinks it to fit."""

matplotlib.rcParams.update(
    {
        "font.size": 10,
        "font.sans-serif": ["DejaVu Sans", "Verdana"],
        "text.parse_math": False,  # Names come from result files.
        "svg.fonttype": "none",
        "svg.hashsalt": "stratbench",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 10.5,
        "axes.titlelocation": "left",
        "grid.color": "#E6E6E6",
    }
)


@dataclass(frozen=True)
class Look:
    colour: str
    dashes: str
    marker: str


def assign_looks(studies: Iterable[Study]) -> dict[str, Look]:
    """A name has one look in every study and on every GPU, and none of its rivals has that look."""
    rivals: dict[str, set[str]] = {}
    for study in sorted(studies, key=lambda each: (-len(each.strategies), each.name)):
        for name in study.strategies if study.has_winners else ():
            rivals.setdefault(name, set()).update(study.strategies)
    numbers: dict[str, int] = {}
    for name, others in rivals.items():
        taken = {numbers[other] for other in others if other in numbers}
        numbers[name] = min(set(range(len(taken) + 1)) - taken)
    return {
        name: Look(_COLOURS[n % 10], _DASHES[n // 10 % 3], _MARKERS[n % 7])
        for name, n in numbers.items()
    }


def in_distinct_colours(looks: Mapping[str, Look]) -> dict[str, Look]:
    """A label is matched to its line by colour, so lines that share a figure must not share one."""
    spare = [colour for colour in _COLOURS if all(colour != each.colour for each in looks.values())]
    distinct: dict[str, Look] = {}
    for name, look in looks.items():
        is_taken = any(look.colour == each.colour for each in distinct.values())
        distinct[name] = replace(look, colour=spare.pop()) if is_taken and spare else look
    return distinct


def printable(text: str) -> str:
    """XML cannot hold control characters, and a very long name would leave no room for the plot."""
    return without_controls(text[:110])


def readable(colour: str) -> tuple[float, float, float]:
    """The same hue, dark enough for text on white."""
    red, green, blue = to_rgb(colour)
    scale = min(0.36 / max(0.299 * red + 0.587 * green + 0.114 * blue, 0.01), 1)
    return red * scale, green * scale, blue * scale


def set_title(figure: Figure, title: str) -> None:
    columns = int(figure.get_figwidth() * 13)
    lines = textwrap.wrap(without_controls(title[:300]), columns, max_lines=2)
    figure.text(0.01, 1 - 0.06 / figure.get_figheight(), "\n".join(lines), va="top", size=9.5)


def drawn_interval(timing: Timing) -> tuple[float, float] | None:
    """An interval from too few samples is unbounded, and is then not drawn."""
    low, high = timing.interval
    return (low, high) if high < 10 * timing.median else None


def label_log_scale(axis: PlotAxis, show: Callable[[float], str]) -> None:
    low, high = axis.get_view_interval()
    if high / low < 2.5:
        steps: Sequence[float] = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)
    else:
        steps = (1, 2, 5) if high / low < 150 else (1,)
    axis.set_major_locator(LogLocator(subs=steps, numticks=15))
    axis.set_major_formatter(FuncFormatter(lambda value, _: show(value)))
    axis.set_minor_locator(NullLocator())
    axis.set_minor_formatter(NullFormatter())


def label_values(plot_axis: PlotAxis, axis: Axis, places: dict[float, float]) -> None:
    """Ticks at measured values, given as place to value, as far as their labels have room."""
    room = (max(places) - min(places)) / 7.5
    kept: list[float] = []
    for place in sorted(places):
        if not kept or place - kept[-1] >= room:
            kept.append(place)
    plot_axis.set_major_locator(FixedLocator(kept))
    # In full, 1,000,000 and 10,000,000 run into each other.
    plot_axis.set_ticklabels([re.sub(",000,000$", " M", axis.show(places[at])) for at in kept])
    plot_axis.set_label_text(printable(axis.title))


def to_svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", facecolor="white", metadata={"Date": None, "Creator": None})
    return text.getvalue()
