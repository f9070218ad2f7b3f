"""What a comparison judges: whatever a user would ship, whatever it is called.

That is each strategy at its best setting, and the best time of each point.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from stratbench_plots.analysis.slowdowns import Change, Resource, timing_over_runs
from stratbench_plots.analysis.verdicts import Entry, entries_at
from stratbench_plots.model import Case, Point, Result

ON_GPU = " on the GPU alone"


@dataclass(frozen=True)
class _Side:
    """One point, in all runs of one side. The first run picks the settings."""

    results: Sequence[Result]
    point: Point

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return entries_at(self.results[0].study, self.point)

    def case_of(self, entry: Entry) -> Case:
        own = (case for case in self.point.cases if case.strategy == entry.name)
        return next(case for case in own if case.setting == entry.setting)

    def runs_of(self, case: Case) -> list[Case]:
        points = (
            p for result in self.results for p in result.points if p.label == self.point.label
        )
        return [each for point in points for each in point.cases if each.name == case.name]


def is_same_code(old: Result, new: Result) -> bool:
    return old.fact("source_hash") == new.fact("source_hash")


def _with_common_settings(old: _Side, new: _Side) -> tuple[_Side, _Side]:
    """Settings that the user has left out are no loss. Those that the code has lost are."""
    first, second = old.results[0], new.results[0]
    tried_all = first.context.get("all_settings") and second.context.get("all_settings")
    if tried_all and not is_same_code(first, second):
        return old, new
    common = {case.name for case in old.point.cases} & {case.name for case in new.point.cases}
    narrowed = {case.strategy for case in old.point.cases if case.name in common}

    def restricted(side: _Side) -> _Side:
        cases = [c for c in side.point.cases if c.name in common or c.strategy not in narrowed]
        return replace(side, point=replace(side.point, cases=cases))

    return restricted(old), restricted(new)


def _resource(result: Result, point: Point, case: Case) -> Resource:
    """A case that sleeps waits for the host to wake it."""
    knows_cpu_time = "cpu_clock_step_us" in result.context and not case.cpu_clock_is_too_coarse
    sleeps = knows_cpu_time and 2 * sum(case.cpu_times) < sum(case.times)
    if sleeps or case.strategy.startswith("cpu_"):
        return "cpu"
    return "link" if point.link_bytes else "gpu"


def _on_both_clocks(old: _Side, was: Entry, new: _Side, now: Entry) -> Iterator[Change]:
    before, after = old.case_of(was), new.case_of(now)
    has_both = bool(before.gpu_times and after.gpu_times)
    # A graph holds nothing of the user's but its variant's work on the GPU, which is judged there.
    if (
        has_both
        and was.name == now.name
        and now.strategy.graph_of in new.entries.keys() & old.entries
    ):
        return
    runs = old.runs_of(before), new.runs_of(after)
    name = after.name if was.name == now.name else f"{after.name} in place of {was.name}"
    whole_jobs = [timing_over_runs([each.times for each in side if each.times]) for side in runs]
    whole = Change(
        name,
        now.name,
        _resource(new.results[0], new.point, after),
        before.name,
        after.name,
        whole_jobs[0],
        whole_jobs[1],
        has_several_runs=min(map(len, runs)) > 1,
    )
    yield whole
    if has_both:
        on_gpu = [timing_over_runs([e.gpu_times for e in side if e.gpu_times]) for side in runs]
        yield replace(whole, name=name + ON_GPU, resource="gpu alone", old=on_gpu[0], new=on_gpu[1])


def _ran_a_subset(old: _Side, new: _Side) -> bool:
    """Whether the user has left strategies out of the new run on purpose."""
    ran = {case.strategy for case in new.point.cases}
    if is_same_code(old.results[0], new.results[0]) and ran <= set(old.results[0].study.strategies):
        return True
    return not ran.issuperset(new.results[0].study.strategies)


def _chose_other_settings(old: _Side, was: Entry, new: _Side) -> bool:
    settings = {case.setting for case in new.point.cases if case.strategy == was.name}
    is_known = bool(old.results[0].fact("source_hash"))
    return is_known and is_same_code(old.results[0], new.results[0]) and was.setting not in settings


def _pairs_at(old: _Side, new: _Side) -> Iterator[Change]:
    old, new = _with_common_settings(old, new)
    was, now = old.entries, new.entries
    for name in (name for name in now if name in was):
        if not _chose_other_settings(old, was[name], new):
            yield from _on_both_clocks(old, was[name], new, now[name])
    if not (was and now and new.results[0].study.has_winners) or _ran_a_subset(old, new):
        return
    # A leader that is still there has been judged above. Of those that have gone, each must have
    # a successor that is as quick, and that gives up no more.
    for gone in (each for each in was.values() if each.name not in now):
        quicker = (each for each in was.values() if each.time < gone.time)
        if any(each.strategy.can_replace(gone.strategy) for each in quicker):
            continue
        able = [each for each in now.values() if each.strategy.can_replace(gone.strategy)]
        heir = min(able or now.values(), key=lambda each: each.time)
        if not gone.strategy.on_cpu or gone.time == min(each.time for each in was.values()):
            yield from _on_both_clocks(old, gone, new, heir)


def pairs_of(old: Sequence[Result], new: Sequence[Result]) -> list[Change]:
    """Each side has the runs of one study."""
    was = {point.label: point for point in old[0].points}
    common = (point for point in new[0].points if point.label in was and not point.is_odd_size)
    return [
        pair
        for point in common
        for pair in _pairs_at(_Side(old, was[point.label]), _Side(new, point))
    ]


def only_in(one: Result, other: Result) -> list[str]:
    """The strategies, settings and planned points that the other run lacks."""

    def settings(result: Result) -> dict[tuple[str, int | None], None]:
        return dict.fromkeys((case.strategy, case.setting) for case in result.cases)

    study, theirs = one.study, settings(other)
    their_names, their_points = {name for name, _ in theirs}, {p.label for p in other.points}
    names = [
        f"{name}@{study.strategies[name].knob}:{setting}"
        if name in their_names and setting is not None
        else name
        for name, setting in settings(one)
        if (name, setting) not in theirs and name in study.strategies
    ]
    planned = (point for point in one.points if not (point.narrows or point.is_odd_size))
    points = [point.label[1:] for point in planned if point.label not in their_points]
    return [f"{study.name}/{name}" for name in dict.fromkeys(names + points)]
