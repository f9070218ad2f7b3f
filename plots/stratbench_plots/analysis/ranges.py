"""Along an axis: where each strategy leads, and where the lead changes hands."""

import math
from dataclasses import dataclass
from itertools import pairwise

from stratbench_plots.analysis.statistics import MOST_THAT_A_BUSY_HOST_EXPLAINS
from stratbench_plots.analysis.verdicts import Judged, Verdict
from stratbench_plots.model import Axis, Study, Value


@dataclass(frozen=True)
class Slice:
    """Points that differ only in one numeric axis, in its order."""

    axis: Axis
    others: dict[str, Value]
    points: list[Judged]

    def x(self, index: int) -> float:
        return float(self.points[index].point.values[self.axis.name])


@dataclass(frozen=True)
class Lead:
    """From point `first` to point `last` of a slice, nothing beats this strategy."""

    strategy: str
    """Empty if none of those points has a recommendation."""
    first: int
    last: int


@dataclass(frozen=True)
class Crossover:
    before: str
    after: str
    low: float
    high: float
    """The measured values on either side."""
    estimate: float | None
    """Where the two lines meet, if both strategies have times on both sides."""


def group_by_others(
    judged: list[Judged], *axes: str
) -> list[tuple[dict[str, Value], list[Judged]]]:
    groups: dict[tuple[tuple[str, Value], ...], list[Judged]] = {}
    for each in judged:
        key = tuple(item for item in each.point.values.items() if item[0] not in axes)
        groups.setdefault(key, []).append(each)
    return [(dict(key), members) for key, members in groups.items()]


def slices_along(axis: Axis, judged: list[Judged]) -> list[Slice]:
    if not axis.numeric or axis.use == "solve_only":
        return []
    placed = [
        each
        for each in judged
        if each.point.values[axis.name] != axis.unset and each.point.narrows in ("", axis.name)
    ]
    return [
        Slice(axis, others, sorted(members, key=lambda each: each.point.values[axis.name]))
        for others, members in group_by_others(placed, axis.name)
        if len(members) > 1
    ]


def all_slices(study: Study, judged: list[Judged]) -> list[Slice]:
    return [each for axis in study.axes.values() for each in slices_along(axis, judged)]


def _lead(along: Slice, common: list[str], first: int, last: int) -> Lead:
    """A point that is too noisy rules strategies out, but only the others can name the leader."""
    decided = [e.verdict for e in along.points[first : last + 1] if e.verdict.recommends_one]
    named = (name for verdict in decided for name in verdict.as_good_names if name in common)
    return Lead(next(named, ""), first, last)


def _is_close_behind(verdict: Verdict, name: str) -> bool:
    entry = verdict.entries.get(name)
    return entry is not None and entry.time <= MOST_THAT_A_BUSY_HOST_EXPLAINS * verdict.choice.time


def leads(along: Slice) -> list[Lead]:
    """The fewest stretches in each of which one strategy is always among the leaders."""
    # No lead runs through a point at which the answers disagree.
    leaders = [[""] if e.verdict.is_disagreement else e.verdict.as_good_names for e in along.points]
    for index in range(1, len(leaders) - 1):
        # One point that is narrowly against both its neighbours is taken for noise, unless it is
        # at the default size, whose verdict is the study's answer.
        if along.x(index) == along.axis.default:
            continue
        around = [name for name in leaders[index - 1] if name in leaders[index + 1]]
        close = [name for name in around if _is_close_behind(along.points[index].verdict, name)]
        if close and leaders[index] != [""] and set(around).isdisjoint(leaders[index]):
            leaders[index] = close

    found = []
    first, common = 0, leaders[0]
    for index in range(1, len(leaders) + 1):
        still = [name for name in common if index < len(leaders) and name in leaders[index]]
        if not still:
            found.append(_lead(along, common, first, index - 1))
            first, still = index, leaders[min(index, len(leaders) - 1)]
        common = still
    return found


def position_between(low: float, high: float, share: float) -> float:
    return float(low * (high / low) ** share) if low > 0 else low + (high - low) * share


def share_between(low: float, high: float, position: float) -> float:
    if low > 0:
        return math.log(position / low) / math.log(high / low)
    return (position - low) / (high - low)


def _crossover(along: Slice, before: Lead, after: Lead) -> Crossover:
    def advantage(index: int) -> float:
        """Of the earlier leader."""
        entries = along.points[index].verdict.entries
        if before.strategy not in entries or after.strategy not in entries:
            return math.nan
        return math.log(entries[after.strategy].time / entries[before.strategy].time)

    def is_level(index: int) -> bool:
        """In a race, a whole job that is a little quicker may still lose on the GPU alone."""
        verdict = along.points[index].verdict
        later = verdict.variant_of(verdict.entries[after.strategy])
        return later not in verdict.of_variants.behind_on_gpu

    # A lead lasts through ties, so the lines may have met before it ends.
    left = before.last
    while left > before.first and advantage(left) < 0 and is_level(left):
        left -= 1
    if after.first == before.last + 1 and advantage(left) >= 0 > advantage(left + 1):
        low, high = along.x(left), along.x(left + 1)
        share = advantage(left) / (advantage(left) - advantage(left + 1))
        return Crossover(
            before.strategy, after.strategy, low, high, position_between(low, high, share)
        )
    low, high = along.x(before.last), along.x(after.first)
    return Crossover(before.strategy, after.strategy, low, high, None)


def crossovers(along: Slice) -> list[Crossover]:
    def is_crossover(before: Lead, after: Lead) -> bool:
        between = along.points[before.last : after.first]
        return before.strategy != after.strategy and not any(
            e.verdict.is_disagreement for e in between
        )

    named = pairwise(lead for lead in leads(along) if lead.strategy)
    return [_crossover(along, *pair) for pair in named if is_crossover(*pair)]
