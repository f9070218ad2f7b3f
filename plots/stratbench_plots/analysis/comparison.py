"""What changed between two runs, at the cases and points that both hold."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from stratbench_plots.analysis.faults import Fault, faults
from stratbench_plots.analysis.pairing import is_same_code, only_in, pairs_of
from stratbench_plots.analysis.ranges import Crossover, Slice, all_slices, crossovers
from stratbench_plots.analysis.slowdowns import (
    Change,
    common_shift,
    significant_changes,
)
from stratbench_plots.analysis.verdicts import Judged, judge
from stratbench_plots.errors import BadInputError
from stratbench_plots.model import Result, Run, Study


@dataclass(frozen=True)
class Sides:
    """The results of one study that both runs hold."""

    old: Sequence[Result]
    new: Sequence[Result]
    machine_slowdown: float
    """As much of a shift in all cases as is put down to the machine."""
    pairs: Sequence[Change]
    """All that is judged, changed or not."""

    @property
    def is_same_code(self) -> bool:
        return is_same_code(self.old[0], self.new[0])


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
    gone: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    """Strategies, settings and points that only the old run has, and only the new."""
    faults: list[Fault] = field(default_factory=list)
    new_winners: list[NewWinner] = field(default_factory=list)
    moved: list[MovedCrossover] = field(default_factory=list)
    studies: list[Sides] = field(default_factory=list)

    def slowdowns_beyond(self, share: float) -> list[Change]:
        return [change for change in self.changes if change.is_slower_beyond(share)]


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


def _compare_study(
    old: Sequence[Result], new: Sequence[Result], comparison: Comparison
) -> list[Change]:
    """Returns the cases that have a time on both sides. Winners are those of the first runs."""
    before, after = old[0], new[0]
    names = {case.name for case in before.cases} & {case.name for case in after.cases}
    comparison.cases += len(names)
    if after.study.has_winners:
        _compare_verdicts(_restricted(before, names), _restricted(after, names), comparison)
    pairs = pairs_of(old, new)
    comparison.gone += only_in(before, after)
    comparison.added += only_in(after, before)
    # A shift that all cases share is the machine's only as far as the probes moved with it.
    excused = min(common_shift(pairs), _probed_slowdown(before, after)) if pairs else 1
    pairs = [replace(pair, excused=max(excused, 1)) for pair in pairs]
    comparison.studies.append(Sides(old, new, excused, pairs))
    return pairs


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
    comparison.gone += [name for name in was if name not in now]
    comparison.added += [name for name in now if name not in was]
    comparison.faults = list(dict.fromkeys(found))
    if not any(studies) and not comparison.faults:
        raise BadInputError(f"{old[0].path} and {new[0].path} have no timed case in common")
    everything = sum(len(results[0].cases) for side in (was, now) for results in side.values())
    comparison.unmatched = everything - 2 * comparison.cases
    comparison.changes = significant_changes(studies)
    return comparison
