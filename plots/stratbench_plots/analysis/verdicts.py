"""Which strategy to use at one point."""

import math
import statistics
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from stratbench_plots.analysis.statistics import (
    NOISE_BAND,
    Ratio,
    Timing,
    clearly_faster,
    clearly_faster_on_gpu,
    hardly_slower,
    ratio,
)
from stratbench_plots.model import Case, Point, Result, Strategy, Study, Value
from stratbench_plots.reader import TWIN


@dataclass(frozen=True)
class Entry:
    """A strategy at its best setting."""

    strategy: Strategy
    setting: int | None
    timing: Timing
    cpu_time: float | None
    """None where the host's CPU clock is too coarse to tell."""
    one_off: float
    """The constructor, and what the first call and the first run took beyond usual ones."""
    counters: Mapping[str, float]
    largest_error: float | None = None
    """From the reference's answer or the first variant's, where those were compared."""
    disagrees: bool = False
    """Whether that is too much for rounding, and nothing says which of the two is right."""
    on_gpu: Timing | None = None
    in_stream: float | None = None
    """For a race's variant: one job on the GPU alone, and one in a stream of them."""

    @property
    def name(self) -> str:
        return self.strategy.name

    @property
    def time(self) -> float:
        return self.timing.median

    @property
    def neighbour_loss(self) -> float | None:
        """How far each job sets back the other work on the GPU, at a point that has some."""
        return self.counters.get("neighbour_lost_us")

    @property
    def title(self) -> str:
        if self.setting is None:
            return self.name
        return f"{self.name} ({self.strategy.knob} {self.setting})"


def best_setting(strategy: Strategy, cases: list[Case]) -> Entry:
    """The luckiest of several settings looks faster than it is, so the harness chooses on samples
    that it does not report. Where it has marked none, the first quarter is spent on the choice."""
    cases = [case for case in cases if case.is_best_setting] or cases
    spent = min(len(case.times) for case in cases) // 4 if len(cases) > 1 else 0
    case = min(cases, key=lambda each: statistics.median(each.times[: spent or None]))
    timing = Timing.of(case.times[spent:])
    counters = dict(case.counters)
    one_off = counters.pop("setup_us", 0) + max(counters.pop("first_run_us", 0) - timing.median, 0)
    one_off += counters.pop("first_call_us", 0)
    cpu_time = None if case.cpu_clock_is_too_coarse else statistics.fmean(case.cpu_times[spent:])
    largest_error = counters.pop("largest_error", None)
    disagrees = bool(counters.pop("disagrees", 0)) or strategy.disagrees_everywhere
    on_gpu = Timing.of(case.gpu_times) if case.gpu_times else None
    in_stream = statistics.median(case.stream_times) if case.stream_times else None
    return Entry(
        strategy, case.setting, timing, cpu_time, one_off, counters, largest_error, disagrees,
        on_gpu, in_stream,
    )  # fmt: skip


def _as_judged_at(point: Point, strategy: Strategy) -> Strategy:
    if not point.includes_reading_output:
        return strategy
    return replace(strategy, gives_up=tuple(w for w in strategy.gives_up if w != "dense_output"))


def entries_at(study: Study, point: Point, suffix: str = "") -> dict[str, Entry]:
    """The strategies that have a time here and are wrong nowhere, simplest first."""
    timed: dict[str, list[Case]] = {}
    for case in point.cases:
        if case.times:
            timed.setdefault(case.strategy, []).append(case)
    return {
        name: best_setting(_as_judged_at(point, strategy), timed[name + suffix])
        for name, strategy in study.strategies.items()
        if name + suffix in timed and strategy.wrong_at is None
    }


def extra_one_off(faster: Entry, baseline: Entry) -> float:
    return max(faster.one_off - baseline.one_off, 0)


def uses_to_repay(faster: Entry, baseline: Entry) -> int:
    return max(math.ceil(extra_one_off(faster, baseline) / (baseline.time - faster.time)), 1)


Outcome = Literal["winner", "tie", "too noisy", "disagree"]


@dataclass(frozen=True)
class Verdict:
    entries: Mapping[str, Entry]
    outcome: Outcome
    leaders: tuple[Entry, ...]
    """The winner; or those in the tie, simplest first; or if it is too noisy, all that nothing
    beats, fastest first; or if they disagree, all of them."""
    unplaced: tuple[Entry, ...]
    """Beside a tie, those that are not beaten but too noisy to be called close."""
    baseline: Entry | None
    left_out: tuple[Entry, ...] = ()
    """Those that leave gaps in their output, which is not the job, unless the user allows it."""
    slack: float = 0
    """Between measured points, the logarithm of the error that interpolating may add."""
    behind_on_gpu: tuple[Entry, ...] = ()
    """Those whose whole jobs are level with the leaders', and whose kernels are slower."""
    without_graphs: "Verdict | None" = None
    """If the variants were raced as graphs too, the race of the variants themselves."""
    chosen_as: Literal["simplest", "safest"] = "simplest"
    """Why the first in a tie is first. The safest holds at the measured points around it too."""

    @property
    def choice(self) -> Entry:
        """The one whose figures are quoted. It is a recommendation only if there is one."""
        return self.leaders[0]

    @property
    def is_tie(self) -> bool:
        return self.outcome == "tie"

    @property
    def is_too_noisy(self) -> bool:
        return self.outcome == "too noisy"

    @property
    def is_disagreement(self) -> bool:
        return self.outcome == "disagree"

    @property
    def recommends_one(self) -> bool:
        return self.outcome in ("winner", "tie")

    @property
    def unbeaten_names(self) -> list[str]:
        return self.as_good_names + [entry.name for entry in self.unplaced]

    @property
    def as_good_names(self) -> list[str]:
        """The leaders, and their graphs if those are no better and no worse."""
        graphs = ((each, self.graph_of(each)) for each in self.leaders)
        return self.leader_names + [
            graph.name
            for each, graph in graphs
            if graph and graph not in self.leaders + self.unplaced
            if not clearly_faster(each.timing, graph.timing)
        ]

    @property
    def of_variants(self) -> "Verdict":
        """Which variant to use, whether as a graph or not."""
        return self.without_graphs or self

    def graph_of(self, variant: Entry) -> Entry | None:
        graphs = (e for e in self.entries.values() if e.strategy.graph_of == variant.name)
        return next(graphs, None)

    def variant_of(self, entry: Entry) -> Entry:
        return self.entries.get(entry.strategy.graph_of, entry)

    @property
    def quicker_on_gpu(self) -> Entry | None:
        """A variant that loses as a whole job, although its kernels beat those of the choice."""
        own = self.variant_of(self.choice).on_gpu
        quicker = (e for e in self._eligible if clearly_faster_on_gpu(e.on_gpu, own))
        others = (e for e in quicker if self.variant_of(e) is e)
        return min(others, key=lambda e: e.on_gpu.median if e.on_gpu else 0, default=None)

    @property
    def leader_names(self) -> list[str]:
        return [entry.name for entry in self.leaders]

    @property
    def runner_up(self) -> Entry | None:
        """The fastest that is clearly behind."""
        others = (entry for entry in self._eligible if entry.name not in self.unbeaten_names)
        return min(others, key=lambda entry: entry.time, default=None)

    @property
    def best_rival(self) -> Entry | None:
        """The choice itself if it is a rival, and otherwise the fastest of the rivals."""
        if self.choice.strategy.is_rival:
            return self.choice
        rivals = (entry for entry in self._eligible if entry.strategy.is_rival)
        return min(rivals, key=lambda entry: entry.time, default=None)

    @property
    def faster_with_gaps(self) -> Entry | None:
        faster = (e for e in self.left_out if clearly_faster(e.timing, self.choice.timing))
        return min(faster, key=lambda entry: entry.time, default=None)

    @property
    def _eligible(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry not in self.left_out]

    def gain_over(self, other: Entry | None) -> Ratio | None:
        if other is None or other is self.choice:
            return None
        return ratio(other.timing.widened(self.slack), self.choice.timing)

    @property
    def uses_to_repay(self) -> int | None:
        """The jobs after which the choice has repaid its one-off costs: a graph against its own
        variant, and that against the baseline."""
        variant = self.variant_of(self.choice)
        uses = [
            uses_to_repay(faster, slower)
            for faster, slower in ((self.choice, variant), (variant, self.baseline))
            if slower and clearly_faster(faster.timing, slower.timing)
        ]
        return max(uses, default=None)

    @property
    def without_sacrifice(self) -> "Verdict | None":
        """If the choice gives something up, the race of those that do not."""
        given_up = set(self.choice.strategy.gives_up)
        keeping = (e for e in self._eligible if given_up.isdisjoint(e.strategy.gives_up))
        return decide(keeping, allow_gaps=True) if given_up else None

    @property
    def for_any_problem(self) -> "Verdict | None":
        """If the choice needs something of the problem, the race of those that do not."""
        general = (entry for entry in self._eligible if not entry.strategy.problem_needs)
        return decide(general, allow_gaps=True) if self.choice.strategy.problem_needs else None

    @property
    def on_gpu(self) -> "Verdict | None":
        """If the choice is a CPU's, the race of the others."""
        on_gpu = (entry for entry in self._eligible if not entry.strategy.on_cpu)
        return decide(on_gpu, allow_gaps=True) if self.choice.strategy.on_cpu else None


def _by_whole_jobs(listed: list[Entry], blank: Verdict) -> Verdict:
    unbeaten = [e for e in listed if not any(clearly_faster(o.timing, e.timing) for o in listed)]
    if len(unbeaten) == 1:
        return replace(blank, outcome="winner", leaders=tuple(unbeaten))
    close = [
        each
        for each in unbeaten
        if all(other is each or hardly_slower(each.timing, other.timing) for other in unbeaten)
    ]
    if len(close) > 1:
        unplaced = tuple(each for each in unbeaten if each not in close)
        return replace(blank, outcome="tie", leaders=tuple(close), unplaced=unplaced)
    unbeaten.sort(key=lambda entry: entry.time)
    return replace(blank, outcome="too noisy", leaders=tuple(unbeaten))


def _by_both_clocks(listed: list[Entry], blank: Verdict) -> Verdict:
    """Among those that no whole job beats, a quicker kernel decides, unless its own job may well
    be the slower one."""
    verdict = _by_whole_jobs(listed, blank)
    unbeaten = [each for each in listed if each in verdict.leaders + verdict.unplaced]

    def beats(one: Entry, other: Entry) -> bool:
        is_level = (
            hardly_slower(one.timing, other.timing) or one.time < (1 + NOISE_BAND) * other.time
        )
        return is_level and clearly_faster_on_gpu(one.on_gpu, other.on_gpu)

    behind = tuple(each for each in unbeaten if any(beats(other, each) for other in unbeaten))
    if not behind:
        return verdict
    rest = [each for each in unbeaten if each not in behind]
    return _by_whole_jobs(rest, replace(blank, behind_on_gpu=behind))


def _with_graphs(listed: list[Entry], blank: Verdict) -> Verdict:
    """First which variant, and then whether its graph pays. Another variant's graph is taken only
    if it beats both."""
    graphs = [each for each in listed if blank.variant_of(each) is not each]
    variants = _by_both_clocks([each for each in listed if each not in graphs], blank)
    if not graphs:
        return variants
    plain = {name: each for name, each in blank.entries.items() if each not in graphs}
    blank = replace(blank, without_graphs=replace(variants, entries=plain))
    if not variants.recommends_one:
        return _by_both_clocks(listed, blank)
    chosen, own = variants.choice, variants.graph_of(variants.choice)
    forms = [each for each in (chosen, own) if each]
    if ahead := [g for g in graphs if all(clearly_faster(g.timing, f.timing) for f in forms)]:
        return _by_both_clocks(ahead, blank)
    if own is None or not clearly_faster(own.timing, chosen.timing):
        return replace(variants, without_graphs=blank.without_graphs)
    of_leaders = list(filter(None, map(variants.graph_of, variants.leaders)))
    # A variant that lost only by its host code may draw level as a graph.
    with_losers = _by_both_clocks([own, *(g for g in graphs if g not in of_leaders)], blank)
    if with_losers.choice is not own or not with_losers.recommends_one:
        return with_losers
    level = tuple(each for each in of_leaders if not clearly_faster(own.timing, each.timing))
    level += with_losers.leaders[1:]
    return replace(with_losers, outcome="tie" if level[1:] else "winner", leaders=level)


def decide(
    entries: Iterable[Entry], baseline: Entry | None = None, allow_gaps: bool = False
) -> Verdict | None:
    """`entries` come simplest first."""
    listed = list(entries)
    if not listed:
        return None
    by_name = {entry.name: entry for entry in listed}
    left_out: tuple[Entry, ...] = ()
    if not allow_gaps and (dense := [each for each in listed if not each.strategy.leaves_gaps]):
        listed, left_out = dense, tuple(each for each in listed if each.strategy.leaves_gaps)
    blank = Verdict(by_name, "disagree", tuple(listed), (), baseline, left_out)
    return blank if any(entry.disagrees for entry in listed) else _with_graphs(listed, blank)


@dataclass(frozen=True)
class Judged:
    point: Point
    verdict: Verdict


def judge(result: Result) -> list[Judged]:
    """Every point at which something has a time, in the order of the axes."""
    judged = []
    for point in sorted(result.points, key=lambda each: tuple(each.values.values())[::-1]):
        entries = entries_at(result.study, point)
        if verdict := decide(entries.values(), entries.get(result.study.baseline)):
            judged.append(Judged(point, verdict))
    return judged


def distance(one: Mapping[str, Value], other: Mapping[str, Value]) -> float:
    """In logarithms. Another choice is further away than any other size."""
    total = 0.0
    for name, value in one.items():
        wanted = other[name]
        if isinstance(value, str) or isinstance(wanted, str) or min(value, wanted) <= 0:
            total += 100 * (value != wanted)
        else:
            total += abs(math.log(value / wanted))
    return total


def headline(study: Study, judged: list[Judged]) -> Judged | None:
    """The point nearest the study's defaults."""
    defaults = study.defaults
    return min(judged, key=lambda each: distance(each.point.values, defaults), default=None)


def twin_outcomes(result: Result) -> list[Outcome]:
    """For each strategy and point of a control run, how it fared against its own copy."""
    outcomes = []
    for point in result.points:
        entries = entries_at(result.study, point)
        for name, twin in entries_at(result.study, point, TWIN).items():
            if name in entries and (verdict := decide([entries[name], twin])):
                outcomes.append(verdict.outcome)
    return outcomes
