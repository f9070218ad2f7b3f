"""Which of a comparison's slowdowns count against the new run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from stratbench_plots.analysis.comparison import Comparison, Sides
from stratbench_plots.analysis.retrial import NEAR_THE_THRESHOLD, Finding, Retrial
from stratbench_plots.analysis.slowdowns import Change
from stratbench_plots.model import Run

# However noisy its samples, a median that is slower by this much is worth another look.
_PLAINLY_WORTH_A_LOOK = 0.25


@dataclass(frozen=True)
class Ruling:
    old: Sequence[Run]
    new: Sequence[Run]
    comparison: Comparison
    threshold: float
    retrials: Mapping[str, Retrial] = field(default_factory=dict)
    """By the name of each change that was measured again."""
    why_not_again: str = ""

    @cached_property
    def _significant(self) -> dict[str, Change]:
        return {each.name: each for each in self.comparison.slowdowns_beyond(self.threshold)}

    def suspects_in(self, sides: Sides) -> list[Change]:
        """Where the code has changed, a slowdown need not be proven to be suspected."""

        def looks_slower(pair: Change) -> bool:
            return pair.is_slower_beyond(NEAR_THE_THRESHOLD * self.threshold) and (
                pair.is_surely_slower_than(1) or pair.is_slower_beyond(_PLAINLY_WORTH_A_LOOK)
            )

        return [
            self._significant.get(pair.name, pair)
            for pair in sides.pairs
            if pair.name in self._significant or (not sides.is_same_code and looks_slower(pair))
        ]

    def _finding(self, change: Change) -> Finding:
        if retrial := self.retrials.get(change.name):
            return retrial.finding(self.threshold, len(self.retrials))
        is_proven = change.name in self._significant and not change.may_be_the_host
        return "slower" if is_proven else "open"

    @cached_property
    def _judged(self) -> list[tuple[Sides, Change, Finding]]:
        found = []
        for sides in self.comparison.studies:
            suspects = {each.name: each for each in self.suspects_in(sides)}
            retried = {each.name: each for each in sides.pairs if each.name in self.retrials}
            for change in (retried | suspects).values():
                finding = self._finding(change)
                if finding != "no slower" or change.name in suspects:
                    found.append((sides, change, finding))
        return found

    @property
    def changes(self) -> list[Change]:
        """Those of the first runs, but for any that new processes do not bear out."""

        def is_borne_out(change: Change) -> bool:
            if (retrial := self.retrials.get(change.name)) is None or not retrial.gaps:
                return True
            return retrial.ratio.low > 1 if change.ratio.value > 1 else retrial.ratio.high < 1

        return list(filter(is_borne_out, self.comparison.changes))

    @property
    def slowdowns(self) -> list[Change]:
        return [change for _, change, finding in self._judged if finding == "slower"]

    @property
    def cleared(self) -> list[Change]:
        return [change for _, change, finding in self._judged if finding == "no slower"]

    @property
    def unconfirmed(self) -> list[Change]:
        return [change for _, change, finding in self._judged if finding == "open"]

    @property
    def outcome(self) -> Literal["passed", "failed", "undecided"]:
        if self.slowdowns or self.comparison.faults:
            return "failed"
        in_doubt = (not sides.is_same_code for sides, _, found in self._judged if found == "open")
        return "undecided" if any(in_doubt) else "passed"
