"""A time as a fixed cost plus a cost for each step along an axis, and from where it pays."""

from dataclasses import dataclass

from stratbench_plots.analysis.ranges import Slice
from stratbench_plots.analysis.statistics import clearly_faster
from stratbench_plots.analysis.verdicts import uses_to_repay

_LEAST_POINTS = 3


@dataclass(frozen=True)
class Costs:
    fixed: float
    each: float
    worst_miss: float
    """The largest share by which the line misses a measured time."""
    pays_from: float | None
    """The least measured size from which it beats the baseline at every larger one."""
    uses_to_repay: dict[float, int]
    """At each of those sizes."""


def fit_line(sizes: list[float], times: list[float]) -> tuple[float, float]:
    """The fixed cost and the slope. Errors count as shares, or the longest time would decide."""
    weights = [1 / time**2 for time in times]
    rows = list(zip(weights, sizes, times, strict=True))
    mean_size = sum(w * x for w, x, _ in rows) / sum(weights)
    mean_time = sum(w * t for w, _, t in rows) / sum(weights)
    slope = sum(w * (x - mean_size) * (t - mean_time) for w, x, t in rows)
    slope /= sum(w * (x - mean_size) ** 2 for w, x, _ in rows)
    return mean_time - slope * mean_size, slope


def costs(along: Slice, strategy: str) -> Costs | None:
    timed = [
        (along.x(index), each.verdict.entries[strategy], each.verdict.baseline)
        for index, each in enumerate(along.points)
        if strategy in each.verdict.entries
    ]
    if len(timed) < _LEAST_POINTS:
        return None
    fixed, each = fit_line([x for x, _, _ in timed], [entry.time for _, entry, _ in timed])
    worst_miss = max(abs((fixed + each * x) / entry.time - 1) for x, entry, _ in timed)
    paying = {}
    for x, entry, baseline in reversed(timed):
        if baseline is None or not clearly_faster(entry.timing, baseline.timing):
            break
        paying[x] = uses_to_repay(entry, baseline)
    return Costs(fixed, each, worst_miss, min(paying, default=None), dict(sorted(paying.items())))
