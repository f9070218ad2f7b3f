"""The advice at a user's own point, in sentences."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from stratbench_plots.analysis.advice import Advice
from stratbench_plots.analysis.gpu_classes import has_fast_doubles, is_of_another_class
from stratbench_plots.analysis.verdicts import Verdict, judge
from stratbench_plots.model import Result, caution
from stratbench_plots.quantities import duration
from stratbench_plots.words import phrases
from stratbench_plots.words.findings import findings
from stratbench_plots.words.warnings import warnings


def _other_class(result: Result, name: str, architecture: int) -> str:
    ways = ["--measure"]
    if (precision := result.study.axes.get("precision")) and "float" in precision.choices:
        ways.append("--set precision=float")
    speed = "fast" if has_fast_doubles(architecture) else "slow"
    return (
        f"your GPU, {name}, is of another class than the one measured: its doubles are "
        f"{speed}, and the winner may differ. Try {' or '.join(ways)}."
    )


@dataclass(frozen=True)
class Reply:
    """Advice, with what only the command knows."""

    result: Result
    advice: Advice
    not_measurable: str
    command: str | None
    """The one that measures the point."""
    own_gpus: Sequence[tuple[str, int]]
    locate: Callable[[str], str]
    """Where a strategy's file is on this machine."""

    @property
    def warnings(self) -> list[str]:
        classes = (
            _other_class(self.result, name, architecture)
            for name, architecture in self.own_gpus
            if is_of_another_class(self.result, architecture)
        )
        points = self.advice.sources or [each.point for each in self.advice.nearest]
        points = [*points, *(point for point in self.result.points if point.is_odd_size)]
        return [*warnings(self.result, points), *dict.fromkeys(classes)]

    @property
    def refusal(self) -> str:
        advice, study = self.advice, self.result.study
        if advice.verdict is None:
            if advice.interpolated and not all(
                s.holds_between_sizes for s in study.strategies.values()
            ):
                return "nothing that you allow is known to hold between the measured sizes"
            if advice.sources:
                return "your limits rule out every strategy that was measured here"
            return "this point is outside the measured range"
        for doubt in advice.doubts:
            if doubt.led_at:
                return (
                    f"{doubt.name} is well ahead of {advice.verdict.choice.name} at "
                    f"{study.describe(doubt.led_at.values)}, and it is not known which wins here"
                )
        subject = "there" if advice.verdict.is_disagreement else "it"
        return f"{subject} is {phrases.answer(advice.verdict)}"


def _recommendation_lines(verdict: Verdict, reply: Reply) -> Iterator[str]:
    strategy, advice = verdict.choice.strategy, reply.advice
    yield f"Use {phrases.answer(verdict)}: {strategy.description}.{caution(advice.sources)}"
    time = duration(verdict.choice.time)
    if advice.interpolated:
        time = (
            f"about {time} ({phrases.time_interval(verdict.choice.timing.widened(verdict.slack))})"
        )
    yield f"It takes {time}. Gain: {phrases.gain(verdict)}."
    yield from phrases.caveats(verdict)
    if not (strategy.requirements or strategy.sacrifices or strategy.problem_needs):
        yield "It needs nothing special, and gives nothing up."
    yield f"Open {reply.locate(strategy.file)}"
    if advice.doubts:
        names = phrases.listed([doubt.name for doubt in advice.doubts])
        yield f"At this very point, {names} might be faster."


def reply_lines(reply: Reply) -> Iterator[str]:
    result, advice, study = reply.result, reply.advice, reply.result.study
    yield f"{study.name} at {study.describe(advice.values) or 'its only point'}"
    if verdict := advice.recommendation:
        yield from _recommendation_lines(verdict, reply)
        if advice.interpolated:
            sources = "; ".join(study.describe(point.values) for point in advice.sources)
            if axis := advice.extended_along:
                yield (
                    f"This is an estimate beyond the measured {axis}, from a fixed cost plus a "
                    f"cost that grows in step with that. It rests on: {sources}."
                )
            else:
                yield f"This interpolates between measured points: {sources}."
    elif advice.verdict and not advice.interpolated:
        yield phrases.advice(advice.verdict) + caution(advice.sources)
    else:
        yield f"No advice: {reply.refusal}."
    if advice.nearest:
        yield "The nearest measured points, whose verdicts may not hold at yours:"
    for each in advice.nearest:
        found = phrases.answer(each.verdict)
        found += "" if each.verdict.is_disagreement else f"; {duration(each.verdict.choice.time)}"
        yield f"  {study.describe(each.point.values)}: {found}{caution([each.point])}"
    yield from findings(study, judge(result), advice.values) if advice.verdict else ()
    yield f"The figures are from {result.machine_and_cache}, in {result.path}"
    yield from (f"Warning: {warning}" for warning in reply.warnings)
    if reply.not_measurable:
        yield f"The study cannot measure this point: {reply.not_measurable}."
    elif advice.interpolated or not advice.recommendation:
        yield f"To measure it: {reply.command}"
