"""`run --explain`: what each strategy asks of the GPU in one run, as the tracer sees it."""

import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from stratbench.diagnosis.activities import activities
from stratbench.diagnosis.recording import Recording
from stratbench.diagnosis.spans import Spans
from stratbench.diagnosis.trace import Call, Trace
from stratbench.diagnosis.tracer import Tracer
from stratbench.running.binaries import Plan
from stratbench_plots.analysis.verdicts import Entry, entries_at
from stratbench_plots.diagnosis.words import activity
from stratbench_plots.model import Point, Result
from stratbench_plots.quantities import counted, duration

_MOST_ACTIVITIES = 6
_SECONDS = 600
_COUNTED = {
    Call.WAIT: "wait",
    Call.GRAPH_LAUNCH: "graph launch",
    Call.ALLOCATION: "allocation call",
}


def lines_of_run(trace: Trace, start_us: float, end_us: float) -> Iterator[str]:
    is_call = (trace.calls["start"] >= start_us) & (trace.calls["end"] <= end_us)
    is_work = is_call[trace.call_of_work] & (trace.call_of_work >= 0)
    kinds = Counter(trace.calls["kind"][is_call].tolist())
    busy = Spans.of(trace.work, is_work).time_within(np.zeros(1), np.full(1, np.inf))
    calls = [
        counted(kinds[k], noun).replace("launchs", "launches")
        for k, noun in _COUNTED.items()
        if kinds[k]
    ]
    yield "; ".join(
        [f"the GPU is busy for {duration(busy)}" if busy else "no work for the GPU", *calls]
    )
    found = activities(trace, is_work, 1)
    for each in found[:_MOST_ACTIVITIES]:
        yield f"  {duration(each.time_us):>10}  {round(each.count):>6,} x {activity(each)}"
    if len(found) > _MOST_ACTIVITIES:
        yield f"  and {len(found) - _MOST_ACTIVITIES} shorter kinds of work"


def _row_name(point: Point, entry: Entry) -> str:
    same = (c for c in point.cases if (c.strategy, c.setting) == (entry.name, entry.setting))
    return next(same).name


def _traced(
    tracer: Tracer, plan: Plan, names: list[str]
) -> tuple[list[Trace], dict[str, tuple[float, float]]]:
    with tempfile.TemporaryDirectory() as name:
        try:
            said = subprocess.run(
                [*plan.command, "--explain", *(f"--case={each}" for each in names)],
                env=os.environ | tracer.settings(Path(name)), stdin=subprocess.DEVNULL,
                capture_output=True, text=True, errors="replace", timeout=_SECONDS, check=False,
            ).stdout  # fmt: skip
        except subprocess.TimeoutExpired:
            return [], {}
        traces = [each.trace() for each in Recording.all_in(Path(name)) if each.has("calls")]
    rows = (line.split("\t") for line in said.splitlines() if line.startswith("ran\t"))
    return traces, {row[1]: (int(row[2]) / 1e3, int(row[3]) / 1e3) for row in rows if len(row) == 4}


def explanation(tracer: Tracer, plan: Plan, result: Result) -> Iterator[str]:
    """At the smallest and the largest point, each strategy at its best setting."""
    study = result.study
    timed = sorted(
        (point for point in result.points if entries_at(study, point)),
        key=lambda point: min(each.time for each in entries_at(study, point).values()),
    )
    for point in timed[:1] + timed[1:][-1:]:
        entries = [e for e in entries_at(study, point).values() if not e.strategy.on_cpu]
        if not entries:
            continue
        entries.sort(key=lambda each: each.time)
        traces, windows = _traced(tracer, plan, [_row_name(point, each) for each in entries])
        where = study.describe(point.values)
        yield ""
        yield f"One traced run of each, in {study.name}" + f" at {where}" * bool(where) + ":"
        for entry in entries:
            window = windows.get(_row_name(point, entry))
            first, *rest = lines_of_run(traces[0], *window) if traces and window else ["not traced"]
            yield f"  {entry.title}, timed at {duration(entry.time)}: {first}"
            yield from (f"  {line}" for line in rest)
