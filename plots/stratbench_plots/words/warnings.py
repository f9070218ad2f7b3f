"""What a reader should know before trusting a run."""

from collections import Counter
from collections.abc import Iterator, Sequence

from stratbench_plots.analysis.nodes import OddNode
from stratbench_plots.model import Point, Result, Run
from stratbench_plots.quantities import counted, times
from stratbench_plots.words.phrases import listed


def _wrong_elsewhere(result: Result) -> Iterator[str]:
    """Of strategies that have a time, and would otherwise be missed in the verdicts."""
    study, names = result.study, {case.strategy for case in result.cases if case.times}
    timed = [each for each in study.strategies.values() if each.name in names]
    for point in result.points:
        if wrong := [each.name for each in timed if each.wrong_at == point.label]:
            subject = f"{listed(wrong)} {'is' if len(wrong) == 1 else 'are'}"
            place = study.describe(point.values) or "this point"
            said = f"{subject} recommended nowhere, after a wrong answer or a crash at {place}."
            if not study.topic and not point.is_odd_size:
                said += " A race can declare the points that a variant is not for, with .skip_if."
            yield said
    if unsure := [each.name for each in timed if not each.holds_between_sizes]:
        yield f"an odd size was declined, so only the measured sizes count for {listed(unsure)}."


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
    yield from _wrong_elsewhere(result)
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
