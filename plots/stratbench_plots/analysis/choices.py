"""The measured verdicts as ranges of one axis, from which a program can pick its strategy."""

import math
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from stratbench_plots.analysis.ranges import group_by_others, position_between, slices_along
from stratbench_plots.analysis.verdicts import Entry, Judged
from stratbench_plots.model import Axis, Study, Value


@dataclass(frozen=True)
class Range:
    """From one point to another. They differ in one axis at most."""

    low: dict[str, Value]
    high: dict[str, Value]
    strategy: str
    setting: int | None
    too_noisy: bool
    """If so, the strategy is only the one with the lowest median."""

    @property
    def choice(self) -> tuple[str, int | None, bool]:
        return self.strategy, self.setting, self.too_noisy


def main_axis(study: Study, judged: list[Judged]) -> Axis | None:
    """The numeric axis along which the most points were measured."""
    points = {
        axis: sum(len(along.points) for along in slices_along(axis, judged))
        for axis in study.axes.values()
    }
    return max((axis for axis in points if points[axis]), key=points.__getitem__, default=None)


def _at(each: Judged) -> Range:
    values, choice = each.point.values, each.verdict.choice
    return Range(values, values, choice.name, choice.setting, each.verdict.is_too_noisy)


def _advantage(each: Judged, ours: Entry, theirs: Entry) -> float:
    entries = each.verdict.entries
    return math.log(entries[theirs.name].time / entries[ours.name].time)


def _share_of_gap(left: Judged, right: Judged) -> float | None:
    """How much of it goes to the left choice. A strategy gets none of a gap at whose far end it
    has no time, since it may stop applying anywhere on the way."""
    before, after = left.verdict.choice, right.verdict.choice
    goes_on = before.name in right.verdict.entries and before.strategy.holds_between_sizes
    reaches_back = after.name in left.verdict.entries and after.strategy.holds_between_sizes
    if not (goes_on and reaches_back):
        return 1 if goes_on else 0 if reaches_back else None
    ahead, behind = _advantage(left, before, after), _advantage(right, before, after)
    return ahead / (ahead - behind) if ahead > 0 > behind else 0.5


def _ranges_along(axis: Axis, points: list[Judged]) -> list[Range]:
    found = [_at(points[0])]
    for left, right in pairwise(points):
        last, new = found[-1], _at(right)
        low, high = float(left.point.values[axis.name]), float(right.point.values[axis.name])
        if last.choice == new.choice and left.verdict.choice.strategy.holds_between_sizes:
            found[-1] = replace(last, high=new.high)
            continue
        if (share := _share_of_gap(left, right)) is not None:
            end = min(max(position_between(low, high, share), low), math.nextafter(high, 0))
            end = math.floor(end) if axis.kind == "count" else end
            start = end + 1 if axis.kind == "count" else math.nextafter(end, math.inf)
            found[-1] = replace(last, high=last.high | {axis.name: float(end)})
            new = replace(new, low=new.low | {axis.name: float(start)})
        found.append(new)
    return found


def ranges(axis: Axis | None, judged: list[Judged]) -> list[Range]:
    """Every measured point lies in exactly one, whose strategy is the choice at that point. But
    none holds a point at which the answers disagree, or a value that the axis does not take."""
    agreed = [each for each in judged if not each.verdict.is_disagreement]
    if axis is None or axis.choices:
        return [_at(each) for each in agreed]
    found = [_at(each) for each in agreed if each.point.values[axis.name] == axis.unset]
    placed = [each for each in judged if each.point.values[axis.name] != axis.unset]
    for _, points in group_by_others(placed, axis.name):
        points.sort(key=lambda each: each.point.values[axis.name])
        for disagree, stretch in groupby(points, key=lambda each: each.verdict.is_disagreement):
            found += [] if disagree else _ranges_along(axis, list(stretch))
    return found
