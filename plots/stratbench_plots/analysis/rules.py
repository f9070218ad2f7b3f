"""Tests the rules of thumb in rules.json against a run.

A rule has tests. Each is applied at every planned point that it matches, and has these keys:

study, where    The points: a value or [least, most] for some axes.
subject, rival  `strategies` is a list of globs, or `on_cpu` takes all CPU or all GPU strategies.
                The fastest counts. `setting` fixes the knob. `at` reads other axis values, and
                `next` the next larger value of an axis.
claim           The subject is `faster`, is `no_slower`, or `fails`. With `lacks`, the context's
                `fact` is false, and `if_true` and `if_false` word it.
figure          The sentence for a point, with {is}, {time} and {rival_time} to fill in.
case            The words that tell this test from the rule's others.
within          A subject that is slower by no more than this share still supports the rule.
cannot_refute   Why this test is too narrow to refute the rule. The outcome is then "not settled".
per             Divides times by `unit`, or by a counter.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import combinations
from pathlib import Path
from typing import Any, Literal

from stratbench_plots.analysis.statistics import Timing, clearly_faster, hardly_slower, ratio
from stratbench_plots.analysis.verdicts import entries_at
from stratbench_plots.model import Point, Result, Run, Strategy, Study, Value

Relation = Literal["faster", "slower", "tie", "too noisy"]


@dataclass(frozen=True)
class Evidence:
    supports: bool | None
    """None if it is too noisy to say."""
    test: Mapping[str, Any]
    study: Study
    point: Point | None = None
    """None for a fact that the device reports of itself."""
    favoured: Timing | None = None
    rival: Timing | None = None
    """Each is that of the fastest strategy on its side of the test."""
    relation: Relation | None = None

    @property
    def values(self) -> Mapping[str, Value]:
        return self.point.values if self.point else {}

    @property
    def speed_up(self) -> float:
        """Of what the rule favours."""
        if not (self.relation and self.favoured and self.rival):
            return 0
        return self.rival.median / self.favoured.median


@dataclass(frozen=True)
class Region:
    """Measured points of one test, all of which support the rule."""

    evidence: Sequence[Evidence]
    axes: Sequence[str]
    """Those whose values set it apart from the points at which the rule fails."""


@dataclass(frozen=True)
class Finding:
    rule: str
    outcome: Literal[
        "holds", "depends", "does not hold", "not settled", "too noisy", "not measured"
    ]
    evidence: Sequence[Evidence] = ()
    """From the worst for the rule to the best."""
    noisy_points: int = 0
    holds_in: Sequence[Region] = ()
    """Where the outcome depends, the largest region of each test that has one."""


def _matches(point: Point, where: Mapping[str, Any]) -> bool:
    # A rule is about an idle GPU unless it says otherwise.
    if "neighbour" not in where and point.values.get("neighbour", "none") != "none":
        return False
    for name, wanted in where.items():
        value = point.values.get(name)
        if isinstance(wanted, list):
            if not isinstance(value, float) or not wanted[0] <= value <= wanted[1]:
                return False
        elif value != wanted:
            return False
    return True


def _planned_points(result: Result, where: Mapping[str, Any]) -> list[Point]:
    """Points added near a crossover differ from run to run, and a rule's tests must not."""
    return [point for point in result.points if not point.narrows and _matches(point, where)]


def _moved(result: Result, point: Point, side: Mapping[str, Any]) -> Point | None:
    """The point at which this side is read: the same one, unless the side names another."""
    if "at" not in side and "next" not in side:
        return point
    axis = side.get("next")
    fixed = {name: value for name, value in point.values.items() if name != axis}
    found = _planned_points(result, fixed | side.get("at", {}))
    if axis:
        larger = [each for each in found if float(each.values[axis]) > float(point.values[axis])]
        found = sorted(larger, key=lambda each: each.values[axis])
    return found[0] if found else None


def _is_on_side(strategy: Strategy, side: Mapping[str, Any]) -> bool:
    if "on_cpu" in side:
        return strategy.on_cpu is side["on_cpu"] and not strategy.leaves_gaps
    return any(fnmatchcase(strategy.name, glob) for glob in side["strategies"])


def _read_side(result: Result, point: Point, side: Mapping[str, Any], per: str) -> Timing | None:
    if (there := _moved(result, point, side)) is None:
        return None
    found = []
    for name, entry in entries_at(result.study, there).items():
        if not _is_on_side(entry.strategy, side):
            continue
        setting, timing = side.get("setting", entry.setting), entry.timing
        if "setting" in side:
            cases = [
                c for c in there.cases if (c.strategy, c.setting) == (name, setting) and c.times
            ]
            if not cases:
                continue
            timing = Timing.of(cases[0].times)
        amount = there.units if per == "unit" else entry.counters.get(per, 1)
        found.append(timing.scaled(1 / amount if amount > 0 else 1))
    return min(found, key=lambda each: each.median, default=None)


def _relation(favoured: Timing, rival: Timing, claim: str) -> tuple[Relation, bool | None]:
    """And whether that supports the claim."""
    if clearly_faster(favoured, rival):
        return "faster", True
    if clearly_faster(rival, favoured):
        return "slower", False
    # A setting that is compared with the best may itself be the best.
    if favoured == rival or (hardly_slower(favoured, rival) and hardly_slower(rival, favoured)):
        return "tie", claim != "faster"
    return "too noisy", None


def _weigh(result: Result, test: Mapping[str, Any]) -> Iterator[Evidence]:
    per = test.get("per", "")
    for point in _planned_points(result, test.get("where", {})):
        favoured = _read_side(result, point, test["subject"], per)
        rival = _read_side(result, point, test["rival"], per) if "rival" in test else None
        if test["claim"] == "fails":
            name = test["subject"]["strategies"][0]
            if favoured or any(case.strategy == name and case.failed for case in point.cases):
                yield Evidence(not favoured, test, result.study, point, favoured, rival)
        elif favoured and rival:
            relation, supports = _relation(favoured, rival, test["claim"])
            if "within" in test and ratio(favoured, rival).high <= 1 + test["within"]:
                supports = True
            yield Evidence(supports, test, result.study, point, favoured, rival, relation)


def _read_fact(result: Result, test: Mapping[str, Any]) -> Iterator[Evidence]:
    """What the device says of itself, where the result has recorded it."""
    if isinstance(has := result.context.get(test["fact"]), bool):
        yield Evidence(not has, test, result.study)


def _parts_along(axis: str, evidence: list[Evidence]) -> Iterator[set[int]]:
    """By their indices, the points with one choice, or with all sizes to one side of another."""
    values = [each.values[axis] for each in evidence]
    for edge in dict.fromkeys(values):
        if isinstance(edge, str):
            yield {i for i, value in enumerate(values) if value == edge}
        else:
            yield {i for i, value in enumerate(values) if float(value) <= edge}
            yield {i for i, value in enumerate(values) if float(value) >= edge}


def _largest_region(evidence: list[Evidence]) -> Region | None:
    """Nobody would remember more than two conditions. Of equal regions, the simplest is taken."""
    if not evidence:
        return None
    supporting = {index for index, each in enumerate(evidence) if each.supports}
    parts = [((axis,), p) for axis in evidence[0].values for p in _parts_along(axis, evidence)]
    pairs = [(a + b, one & other) for (a, one), (b, other) in combinations(parts, 2)]
    candidates = [((), set(range(len(evidence)))), *parts, *pairs]
    sound = [(axes, part) for axes, part in candidates if part and part <= supporting]
    if not sound:
        return None
    axes, part = max(sound, key=lambda candidate: len(candidate[1]))
    return Region([evidence[index] for index in sorted(part)], list(dict.fromkeys(axes)))


def _test_rule(rule: Mapping[str, Any], run: Run) -> Finding:
    evidence = [
        each
        for test in rule["tests"]
        if test["study"] in run.results
        for each in (_read_fact if "fact" in test else _weigh)(run.results[test["study"]], test)
    ]
    if not evidence:
        return Finding(rule["rule"], "not measured")
    noisy = sum(each.supports is None for each in evidence)
    evidence = [each for each in evidence if each.supports is not None]
    if not evidence:
        return Finding(rule["rule"], "too noisy")
    evidence.sort(key=lambda each: (bool(each.supports), each.speed_up))
    best, worst = evidence[-1], evidence[0]
    if not best.supports and all("cannot_refute" in each.test for each in evidence):
        return Finding(rule["rule"], "not settled", evidence, noisy)
    if best.supports == worst.supports:
        return Finding(rule["rule"], "holds" if best.supports else "does not hold", evidence, noisy)
    by_test = ([each for each in evidence if each.test is test] for test in rule["tests"])
    regions = [region for own in by_test if (region := _largest_region(own))]
    return Finding(rule["rule"], "depends", evidence, noisy, regions)


def _rules() -> Any:
    return json.loads(Path(__file__).with_suffix(".json").read_bytes())


def studies_with_rules() -> set[str]:
    return {test["study"] for rule in _rules() for test in rule["tests"]}


def weigh_rules(run: Run) -> list[Finding]:
    return [_test_rule(rule, run) for rule in _rules()]
