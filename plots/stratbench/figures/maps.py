"""Maps over two axes: who wins where, and how a knob's settings compare."""

import math
import statistics
from collections.abc import Mapping, Sequence

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from stratbench.analysis.ranges import Slice
from stratbench.analysis.verdicts import Judged
from stratbench.figures.style import FAINT, Look, printable, to_svg
from stratbench.model import Axis, Strategy
from stratbench.quantities import duration, times


def _grid(columns: Sequence[str], rows: Sequence[str], titles: tuple[str, str, str]) -> Axes:
    width, height = min(max(8.6, 1.4 + 1.3 * len(columns)), 40), min(1.1 + 0.65 * len(rows), 40)
    figure = Figure(figsize=(width, height))
    axes = figure.add_axes((1.1 / width, 0.55 / height, 1 - 1.3 / width, 1 - 0.95 / height))
    axes.set_xticks(range(len(columns)), map(printable, columns))
    axes.set_yticks(range(len(rows)), map(printable, rows))
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(-0.5, len(rows) - 0.5))
    axes.set(xlabel=printable(titles[0]), ylabel=printable(titles[1]), title=printable(titles[2]))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return axes


def _cell(axes: Axes, x: int, y: int, colour: tuple[float, ...], lines: Sequence[str]) -> None:
    red, green, blue = colour[:3]
    axes.add_patch(Rectangle((x - 0.49, y - 0.48), 0.98, 0.96, color=(red, green, blue), lw=0))
    ink = "black" if 0.299 * red + 0.587 * green + 0.114 * blue > 0.5 else "white"
    text = "\n".join(printable(line)[:30] for line in lines)
    axes.text(x, y, text, ha="center", va="center", size=8.5, color=ink)


def _finish(axes: Axes) -> str:
    assert isinstance(axes.figure, Figure)
    return to_svg(axes.figure)


def draw_winners(
    x_axis: Axis, y_axis: Axis, judged: list[Judged], looks: Mapping[str, Look], title: str
) -> str:
    cells = {
        (each.point.values[x_axis.name], each.point.values[y_axis.name]): each for each in judged
    }
    xs, ys = sorted({x for x, _ in cells}), sorted({y for _, y in cells})
    titles = (x_axis.title, y_axis.title, title)
    axes = _grid([x_axis.show(x) for x in xs], [y_axis.show(y) for y in ys], titles)
    for column, x in enumerate(xs):
        for row, y in enumerate(ys):
            if (x, y) not in cells:
                axes.text(column, row, "not measured", ha="center", va="center", size=8, c=FAINT)
                continue
            verdict = cells[x, y].verdict
            if verdict.is_too_noisy:
                axes.text(column, row, "too noisy", ha="center", va="center", size=8.5)
                continue
            gain = verdict.gain_over(verdict.baseline)
            note = [f"{times(gain.value)} the baseline"] if gain else []
            note += ["(a tie)"] if verdict.is_tie else []
            note += ["(see the warnings)"] if cells[x, y].point.conditions else []
            name = verdict.choice.name
            _cell(axes, column, row, to_rgb(looks[name].colour), [name, *note])
    return _finish(axes)


def draw_knob_map(along: Slice, strategy: Strategy, marks: Sequence[str], title: str) -> str | None:
    """A mark is "counter=label", where the counter holds a setting to point out."""
    columns = [
        {
            case.setting: case
            for case in each.point.cases
            if case.strategy == strategy.name and case.times and case.setting
        }
        for each in along.points
    ]
    settings = sorted({setting for column in columns for setting in column})
    if len(settings) < 2:
        return None
    names = [along.axis.show(along.x(index)) for index in range(len(columns))]
    axes = _grid(names, list(map(str, settings)), (along.axis.title, strategy.knob, title))
    for x, column in enumerate(columns):
        medians = {setting: statistics.median(case.times) for setting, case in column.items()}
        for setting, case in column.items():
            loss = medians[setting] / min(medians.values())
            lines = [f"{duration(medians[setting])}, {times(loss)} the best"]
            for counter, _, label in (mark.partition("=") for mark in marks):
                if (marked := case.counters.get(counter)) is None:
                    continue
                if setting == min(column, key=lambda each: abs(each - marked)):
                    lines.append(f"▶ {label}" + ("" if marked == setting else f": {marked:.0f}"))
            shade = colormaps["cividis_r"](min(math.log2(loss) / 2, 1))
            _cell(axes, x, settings.index(setting), shade, lines)
    return _finish(axes)
