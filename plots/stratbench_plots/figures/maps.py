"""Maps over two axes: who wins where, and how a knob's settings compare."""

import math
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from stratbench_plots.analysis.ranges import Slice
from stratbench_plots.analysis.verdicts import Judged
from stratbench_plots.figures.style import WIDTH_INCHES, Look, printable, set_title, to_svg
from stratbench_plots.model import Axis, Strategy
from stratbench_plots.quantities import duration, times

_LEAST_CELLS = 6


def _grid(columns: Sequence[str], rows: Sequence[str], titles: tuple[str, str, str]) -> Axes:
    width = min(max(WIDTH_INCHES, 1.3 + 1.45 * len(columns)), 40)
    height = min(1.2 + 0.62 * len(rows), 40)
    figure = Figure(figsize=(width, height))
    axes = figure.add_axes((1.1 / width, 0.55 / height, 1 - 1.2 / width, 1 - 1.05 / height))
    set_title(figure, titles[2])
    axes.set_xticks(range(len(columns)), map(printable, columns))
    axes.set_yticks(range(len(rows)), map(printable, rows))
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(-0.5, len(rows) - 0.5))
    axes.set(xlabel=printable(titles[0]), ylabel=printable(titles[1]))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return axes


def _cell(axes: Axes, x: int, y: int, colour: tuple[float, ...], lines: Sequence[str]) -> None:
    red, green, blue = colour[:3]
    axes.add_patch(Rectangle((x - 0.49, y - 0.48), 0.98, 0.96, color=(red, green, blue), lw=0))
    ink = "black" if 0.299 * red + 0.587 * green + 0.114 * blue > 0.5 else "white"
    text = "\n".join(printable(line)[:30] for line in lines)
    axes.text(x, y, text, ha="center", va="center", size=8.5, color=ink)


def _broken(name: str) -> list[str]:
    """A long name is cut after an underscore, so that it fits its cell."""
    cut = name.rfind("_", 0, 20) + 1
    return [name[:cut], name[cut:]] if len(name) > 20 and cut else [name]


def _finish(axes: Axes) -> str:
    assert isinstance(axes.figure, Figure)
    return to_svg(axes.figure)


def filled_grid(x_name: str, y_name: str, judged: list[Judged]) -> list[Judged]:
    """The points that fill a rectangle, after the emptiest rows and columns are dropped. There are
    none if that is too small to be worth a map."""
    kept = list(judged)
    while kept:
        xs, ys = (Counter(each.point.values[name] for each in kept) for name in (x_name, y_name))
        if len(kept) == len(xs) * len(ys):
            return kept if min(len(xs), len(ys)) > 1 and len(kept) >= _LEAST_CELLS else []
        fill = [(count / len(ys), x_name, x) for x, count in xs.items()]
        fill += [(count / len(xs), y_name, y) for y, count in ys.items()]
        _, name, value = min(fill, key=lambda each: each[0])
        kept = [each for each in kept if each.point.values[name] != value]
    return []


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
            verdict = cells[x, y].verdict
            if not verdict.recommends_one:
                axes.text(column, row, verdict.outcome, ha="center", va="center", size=8.5)
                continue
            gain = verdict.gain_over(verdict.baseline)
            note = [f"{times(gain.value)} faster"] if gain else []
            note += ["(a tie)"] if verdict.is_tie else []
            note += ["(see the warnings)"] if cells[x, y].point.conditions else []
            name = verdict.choice.name
            _cell(axes, column, row, to_rgb(looks[name].colour), [*_broken(name), *note])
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
            lines = [f"{duration(medians[setting])}, {times(loss)}"]
            for counter, _, label in (mark.partition("=") for mark in marks):
                if (marked := case.counters.get(counter)) is None:
                    continue
                if setting == min(column, key=lambda each: abs(each - marked)):
                    lines.append(f"▶ {label}" + ("" if marked == setting else f": {marked:.0f}"))
            shade = colormaps["cividis_r"](min(math.log2(loss) / 2, 1))
            _cell(axes, x, settings.index(setting), shade, lines)
    return _finish(axes)
