"""One pass, as what the host and the GPU were doing."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator

from stratbench_plots.diagnosis.model import Span
from stratbench_plots.diagnosis.words import PART_TITLES
from stratbench_plots.figures.style import WIDTH_INCHES, to_svg
from stratbench_plots.quantities import duration

_LANES = ("GPU", "host")
_COLOURS = {
    "kernels": "#117733",
    "copies": "#88CCEE",
    "allocation": "#882255",
    "launches": "#332288",
    "waits": "#DDCC77",
    "other_calls": "#AA4499",
}
_EMPTY = "#EEEEEE"


def _draw(plot: Axes, spans: list[Span], end: float) -> None:
    own_end = max((span.end_us for span in spans), default=0)
    for row, lane in enumerate(_LANES):
        plot.broken_barh([(0, own_end)], (row - 0.35, 0.7), color=_EMPTY, linewidth=0)
        for part, colour in _COLOURS.items():
            own = [each for each in spans if (each.lane, each.part) == (lane, part)]
            bars = [(each.start_us, each.end_us - each.start_us) for each in own]
            # Lines between the bars would hide the narrow ones of a long pass.
            line = 0.6 * (len(spans) < 40)
            plot.broken_barh(
                bars, (row - 0.35, 0.7), facecolor=colour, edgecolor="white", linewidth=line
            )
    plot.set_yticks(range(len(_LANES)), _LANES)
    plot.set_xlim(0, end)
    plot.xaxis.set_major_locator(MaxNLocator(5))
    plot.xaxis.set_major_formatter(FuncFormatter(lambda at, _: duration(at) if at > 0 else "0"))


def draw_timelines(panels: dict[str, list[Span]]) -> str:
    """One above the other, on the same scale."""
    figure = Figure(figsize=(WIDTH_INCHES, 0.7 + 1.7 * len(panels)), layout="constrained")
    every = [span for spans in panels.values() for span in spans]
    end = max((span.end_us for span in every), default=0) or 1
    plots = figure.subplots(len(panels), squeeze=False)[:, 0]
    for plot, (title, spans) in zip(plots, panels.items(), strict=True):
        _draw(plot, spans, end)
        plot.set_title(title, loc="left", fontsize=10)
    shown = {span.part for span in every}
    keys = [
        Patch(color=c, label=PART_TITLES[part]) for part, c in _COLOURS.items() if part in shown
    ]
    keys.append(Patch(color=_EMPTY, label="own code, or idle"))
    plots[-1].legend(handles=keys, ncols=4, frameon=False, fontsize=9, loc="upper left",
                     bbox_to_anchor=(0, -0.25), columnspacing=1, handlelength=1)  # fmt: skip
    return to_svg(figure)
