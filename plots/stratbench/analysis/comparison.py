"""What changed between two runs, at the cases and points that both hold."""

from dataclasses import dataclass, field, replace

from stratbench.analysis.ranges import Crossover, Slice, all_slices, crossovers
from stratbench.analysis.statistics import NOISE_BAND, Ratio, Timing, p_value, ratio, significant
from stratbench.analysis.verdicts import Judged, judge
from stratbench.errors import BadInputError
from stratbench.model import Case, Result, Run, Study


@dataclass(frozen=True)
class Change:
    name: str
    old: Timing
    new: Timing

    @property
    def ratio(self) -> Ratio:
        """Above 1 is slower."""
        return ratio(self.new, self.old)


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
    now_failing: list[Case] = field(default_factory=list)
    new_winners: list[NewWinner] = field(default_factory=list)
    moved: list[MovedCrossover] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)

    def slowdowns_beyond(self, share: float) -> list[Change]:
        return [change for change in self.changes if change.ratio.value > 1 + share]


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
        elif first.verdict.is_too_noisy or second.verdict.is_too_noisy:
            comparison.noisy_points += 1
    for slices in zip(all_slices(new.study, before), all_slices(new.study, now), strict=True):
        comparison.moved += _compare_crossovers(new.study, *slices)


def compare(old: Run, new: Run) -> Comparison:
    comparison = Comparison()
    pairs: list[Change] = []
    for name, after in new.results.items():
        if (before := old.results.get(name)) is None:
            continue
        was = {case.name: case for case in before.cases}
        common = [case for case in after.cases if case.name in was]
        comparison.cases += len(common)
        for case in common:
            if case.times and was[case.name].times:
                pairs.append(
                    Change(case.name, Timing.of(was[case.name].times), Timing.of(case.times))
                )
            elif case.failed and not was[case.name].failed:
                comparison.now_failing.append(case)
        for key, what in (("input_hash", "input"), ("source_hash", "code")):
            if before.fact(key) != after.fact(key):
                comparison.cautions.append(f"{name}: the two runs measured different {what}")
        if before.is_cold != after.is_cold:
            comparison.cautions.append(
                f"{name}: the old run had a {before.cache}, and the new a {after.cache}"
            )
        for which, result in (("old", before), ("new", after)):
            messages = dict.fromkeys(c.message for point in result.points for c in point.conditions)
            comparison.cautions += [f"{name}: in the {which} run, {text}" for text in messages]
        if after.study.is_race:
            names = {case.name for case in common}
            _compare_verdicts(_restricted(before, names), _restricted(after, names), comparison)
    if not pairs and not comparison.now_failing:
        raise BadInputError(f"{old.path} and {new.path} have no timed case in common")

    everything = sum(len(each.cases) for run in (old, new) for each in run.results.values())
    comparison.unmatched = everything - 2 * comparison.cases
    real = significant([p_value(pair.old, pair.new) for pair in pairs])
    for pair, is_real in zip(pairs, real, strict=True):
        if is_real and max(pair.ratio.value, 1 / pair.ratio.value) > 1 + NOISE_BAND:
            comparison.changes.append(pair)
    comparison.changes.sort(key=lambda change: -change.ratio.value)
    return comparison
