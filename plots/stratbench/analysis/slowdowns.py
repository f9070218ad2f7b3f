"""Which cases changed by more than two runs of the same code would differ."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from stratbench.analysis.statistics import NOISE_BAND, Ratio, Timing, p_value, ratio, significant

_FEWEST_CASES_TO_POOL = 8
# The quartile of the distances between two normal numbers, in standard deviations.
_QUARTILE_OF_DISTANCES = 0.4506
_MOST_POOLED = 300
# One or two samples say nothing of their own noise, so they are taken to have much.
_ERROR_OF_A_LONE_SAMPLE = 0.1
_FREEDOM_OF_AN_ASSUMED_ERROR = 30


@dataclass(frozen=True)
class Change:
    name: str
    old: Timing
    new: Timing
    excused: float = 1
    """The factor by which the machine itself is known to have become slower."""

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
    """How far unchanged cases move between runs. This is Rousseeuw and Croux's Qn, which needs no
    centre, and holds while nearly half of the cases have really changed."""
    gaps = sorted(map(_gap, pairs))
    distances = sorted(b - a for a, b in combinations(gaps[:: len(gaps) // _MOST_POOLED + 1], 2))
    return distances[len(distances) // 4] / _QUARTILE_OF_DISTANCES


def _with_noise_between_runs(pairs: Sequence[Change], peers: Sequence[Change]) -> list[Change]:
    """Samples from one process share its addresses, its cores and its neighbours. If the peers
    scatter more than their samples explain, every error grows by that factor."""
    if len(peers) < _FEWEST_CASES_TO_POOL:
        return list(pairs)
    scatter = _scatter(peers)
    explained = statistics.median(math.hypot(each.old.error, each.new.error) for each in peers)
    growth = max(scatter / explained, 1) if explained else 1

    def less_sure(timing: Timing) -> Timing:
        return replace(timing, error=max(timing.error * growth, scatter / math.sqrt(2)))

    return [replace(each, old=less_sure(each.old), new=less_sure(each.new)) for each in pairs]


def significant_changes(studies: Sequence[Sequence[Change]]) -> list[Change]:
    """The worst slowdown comes first. A study with few cases takes its noise from all studies."""
    everything = [pair for pairs in studies for pair in pairs]
    candidates = [
        pair
        for pairs in studies
        for pair in _with_noise_between_runs(
            pairs, pairs if len(pairs) >= _FEWEST_CASES_TO_POOL else everything
        )
    ]
    p_values = [p_value(each.old.scaled(each.excused), each.new) for each in candidates]
    changes = [
        each
        for each, is_real in zip(candidates, significant(p_values), strict=True)
        if is_real
        and (each.is_slower_beyond(NOISE_BAND) or each.ratio.value * (1 + NOISE_BAND) < 1)
    ]
    return sorted(changes, key=lambda change: -change.ratio.value)
