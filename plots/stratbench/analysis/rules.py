"""Tests the rules of thumb in rules.json against a run. docs/architecture.md gives their format."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from stratbench.analysis.statistics import Timing, clearly_faster, hardly_slower, ratio
from stratbench.analysis.verdicts import entries_at
from stratbench.model import Point, Result, Run, Strategy, Value, caution
from stratbench.quantities import counted, duration, times


@dataclass(frozen=True)
class Evidence:
    supports: bool | None
    """None if it is too noisy to say."""
    speed_up: float
    """Of what the rule favours."""
    figure: str
    test: int
    values: Mapping[str, Value]


@dataclass(frozen=True)
class Finding:
    rule: str
    outcome: str
    """ "holds", "depends", "does not hold", "not settled", "too noisy" or "not measured"."""
    depends_on: str
    figure: str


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


def _read_side(
    result: Result, point: Point, side: Mapping[str, Any], per: str
) -> tuple[str, Timing] | None:
    """The name and the time of the fastest of the side's strategies."""
    if (there := _moved(result, point, side)) is None:
        return None
    found = []
    for name, entry in entries_at(result.study, there).items():
        if not _is_on_side(entry.strategy, side):
            continue
        title, timing = entry.title, entry.timing
        if "setting" in side:
            wanted = (name, side["setting"])
            cases = [c for c in there.cases if (c.strategy, c.setting) == wanted and c.times]
            if not cases:
                continue
            title = f"{name} ({entry.strategy.knob} {side['setting']})"
            timing = Timing.of(cases[0].times)
        if there is not point:
            axes, values = result.study.axes, there.values.items()
            changed = (f"{k} {axes[k].show(v)}" for k, v in values if v != point.values[k])
            title += f" at {', '.join(changed)}"
        amount = there.units if per == "unit" else entry.counters.get(per, 1)
        found.append((title, timing.scaled(1 / amount if amount > 0 else 1)))
    return min(found, key=lambda each: each[1].median, default=None)


def _relation(favoured: Timing, rival: Timing, claim: str) -> tuple[str, bool | None]:
    """In words, and whether that supports the claim."""
    speed_up = rival.median / favoured.median
    if clearly_faster(favoured, rival):
        return f"is {times(speed_up)} faster than", True
    if clearly_faster(rival, favoured):
        return f"is {times(1 / speed_up)} slower than", False
    # A setting that is compared with the best may itself be the best.
    if favoured == rival or (hardly_slower(favoured, rival) and hardly_slower(rival, favoured)):
        return "ties with", claim != "faster"
    return "is too noisy to compare with", None


def _weigh(result: Result, test: Mapping[str, Any], number: int) -> Iterator[Evidence]:
    per = test.get("per", "")
    each = f", per {result.study.unit}" if per == "unit" else ""
    for point in _planned_points(result, test.get("where", {})):
        described = result.study.describe(point.values)
        place = f" ({result.study.name}{': ' if described else ''}{described})" + caution([point])
        favoured = _read_side(result, point, test["subject"], per)
        rival = _read_side(result, point, test["rival"], per) if "rival" in test else None
        if test["claim"] == "fails":
            name = test["subject"]["strategies"][0]
            if favoured:
                figure = f"{name} gives the right answer, in {duration(favoured[1].median)}"
                figure += f"; {rival[0]} takes {duration(rival[1].median)}" if rival else ""
                yield Evidence(False, 0, figure + place, number, point.values)
            elif any(case.strategy == name and case.failed for case in point.cases):
                yield Evidence(True, 0, f"{name} failed{place}", number, point.values)
        elif favoured and rival:
            speed_up = rival[1].median / favoured[1].median
            relation, supports = _relation(favoured[1], rival[1], test["claim"])
            if "within" in test and ratio(favoured[1], rival[1]).high <= 1 + test["within"]:
                supports = True
            figure = f"{favoured[0]} {relation} {rival[0]}{each}{place}"
            yield Evidence(supports, speed_up, figure, number, point.values)


def _read_fact(result: Result, test: Mapping[str, Any], number: int) -> Iterator[Evidence]:
    """What the device says of itself, where the result has recorded it."""
    if isinstance(has := result.context.get(test["fact"]), bool):
        yield Evidence(not has, 0, test["if_true" if has else "if_false"], number, {})


def _deciding_axes(evidence: list[Evidence]) -> list[str]:
    """The axes along which the outcome changes while all else stays the same."""
    outcomes: dict[tuple[object, ...], set[bool | None]] = {}
    for each in evidence:
        for axis in each.values:
            others = tuple(item for item in each.values.items() if item[0] != axis)
            outcomes.setdefault((axis, each.test, others), set()).add(each.supports)
    return list(dict.fromkeys(str(key[0]) for key, seen in outcomes.items() if len(seen) > 1))


def _test_rule(rule: Mapping[str, Any], run: Run) -> Finding:
    evidence = [
        each
        for number, test in enumerate(rule["tests"])
        if test["study"] in run.results
        for each in (_read_fact if "fact" in test else _weigh)(
            run.results[test["study"]], test, number
        )
    ]
    if not evidence:
        return Finding(rule["rule"], "not measured", "", "")
    noisy = sum(each.supports is None for each in evidence)
    evidence = [each for each in evidence if each.supports is not None]
    if not evidence:
        return Finding(rule["rule"], "too noisy", "", "")
    evidence.sort(key=lambda each: (bool(each.supports), each.speed_up))
    best, worst = evidence[-1], evidence[0]
    figure = best.figure if best is worst else f"At best, {best.figure}. At worst, {worst.figure}"
    figure += f". Too noisy to say at {counted(noisy, 'point')}" * bool(noisy)
    limits = [rule["tests"][each.test].get("cannot_refute") for each in evidence]
    if not best.supports and all(limits):
        return Finding(rule["rule"], "not settled", "", f"{figure}. {limits[0]}")
    if best.supports == worst.supports:
        return Finding(
            rule["rule"], "holds" if best.supports else "does not hold", "", f"{figure}."
        )
    depends_on = ", ".join(_deciding_axes(evidence)) or rule.get("varies_with", "the workload")
    return Finding(rule["rule"], "depends", depends_on, f"{figure}.")


def weigh_rules(run: Run) -> list[Finding]:
    rules = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    return [_test_rule(rule, run) for rule in rules]
