"""Times between measured points, and how wrong such estimates are."""

import math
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


@dataclass(frozen=True)
class Estimate:
    entries: Mapping[str, Entry]
    """Only the strategies that have a time at every source, and that hold between those."""
    sources: list[Judged]
    freedom_to_bend: float = 0
    """Zero at a measured point, and largest in the middle of a wide gap."""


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
                disagrees=first.disagrees or second.disagrees,
            )
    # A curve is taken to wander as a random walk does that is pinned at both ends.
    gap = math.log(x1 / x0) if x0 > 0 else _GAP_FROM_ZERO
    inherited = max(left.freedom_to_bend, right.freedom_to_bend)
    freedom = math.hypot(math.sqrt(share * (1 - share) * gap), inherited)
    return Estimate(entries, left.sources + right.sources, freedom)


def _measured(each: Judged) -> Estimate:
    return Estimate(each.verdict.entries, [each])


def estimate(
    axes: Sequence[Axis], judged: list[Judged], wanted: Mapping[str, Value]
) -> Estimate | None:
    """A sweep is no full grid, so each axis is bridged between the nearest values at which the
    remaining axes can be reached too."""
    if not axes or not judged:
        return _measured(judged[0]) if judged else None
    axis, target = axes[0], wanted[axes[0].name]
    groups: dict[Value, list[Judged]] = {}
    for each in judged:
        groups.setdefault(each.point.values[axis.name], []).append(each)
    if exact := estimate(axes[1:], groups.get(target, []), wanted):
        return exact
    if isinstance(target, str):
        return None

    def nearest(values: list[float]) -> tuple[float, Estimate] | None:
        for value in sorted(values, key=lambda each: abs(each - target)):
            if found := estimate(axes[1:], groups[value], wanted):
                return value, found
        return None

    measured = [float(value) for value in groups if value != axis.unset]
    low = nearest([value for value in measured if value < target])
    high = nearest([value for value in measured if value > target])
    return _blend(low, high, target) if low and high else None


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
