"""One pass, as what the host and the GPU were doing."""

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


def draw_timeline(spans: list[Span]) -> str:
    figure = Figure(figsize=(WIDTH_INCHES, 2.3), layout="constrained")
    plot = figure.subplots()
    end = max((span.end_us for span in spans), default=0) or 1
    # Lines between the bars would hide the narrow ones of a long pass.
    has_room = len(spans) < 40
    for row, lane in enumerate(_LANES):
        plot.broken_barh([(0, end)], (row - 0.35, 0.7), color=_EMPTY, linewidth=0)
        for part, colour in _COLOURS.items():
            own = [each for each in spans if (each.lane, each.part) == (lane, part)]
            bars = [(each.start_us, each.end_us - each.start_us) for each in own]
            plot.broken_barh(
                bars,
                (row - 0.35, 0.7),
                facecolor=colour,
                edgecolor="white",
                linewidth=0.6 * has_room,
            )
    plot.set_yticks(range(len(_LANES)), _LANES)
    plot.set_xlim(0, end)
    plot.xaxis.set_major_locator(MaxNLocator(5))
    plot.xaxis.set_major_formatter(FuncFormatter(lambda at, _: duration(at) if at > 0 else "0"))
    shown = {span.part for span in spans}
    keys = [
        Patch(color=c, label=PART_TITLES[part]) for part, c in _COLOURS.items() if part in shown
    ]
    keys.append(Patch(color=_EMPTY, label="own code, or idle"))
    plot.legend(handles=keys, ncols=4, frameon=False, fontsize=9, loc="lower left",
                bbox_to_anchor=(0, 1), columnspacing=1, handlelength=1)  # fmt: skip
    return to_svg(figure)
