"""Decides a slowdown from new processes of the old and the new code, which take turns.

Each turn gives one ratio. The luck of a process is then in their scatter, and drift cancels.
"""

import math
import statistics
from dataclasses import dataclass, field
from typing import Literal

from stratbench_plots.analysis.statistics import Ratio, student_quantile

LEAST_TURNS = 3
NEAR_THE_THRESHOLD = 0.8
"""A slowdown of just the threshold measures a little under it half of the time, so it counts from
this share of it."""

# Over all that is judged. It is low, because the ratios are looked at after every turn.
_CHANCE_OF_A_FALSE_ALARM = 0.01
_LEAST_THRESHOLD = 0.01

Finding = Literal["slower", "no slower", "open"]


@dataclass
class Retrial:
    gaps: list[float] = field(default_factory=list)
    """For each turn, the logarithm of the new time over the old."""
    has_one_old_run: bool = False
    """If the old code cannot be run, every gap shares the luck of its one process."""

    def _reach(self, chance: float) -> float:
        count = len(self.gaps)
        if count < 2:
            return math.inf
        error = statistics.stdev(self.gaps) * math.sqrt(1 / count + self.has_one_old_run)
        return error * student_quantile(1 - chance, count - 1)

    @property
    def ratio(self) -> Ratio:
        gap, reach = statistics.fmean(self.gaps), self._reach(0.025)
        return Ratio(math.exp(gap), math.exp(gap - reach), math.exp(gap + reach))

    def finding(self, threshold: float, judged_in_all: int) -> Finding:
        if len(self.gaps) < LEAST_TURNS:
            return "open"
        bar, gap = math.log1p(max(threshold, _LEAST_THRESHOLD)), statistics.fmean(self.gaps)
        if gap >= NEAR_THE_THRESHOLD * bar:
            is_real = gap > self._reach(_CHANCE_OF_A_FALSE_ALARM / judged_in_all)
            return "slower" if is_real else "open"
        if gap + self._reach(0.025) < bar:
            return "no slower"
        # A time that is mostly the host's could take a hundred turns to be pinned down so well.
        is_well_below = len(self.gaps) > LEAST_TURNS and gap < 0.6 * bar
        return "no slower" if is_well_below and gap + self._reach(0.05) < 3 * bar else "open"
