"""A pass's time without the tracer, and after each change.

The model first plays the pass as it was traced, at the traced prices. If that does not give the
time that was seen, it predicts nothing. What it leaves unexplained goes into every range.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stratbench.diagnosis.changes import LEAST_GAIN, REMEDIES
from stratbench.diagnosis.passes import Passes
from stratbench.diagnosis.prices import Tracing
from stratbench.diagnosis.pricing import Pricing
from stratbench.diagnosis.rewriting import BATCH, Rewrite, fitting
from stratbench.diagnosis.simulation import Script, pass_time
from stratbench.diagnosis.typical import Typical

_MOST_UNEXPLAINED = 0.3
_LEAST_ALIKE = 0.5
_MOST_CALLS = 20_000
_WORTH_A_LINE = 1.1
_ALTERNATIVES = (
    {"while_graph", "check_every"},
    {"while_graph", "graph"},
    *({"queue", other} for other in ("check_every", "graph", "while_graph", "overlap")),
    *({"overlap", other} for other in ("pin", "check_every", "graph", "while_graph")),
)
"""Either they exclude each other, or one is part of the other."""


@dataclass(frozen=True)
class Predicted:
    changes: tuple[str, ...]
    low_us: float
    high_us: float
    one_off_us: float

    @property
    def rank(self) -> float:
        """The middle of its range. What is more work to write must gain more to come first."""
        effort = sum(2 if name in ("while_graph", "overlap") else 1 for name in self.changes)
        return math.sqrt(self.low_us * self.high_us) * _WORTH_A_LINE**effort


class Prediction:
    def __init__(self, passes: Passes, typical: Typical, tracing: Tracing) -> None:
        self._passes, self._typical, self._tracing = passes, typical, tracing
        self._pricing = Pricing(tracing)
        self.as_it_is = Script(self._pricing.as_it_is(typical.ops), 1)

    @cached_property
    def _simulated_us(self) -> float:
        return pass_time(self.as_it_is, self._tracing.plain)

    @cached_property
    def _unexplained_us(self) -> float:
        as_traced = Script(Pricing(self._tracing, is_traced=True).as_it_is(self._typical.ops), 1)
        return self._typical.traced_us - pass_time(as_traced, self._tracing.traced)

    @property
    def pass_us(self) -> float:
        return min(self._simulated_us + self._unexplained_us, self._typical.traced_us)

    @property
    def why_not(self) -> str:
        if self._typical.share < _LEAST_ALIKE:
            return "the loop's passes make different calls"
        if len(self._typical.ops) > _MOST_CALLS:
            return f"a pass makes over {_MOST_CALLS:,} calls"
        if abs(self._unexplained_us) > _MOST_UNEXPLAINED * self._typical.traced_us:
            return "the prices of its calls do not add up to the time that a pass took"
        # Other work on the host slows a program for spells, and may hide that the GPU is its limit.
        quickest = self._passes.quickest_pace
        if self.changes and all(each.high_us * _WORTH_A_LINE > quickest for each in self.changes):
            return "its pace varied, and at times it was as quick as any change would make it"
        return ""

    def _after(self, changes: Iterable[str]) -> Predicted:
        names, entries = frozenset(changes), self._passes.loop.counts
        length, prices = max(int(entries.mean()), 1), self._tracing.plain
        best, worst = (
            Rewrite(self._pricing, names, at_worst, length, self._passes.trace.is_from_python)
            for at_worst in (False, True)
        )
        low = pass_time(best.script(self._typical.ops), prices)
        high = pass_time(worst.script(self._typical.ops), prices) + max(self._unexplained_us, 0)
        if "check_every" in names:
            high *= float(np.ceil(entries / BATCH).sum() * BATCH / entries.sum())
        # Each time that the loop is entered, its first pass finds the GPU idle.
        high += (self.pass_us if "overlap" in names else prices["launch_and_wait"]) / length
        low *= min(self.pass_us / self._simulated_us, 1)
        ordered = tuple(name for name in REMEDIES if name in names)
        return Predicted(ordered, min(low, high), high, worst.one_off_us)

    def script_after(self, changes: Iterable[str]) -> Script:
        """At its worst, and with no more passes than a figure can show."""
        is_from_python = self._passes.trace.is_from_python
        rewrite = Rewrite(self._pricing, frozenset(changes), True, BATCH, is_from_python)
        return rewrite.script(self._typical.ops)

    def _best_together(self, alone: list[Predicted]) -> Predicted | None:
        """Adds one change at a time, for as long as that is worth the trouble."""

        def beats_its_parts(whole: Predicted) -> bool:
            parts = (each for each in alone if each.changes[0] in whole.changes)
            return all(whole.high_us * _WORTH_A_LINE <= each.high_us for each in parts)

        def grown(found: Predicted) -> Predicted:
            sets = ({*found.changes, *each.changes} for each in alone)
            legal = [s for s in sets if not any(pair <= s for pair in _ALTERNATIVES)]
            more = [self._after(each) for each in legal if len(each) > len(found.changes)]
            more = [each for each in more if beats_its_parts(each)]
            best = min(more, key=lambda each: each.rank, default=found)
            return grown(best) if best.rank < found.rank else found

        starts = sorted(alone, key=lambda each: each.rank)[:3]
        best = min(map(grown, starts), key=lambda each: each.rank, default=None)
        return best if best and len(best.changes) > 1 else None

    @cached_property
    def changes(self) -> list[Predicted]:
        """Best for this run first. There are none unless one gains enough even at its worst."""
        alone = [self._after([name]) for name in fitting(self._typical.ops)]
        found = [*alone, *filter(None, [self._best_together(alone)])]
        if all(each.high_us * LEAST_GAIN > self.pass_us for each in found):
            return []
        gaining = (each for each in found if each.high_us * _WORTH_A_LINE <= self.pass_us)
        passes = int(self._passes.loop.counts.sum())
        return sorted(gaining, key=lambda each: each.rank + each.one_off_us / passes)
