"""The verdict at a point that may not have been measured."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from stratbench_plots.analysis.interpolation import Estimate, estimate, roughness
from stratbench_plots.analysis.statistics import TIE_BAND
from stratbench_plots.analysis.verdicts import Entry, Judged, Verdict, decide, distance, judge
from stratbench_plots.errors import BadInputError
from stratbench_plots.model import Axis, Point, Result, Strategy, Study, Value
from stratbench_plots.quantities import parse_number, plain_digits

_NEAREST_POINTS = 3
# A strategy with a time on only one side is thought to have a chance if it was this close there.
_WITHIN_REACH = 1.5


@dataclass(frozen=True)
class Limits:
    """What the user rules out."""

    must_keep: frozenset[str] = frozenset()
    architecture: int | None = None
    gpu_only: bool = False
    allow_gaps: bool = False
    any_problem: bool = False

    def allow(self, strategy: Strategy) -> bool:
        too_new = self.architecture is not None and strategy.architecture > self.architecture
        unwanted = self.gpu_only and strategy.on_cpu
        demanding = self.any_problem and bool(strategy.problem_needs)
        return self.must_keep.isdisjoint(strategy.gives_up) and not (
            too_new or unwanted or demanding
        )

    def decide(self, study: Study, entries: Mapping[str, Entry]) -> Verdict | None:
        allowed = (entry for entry in entries.values() if self.allow(entry.strategy))
        verdict = decide(allowed, entries.get(study.baseline), self.allow_gaps)
        if verdict and verdict.choice.strategy.leaves_gaps and not self.allow_gaps:
            return None
        return verdict

    def judge(self, study: Study, judged: Sequence[Judged]) -> list[Judged]:
        """The points again, without those at which nothing is allowed."""
        verdicts = ((each.point, self.decide(study, each.verdict.entries)) for each in judged)
        return [Judged(point, verdict) for point, verdict in verdicts if verdict]


@dataclass(frozen=True)
class Doubt:
    """A strategy that may be faster than the choice, at a point that was not measured."""

    name: str
    led_at: Point | None
    """A neighbouring point at which it was well ahead of the choice."""


@dataclass(frozen=True)
class Advice:
    values: dict[str, Value]
    sources: list[Point] = field(default_factory=list)
    """The measured points that it rests on: none if the point is outside them."""
    verdict: Verdict | None = None
    doubts: list[Doubt] = field(default_factory=list)
    nearest: list[Judged] = field(default_factory=list)
    """Where nothing is recommended, the verdicts at the nearest measured points."""
    extended_along: str = ""
    """The axis, if any, along which the point lies beyond the measured ones."""

    @property
    def interpolated(self) -> bool:
        return len(self.sources) > 1

    @property
    def is_undecided(self) -> bool:
        """Whether the lead changes hands between the points, and it is not known where."""
        return any(doubt.led_at for doubt in self.doubts)

    @property
    def recommendation(self) -> Verdict | None:
        if self.verdict is None or not self.verdict.recommends_one or self.is_undecided:
            return None
        return self.verdict


def _value_of(axis: Axis, typed: str) -> Value:
    if axis.kind == "label":
        return plain_digits(parse_number(typed))
    value = parse_number(typed) if axis.numeric else typed
    if axis.choices:
        if value not in axis.choices:
            choices = ", ".join(map(plain_digits, axis.choices))
            raise BadInputError(f"'{typed}' is not one of {choices}")
    elif not isinstance(value, str) and (value < 0 or (axis.kind == "count" and value % 1)):
        raise BadInputError(f"{typed} is negative or not a whole number")
    elif not isinstance(value, str) and axis.multiple > 1 and value % axis.multiple:
        raise BadInputError(f"{typed} is not a multiple of {plain_digits(axis.multiple)}")
    return value


def wanted_point(study: Study, assignments: Sequence[str]) -> dict[str, Value]:
    values = study.defaults
    seen = set()
    for assignment in assignments:
        name, equals, typed = (part.strip() for part in assignment.partition("="))
        try:
            if not equals or "," in typed or name in seen:
                raise BadInputError("give each axis one value, as AXIS=VALUE, without commas")
            if name not in values:
                raise BadInputError(f"{study.name} has no such axis; it has {', '.join(values)}")
            values[name] = _value_of(study.axes[name], typed)
        except BadInputError as error:
            raise BadInputError(f"--set {assignment}: {error}") from error
        seen.add(name)
    return values


def _stops_applying(name: str, sources: list[Judged], values: Mapping[str, Value]) -> bool:
    """Whether the strategy has said that the wanted point is too large for it."""
    for source in sources:
        cases = [case for case in source.point.cases if case.strategy == name]
        beyond = (
            any(float(values[axis]) > most for axis, most in case.applies_up_to.items())
            for case in cases
        )
        if cases and all(beyond):
            return True
    return False


def _doubts(
    study: Study, found: Estimate, verdict: Verdict, values: Mapping[str, Value], limits: Limits
) -> Iterator[Doubt]:
    choice = verdict.choice.name
    for name, strategy in study.strategies.items():
        gaps_count = not (limits.allow_gaps or found.sources[0].point.includes_reading_output)
        leaves_gaps = strategy.leaves_gaps and gaps_count
        times = [
            (entries[name].time / entries[choice].time, source.point)
            for source in found.sources
            if name in (entries := source.verdict.entries)
            if not any(source is far for far in found.only_for_slopes)
        ]
        if name == choice or leaves_gaps or not limits.allow(strategy) or not times:
            continue
        least, place = min(times, key=lambda each: each[0])
        if gain := verdict.gain_over(found.entries.get(name)):
            has_chance = gain.low * (1 + TIE_BAND) < 1
        else:
            has_chance = least < _WITHIN_REACH and not _stops_applying(name, found.sources, values)
        if has_chance:
            yield Doubt(name, place if least * (1 + TIE_BAND) < 1 else None)


def _with_each_leader_first(verdict: Verdict) -> Iterator[Verdict]:
    """The simplest in an estimated tie may be well behind at a neighbour, where another is not."""
    yield verdict
    for leader in verdict.leaders[1:]:
        others = (each for each in verdict.leaders if each is not leader)
        yield replace(verdict, leaders=(leader, *others), chosen_as="safest")


def _nearest(judged: list[Judged], values: Mapping[str, Value]) -> list[Judged]:
    """A point with another choice, such as another precision, counts only if no other does."""
    ranked = sorted(judged, key=lambda each: distance(each.point.values, values))
    reach = distance(ranked[0].point.values, values) + math.log(100) if ranked else 0
    return [e for e in ranked[:_NEAREST_POINTS] if distance(e.point.values, values) <= reach]


def advise(result: Result, values: dict[str, Value], limits: Limits) -> Advice:
    study, judged = result.study, judge(result)
    found = estimate([study.axes[name] for name in values], judged, values)
    if found is None:
        return Advice(values, nearest=_nearest(limits.judge(study, judged), values))
    verdict = limits.decide(study, found.entries)
    sources = [source.point for source in found.sources]
    advice = Advice(values, sources, verdict, extended_along=found.extended_along)
    if not advice.interpolated:
        return advice
    if verdict and not verdict.is_disagreement:
        verdict = replace(verdict, slack=roughness(study, judged) * found.freedom_to_bend)
        options = [
            replace(advice, verdict=each, doubts=list(_doubts(study, found, each, values, limits)))
            for each in _with_each_leader_first(verdict)
        ]
        advice = next((each for each in options if each.recommendation), options[0])
    if advice.recommendation:
        return advice
    return replace(advice, nearest=limits.judge(study, found.sources))
