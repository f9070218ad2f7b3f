"""Measures the planned studies into a folder, with a progress bar."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from stratbench.printing import say
from stratbench.running.binaries import Description, Plan
from stratbench.running.nvml import gpu_facts
from stratbench.running.supervisor import Supervisor


def result_path(folder: Path, plan: Plan) -> Path:
    return folder / f"{plan.study.name}.json"


def set_aside(folder: Path, plans: Sequence[Plan]) -> Path | None:
    """Moves the results that this run would replace, and returns where to."""
    earlier = [path for plan in plans if (path := result_path(folder, plan)).exists()]
    if not earlier:
        return None
    (folder / "earlier").mkdir(exist_ok=True)
    shelf = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=folder / "earlier"))
    shelf.chmod(folder.stat().st_mode)
    for path in earlier:
        path.rename(shelf / path.name)
    return shelf


class _Meter:
    """A bar on a terminal, and a line for each point in a log."""

    def __init__(self, plans: Sequence[Plan]) -> None:
        self._total = sum(plan.cases for plan in plans)
        self._done: dict[tuple[str, str], int] = {}
        self._start = time.monotonic()
        self._console = Console(stderr=True)
        # It redraws only between points, so that no thread of ours runs beside a timed case.
        self.bar = Progress(
            TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(),
            console=self._console, auto_refresh=False, transient=True,
            disable=not self._console.is_terminal,
        )  # fmt: skip
        self._task = self.bar.add_task("starting", total=self._total)

    def finished(self, study: str, label: str, cases: int) -> None:
        self._done[study, label] = cases
        done = sum(self._done.values())
        left = (time.monotonic() - self._start) * (self._total - done) / done
        text = f"{study}: about {left:.0f} s left"
        self.bar.update(self._task, completed=done, description=text, refresh=True)
        if not self._console.is_terminal:
            say(f"[{done}/{self._total} cases, about {left:.0f} s left] {study}{label}", err=True)


def measure(
    plans: Sequence[Plan],
    arguments: Sequence[str],
    machine: Description,
    folder: Path,
    deadline: float,
) -> bool:
    """Returns whether nothing failed."""
    meter = _Meter(plans)

    def measure_one(plan: Plan) -> bool:
        facts = gpu_facts(machine.bus_id, machine.cuda_driver) if machine.bus_id else {}
        context = [f"--benchmark_context={key}={value}" for key, value in facts.items()]
        return Supervisor(
            plan.binary,
            [*arguments, *context],
            result_path(folder, plan),
            deadline,
            on_point=lambda label, cases: meter.finished(plan.study.name, label, cases),
            on_death=lambda step, reason: say(f"{step}: {reason}", err=True),
        ).run()

    with meter.bar:
        passed = [measure_one(plan) for plan in plans]
    return all(passed)
