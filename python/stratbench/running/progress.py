"""Shows how far a run has come: a bar on a terminal, and lines in a log.

It does not guess the time that is left, since one case may take a million times as long as another.
"""

import time
from collections.abc import Sequence

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from stratbench.printing import note
from stratbench.running.binaries import Plan
from stratbench_plots.words.plain import without_controls

_SECONDS_BETWEEN_LOG_LINES = 10


class Meter:
    def __init__(self, plans: Sequence[Plan]) -> None:
        self._planned = {plan.study.name: plan.cases for plan in plans}
        self._done: dict[str, dict[str, int]] = {name: {} for name in self._planned}
        self._start = self._last_line = time.monotonic()
        self._console = Console(stderr=True)
        # It redraws only when told, so that no thread of ours runs beside a timed case.
        self.bar = Progress(
            BarColumn(20), TextColumn("{task.description}", markup=False),
            console=self._console, auto_refresh=False, transient=True,
            disable=not self._console.is_terminal,
        )  # fmt: skip
        self._task = self.bar.add_task("starting", total=sum(self._planned.values()))

    def finished(self, study: str, label: str, cases: int) -> None:
        self._done[study][label] = cases
        self._show(f"{study}{label}")

    def working_on(self, step: str) -> None:
        """Called about once a second, while a point takes longer than that."""
        is_overdue = time.monotonic() - self._last_line >= _SECONDS_BETWEEN_LOG_LINES
        if self._console.is_terminal or is_overdue:
            self._show(f"still at {step}")

    def _show(self, place: str) -> None:
        by_study = {name: sum(points.values()) for name, points in self._done.items()}
        done = sum(by_study.values())
        # Points near a crossover come on top of the plan.
        total = sum(max(by_study[name], planned) for name, planned in self._planned.items())
        self._last_line = time.monotonic()
        text = without_controls(
            f"[{done}/{total} cases in {self._last_line - self._start:.0f} s] {place}"
        )
        self.bar.update(self._task, completed=done, total=total, description=text, refresh=True)
        if not self._console.is_terminal:
            note(text)
