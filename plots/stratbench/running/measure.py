"""Measures the planned studies into a folder, with a progress bar."""

import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from stratbench.analysis.narrowing import wanted_points
from stratbench.printing import say
from stratbench.reader import read_result
from stratbench.running.binaries import Description, Plan
from stratbench.running.budget import Budget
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

    def __init__(self, plans: Sequence[Plan], budget: Budget | None) -> None:
        self._planned = {plan.study.name: plan.cases for plan in plans}
        self._done: dict[str, dict[str, int]] = {name: {} for name in self._planned}
        self._budget = budget
        self._start = time.monotonic()
        self._console = Console(stderr=True)
        # It redraws only between points, so that no thread of ours runs beside a timed case.
        self.bar = Progress(
            TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(),
            console=self._console, auto_refresh=False, transient=True,
            disable=not self._console.is_terminal,
        )  # fmt: skip
        self._task = self.bar.add_task("starting", total=sum(self._planned.values()))

    def finished(self, study: str, label: str, cases: int) -> None:
        self._done[study][label] = cases
        by_study = {name: sum(points.values()) for name, points in self._done.items()}
        done = sum(by_study.values())
        # Points near a crossover come on top of the plan.
        total = sum(max(by_study[name], planned) for name, planned in self._planned.items())
        left = (time.monotonic() - self._start) * (total - done) / done
        if self._budget:
            left = min(left, max(self._budget.left, 0))
        text = f"{study}: about {left:.0f} s left"
        self.bar.update(self._task, completed=done, total=total, description=text, refresh=True)
        if not self._console.is_terminal:
            say(f"[{done}/{total} cases, about {left:.0f} s left] {study}{label}", err=True)


@dataclass(frozen=True)
class Effort:
    deadline: float
    narrow: bool
    budget: Budget | None


def measure(
    plans: Sequence[Plan],
    device: Sequence[str],
    machine: Description,
    folder: Path,
    effort: Effort,
) -> bool:
    """Returns whether nothing failed."""
    budget = effort.budget and effort.budget.less_the_report(len(plans))
    meter = _Meter(plans, budget)

    def measure_one(plan: Plan, end: float | None) -> bool:
        facts = gpu_facts(machine.bus_id, machine.cuda_driver) if machine.bus_id else {}
        if plan.run_with:
            # Google Benchmark's flag gives commas and equals signs a meaning.
            facts["run_with"] = quote(plan.run_with, safe="/ ")
        context = [f"--benchmark_context={key}={value}" for key, value in facts.items()]
        path = result_path(folder, plan)
        narrows = effort.narrow and plan.takes_more_points
        return Supervisor(
            plan.binary,
            [*plan.arguments, *device, *context],
            path,
            effort.deadline,
            on_point=lambda label, cases: meter.finished(plan.study.name, label, cases),
            on_death=lambda step, reason: say(f"{step}: {reason}", err=True),
            more_points=(lambda: wanted_points(read_result(path))) if narrows else None,
            end=end,
        ).run()

    def take_turns(turns: Sequence[Plan]) -> bool:
        passed = True
        for number, plan in enumerate(turns):
            if budget is None or budget.left > 0:
                end = budget.end_of_share(len(turns) - number) if budget else None
                passed &= measure_one(plan, end)
        return passed

    def was_cut_short(plan: Plan) -> bool:
        path = result_path(folder, plan)
        return path.exists() and bool(read_result(path).context.get("out_of_budget"))

    with meter.bar:
        passed = take_turns(plans)
        if budget and budget.is_worth_another_turn:
            passed &= take_turns([plan for plan in plans if was_cut_short(plan)])
    return passed
