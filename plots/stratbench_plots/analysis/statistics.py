"""How well a handful of samples pins a time down, and whether two times differ.

Noise multiplies a time, so everything is on logarithms. A time may have two humps or a long tail,
so the interval of a median comes from the order of the samples, which assumes no shape.
"""

import functools
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

NOISE_BAND = 0.03
"""A gap counts only if its whole interval lies beyond this."""

GPU_BAND = 0.02
"""The GPU's own clock is steadier. A gap of this size counts, if its interval lies beyond half."""

# Where a graph's nodes and a kernel's code lie in memory moves its time by about this much.
_LEAST_MICROSECONDS_ON_GPU = 0.15
"""Copies of one variant have been seen to differ steadily by 0.1 µs."""

TIE_BAND = 0.10
"""Two times are known to be close only if the whole interval of their ratio lies within this."""

MOST_THAT_A_BUSY_HOST_EXPLAINS = 1.8
"""Other users of a host take its cores and its link for moments. That slows a case here and there
by two thirds or so, at times in all of its samples."""

# With fewer, not even the extremes hold the median 95 times in 100.
_SAMPLES_FOR_ANY_NOISE = 6
# A run this long evens out its own noise.
_LONG_SAMPLE_MICROSECONDS = 20_000


@functools.cache
def _samples_outside_interval(count: int) -> int:
    """At each end. In any noise, a sample falls below the true median as a coin falls heads."""
    common = math.lgamma(count + 1) - count * math.log(2)
    at_most = accumulate(
        math.exp(common - math.lgamma(heads + 1) - math.lgamma(count - heads + 1))
        for heads in range(count + 1)
    )
    return next(heads for heads, chance in enumerate(at_most) if chance > 0.025) - 1


def _reaches(logs: Sequence[float], middle: float) -> tuple[float, float]:
    """Of the median's 95% interval, down and up. The harness's median.cpp draws the same one."""
    if len(logs) < (2 if logs[0] > math.log(_LONG_SAMPLE_MICROSECONDS) else 3):
        return math.inf, math.inf
    if len(logs) < _SAMPLES_FOR_ANY_NOISE:
        return ((8 if len(logs) == 2 else 2) * (logs[-1] - logs[0]),) * 2
    outside = _samples_outside_interval(len(logs))
    return middle - logs[outside], logs[-1 - outside] - middle


def _factor(reach: float) -> float:
    return math.exp(reach) if reach < 200 else math.inf


@dataclass(frozen=True)
class Timing:
    median: float
    below: float
    above: float
    """How far the median's 95% interval reaches, in logarithms."""
    centre: float
    """The mean of the logarithms, without the fifth at each end."""
    error: float
    """The standard error of `centre`, by Yuen's method."""
    freedom: float

    @staticmethod
    def of(samples: Sequence[float]) -> "Timing":
        logs, median = sorted(map(math.log, samples)), statistics.median(samples)
        cut = len(logs) // 5
        kept = logs[cut : len(logs) - cut]
        error = math.inf
        if len(kept) > 1:
            winsorised = [kept[0]] * cut + kept + [kept[-1]] * cut
            mean = statistics.fmean(winsorised)
            squares = math.fsum((value - mean) ** 2 for value in winsorised)
            error = math.sqrt(squares / (len(kept) * (len(kept) - 1)))
        below, above = _reaches(logs, math.log(median))
        return Timing(median, below, above, statistics.fmean(kept), error, len(kept) - 1)

    def scaled(self, factor: float) -> "Timing":
        return replace(self, median=self.median * factor, centre=self.centre + math.log(factor))

    def widened(self, reach: float) -> "Timing":
        """With a further, independent error."""
        return replace(
            self, below=math.hypot(self.below, reach), above=math.hypot(self.above, reach)
        )

    def with_further_error(self, error: float, freedom: float) -> "Timing":
        """The error is independent of that of the samples, and adds to that of `centre`."""
        if error == 0:
            return self
        joint, joint_freedom = _joint(self, replace(self, error=error, freedom=freedom))
        return replace(self, error=joint, freedom=joint_freedom)

    def towards(self, other: "Timing", share: float) -> "Timing":
        """Part of the way to `other` on a logarithmic scale. The error of each end counts by that
        end's part in the time."""
        weight = share * other.median / (share * other.median + (1 - share) * self.median)

        def between(own: float, theirs: float) -> float:
            return own + weight * (theirs - own) if math.isfinite(own + theirs) else math.inf

        return Timing(
            self.median * (other.median / self.median) ** share,
            between(self.below, other.below),
            between(self.above, other.above),
            self.centre + (other.centre - self.centre) * share,
            max(self.error, other.error),
            min(self.freedom, other.freedom),
        )

    @property
    def interval(self) -> tuple[float, float]:
        return self.median / _factor(self.below), self.median * _factor(self.above)


@dataclass(frozen=True)
class Ratio:
    """Of two medians, with its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def clearly_above_one(self) -> bool:
        return self.low > 1 + NOISE_BAND


def _joint(first: Timing, second: Timing) -> tuple[float, float]:
    """The standard error of the difference, and Welch's degrees of freedom."""
    error = math.hypot(first.error, second.error)
    if error == 0 or not math.isfinite(error):
        return error, 1
    return error, 1 / sum((each.error / error) ** 4 / each.freedom for each in (first, second))


def ratio(dividend: Timing, divisor: Timing) -> Ratio:
    """The two medians err independently, so their reaches add as the sides of a right angle do."""
    value = dividend.median / divisor.median
    down = _factor(math.hypot(dividend.below, divisor.above))
    up = _factor(math.hypot(dividend.above, divisor.below))
    return Ratio(value, value / down, value * up)


def clearly_faster(one: Timing, other: Timing) -> bool:
    return ratio(other, one).clearly_above_one


def clearly_faster_on_gpu(one: Timing | None, other: Timing | None) -> bool:
    if one is None or other is None or other.median - one.median < _LEAST_MICROSECONDS_ON_GPU:
        return False
    gain = ratio(other, one)
    return round(gain.value, 2) >= 1 + GPU_BAND and gain.low > 1 + GPU_BAND / 2


def hardly_slower(one: Timing, other: Timing) -> bool:
    """Whether `one` is known to be faster than `other`, or close behind it."""
    return ratio(one, other).high <= 1 + TIE_BAND


def p_value(first: Timing, second: Timing) -> float:
    """Two-sided, for the two being the same."""
    gap = abs(first.centre - second.centre)
    error, freedom = _joint(first, second)
    if error == 0:
        return float(gap == 0)
    # SciPy takes longer to import than most commands take to run.
    from scipy.special import stdtr

    return 2 * float(stdtr(freedom, -gap / error))


def student_quantile(share: float, freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, share))


def significant(p_values: Sequence[float], level: float = 0.05) -> list[bool]:
    """Holm's correction: the chance of even one false alarm among them all is at most `level`."""
    found = [False] * len(p_values)
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] > level / (len(p_values) - rank):
            break
        found[index] = True
    return found
