"""How a rate grows with size: latency, peak, and the sizes that reach a share of the peak."""

from dataclasses import dataclass

from stratbench_plots.analysis.ranges import Slice, position_between, share_between


@dataclass(frozen=True)
class Saturation:
    latency: float
    """The time at the smallest size."""
    peak: float
    """Units a second."""
    half: float
    most: float
    """The sizes that reach 50% and 90% of the peak."""


def saturation(along: Slice, strategy: str) -> Saturation | None:
    sizes, times, rates = [], [], []
    for index, each in enumerate(along.points):
        if entry := each.verdict.entries.get(strategy):
            sizes.append(along.x(index))
            times.append(entry.time)
            rates.append(1e6 * each.point.units / entry.time)
    if len(sizes) < 2:
        return None

    def size_reaching(rate: float) -> float:
        index = next(index for index, found in enumerate(rates) if found >= rate)
        if index == 0:
            return sizes[0]
        low, high = sizes[index - 1], sizes[index]
        # A time is a latency plus a size over a bandwidth, so 1 / rate is linear in 1 / size.
        if low > 0:
            share = (1 / rates[index - 1] - 1 / rate) / (1 / rates[index - 1] - 1 / rates[index])
            return 1 / (1 / low + share * (1 / high - 1 / low))
        return position_between(low, high, share_between(rates[index - 1], rates[index], rate))

    peak = max(rates)
    return Saturation(times[0], peak, size_reaching(0.5 * peak), size_reaching(0.9 * peak))
