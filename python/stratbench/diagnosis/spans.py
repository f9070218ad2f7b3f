"""The time that any of some spans covers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stratbench.diagnosis.trace import Floats, Table


@dataclass(frozen=True)
class Spans:
    """Disjoint, and in order."""

    starts: Floats
    ends: Floats

    @staticmethod
    def covering(starts: Floats, ends: Floats) -> "Spans":
        """Sorts both in place. However they are paired, a gap lies where as many have ended as
        have started."""
        starts.sort(kind="stable")
        ends.sort(kind="stable")
        is_first = np.r_[True, starts[1:] > ends[:-1]][: len(starts)]
        return Spans(starts[is_first], ends[np.roll(is_first, -1)])

    @staticmethod
    def of(table: Table, wanted: NDArray[np.bool_]) -> "Spans":
        return Spans.covering(table["start"][wanted], table["end"][wanted])

    def __or__(self, other: "Spans") -> "Spans":
        return Spans.covering(np.r_[self.starts, other.starts], np.r_[self.ends, other.ends])

    def time_within(self, starts: Floats, ends: Floats) -> float:
        """Summed over these windows."""
        if not len(self.starts):
            return 0.0
        through = np.cumsum(self.ends - self.starts)

        def before(times: Floats) -> Floats:
            last = np.searchsorted(self.starts, times, "right") - 1
            to_come = np.maximum(self.ends[last] - times, 0)
            return np.where(last < 0, 0, through[last] - to_come)

        return float((before(ends) - before(starts)).sum())
