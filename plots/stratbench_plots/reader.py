"""Reads result files, and refuses with the cause any file that is not one.

It validates by hand, as the libraries for that are compiled ones, which an offline node may lack.
"""

import json
import math
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from stratbench_plots.errors import BadInputError
from stratbench_plots.model import (
    TEXT_KINDS,
    Axis,
    Case,
    Condition,
    Figure,
    Point,
    Result,
    Run,
    Strategy,
    Study,
    Value,
)
from stratbench_plots.soundness import with_soundness

SCHEMA = 1
TWIN = "_twin"

_MICROSECONDS = {"ns": 1e-3, "us": 1.0, "ms": 1e3, "s": 1e6}
_TICKS_FOR_A_CPU_TIME = 10
_NOT_COUNTERS = {
    *("name", "run_name", "run_type", "repetition_index", "iterations", "threads", "repetitions"),
    *("real_time", "cpu_time", "time_unit", "family_index", "per_family_instance_index"),
    *("gpu_time_us", "stream_time_us"),
}

# The first release did not record what these strategies need of a problem.
_UNRECORDED_PROBLEM_NEEDS = {
    "stratbench/reduce_loop/lookahead.cuh": "a decision with two outcomes",
    "stratbench/event_loop/drawn_ahead.cuh": "draws that do not depend on the state",
    "stratbench/event_loop/batched_shared.cuh": "a read-only table",
    "stratbench/event_loop/mapped_sync_shared.cuh": "a read-only table",
}

# Rows that were stored before there was a key `reason` have only the opening of their message.
_UNRECORDED_REASONS = {
    "skipped: not enough free": "out_of_memory",
    "skipped: slow": "far_behind",
    "skipped: a few passes": "slower_setting",
    "skipped": "unsupported",
    "failed: wrong answer": "wrong_answer",
    "": "error",
}

T = TypeVar("T")


def _typed(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{repr(value)[:60]} is not a {kind.__name__}")
    return value


def _text(value: object) -> str:
    # JSON can spell half a surrogate pair, which no output could then hold.
    return _typed(value, str).encode(errors="replace").decode()


def _texts(values: object) -> tuple[str, ...]:
    return tuple(_text(value) for value in _typed(values, list))


def _number(value: object, least: float = -1e30) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= 1e30:
        raise ValueError(f"{repr(value)[:60]} is not a possible number here")
    return float(value)


def _value(value: object, numeric: bool) -> Value:
    return _number(value) if numeric else _text(value)


def _axis(raw: Any) -> Axis:
    numeric = raw["kind"] not in TEXT_KINDS
    return Axis(
        name=_text(raw["name"]),
        help=_text(raw["help"]),
        kind=_text(raw["kind"]),
        use=_text(raw["use"]),
        unit=_text(raw["unit"]),
        default=_value(raw["default"], numeric),
        least=float(raw["least"]),
        most=float(raw["most"]),
        choices=tuple(_value(choice, numeric) for choice in raw["choices"]),
        multiple=_number(raw.get("multiple", 1), 1),
        is_additive=raw.get("additive") is True,
    )


def _strategy(raw: Any) -> Strategy:
    knob = raw["knob"]
    return Strategy(
        name=_text(raw["name"]),
        description=_text(raw["description"]),
        needs=_texts(raw["needs"]),
        architecture=int(_number(raw["architecture"])),
        gives_up=_texts(raw["gives_up"]),
        knob=_text(knob["name"]) if knob else "",
        knob_help=_text(f"{knob['range']}, default {knob['default']}") if knob else "",
        file=_text(raw["file"]),
        graph_of=_text(raw.get("graph_of", "")),
        is_rival=raw.get("rival") is True,
        problem_needs=_text(
            raw.get("problem_needs", _UNRECORDED_PROBLEM_NEEDS.get(raw["file"], ""))
        ),
    )


def parse_study(raw: Any) -> Study:
    axes = {axis.name: axis for axis in map(_axis, raw["axes"])}
    # Results from before axes said so have only the figure of such costs.
    for name in (f["x"] for f in raw["figures"] if f["kind"] == "costs" and f["x"] in axes):
        axes[name] = replace(axes[name], is_additive=True)
    figures = (
        Figure(
            _text(f["kind"]), _text(f["x"]), _text(f["y"]), _text(f["strategy"]), _texts(f["names"])
        )
        for f in raw["figures"]
    )
    return Study(
        name=_text(raw["name"]),
        question=_text(raw["question"]),
        baseline=_text(raw["baseline"]),
        unit=_text(raw["unit"]),
        takes_input=bool(raw["takes_input"]),
        axes=axes,
        strategies={each.name: each for each in map(_strategy, raw["strategies"])},
        figures=tuple(figure for figure in figures if figure.x in axes or figure.kind == "pairs"),
        sources={_text(name): _text(text) for name, text in raw["sources"].items()},
        topic=_text(raw.get("topic", "")),
        rank=int(_number(raw.get("rank", 0))),
    )


def _conditions(raw: Any) -> list[Condition]:
    found = [Condition(_text(c["kind"]), _text(c["message"])) for c in raw.get("conditions", [])]
    # Files from before points had conditions have only this flag.
    if raw.get("throttled") and not found:
        found.append(Condition("throttled", "the GPU ran well below its peak clock"))
    return found


def _point(raw: Any, study: Study) -> Point:
    def optional(key: str) -> float | None:
        return _number(raw[key], 1e-30) if key in raw else None

    return Point(
        label=_text(raw["label"]),
        values={
            name: _value(raw["axes"][name], study.axes[name].numeric) for name in study.defaults
        },
        units=_number(raw.get("units", 1), 0) or 1,
        floor=optional("floor_us"),
        fits_l2=bool(raw.get("fits_l2")),
        clock_mhz=optional("sm_clock_mhz"),
        conditions=_conditions(raw),
        narrows=_text(raw.get("narrows", "")),
        device_bytes=optional("device_bytes"),
        flops=optional("flops"),
        link_bytes=optional("link_bytes"),
        includes_reading_output=raw.get("includes_reading_output") is True,
        is_odd_size=raw.get("odd_size") is True,
    )


def _new_case(name: str, study: Study, points: dict[str, Point]) -> Case:
    """Finds the case's point and strategy by their names, which may themselves hold a slash."""
    rest = name.removeprefix(f"{study.name}/")
    for cut in [index for index, letter in enumerate(rest) if letter == "/"] + [len(rest)]:
        head, setting = rest[:cut], None
        if head.removesuffix(TWIN) not in study.strategies:
            head, _, knob = head.rpartition("@")
            setting = knob.rpartition(":")[2]
        known = head in study.strategies or head.removesuffix(TWIN) in study.strategies
        if known and rest[cut:] in points:
            case = Case(name, head, None if setting is None else int(setting))
            points[rest[cut:]].cases.append(case)
            return case
    raise ValueError(f"the row {name[:200]!r} names no strategy and point of this study")


def _add_row(row: Any, case: Case, study: Study) -> None:
    if row.get("error_occurred"):
        case.error = _text(row["error_message"]) or "failed"
        implied = (
            key for start, key in _UNRECORDED_REASONS.items() if case.error.startswith(start)
        )
        case.reason = _text(row.get("reason") or next(implied))
        for axis, most in row.get("applies_up_to", {}).items():
            if isinstance(study.defaults[axis], str):
                raise ValueError(f"the axis {axis} has no largest value")
            case.applies_up_to[axis] = _number(most, 0)
    if case.error:
        # A case that went wrong in any repetition has no time at all.
        case.times, case.cpu_times, case.counters = [], [], {}
        case.gpu_times, case.stream_times = [], []
        return
    scale = _MICROSECONDS[row["time_unit"]]
    if not case.times:
        case.is_best_setting = row.get("best_setting") is True
        case.counters = {
            _text(key): float(value)
            for key, value in row.items()
            if key not in _NOT_COUNTERS and type(value) in (int, float) and math.isfinite(value)
        }
    case.times.append(_number(row["real_time"], 1e-30) * scale)
    case.cpu_times.append(_number(row["cpu_time"], 0) * scale)
    for key, samples in (("gpu_time_us", case.gpu_times), ("stream_time_us", case.stream_times)):
        if key in row:
            samples.append(_number(row[key], 1e-30))
    case.time_in_all_runs += case.times[-1] * _number(row.get("iterations", 1), 0)


def _parse_result(path: Path, raw: Any) -> Result:
    study = parse_study(raw["study"])
    points = {point.label: point for point in (_point(each, study) for each in raw["points"])}
    cases: dict[str, Case] = {}
    for row in raw["benchmarks"]:
        if row.get("run_type") == "aggregate" and not row.get("error_occurred"):
            continue
        name = _text(row["name"])
        if name not in cases:
            cases[name] = _new_case(name, study, points)
        _add_row(row, cases[name], study)
    tick = _number(raw["context"].get("cpu_clock_step_us", 0), 0)
    for case in cases.values():
        case.cpu_clock_is_too_coarse = case.time_in_all_runs < _TICKS_FOR_A_CPU_TIME * tick
    for point in points.values():
        if any(case.reason == "out_of_memory" for case in point.cases):
            message = "strategies that might have won were skipped for want of memory"
            point.conditions.append(Condition("short_of_memory", message))
    context = {
        key: _text(value) if isinstance(value, str) else value
        for key, value in raw["context"].items()
    }
    context["gpu"] = _text(context["gpu"])
    probed = raw["context"].get("ceilings", {}).items()
    ceilings = {key: float(value) for key, value in probed if _number(value) > 0}
    listed = list(points.values())
    return Result(path, context, with_soundness(study, listed), listed, ceilings)


def read_result(path: Path) -> Result:
    try:
        raw = json.loads(path.read_bytes())
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"{path}: truncated, or not JSON: {error}") from error
    context = raw.get("context") if isinstance(raw, dict) else None
    schema = context.get("stratbench_schema") if isinstance(context, dict) else None
    if schema is None:
        raise BadInputError(f"{path}: not a stratbench result: it has no stratbench_schema")
    if schema != SCHEMA:
        raise BadInputError(
            f"{path}: stratbench_schema is {schema!r}, and this version reads only {SCHEMA}; "
            "a newer stratbench is needed"
        )
    try:
        return _parse_result(path, raw)
    except KeyError as error:
        raise BadInputError(f"{path}: damaged result: {error} is missing or unknown") from error
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise BadInputError(f"{path}: damaged result: {error}") from error


def _has_key(path: Path, key: str) -> bool:
    try:
        return key in json.loads(path.read_bytes())
    except (OSError, ValueError, TypeError, RecursionError):
        return False


def is_export(path: Path) -> bool:
    return path.name.endswith("_choice.json") and _has_key(path, "stratbench_export")


def is_diagnosis(path: Path) -> bool:
    return path.name == "diagnosis.json" and _has_key(path, "stratbench_diagnosis")


def result_files(folder: Path) -> list[Path]:
    """Not what `export` or `diagnose` wrote, nor hidden files, such as macOS's ._NAME.json."""
    visible = (path for path in folder.glob("*.json") if not path.name.startswith("."))
    return sorted(path for path in visible if not is_export(path) and not is_diagnosis(path))


def gather_run(path: Path, results: Iterable[Result]) -> Run:
    by_study: dict[str, Result] = {}
    for result in sorted(results, key=lambda each: each.study.order):
        if (other := by_study.setdefault(result.study.name, result)) is not result:
            raise BadInputError(f"{other.path} and {result.path} both hold {result.study.name}")
    run = Run(path, by_study, "")
    run.label = run.machine
    return run


def read_run(path: Path) -> Run:
    """A folder of results, or a single file."""
    files = result_files(path) if path.is_dir() else [path]
    if not files:
        raise BadInputError(f"{path}: holds no result files")
    return gather_run(path, map(read_result, files))


def read_runs(paths: Iterable[Path]) -> list[Run]:
    """A folder that holds only folders, as a cluster's run does, stands for those."""
    folders: list[Path] = []
    for path in paths:
        inner = (
            [] if result_files(path) else sorted({file.parent for file in path.glob("*/*.json")})
        )
        folders += inner or [path]
    runs = [read_run(folder) for folder in folders]
    machines = [run.machine for run in runs]
    names = [run.path.resolve().name for run in runs]
    for number, (run, name) in enumerate(zip(runs, names, strict=True), 1):
        if machines.count(run.machine) > 1:
            run.label += f" ({name})" if names.count(name) == 1 else f" ({name}, {number})"
    return runs
