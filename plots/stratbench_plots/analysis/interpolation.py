"""Times between and beyond measured points, and how wrong such estimates are."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from stratbench_plots.analysis.ranges import all_slices, share_between
from stratbench_plots.analysis.statistics import Timing
from stratbench_plots.analysis.verdicts import Entry, Judged
from stratbench_plots.model import Axis, Study, Value

# The roughness of the rougher published studies. It stands in for what few points cannot show.
_USUAL_ROUGHNESS = 0.35
_ENOUGH_INNER_POINTS = 4
# A gap that starts at zero has no length in logarithms, so it counts as this many.
_GAP_FROM_ZERO = math.log(20)
# A line is drawn through two values at least this far apart, and followed for at most that far.
_LEAST_SPAN, _MOST_REACH = 2, 1000
_NOISE_OF_A_POINT = 0.02


@dataclass(frozen=True)
class Estimate:
    entries: Mapping[str, Entry]
    """Only the strategies that have a time at every source, and that hold between those."""
    sources: list[Judged]
    freedom_to_bend: float = 0
    """Zero at a measured point, and largest in the middle of a wide gap."""
    extended_along: str = ""
    """The axis, if any, along which it lies beyond the measured values."""
    only_for_slopes: tuple[Judged, ...] = ()
    """Those of the sources that lie far behind the nearer end of such a line."""


def time_between(low: tuple[float, float], high: tuple[float, float], x: float) -> float:
    """Each side is a size and its time. Most times are a fixed cost plus a cost for each item, or
    plus work that is shared among x parts. One that changes too fast for that is a power law."""
    (x0, t0), (x1, t1) = low, high
    if t0 <= t1 and t1 * x0 <= t0 * x1:
        return t0 + (t1 - t0) * (x - x0) / (x1 - x0)
    if t0 > t1 and x0 > 0 and t0 * x0 <= t1 * x1:
        return t1 + (t0 - t1) * (1 / x - 1 / x1) / (1 / x0 - 1 / x1)
    return float(t0 * (t1 / t0) ** share_between(x0, x1, x))


def _blend(low: tuple[float, Estimate], high: tuple[float, Estimate], x: float) -> Estimate:
    """Settings and one-off costs are the nearer side's."""
    (x0, left), (x1, right) = low, high
    share = share_between(x0, x1, x)

    def between(first: Timing, second: Timing) -> Timing:
        timing = first.towards(second, share)
        return timing.scaled(
            time_between((x0, first.median), (x1, second.median), x) / timing.median
        )

    def counted_between(first: Entry, second: Entry) -> dict[str, float]:
        counts = (
            (key, count, second.counters.get(key, 0)) for key, count in first.counters.items()
        )
        return {key: a * (b / a) ** share for key, a, b in counts if a > 0 and b > 0}

    entries = {}
    for name, nearer in (left if share <= 0.5 else right).entries.items():
        if name in left.entries and name in right.entries and nearer.strategy.holds_between_sizes:
            first, second = left.entries[name], right.entries[name]
            on_gpu, in_stream = None, None
            if first.on_gpu and second.on_gpu:
                on_gpu = between(first.on_gpu, second.on_gpu)
            if first.in_stream and second.in_stream:
                in_stream = time_between((x0, first.in_stream), (x1, second.in_stream), x)
            entries[name] = replace(
                nearer,
                timing=between(first.timing, second.timing),
                on_gpu=on_gpu,
                in_stream=in_stream,
                counters={**nearer.counters, **counted_between(first, second)},
                disagrees=first.disagrees or second.disagrees,
            )
    # A curve is taken to wander as a random walk does that is pinned at both ends.
    gap = math.log(x1 / x0) if x0 > 0 else _GAP_FROM_ZERO
    inherited = max(left.freedom_to_bend, right.freedom_to_bend)
    freedom = math.hypot(math.sqrt(share * (1 - share) * gap), inherited)
    extended = left.extended_along or right.extended_along
    far = left.only_for_slopes + right.only_for_slopes
    return Estimate(entries, left.sources + right.sources, freedom, extended, far)


def _extend(
    axis: Axis, far: tuple[float, Estimate], near: tuple[float, Estimate], x: float
) -> Estimate:
    """Along the line through both, which never falls, and never has a negative fixed cost."""
    (x0, further), (x1, nearer) = far, near
    entries = {}
    for name, entry in nearer.entries.items():
        if other := further.entries.get(name):
            slope = min(max((entry.time - other.time) / (x1 - x0), 0), entry.time / x1)
            growth = 1 + slope * (x - x1) / entry.time
            # A line that is nearly flat owes much of its slope to the noise of its two points.
            leverage = abs((x - x1) / (x1 - x0)) / growth
            reach = math.log1p(leverage * _NOISE_OF_A_POINT)
            entries[name] = replace(entry, timing=entry.timing.scaled(growth).widened(reach))
    inherited = max(further.freedom_to_bend, nearer.freedom_to_bend)
    # The further it goes, the more the time is that of the slope alone, whose error has a limit.
    freedom = math.hypot(math.sqrt(1 - min(x, x1) / max(x, x1)), inherited)
    sources, behind = further.sources + nearer.sources, (*further.sources, *nearer.only_for_slopes)
    return Estimate(entries, sources, freedom, axis.name, behind)


def _measured(each: Judged) -> Estimate:
    return Estimate(each.verdict.entries, [each])


def _place_of_unset(axis: Axis, found: Estimate) -> float | None:
    """A loop that ran until it converged has counted its passes."""
    counts = [
        each.counters[axis.name] for each in found.entries.values() if axis.name in each.counters
    ]
    return statistics.median(counts) if counts and axis.is_additive else None


def _reach(
    axes: Sequence[Axis], judged: list[Judged], wanted: Mapping[str, Value], may_extend: bool
) -> Estimate | None:
    """A sweep is no full grid, so each axis is bridged between the nearest values at which the
    remaining axes can be reached too."""
    if not axes or not judged:
        return _measured(judged[0]) if judged else None
    axis, target = axes[0], wanted[axes[0].name]
    groups: dict[Value, list[Judged]] = {}
    for each in judged:
        groups.setdefault(each.point.values[axis.name], []).append(each)
    if exact := _reach(axes[1:], groups.get(target, []), wanted, may_extend):
        return exact
    if isinstance(target, str) or target == axis.unset:
        return None

    reached = {}
    for value, members in groups.items():
        if found := _reach(axes[1:], members, wanted, may_extend):
            place = _place_of_unset(axis, found) if value == axis.unset else float(value)
            if place is not None:
                reached[place] = found
    below = sorted((side for side in reached.items() if side[0] <= target), key=lambda s: -s[0])
    above = sorted((side for side in reached.items() if side[0] > target), key=lambda s: s[0])
    if below and above:
        return _blend(below[0], above[0], target)
    if not (may_extend and axis.is_additive and reached and target > 0):
        return None
    near, *others = below or above
    apart = (s for s in others if max(s[0], near[0]) >= _LEAST_SPAN * min(s[0], near[0]))
    far = next(apart, None)
    return _extend(axis, far, near, target) if far and target <= _MOST_REACH * near[0] else None


def estimate(
    axes: Sequence[Axis], judged: list[Judged], wanted: Mapping[str, Value]
) -> Estimate | None:
    """A length of the loop is bridged last, since few sizes are measured at each."""
    ordered = sorted(axes, key=lambda axis: not (axis.is_additive and axis.unset is not None))
    return _reach(ordered, judged, wanted, False) or _reach(ordered, judged, wanted, True)


def _errors_when_left_out(study: Study, judged: list[Judged]) -> Iterator[list[float]]:
    """For each inner point, how far its neighbours miss the winner's time and each gain."""
    for along in all_slices(study, judged):
        sides = [(along.x(i), _measured(each)) for i, each in enumerate(along.points)]
        for low, (x, truth), high in zip(sides, sides[1:], sides[2:], strict=False):
            guess = _blend(low, high, x)
            misses = {
                name: math.log(entry.time / truth.entries[name].time) / guess.freedom_to_bend
                for name, entry in guess.entries.items()
                if name in truth.entries
            }
            if misses:
                own = misses.pop(min(misses, key=lambda name: guess.entries[name].time))
                yield [abs(own), *(abs(miss - own) for miss in misses.values())]


def roughness(study: Study, judged: list[Judged]) -> float:
    """The logarithm of the error that is seldom passed, for each unit of freedom to bend."""
    by_point = list(_errors_when_left_out(study, judged))
    errors = sorted(error for point in by_point for error in point)
    seen = errors[int(0.93 * len(errors))] if errors else 0
    return seen if len(by_point) >= _ENOUGH_INNER_POINTS else max(seen, _USUAL_ROUGHNESS)
