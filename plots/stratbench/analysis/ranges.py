"""Along an axis: where each strategy leads, and where the lead changes hands."""

import math
from dataclasses import dataclass
from itertools import pairwise

from stratbench.analysis.verdicts import Judged
from stratbench.model import Axis, Study, Value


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
    """A strategy wins or ties from point `first` to point `last` of a slice."""

    strategy: str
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
    placed = [each for each in judged if each.point.values[axis.name] != axis.unset]
    return [
        Slice(axis, others, sorted(members, key=lambda each: each.point.values[axis.name]))
        for others, members in group_by_others(placed, axis.name)
        if len(members) > 1
    ]


def all_slices(study: Study, judged: list[Judged]) -> list[Slice]:
    return [each for axis in study.axes.values() for each in slices_along(axis, judged)]


def leads(along: Slice) -> list[Lead]:
    """The fewest stretches in each of which one strategy is always among the leaders."""
    leaders = [each.verdict.leader_names for each in along.points]
    for index in range(1, len(leaders) - 1):
        # One point against both its neighbours is taken for noise.
        around = [name for name in leaders[index - 1] if name in leaders[index + 1]]
        if around and set(around).isdisjoint(leaders[index]):
            leaders[index] = around

    found = []
    first, common = 0, leaders[0]
    for index in range(1, len(leaders) + 1):
        still = [name for name in common if index < len(leaders) and name in leaders[index]]
        if not still:
            found.append(Lead(common[0], first, index - 1))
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

    # A lead lasts through ties, so the lines may have met before it ends.
    left = before.last
    while left > before.first and advantage(left) < 0:
        left -= 1
    estimate = None
    if advantage(left) >= 0 > advantage(left + 1):
        share = advantage(left) / (advantage(left) - advantage(left + 1))
        estimate = position_between(along.x(left), along.x(left + 1), share)
    else:
        left = before.last
    return Crossover(before.strategy, after.strategy, along.x(left), along.x(left + 1), estimate)


def crossovers(along: Slice) -> list[Crossover]:
    return [_crossover(along, before, after) for before, after in pairwise(leads(along))]
