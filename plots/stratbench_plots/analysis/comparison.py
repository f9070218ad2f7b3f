"""What changed between two runs, at the cases and points that both hold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from stratbench_plots.analysis.faults import Fault, faults
from stratbench_plots.analysis.ranges import Crossover, Slice, all_slices, crossovers
from stratbench_plots.analysis.slowdowns import (
    Change,
    Resource,
    common_shift,
    significant_changes,
    timing_over_runs,
)
from stratbench_plots.analysis.verdicts import Judged, judge
from stratbench_plots.errors import BadInputError
from stratbench_plots.model import Case, Point, Result, Run, Study


@dataclass(frozen=True)
class Sides:
    """The results of one study that both runs hold."""

    old: Sequence[Result]
    new: Sequence[Result]
    machine_slowdown: float
    """As much of a shift in all cases as is put down to the machine."""


@dataclass(frozen=True)
class NewWinner:
    study: Study
    old: Judged
    new: Judged


@dataclass(frozen=True)
class MovedCrossover:
    study: Study
    along: Slice
    old: Crossover | None
    new: Crossover | None


@dataclass
class Comparison:
    cases: int = 0
    unmatched: int = 0
    points: int = 0
    noisy_points: int = 0
    """Those whose winner may be the same, but is too noisy to name in one of the runs."""
    changes: list[Change] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    new_winners: list[NewWinner] = field(default_factory=list)
    moved: list[MovedCrossover] = field(default_factory=list)
    studies: list[Sides] = field(default_factory=list)

    def slowdowns_beyond(self, share: float) -> list[Change]:
        return [change for change in self.changes if change.is_slower_beyond(share)]


@dataclass(frozen=True)
class Ruling:
    """Which of a comparison's slowdowns count against the new run."""

    old: Sequence[Run]
    new: Sequence[Run]
    comparison: Comparison
    threshold: float
    again: dict[str, float]
    """For each suspect that was measured again, its ratio to the old time then."""

    def _is_settled(self, change: Change) -> bool:
        return change.name in self.again or not change.may_be_the_host

    def _is_cleared(self, change: Change) -> bool:
        return self.again.get(change.name, math.inf) / change.excused <= 1 + self.threshold

    @property
    def suspects(self) -> list[Change]:
        return self.comparison.slowdowns_beyond(self.threshold)

    @property
    def cleared(self) -> list[Change]:
        return [each for each in self.suspects if self._is_cleared(each)]

    @property
    def unconfirmed(self) -> list[Change]:
        return [each for each in self.suspects if not self._is_settled(each)]

    @property
    def slowdowns(self) -> list[Change]:
        return [e for e in self.suspects if self._is_settled(e) and not self._is_cleared(e)]

    @property
    def passed(self) -> bool:
        return not self.slowdowns and not self.comparison.faults


def _restricted(result: Result, names: set[str]) -> Result:
    """A winner among all strategies cannot be compared with a winner among a few."""
    points = [
        replace(point, cases=[case for case in point.cases if case.name in names])
        for point in result.points
    ]
    return replace(result, points=points)


def _compare_crossovers(study: Study, old: Slice, new: Slice) -> list[MovedCrossover]:
    pairs = zip(old.points, new.points, strict=True)
    if all(set(a.verdict.unbeaten_names) & set(b.verdict.unbeaten_names) for a, b in pairs):
        return []
    moved = []
    remaining = crossovers(new)
    for was in crossovers(old):
        now = next((c for c in remaining if (c.before, c.after) == (was.before, was.after)), None)
        if now:
            remaining.remove(now)
        if now is None or (now.low, now.high) != (was.low, was.high):
            moved.append(MovedCrossover(study, new, was, now))
    return moved + [MovedCrossover(study, new, None, now) for now in remaining]


def _compare_verdicts(old: Result, new: Result, comparison: Comparison) -> None:
    was = {each.point.label: each for each in judge(old)}
    now = [each for each in judge(new) if each.point.label in was]
    # With the new run's points, in case that has an optional axis which the old lacks.
    before = [Judged(each.point, was[each.point.label].verdict) for each in now]
    comparison.points += len(now)
    for first, second in zip(before, now, strict=True):
        if set(first.verdict.unbeaten_names).isdisjoint(second.verdict.unbeaten_names):
            comparison.new_winners.append(NewWinner(new.study, first, second))
        elif not (first.verdict.recommends_one and second.verdict.recommends_one):
            comparison.noisy_points += 1
    for slices in zip(all_slices(new.study, before), all_slices(new.study, now), strict=True):
        comparison.moved += _compare_crossovers(new.study, *slices)


def _probed_slowdown(old: Result, new: Result) -> float:
    """The probes run none of the code under test, so what slows them is the machine."""
    factors = [1.0]
    for key, now in new.ceilings.items():
        if was := old.ceilings.get(key):
            factors.append(now / was if key.endswith("_us") else was / now)
    return max(factors)


def _resource(result: Result, point: Point, case: Case) -> Resource:
    """A case that sleeps waits for the host to wake it."""
    knows_cpu_time = "cpu_clock_step_us" in result.context and not case.cpu_clock_is_too_coarse
    sleeps = knows_cpu_time and 2 * sum(case.cpu_times) < sum(case.times)
    if sleeps or case.strategy.startswith("cpu_"):
        return "cpu"
    return "link" if point.link_bytes else "gpu"


def _pairs(old: Sequence[Result], new: Sequence[Result]) -> list[Change]:
    def samples(results: Sequence[Result]) -> dict[str, list[list[float]]]:
        by_case: dict[str, list[list[float]]] = {}
        for case in (case for result in results for case in result.cases if case.times):
            by_case.setdefault(case.name, []).append(case.times)
        return by_case

    was, now = samples(old), samples(new)
    pairs = {
        case.name: Change(
            case.name,
            case.strategy,
            _resource(result, point, case),
            timing_over_runs(was[case.name]),
            timing_over_runs(now[case.name]),
            has_several_runs=min(len(was[case.name]), len(now[case.name])) > 1,
            is_price=not result.study.has_winners,
        )
        for result in new
        for point in result.points
        for case in point.cases
        if case.times and case.name in was
    }
    return list(pairs.values())


def _compare_study(
    old: Sequence[Result], new: Sequence[Result], comparison: Comparison
) -> list[Change]:
    """Returns the cases that have a time on both sides. Winners are those of the first runs."""
    before, after = old[0], new[0]
    names = {case.name for case in before.cases} & {case.name for case in after.cases}
    comparison.cases += len(names)
    if after.study.has_winners:
        _compare_verdicts(_restricted(before, names), _restricted(after, names), comparison)
    pairs = _pairs(old, new)
    # A shift that all cases share is the machine's only as far as the probes moved with it.
    excused = min(common_shift(pairs), _probed_slowdown(before, after)) if pairs else 1
    comparison.studies.append(Sides(old, new, excused))
    return [replace(pair, excused=max(excused, 1)) for pair in pairs]


def _by_study(runs: Sequence[Run]) -> dict[str, list[Result]]:
    results: dict[str, list[Result]] = {}
    for run in runs:
        for name, result in run.results.items():
            results.setdefault(name, []).append(result)
    return results


def compare(old: Sequence[Run], new: Sequence[Run]) -> Comparison:
    """Each side is one run, or several of the same code."""
    comparison, was, now = Comparison(), _by_study(old), _by_study(new)
    studies = [_compare_study(was[name], now[name], comparison) for name in now if name in was]
    found = (
        fault
        for name, results in now.items()
        for result in results
        for fault in faults(was[name][0] if name in was else None, result)
    )
    comparison.faults = list(dict.fromkeys(found))
    if not any(studies) and not comparison.faults:
        raise BadInputError(f"{old[0].path} and {new[0].path} have no timed case in common")
    everything = sum(len(results[0].cases) for side in (was, now) for results in side.values())
    comparison.unmatched = everything - 2 * comparison.cases
    comparison.changes = significant_changes(studies)
    return comparison
