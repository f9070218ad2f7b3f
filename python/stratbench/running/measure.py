"""Measures the planned studies into a folder, with a progress bar."""

import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from stratbench.printing import say
from stratbench.running.binaries import Plan
from stratbench.running.budget import Budget
from stratbench.running.child import Standby
from stratbench.running.progress import Meter
from stratbench.running.supervisor import Supervisor
from stratbench_plots.analysis.narrowing import wanted_points
from stratbench_plots.reader import read_result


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


@dataclass(frozen=True)
class Effort:
    deadline: float
    narrow: bool
    budget: Budget | None


def measure(
    plans: Sequence[Plan],
    folder: Path,
    effort: Effort,
    standby: Standby,
) -> bool:
    """Returns whether nothing failed."""
    budget = effort.budget and effort.budget.less_the_report(len(plans))
    meter = Meter(plans)

    def measure_one(plan: Plan, end: float | None) -> bool:
        # Google Benchmark's flag gives commas and equals signs a meaning.
        built_by = quote(plan.run_with, safe="/ ")
        context = [f"--benchmark_context=run_with={built_by}"] if built_by else []
        path = result_path(folder, plan)
        return Supervisor(
            plan.binary,
            [*plan.arguments, *context],
            path,
            effort.deadline,
            on_point=lambda label, cases: meter.finished(plan.study.name, label, cases),
            on_step=meter.working_on,
            on_death=lambda step, reason: say(f"{step}: {reason}", err=True),
            more_points=(lambda: wanted_points(read_result(path))) if effort.narrow else None,
            end=end,
            standby=standby,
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
