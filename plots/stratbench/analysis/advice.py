"""The verdict at a point that may not have been measured."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from stratbench.analysis.ranges import share_between
from stratbench.analysis.verdicts import Entry, Verdict, decide, entries_at
from stratbench.errors import BadInputError
from stratbench.model import Axis, Point, Result, Strategy, Study, Value
from stratbench.quantities import parse_number, plain_digits


@dataclass(frozen=True)
class Limits:
    """What the user rules out."""

    must_keep: frozenset[str] = frozenset()
    architecture: int | None = None
    gpu_only: bool = False
    allow_gaps: bool = False

    def allow(self, strategy: Strategy) -> bool:
        too_new = self.architecture is not None and strategy.architecture > self.architecture
        unwanted = self.gpu_only and strategy.on_cpu
        return self.must_keep.isdisjoint(strategy.gives_up) and not too_new and not unwanted


@dataclass(frozen=True)
class Advice:
    values: dict[str, Value]
    sources: list[Point]
    """The measured points that it rests on: none if the point is outside them."""
    verdict: Verdict | None

    @property
    def interpolated(self) -> bool:
        return len(self.sources) > 1


def _value_of(axis: Axis, typed: str) -> Value:
    value = parse_number(typed) if axis.numeric else typed
    if axis.choices:
        if value not in axis.choices:
            choices = ", ".join(map(plain_digits, axis.choices))
            raise BadInputError(f"'{typed}' is not one of {choices}")
    elif not isinstance(value, str) and (value < 0 or (axis.kind == "count" and value % 1)):
        raise BadInputError(f"{typed} is negative or not a whole number")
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


_Estimate = tuple[dict[str, Entry], list[Point]]


def _blend(low: _Estimate, high: _Estimate, share: float) -> _Estimate:
    """Only strategies that ran on both sides. Settings and costs are the nearer side's."""
    nearer = low[0] if share <= 0.5 else high[0]
    entries = {
        name: replace(nearer[name], timing=entry.timing.towards(high[0][name].timing, share))
        for name, entry in low[0].items()
        if name in high[0]
    }
    return entries, low[1] + high[1]


def _estimate(
    study: Study, points: list[Point], wanted: Mapping[str, Value], axes: list[str]
) -> _Estimate | None:
    """A sweep is no full grid, so each axis is bridged between the nearest values at which the
    remaining axes can be reached too."""
    if not axes:
        entries = entries_at(study, points[0]) if points else {}
        return (entries, points[:1]) if entries else None
    axis, target = study.axes[axes[0]], wanted[axes[0]]
    groups: dict[Value, list[Point]] = {}
    for point in points:
        groups.setdefault(point.values[axis.name], []).append(point)
    if exact := _estimate(study, groups.get(target, []), wanted, axes[1:]):
        return exact
    if isinstance(target, str):
        return None

    def nearest(values: list[float]) -> tuple[float, _Estimate] | None:
        for value in sorted(values, key=lambda each: abs(each - target)):
            if found := _estimate(study, groups[value], wanted, axes[1:]):
                return value, found
        return None

    measured = [float(value) for value in groups if value != axis.unset]
    low = nearest([value for value in measured if value < target])
    high = nearest([value for value in measured if value > target])
    if not low or not high:
        return None
    return _blend(low[1], high[1], share_between(low[0], high[0], target))


def advise(result: Result, values: dict[str, Value], limits: Limits) -> Advice:
    study = result.study
    entries, sources = _estimate(study, result.points, values, list(values)) or ({}, [])
    allowed = (entry for entry in entries.values() if limits.allow(entry.strategy))
    verdict = decide(allowed, entries.get(study.baseline), limits.allow_gaps)
    if verdict and verdict.choice.strategy.leaves_gaps and not limits.allow_gaps:
        verdict = None
    return Advice(values, sources, verdict)
