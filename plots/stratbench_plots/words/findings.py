"""In sentences, what a study asks to have said beside its verdicts: costs, and CPU time."""

from collections.abc import Iterator, Mapping

from stratbench_plots.analysis.costs import costs
from stratbench_plots.analysis.ranges import Slice, slices_along
from stratbench_plots.analysis.verdicts import Judged, distance
from stratbench_plots.model import Figure, Study, Value, caution
from stratbench_plots.quantities import counted, duration
from stratbench_plots.words import phrases
from stratbench_plots.words.places import amount

_MOST_MISS = 0.25


def nearest_slice(slices: list[Slice], values: Mapping[str, Value]) -> Slice | None:
    return min(slices, key=lambda along: distance(along.others, values), default=None)


def _cost_of(study: Study, along: Slice, name: str) -> Iterator[str]:
    if (found := costs(along, name)) is None:
        return
    if found.worst_miss <= _MOST_MISS and min(found.fixed, found.each) > 0:
        fixed, each = duration(found.fixed), duration(found.each)
        yield f"{name} takes {fixed} plus {each} for each {study.unit}."
    else:
        yield f"The time of {name} is no fixed cost plus a cost for each {study.unit}."
    if name == study.baseline:
        return
    if found.pays_from is None:
        yield f"It does not beat {study.baseline} at the largest size."
        return
    sizes = dict.fromkeys([found.pays_from, max(found.uses_to_repay)])
    repaid = [f"{counted(found.uses_to_repay[x], 'use')} {amount(along.axis, x)}" for x in sizes]
    yield f"It beats {study.baseline} {amount(along.axis, min(sizes), max(sizes))}."
    yield f"Building it is repaid after about {', and '.join(repaid)}."


def _costs(study: Study, figure: Figure, along: Slice) -> Iterator[str]:
    if not any(costs(along, name) for name in figure.names):
        return
    place = study.describe(along.others)
    yield f"Costs{f' at {place}' * bool(place)}{caution(each.point for each in along.points)}:"
    for name in (study.baseline, *figure.names):
        if sentences := " ".join(_cost_of(study, along, name)):
            yield f"  {sentences}"


def _cpu_times(study: Study, judged: list[Judged]) -> Iterator[str]:
    for each in judged:
        yield f"Time and CPU use at {study.describe(each.point.values)}{caution([each.point])}:"
        for name, entry in each.verdict.entries.items():
            yield f"  {name:<22} {duration(entry.time):>8}, {phrases.cpu_use(entry)}"


def findings(
    study: Study, judged: list[Judged], at: Mapping[str, Value] | None = None
) -> Iterator[str]:
    """Near these values, or else near the study's defaults. An indented line is a list's item."""
    for figure in study.figures:
        if figure.kind == "costs":
            slices = slices_along(study.axes[figure.x], judged)
            if along := nearest_slice(slices, at or study.defaults):
                yield from _costs(study, figure, along)
        elif figure.kind == "cpu_time":
            shown = [each for each in judged if not each.point.narrows]
            if at is not None:
                shown = sorted(judged, key=lambda each: distance(each.point.values, at))[:1]
            yield from _cpu_times(study, shown)
