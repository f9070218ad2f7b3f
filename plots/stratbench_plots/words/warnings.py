"""What a reader should know before trusting a run."""

from collections import Counter
from collections.abc import Iterator, Sequence

from stratbench_plots.analysis.nodes import OddNode
from stratbench_plots.model import Point, Result, Run
from stratbench_plots.quantities import counted, times


def warnings(result: Result, points: Sequence[Point] | None = None) -> Iterator[str]:
    """Of the whole run, and of these points of it; by default of all."""
    if not result.context.get("complete"):
        why = (
            "the budget ran out"
            if result.context.get("out_of_budget")
            else "the run did not finish"
        )
        yield f"{why}, so points are missing; `run --resume` goes on with it."
    if failed := sum(case.failed for case in result.cases):
        yield f"{counted(failed, 'case')} failed, and got no time."
    if others := result.fact("other_users"):
        yield f"another process was using the GPU ({others}), so times may be too long."
    if reasons := result.fact("throttle_reasons"):
        yield f"the driver reported throttling: {reasons}."
    touched = result.points if points is None else points
    for message, count in Counter(c.message for each in touched for c in each.conditions).items():
        yield f"at {counted(count, 'point')}, {message}." if points is None else f"{message}."


def node_findings(odd: list[OddNode]) -> list[str]:
    findings = []
    for node in odd:
        worst = node.worst_ratio
        relation = f"{times(worst)} slower" if worst > 1 else f"{times(1 / worst)} faster"
        findings.append(
            f"{node.run.label} differs from the rest in {node.study}: {node.differing} of "
            f"{counted(node.cases, 'case')}, most in {node.worst_case} ({relation})."
        )
    return findings


def warnings_of(runs: Sequence[Run]) -> list[str]:
    studies: dict[tuple[str, str], list[str]] = {}
    for run in runs:
        for name, result in run.results.items():
            for warning in warnings(result):
                studies.setdefault((run.label, warning), []).append(name)
    return [f"In {', '.join(names)} on {label}, {text}" for (label, text), names in studies.items()]
