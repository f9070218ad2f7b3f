"""Among runs on the same kind of machine, the ones that differ from the rest."""

import math
import statistics
from dataclasses import dataclass

from stratbench_plots.analysis.statistics import Timing, ratio
from stratbench_plots.model import Run

# A node differs if a third of a study's cases are off by a tenth. One case off by a half is enough
# too, as a bad link or a slow clock may show in only a few.
_WIDE_GAP, _WIDE_SHARE, _DEEP_GAP = 1.1, 1 / 3, 1.5


@dataclass(frozen=True)
class OddNode:
    run: Run
    study: str
    cases: int
    differing: int
    worst_case: str
    worst_ratio: float
    """Its time over the typical node's."""


def _odd_in_study(study: str, runs: list[Run]) -> list[OddNode]:
    timings = [
        {case.name: Timing.of(case.times) for case in run.results[study].cases if case.times}
        for run in runs
    ]
    typical = {}
    for name in set.intersection(*(set(each) for each in timings)):
        by_time = {each[name].median: each[name] for each in timings}
        typical[name] = by_time[statistics.median_low(each[name].median for each in timings)]

    odd = []
    for run, own in zip(runs, timings, strict=True):
        ratios = {name: ratio(own[name], timing) for name, timing in typical.items()}
        gaps = {name: max(each.low, 1 / each.high) for name, each in ratios.items()}
        differing = sorted(name for name, gap in gaps.items() if gap > _WIDE_GAP)
        if differing and (
            len(differing) >= _WIDE_SHARE * len(gaps) or max(gaps.values()) > _DEEP_GAP
        ):
            worst = max(differing, key=lambda name: abs(math.log(ratios[name].value)))
            odd.append(OddNode(run, study, len(gaps), len(differing), worst, ratios[worst].value))
    return odd


def alike_groups(runs: list[Run]) -> list[list[Run]]:
    groups: dict[str, list[Run]] = {}
    for run in runs:
        groups.setdefault(run.machine, []).append(run)
    return list(groups.values())


def odd_nodes(runs: list[Run]) -> list[OddNode]:
    odd = []
    for group in alike_groups(runs):
        for study in dict.fromkeys(name for run in group for name in run.results):
            holding = [run for run in group if study in run.results]
            if len(holding) > 1:
                odd += _odd_in_study(study, holding)
    return odd
