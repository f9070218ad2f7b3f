"""Which cases changed by more than two runs of the same code would differ."""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

from stratbench_plots.analysis.statistics import (
    MOST_THAT_A_BUSY_HOST_EXPLAINS,
    NOISE_BAND,
    Ratio,
    Timing,
    p_value,
    ratio,
    significant,
)

Resource = Literal["gpu", "gpu alone", "link", "cpu"]

_FEWEST_CASES_TO_POOL = 8
# The quartile of the distances between two normal numbers, in standard deviations.
_QUARTILE_OF_DISTANCES = 0.4506
_MOST_POOLED = 300
# One or two samples say nothing of their own noise, so they are taken to have much.
_ERROR_OF_A_LONE_SAMPLE = 0.1
_FREEDOM_OF_AN_ASSUMED_ERROR = 30
# Another point bears a slowdown out if it shows half of it, and at least this share.
_LEAST_THAT_BEARS_OUT = 0.05


@dataclass(frozen=True)
class Change:
    name: str
    strategy: str
    resource: Resource
    """What the case waits for. Each has its own noise."""
    old_case: str
    new_case: str
    old: Timing
    new: Timing
    has_several_runs: bool
    """Whether each side has, so that the case's own noise between runs has been seen."""
    excused: float = 1
    """The factor by which the machine itself is known to have become slower."""
    may_be_the_host: bool = False
    """Whether a moment of a busy host, or the luck of one process, would look the same."""

    @property
    def ratio(self) -> Ratio:
        """Above 1 is slower."""
        return ratio(self.new, self.old)

    def is_slower_beyond(self, share: float) -> bool:
        return self.ratio.value / self.excused > 1 + share

    def is_surely_slower_than(self, factor: float) -> bool:
        """One or two samples have no interval, so their assumed error stands in for it."""
        assumed = self.ratio.value / math.exp(2 * math.sqrt(2) * _ERROR_OF_A_LONE_SAMPLE)
        return (self.ratio.low or assumed) / self.excused > factor

    @property
    def error(self) -> float:
        return math.hypot(self.old.error, self.new.error)

    @property
    def p_value(self) -> float:
        return p_value(self.old.scaled(self.excused), self.new)


def timing_over_runs(runs: Sequence[Sequence[float]]) -> Timing:
    """Each run has its own samples of one case. With several runs, each counts as one observation,
    since its samples share the luck of their process."""
    timing = Timing.of([sample for samples in runs for sample in samples])
    if sum(map(len, runs)) < 3:
        return replace(timing, error=_ERROR_OF_A_LONE_SAMPLE, freedom=_FREEDOM_OF_AN_ASSUMED_ERROR)
    if len(runs) == 1:
        return timing
    centres = [Timing.of(samples).centre for samples in runs]
    error = max(timing.error, statistics.stdev(centres) / math.sqrt(len(runs)))
    return replace(timing, centre=statistics.fmean(centres), error=error, freedom=len(runs) - 1)


def _gap(pair: Change) -> float:
    return pair.new.centre - pair.old.centre


def common_shift(pairs: Sequence[Change]) -> float:
    return math.exp(statistics.median(map(_gap, pairs)))


def _scatter(pairs: Sequence[Change]) -> float:
    """How far unchanged cases move between runs, as a standard deviation. This is Rousseeuw and
    Croux's Qn, which needs no centre, and holds while nearly half of the cases really change."""
    gaps = sorted(map(_gap, pairs))
    distances = sorted(b - a for a, b in combinations(gaps[:: len(gaps) // _MOST_POOLED + 1], 2))
    return distances[len(distances) // 4] / _QUARTILE_OF_DISTANCES


def _with_noise_between_runs(pairs: Sequence[Change], peers: Sequence[Change]) -> list[Change]:
    """Samples from one process share its addresses, its cores and its neighbours. Whatever scatter
    of the peers their own samples do not explain is added to the error of every case."""
    if len(peers) < _FEWEST_CASES_TO_POOL:
        return list(pairs)
    explained = statistics.median(each.error for each in peers)
    on_each_side = math.sqrt(max(_scatter(peers) ** 2 - explained**2, 0) / 2)
    # This noise has long tails, which Student's distribution has only with few degrees of freedom.
    freedom = min(len(peers) / 4, _FREEDOM_OF_AN_ASSUMED_ERROR / 2)
    return [
        replace(
            each,
            old=each.old.with_further_error(on_each_side, freedom),
            new=each.new.with_further_error(on_each_side, freedom),
        )
        for each in pairs
    ]


def _is_borne_out(change: Change, points: Sequence[Change]) -> bool:
    """A change of the code shows at several of the strategy's points, and at most of them."""
    share = max(math.sqrt(change.ratio.value / change.excused) - 1, _LEAST_THAT_BEARS_OUT)
    slower = [e.is_slower_beyond(share) and e.is_surely_slower_than(1 + NOISE_BAND) for e in points]
    return sum(slower) > max(len(points) / 2, 1)


def _may_be_the_host(change: Change, points: Sequence[Change]) -> bool:
    """A busy host scatters the samples that it slows, so the whole interval must be beyond it."""
    if change.has_several_runs or not change.is_slower_beyond(0) or _is_borne_out(change, points):
        return False
    return not change.is_surely_slower_than(MOST_THAT_A_BUSY_HOST_EXPLAINS)


def _candidates(study: Sequence[Change], everything: Sequence[Change]) -> Iterator[Change]:
    """Where a study has few cases that wait for a resource, their noise is that of all studies."""
    for resource in dict.fromkeys(each.resource for each in study):
        pairs = [each for each in study if each.resource == resource]
        elsewhere = [each for each in everything if each.resource == resource]
        pools = (each for each in (pairs, elsewhere) if len(each) >= _FEWEST_CASES_TO_POOL)
        noisy = _with_noise_between_runs(pairs, next(pools, everything))
        by_strategy: dict[str, list[Change]] = {}
        for each in noisy:
            by_strategy.setdefault(each.strategy, []).append(each)
        for each in noisy:
            yield replace(each, may_be_the_host=_may_be_the_host(each, by_strategy[each.strategy]))


def significant_changes(studies: Sequence[Sequence[Change]]) -> list[Change]:
    """The worst slowdown comes first."""
    everything = [pair for study in studies for pair in study]
    candidates = [each for study in studies for each in _candidates(study, everything)]
    are_real = significant([each.p_value for each in candidates])
    changes = [
        each
        for each, is_real in zip(candidates, are_real, strict=True)
        if is_real
        and (each.is_slower_beyond(NOISE_BAND) or each.ratio.value * (1 + NOISE_BAND) < 1)
    ]
    return sorted(changes, key=lambda change: -change.ratio.value)
