"""Where to measure next, so that every change of winner lies between two points within 2x, and
a winner is measured at the last size that it can take."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from stratbench_plots.analysis.ranges import Slice, all_slices, crossovers
from stratbench_plots.analysis.verdicts import Judged, judge
from stratbench_plots.model import Axis, Result, Study

_FAR_BEHIND = 2.5
_SLOW_MICROSECONDS = 1000


@dataclass(frozen=True)
class WantedPoint:
    like: str
    """The label of the planned point whose other axes and cases it takes."""
    axis: str
    value: float
    far_behind: tuple[str, ...]
    """Strategies that need not run there."""


def grid_between(axis: Axis, low: float, high: float) -> list[float]:
    """The grid is fixed, so that two runs share their points. Counts are powers of two, which
    suit most kernels that cannot take every size."""
    if axis.choices:
        grid = [float(choice) for choice in axis.choices]
    elif axis.kind == "count":
        grid = [2.0**power for power in range(math.ceil(math.log2(high)))]
    else:
        decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
        grid = [float(f"{digit}e{decade}") for decade in decades for digit in (1, 2, 3, 5)]
    return [value for value in grid if low < value < high]


def _winner_stops_at(along: Slice, index: int) -> bool:
    """Whether it has said that it takes no larger size. The change is then exactly there."""
    winner = along.points[index].verdict.choice.name
    cases = [case for case in along.points[index + 1].point.cases if case.strategy == winner]
    return {case.applies_up_to.get(along.axis.name) for case in cases} == {along.x(index)}


def _changes_of_winner(along: Slice) -> Iterator[tuple[float, float]]:
    brackets = [(each.low, each.high) for each in crossovers(along)]
    for left, right in pairwise(range(len(along.points))):
        low, high = along.x(left), along.x(right)
        # Ranges pass over a lone winner as noise. More points show whether it is.
        before, after = (along.points[index].verdict.unbeaten_names for index in (left, right))
        changes = set(before).isdisjoint(after) or any(a <= low and high <= b for a, b in brackets)
        is_agreed = not any(along.points[index].verdict.is_disagreement for index in (left, right))
        if changes and is_agreed and not _winner_stops_at(along, left):
            yield low, high


def _far_behind(study: Study, sides: list[Judged]) -> Iterator[str]:
    """Strategies that would cost much, and that no user's limits could make the choice: on both
    sides, each is far behind the same other, which can replace it."""
    times = {
        name: [side.verdict.entries[name].time for side in sides]
        for name in study.strategies
        if all(name in side.verdict.entries for side in sides)
    }
    # A verdict's two gains are over these.
    quoted = {study.baseline} | {s.verdict.best_rival.name for s in sides if s.verdict.best_rival}

    def is_far_behind(name: str) -> bool:
        own = study.strategies[name]
        # Which variant to use is decided without the graphs.
        others = (o for o in times if own.graph_of or not study.strategies[o].graph_of)
        gaps = (
            min(a / b for a, b in zip(times[name], times[other], strict=True))
            for other in others
            if study.strategies[other].can_replace(own)
        )
        return name not in quoted and max(gaps) > _FAR_BEHIND

    needed = {study.strategies[name].graph_of for name in times if not is_far_behind(name)}
    for name, own in times.items():
        if name not in needed and max(own) > _SLOW_MICROSECONDS and is_far_behind(name):
            yield name


def _last_sizes_of_winners(along: Slice) -> Iterator[WantedPoint]:
    """Only planned points are asked. A need with a fixed part gives a limit that is a little too
    high, and each point that was added there would give another."""
    name = along.axis.name
    for left, right in pairwise(each for each in along.points if not each.point.narrows):
        cases = (case for case in right.point.cases if case.strategy == left.verdict.choice.name)
        most = max((case.applies_up_to.get(name, 0) for case in cases), default=0)
        is_measured = any(each.point.values[name] == most for each in along.points)
        if most > float(left.point.values[name]) and not is_measured:
            yield WantedPoint(left.point.label, name, most, ())


def _wanted_along(study: Study, along: Slice) -> Iterator[WantedPoint]:
    last_sizes = list(_last_sizes_of_winners(along))
    yield from last_sizes
    name = along.axis.name
    planned = [each for each in along.points if not each.point.narrows]
    for low, high in _changes_of_winner(along):
        if any(low < each.value < high for each in last_sizes):
            continue
        grid = grid_between(along.axis, low, high) if 0 < 2 * low < high else []
        sides = [each for each in planned if float(each.point.values[name]) <= low][-1:]
        sides += [each for each in planned if float(each.point.values[name]) >= high][:1]
        if grid and len(sides) == 2:
            _, middle = min((abs(math.log(x * x / (low * high))), x) for x in grid)
            # The side that tries more settings gives every strategy its better chance.
            like = max((side.point for side in sides), key=lambda point: len(point.cases))
            yield WantedPoint(like.label, name, middle, tuple(_far_behind(study, sides)))


def wanted_points(result: Result) -> list[WantedPoint]:
    slices = all_slices(result.study, judge(result)) if result.study.has_winners else []
    return [wanted for along in slices for wanted in _wanted_along(result.study, along)]
