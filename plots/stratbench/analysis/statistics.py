"""How well a handful of samples pins a time down, and whether two times differ.

Noise multiplies a time, and an interrupted sample is far too slow. So everything is on logarithms,
with a fifth of the samples at each end winsorised (Yuen's method).
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import stdtr, stdtrit

NOISE_BAND = 0.03
"""A gap counts only if its whole interval lies beyond this."""

# For normal noise, a median scatters this much more than a trimmed mean does.
_MEDIAN_SCATTER = 1.2


@dataclass(frozen=True)
class Timing:
    median: float
    centre: float
    """The trimmed mean of the logarithms."""
    error: float
    """The standard error of `centre`."""
    freedom: float

    @staticmethod
    def of(samples: Sequence[float]) -> "Timing":
        logs = sorted(map(math.log, samples))
        cut = len(logs) // 5
        kept = logs[cut : len(logs) - cut]
        error = math.inf
        if len(kept) > 1:
            winsorised = [kept[0]] * cut + kept + [kept[-1]] * cut
            mean = statistics.fmean(winsorised)
            squares = math.fsum((value - mean) ** 2 for value in winsorised)
            error = math.sqrt(squares / (len(kept) * (len(kept) - 1)))
        return Timing(statistics.median(samples), statistics.fmean(kept), error, len(kept) - 1)

    def scaled(self, factor: float) -> "Timing":
        return Timing(
            self.median * factor, self.centre + math.log(factor), self.error, self.freedom
        )

    def towards(self, other: "Timing", share: float) -> "Timing":
        """Part of the way to `other` on a logarithmic scale, no surer than either."""
        return Timing(
            self.median * (other.median / self.median) ** share,
            self.centre + (other.centre - self.centre) * share,
            max(self.error, other.error),
            min(self.freedom, other.freedom),
        )

    @property
    def interval(self) -> tuple[float, float]:
        reach = _reach(self.error, self.freedom)
        return self.median / reach, self.median * reach


@dataclass(frozen=True)
class Ratio:
    """Of two medians, with its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def clearly_above_one(self) -> bool:
        return self.low > 1 + NOISE_BAND


def _reach(error: float, freedom: float) -> float:
    if not math.isfinite(error):
        return math.inf
    return math.exp(min(float(stdtrit(freedom, 0.975)) * _MEDIAN_SCATTER * error, 100))


def _joint(first: Timing, second: Timing) -> tuple[float, float]:
    """The standard error of the difference, and Welch's degrees of freedom."""
    error = math.hypot(first.error, second.error)
    if error == 0 or not math.isfinite(error):
        return error, 1
    return error, 1 / sum((each.error / error) ** 4 / each.freedom for each in (first, second))


def ratio(dividend: Timing, divisor: Timing) -> Ratio:
    value = dividend.median / divisor.median
    reach = _reach(*_joint(dividend, divisor))
    return Ratio(value, value / reach, value * reach)


def clearly_faster(one: Timing, other: Timing) -> bool:
    return ratio(other, one).clearly_above_one


def p_value(first: Timing, second: Timing) -> float:
    """Two-sided, for the two being the same."""
    gap = abs(first.centre - second.centre)
    error, freedom = _joint(first, second)
    if error == 0:
        return float(gap == 0)
    return 2 * float(stdtr(freedom, -gap / error))


def significant(p_values: Sequence[float], level: float = 0.05) -> list[bool]:
    """Holm's correction: the chance of even one false alarm among them all is at most `level`."""
    found = [False] * len(p_values)
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] > level / (len(p_values) - rank):
            break
        found[index] = True
    return found
