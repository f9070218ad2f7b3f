"""`advise`: the verdict at the user's sizes, from saved results."""

import json
import math
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from urllib.parse import unquote

from stratbench import phrases
from stratbench.analysis.advice import Advice, Limits, advise, wanted_point
from stratbench.analysis.statistics import Ratio
from stratbench.errors import BadInputError
from stratbench.model import Result, Strategy, caution
from stratbench.places import DEFAULT_PUBLISHED, HOME, own_results, results_at
from stratbench.printing import say
from stratbench.quantities import duration, plain_digits
from stratbench.reader import read_result, read_run
from stratbench.terminal import verdict_lines


def _load(study: str, source: Path | None) -> Result:
    """By default the user's own results, if they were measured on a GPU, else the published."""
    if source is None:
        own = own_results() / f"{study}.json"
        published = DEFAULT_PUBLISHED / f"{study}.json"
        if own.is_file() and ((result := read_result(own)).has_gpu or not published.exists()):
            return result
    source = results_at(source or DEFAULT_PUBLISHED)
    named = source / f"{study}.json"
    results = read_run(named if named.is_file() else source).results
    if study not in results:
        raise BadInputError(f"{source}: has no study '{study}'; it has {', '.join(results)}")
    return results[study]


def _command(result: Result, advice: Advice) -> str:
    try:
        target = shlex.split(unquote(result.fact("run_with")))
    except ValueError as error:
        raise BadInputError(f"{result.path}: damaged result: run_with: {error}") from error
    words = ["stratbench", "run", *(target or [result.study.name]), *["--cold"] * result.is_cold]
    for name, value in advice.values.items():
        if result.study.axes[name].is_mentioned_at(value):
            words += ["--set", f"{name}={plain_digits(value)}"]
    return shlex.join(words)


def _file(strategy: Strategy) -> str:
    ours = HOME / "strategies" / strategy.file.removeprefix("stratbench/")
    return (
        str(ours) if strategy.file.startswith("stratbench/") and ours.is_file() else strategy.file
    )


def _refusal(advice: Advice) -> str:
    if advice.verdict:
        return f"it is {phrases.answer(advice.verdict)}"
    if advice.sources:
        return "your limits rule out every strategy that was measured here"
    return "this point is outside the measured range"


def _gain_as_json(gain: Ratio | None) -> dict[str, float | None] | None:
    if gain is None:
        return None
    return {key: value if math.isfinite(value) else None for key, value in asdict(gain).items()}


def _as_json(result: Result, advice: Advice) -> dict[str, object]:
    verdict = advice.verdict
    answer: dict[str, object] = {
        "study": result.study.name,
        "point": {
            name: int(value) if isinstance(value, float) and value.is_integer() else value
            for name, value in advice.values.items()
        },
        "gpu": result.machine,
        "cold": result.is_cold,
        "recommended": verdict.choice.name if verdict and not verdict.is_too_noisy else None,
        "outcome": verdict.outcome if verdict else "not measured",
        "candidates": verdict.unbeaten_names if verdict else [],
        "warnings": list(phrases.warnings(result, advice.sources)),
        "interpolated": advice.interpolated,
        "command": _command(result, advice),
    }
    if verdict is None or verdict.is_too_noisy:
        return answer | {"reason": _refusal(advice)}
    choice, rival = verdict.choice, verdict.best_rival
    return answer | {
        "setting": {choice.strategy.knob: choice.setting} if choice.setting is not None else None,
        "time_us": choice.time,
        "tied_with": verdict.leader_names[1:],
        "baseline": result.study.baseline,
        "gain": _gain_as_json(verdict.gain_over(verdict.baseline)),
        "rival": rival and rival.name,
        "gain_over_rival": _gain_as_json(verdict.gain_over(rival)),
        "uses_to_repay": verdict.uses_to_repay,
        "needs": choice.strategy.requirements,
        "gives_up": choice.strategy.gives_up,
        "file": choice.strategy.file,
    }


def _as_lines(result: Result, advice: Advice) -> Iterator[str]:
    study, verdict = result.study, advice.verdict
    yield f"{study.name} at {study.describe(advice.values)}"
    if verdict is None:
        yield f"No advice: {_refusal(advice)}."
    elif verdict.is_too_noisy:
        yield phrases.advice(verdict) + caution(advice.sources)
    else:
        strategy = verdict.choice.strategy
        yield f"Use {phrases.answer(verdict)}: {strategy.description}.{caution(advice.sources)}"
        yield f"It takes {duration(verdict.choice.time)}. Gain: {phrases.gain(verdict)}."
        yield from phrases.caveats(verdict)
        if not strategy.requirements and not strategy.sacrifices:
            yield "It needs nothing special, and gives nothing up."
        yield f"Open {_file(strategy)}"
    if advice.interpolated:
        sources = "; ".join(study.describe(point.values) for point in advice.sources)
        yield f"This interpolates between measured points: {sources}."
    yield f"The figures are from {result.machine_and_cache}, in {result.path}"
    yield from (f"Warning: {warning}" for warning in phrases.warnings(result, advice.sources))
    if not advice.sources or advice.interpolated or (verdict and verdict.is_too_noisy):
        yield f"To measure it: {_command(result, advice)}"


def print_advice(
    study: str, source: Path | None, sets: Sequence[str], limits: Limits, as_json: bool
) -> None:
    result = _load(study, source)
    values = wanted_point(result.study, sets)
    if result.study.is_race:
        advice = advise(result, values, limits)
        answer, lines = _as_json(result, advice), _as_lines(result, advice)
    else:
        answer = {"study": study, "recommended": None, "reason": "a price list has no winner"}
        lines = verdict_lines(result)
    if as_json:
        print(json.dumps(answer, indent=2))
    else:
        for line in lines:
            say(line)
