"""`advise`: the verdict at the user's sizes, from saved results or from a new measurement."""

import json
import math
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass

from stratbench import phrases
from stratbench.analysis.advice import Advice, Limits, advise, wanted_point
from stratbench.analysis.gpu_classes import other_class
from stratbench.analysis.statistics import Ratio
from stratbench.analysis.verdicts import Verdict, judge
from stratbench.commands.saved import own_result
from stratbench.findings import findings
from stratbench.model import Result, Strategy, Value, caution
from stratbench.places import HOME, own_results
from stratbench.printing import say, write
from stratbench.quantities import duration
from stratbench.running.binaries import find_binaries, plan
from stratbench.running.nvml import installed_gpus
from stratbench.running.one_point import measure_point, settings, target_of, why_not_measurable
from stratbench.terminal import verdict_lines


def measured_now(name: str, sets: Sequence[str]) -> Result:
    """In a folder of its own, so that the user's whole sweep stays where it is."""
    if (own := own_result(name)) and own.fact("run_with"):
        target, study = target_of(own), own.study
    else:
        target, study = [name], plan(find_binaries([name])[0], []).study
    values = wanted_point(study, sets)
    say(f"Measuring {study.name} at {study.describe(values) or 'its only point'}", err=True)
    return measure_point(target, study, values, own_results() / "advised")


@dataclass(frozen=True)
class _Answer:
    result: Result
    advice: Advice
    not_measurable: str

    @property
    def command(self) -> str | None:
        words = [*target_of(self.result), *settings(self.result.study, self.advice.values)]
        return None if self.not_measurable else shlex.join(["stratbench", "run", *words])

    @property
    def warnings(self) -> list[str]:
        classes = (other_class(self.result, *gpu) for gpu in installed_gpus())
        points = self.advice.sources or [each.point for each in self.advice.nearest]
        return [*phrases.warnings(self.result, points), *dict.fromkeys(filter(None, classes))]

    @property
    def refusal(self) -> str:
        advice, study = self.advice, self.result.study
        if advice.verdict is None:
            if advice.sources:
                return "your limits rule out every strategy that was measured here"
            return "this point is outside the measured range"
        for doubt in advice.doubts:
            if doubt.led_at:
                return (
                    f"{doubt.name} is well ahead of {advice.verdict.choice.name} at "
                    f"{study.describe(doubt.led_at.values)}, and it is not known which wins here"
                )
        return f"it is {phrases.answer(advice.verdict)}"


def _file(strategy: Strategy) -> str:
    ours = HOME / "strategies" / strategy.file.removeprefix("stratbench/")
    return (
        str(ours) if strategy.file.startswith("stratbench/") and ours.is_file() else strategy.file
    )


def _finite(numbers: Mapping[str, float]) -> dict[str, float | None]:
    return {key: value if math.isfinite(value) else None for key, value in numbers.items()}


def _gain_as_json(gain: Ratio | None) -> dict[str, float | None] | None:
    return None if gain is None else _finite(asdict(gain))


def _point_as_json(values: Mapping[str, Value]) -> dict[str, Value]:
    return {
        name: int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in values.items()
    }


def _in_brief(verdict: Verdict) -> dict[str, object]:
    choice = verdict.choice
    return {
        "recommended": None if verdict.is_too_noisy else choice.name,
        "outcome": verdict.outcome,
        "candidates": verdict.unbeaten_names,
        "setting": {choice.strategy.knob: choice.setting} if choice.setting is not None else None,
        "time_us": choice.time,
        "gain": _gain_as_json(verdict.gain_over(verdict.baseline)),
        "problem_needs": choice.strategy.problem_needs or None,
    }


def _as_json(answer: _Answer) -> dict[str, object]:
    result, advice = answer.result, answer.advice
    might_win = [doubt.name for doubt in advice.doubts]
    common: dict[str, object] = {
        "study": result.study.name,
        "point": _point_as_json(advice.values),
        "gpu": result.machine,
        "cold": result.is_cold,
        "interpolated": advice.interpolated,
        "might_win": might_win,
        "warnings": answer.warnings,
        "command": answer.command,
    }
    if (verdict := advice.recommendation) is None:
        unbeaten = advice.verdict.unbeaten_names if advice.verdict else []
        is_noisy = advice.verdict is not None and not advice.is_undecided
        return common | {
            "recommended": None,
            "outcome": "too noisy" if is_noisy else "not measured",
            "candidates": list(dict.fromkeys(unbeaten + might_win)),
            "reason": answer.refusal,
            "nearest": [
                {"point": _point_as_json(each.point.values)} | _in_brief(each.verdict)
                for each in advice.nearest
            ],
        }
    choice, rival, general = verdict.choice, verdict.best_rival, verdict.for_any_problem
    low, high = choice.timing.widened(verdict.slack).interval
    details = {
        "time_interval_us": _finite({"low": low, "high": high}),
        "tied_with": verdict.leader_names[1:],
        "baseline": result.study.baseline,
        "rival": rival and rival.name,
        "gain_over_rival": _gain_as_json(verdict.gain_over(rival)),
        "for_any_problem": general and _in_brief(general),
        "uses_to_repay": verdict.uses_to_repay,
        "neighbour_lost_us": choice.neighbour_loss,
        "needs": choice.strategy.requirements,
        "gives_up": choice.strategy.gives_up,
        "file": choice.strategy.file,
    }
    return common | _in_brief(verdict) | details


def _recommendation_lines(verdict: Verdict, advice: Advice) -> Iterator[str]:
    strategy = verdict.choice.strategy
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
    yield f"Open {_file(strategy)}"
    if advice.doubts:
        names = phrases.listed([doubt.name for doubt in advice.doubts])
        yield f"At this very point, {names} might be faster."


def _as_lines(answer: _Answer) -> Iterator[str]:
    result, advice, study = answer.result, answer.advice, answer.result.study
    yield f"{study.name} at {study.describe(advice.values) or 'its only point'}"
    if verdict := advice.recommendation:
        yield from _recommendation_lines(verdict, advice)
        if advice.interpolated:
            sources = "; ".join(study.describe(point.values) for point in advice.sources)
            yield f"This interpolates between measured points: {sources}."
    elif advice.verdict and not advice.interpolated:
        yield phrases.advice(advice.verdict) + caution(advice.sources)
    else:
        yield f"No advice: {answer.refusal}."
    if advice.nearest:
        yield "The nearest measured points, whose verdicts may not hold at yours:"
    for each in advice.nearest:
        found = f"{phrases.answer(each.verdict)}; {duration(each.verdict.choice.time)}"
        yield f"  {study.describe(each.point.values)}: {found}{caution([each.point])}"
    yield from findings(study, judge(result), advice.values) if advice.verdict else ()
    yield f"The figures are from {result.machine_and_cache}, in {result.path}"
    yield from (f"Warning: {warning}" for warning in answer.warnings)
    if answer.not_measurable:
        yield f"The study cannot measure this point: {answer.not_measurable}."
    elif advice.interpolated or not advice.recommendation:
        yield f"To measure it: {answer.command}"


def print_advice(result: Result, sets: Sequence[str], limits: Limits, as_json: bool) -> None:
    study = result.study
    values = wanted_point(study, sets)
    if study.is_race:
        advice = advise(result, values, limits)
        is_measured = len(advice.sources) == 1
        answer = _Answer(result, advice, "" if is_measured else why_not_measurable(study, values))
        lines = _as_lines(answer)
        fields = _as_json(answer) if as_json else {}
    else:
        lines = verdict_lines(result)
        fields = {"study": study.name, "recommended": None, "reason": "a price list has no winner"}
    if as_json:
        write(json.dumps(fields, indent=2))
    else:
        for line in lines:
            say(line)
