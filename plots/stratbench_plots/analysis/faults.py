"""What makes a new run fail a comparison, other than a slower median."""

import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from stratbench_plots.analysis.verdicts import entries_at
from stratbench_plots.model import Case, Point, Result

# No sample of the published runs takes over 3 times its case's median.
_STALL = 6
# The harness may leave out a slow case that is 2.5 times behind, and noise moves a case across.
_LEFT_OUT_FROM = 2


@dataclass(frozen=True)
class Fault:
    kind: Literal["incomplete", "now failing", "now skipped", "now stalling"]
    name: str
    error: str = ""
    """The message of a case that has no time."""
    worst_sample: float = 0
    """Of a case that stalls, over its median."""
    out_of_budget: bool = False
    """Whether that is why a run is incomplete."""


def _worst_sample(case: Case) -> float:
    return max(case.times) / statistics.median(case.times)


def _faults_at(old: Result, before: Point, after: Point) -> Iterator[Fault]:
    was = {case.name: case for case in before.cases}
    entries = entries_at(old.study, before)
    still_timed = {case.strategy for case in after.cases if case.times}
    for case in after.cases:
        if (earlier := was.get(case.name)) is None:
            continue
        if earlier.times and case.times:
            if _worst_sample(case) > _STALL > 2 * _worst_sample(earlier):
                yield Fault("now stalling", case.name, worst_sample=_worst_sample(case))
        elif earlier.times and not case.failed:
            best = min((entry.time for entry in entries.values()), default=math.inf)
            was_far_behind = statistics.median(earlier.times) > _LEFT_OUT_FROM * best
            is_economy = case.reason in ("far_behind", "slower_setting")
            if not (is_economy and (was_far_behind or case.strategy in still_timed)):
                yield Fault("now skipped", case.name, case.error)


def faults(old: Result | None, new: Result) -> Iterator[Fault]:
    if not new.context.get("complete"):
        out_of_budget = bool(new.context.get("out_of_budget"))
        yield Fault("incomplete", new.study.name, out_of_budget=out_of_budget)
    if old is None:
        return
    was = {point.label: point for point in old.points}
    failed_before = {case.name for case in old.cases if case.failed}
    for case in new.cases:
        if case.failed and case.name not in failed_before:
            yield Fault("now failing", case.name, case.error)
    for point in new.points:
        if point.label in was and not point.is_odd_size:
            yield from _faults_at(old, was[point.label], point)
