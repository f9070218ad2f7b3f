"""Which cases changed by more than two runs of the same code would differ."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

from stratbench.analysis.statistics import NOISE_BAND, Ratio, Timing, p_value, ratio, significant

Resource = Literal["gpu", "link", "cpu"]

_FEWEST_CASES_TO_POOL = 8
# The quartile of the distances between two normal numbers, in standard deviations.
_QUARTILE_OF_DISTANCES = 0.4506
_MOST_POOLED = 300
# One or two samples say nothing of their own noise, so they are taken to have much.
_ERROR_OF_A_LONE_SAMPLE = 0.1
_FREEDOM_OF_AN_ASSUMED_ERROR = 30
# Other users of a host take its cores and its link for moments. That slows a case here and there
# by two thirds or so, in all of its samples.
_MOST_THAT_A_BUSY_HOST_EXPLAINS = 1.8
# A case on the GPU still launches and waits, at a cost that differs from process to process.
_MOST_THAT_A_PROCESS_EXPLAINS = 1.1
# Another point bears a slowdown out if it shows half of it, and at least this share.
_LEAST_THAT_BEARS_OUT = 0.05


@dataclass(frozen=True)
class Change:
    name: str
    strategy: str
    resource: Resource
    """What the case waits for. Each has its own noise."""
    old: Timing
    new: Timing
    has_several_runs: bool
    """Whether each side has, so that the case's own noise between runs has been seen."""
    is_price: bool = False
    """A row of a price list times the host, the link and the driver as much as the GPU."""
    excused: float = 1
    """The factor by which the machine itself is known to have become slower."""
    may_be_the_host: bool = False
    """Whether a moment of a busy host would look the same."""

    @property
    def ratio(self) -> Ratio:
        """Above 1 is slower."""
        return ratio(self.new, self.old)

    def is_slower_beyond(self, share: float) -> bool:
        return self.ratio.value / self.excused > 1 + share


def timing_over_runs(runs: Sequence[Sequence[float]]) -> Timing:
    """Each run has its own samples of one case. Runs that disagree make the time less sure."""
    timing = Timing.of([sample for samples in runs for sample in samples])
    if sum(map(len, runs)) < 3:
        return replace(timing, error=_ERROR_OF_A_LONE_SAMPLE, freedom=_FREEDOM_OF_AN_ASSUMED_ERROR)
    if len(runs) == 1:
        return timing
    centres = [Timing.of(samples).centre for samples in runs]
    between = statistics.stdev(centres) / math.sqrt(len(runs))
    return replace(timing, centre=statistics.median(centres), error=max(timing.error, between))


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
    explained = statistics.median(math.hypot(each.old.error, each.new.error) for each in peers)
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


def _may_be_the_host(change: Change, study: Sequence[Change]) -> bool:
    """A change of the code shows at several of the strategy's points, and at most of them."""
    if change.has_several_runs or not change.is_slower_beyond(0):
        return False
    alike = (change.strategy, change.resource)
    share = max(math.sqrt(change.ratio.value / change.excused) - 1, _LEAST_THAT_BEARS_OUT)
    slower = [e.is_slower_beyond(share) for e in study if (e.strategy, e.resource) == alike]
    is_borne_out = sum(slower) > max(len(slower) / 2, 1)
    is_on_gpu = change.resource == "gpu" and not change.is_price
    most = _MOST_THAT_A_PROCESS_EXPLAINS if is_on_gpu else _MOST_THAT_A_BUSY_HOST_EXPLAINS
    return not is_borne_out and not change.is_slower_beyond(most - 1)


def _candidates(study: Sequence[Change], everything: Sequence[Change]) -> list[Change]:
    """Where a study has few cases that wait for a resource, their noise is that of all studies."""
    found = []
    for resource in dict.fromkeys(each.resource for each in study):
        pairs = [each for each in study if each.resource == resource]
        elsewhere = [each for each in everything if each.resource == resource]
        pools = (each for each in (pairs, elsewhere) if len(each) >= _FEWEST_CASES_TO_POOL)
        found += _with_noise_between_runs(pairs, next(pools, everything))
    return [replace(each, may_be_the_host=_may_be_the_host(each, study)) for each in found]


def significant_changes(studies: Sequence[Sequence[Change]]) -> list[Change]:
    """The worst slowdown comes first."""
    everything = [pair for study in studies for pair in study]
    candidates = [pair for study in studies for pair in _candidates(study, everything)]
    p_values = [p_value(each.old.scaled(each.excused), each.new) for each in candidates]
    changes = [
        each
        for each, is_real in zip(candidates, significant(p_values), strict=True)
        if is_real
        and (each.is_slower_beyond(NOISE_BAND) or each.ratio.value * (1 + NOISE_BAND) < 1)
    ]
    return sorted(changes, key=lambda change: -change.ratio.value)
