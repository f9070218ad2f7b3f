"""Shares the time of `run --budget` among the studies."""

import time
from dataclasses import dataclass

# A binary needs about this long to start, probe the ceilings and measure a small point.
_LEAST_USEFUL_SECONDS = 2
_SECONDS_TO_LOAD_PLOTTING = 1
_REPORT_SECONDS_A_STUDY = 0.7


@dataclass(frozen=True)
class Budget:
    start: float
    """On the monotonic clock."""
    seconds: float

    def less_the_report(self, studies: int) -> "Budget":
        drawing = _SECONDS_TO_LOAD_PLOTTING + _REPORT_SECONDS_A_STUDY * studies
        return Budget(self.start, self.seconds - min(drawing, self.seconds / 3))

    @property
    def left(self) -> float:
        return self.start + self.seconds - time.monotonic()

    @property
    def is_worth_another_turn(self) -> bool:
        return self.left > _LEAST_USEFUL_SECONDS

    def end_of_share(self, studies_left: int) -> float:
        """Shares are even, and what one study leaves goes to those after it."""
        share = max(self.left / studies_left, _LEAST_USEFUL_SECONDS)
        return time.monotonic() + min(share, self.left)
