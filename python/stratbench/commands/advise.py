"""`advise`: the verdict at the user's sizes, from saved results or from a new measurement."""

import json
import math
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from itertools import chain

from stratbench.commands.saved import own_result
from stratbench.gpus import installed_gpus
from stratbench.places import HOME, own_results
from stratbench.printing import say, write
from stratbench.running.binaries import find_binaries, plan
from stratbench.running.one_point import measure_point, recipe_of, settings, why_not_measurable
from stratbench.running.recipes import Recipe, recall
from stratbench_plots.analysis.advice import Limits, advise, wanted_point
from stratbench_plots.analysis.statistics import Ratio
from stratbench_plots.analysis.verdicts import Verdict, distance
from stratbench_plots.model import Result, Value
from stratbench_plots.words.advice import Reply, reply_lines
from stratbench_plots.words.terminal import verdict_lines


def measured_now(name: str, sets: Sequence[str]) -> Result:
    """In a folder of its own, so that the user's whole sweep stays where it is."""
    if (own := own_result(name)) and (own.fact("run_with") or recall(own)):
        recipe, study = recipe_of(own), own.study
    else:
        recipe, study = Recipe([name]), plan(find_binaries([name])[0], []).study
    values = wanted_point(study, sets)
    say(f"Measuring {study.name} at {study.describe(values) or 'its only point'}", err=True)
    return measure_point(recipe, study, values, own_results() / "advised")


def _locate(file: str) -> str:
    ours = HOME / "strategies" / file.removeprefix("stratbench/")
    return str(ours) if file.startswith("stratbench/") and ours.is_file() else file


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
        "recommended": choice.name if verdict.recommends_one else None,
        "outcome": verdict.outcome,
        "candidates": verdict.unbeaten_names,
        "setting": {choice.strategy.knob: choice.setting} if choice.setting is not None else None,
        "time_us": choice.time,
        "gain": _gain_as_json(verdict.gain_over(verdict.baseline)),
        "problem_needs": choice.strategy.problem_needs or None,
    }


def _as_json(reply: Reply) -> dict[str, object]:
    result, advice = reply.result, reply.advice
    might_win = [doubt.name for doubt in advice.doubts]
    common: dict[str, object] = {
        "study": result.study.name,
        "point": _point_as_json(advice.values),
        "gpu": result.machine,
        "cold": result.is_cold,
        "interpolated": advice.interpolated,
        "extrapolated": bool(advice.extended_along),
        "might_win": might_win,
        "warnings": reply.warnings,
        "command": reply.command,
    }
    if (verdict := advice.recommendation) is None:
        unbeaten = advice.verdict.unbeaten_names if advice.verdict else []
        undecided = None if advice.is_undecided else advice.verdict
        return common | {
            "recommended": None,
            "outcome": undecided.outcome if undecided else "not measured",
            "candidates": list(dict.fromkeys(unbeaten + might_win)),
            "reason": reply.refusal,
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
        "variant": verdict.variant_of(choice).name,
        "as_graph": verdict.variant_of(choice) is not choice,
        "gpu_time_us": choice.on_gpu and choice.on_gpu.median,
        "stream_time_us": choice.in_stream,
        "largest_error": choice.largest_error,
        "neighbour_lost_us": choice.neighbour_loss,
        "needs": choice.strategy.requirements,
        "gives_up": choice.strategy.gives_up,
        "file": choice.strategy.file,
    }
    return common | _in_brief(verdict) | details


def _prices_at(result: Result, values: dict[str, Value]) -> tuple[Result, list[str]]:
    """The prices at that point, or else at the nearest, with a warning that says so."""
    study = result.study
    nearest = min(result.points, key=lambda point: distance(point.values, values), default=None)
    if nearest is None or nearest.values == values:
        return replace(result, points=[nearest] if nearest else []), []
    command = shlex.join(["stratbench", "run", study.name, *settings(study, values)])
    return replace(result, points=[nearest]), [
        f"{study.describe(values)} was not measured, so these prices are for "
        f"{study.describe(nearest.values) or 'the default point'}. To measure it: {command}"
    ]


def print_advice(result: Result, sets: Sequence[str], limits: Limits, as_json: bool) -> None:
    study = result.study
    values = wanted_point(study, sets)
    if study.has_winners:
        advice = advise(result, values, limits)
        is_measured = len(advice.sources) == 1
        not_measurable = "" if is_measured else why_not_measurable(study, values)
        words = ["stratbench", "run", *recipe_of(result).words, *settings(study, values)]
        command = None if not_measurable else shlex.join(words)
        reply = Reply(result, advice, not_measurable, command, installed_gpus(), _locate)
        lines = reply_lines(reply)
        fields = _as_json(reply) if as_json else {}
    else:
        at_size, warned = _prices_at(result, values) if sets else (result, [])
        lines = chain(verdict_lines(at_size), (f"Warning: {warning}" for warning in warned))
        fields = {"study": study.name, "recommended": None, "reason": "a price list has no winner"}
        fields |= {"points": [_point_as_json(p.values) for p in at_size.points], "warnings": warned}
    if as_json:
        write(json.dumps(fields, indent=2))
    else:
        for line in lines:
            say(line)
