"""Puts together what is known of each loop of a trace."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from stratbench.diagnosis.as_traced import as_traced, change_of
from stratbench.diagnosis.loops import find_loops
from stratbench.diagnosis.overhead import lines_of_parts, untraced_parts
from stratbench.diagnosis.passes import Passes
from stratbench.diagnosis.prediction import Prediction
from stratbench.diagnosis.prices import Tracing
from stratbench.diagnosis.simulation import timeline
from stratbench.diagnosis.trace import Table, Trace
from stratbench.diagnosis.trace_file import OwnTrace, Run
from stratbench.diagnosis.typical import typical_pass
from stratbench_plots.diagnosis.model import OWN_TRACER, Change, Diagnosis, Loop

_LEAST_SHARE = 0.05


def _why_model_does_not_apply(passes: Passes, has_own_pace: bool) -> str:
    if has_own_pace:
        return "several host threads use the GPU, each at its own pace"
    if passes.devices > 1:
        return "the loop uses several GPUs"
    return "the loop uses several streams" if passes.streams > 1 else ""


def _priced(loop: Loop, passes: Passes, tracing: Tracing, second_run: Table | None) -> Loop:
    """With the tracer's cost taken out, and with predictions unless the loop is declined."""
    typical = typical_pass(passes, second_run)
    prediction = Prediction(passes, typical, tracing)
    declined = loop.declined or prediction.why_not
    parts = untraced_parts(passes, tracing, None if declined else prediction.pass_us)
    loop = replace(
        loop, pass_us=sum(parts.values()) or loop.pass_us, parts_us=parts,
        lines=lines_of_parts(typical.ops), declined=declined or None,
    )  # fmt: skip
    if declined:
        scale = loop.pass_us / passes.duration
        changes = [replace(each, addresses_us=each.addresses_us * scale) for each in loop.changes]
        return replace(loop, changes=changes)
    predicted = prediction.changes
    changes = [
        replace(
            change_of(each.changes, loop.pass_us - each.low_us),
            low_us=each.low_us, high_us=each.high_us, one_off_us=each.one_off_us,
        )
        for each in predicted
    ]  # fmt: skip
    loop = replace(loop, changes=changes, timeline=timeline(prediction.as_it_is, tracing.plain))
    if not predicted:
        return loop
    script = prediction.script_after(predicted[0].changes)
    return replace(loop, timeline_after=timeline(script, tracing.plain), passes_after=script.passes)


def _passes_in(trace: Trace) -> Iterator[tuple[Passes, str]]:
    """For each loop, also why the model does not apply to it."""
    repeats, has_own_pace = find_loops(trace)
    for repeat in repeats:
        if (passes := Passes(trace, repeat)).duration > 0:
            yield passes, _why_model_does_not_apply(passes, has_own_pace)


def _that_matter(loops: Iterable[Loop], run_us: float, traced_us: float) -> list[Loop]:
    """Of one process. A long start-up may leave even the main loop a small share of the run."""
    found = sorted(loops, key=lambda loop: -loop.time_us)
    found = found[:1] + [loop for loop in found[1:] if loop.time_us >= _LEAST_SHARE * traced_us]
    return [replace(loop, share=min(loop.time_us / run_us, 1)) for loop in found]


def _has_work(trace: Trace) -> bool:
    return bool(len(trace.calls) and len(trace.work))


def diagnose_profile(traces: Iterable[Trace], profiler: str) -> Diagnosis:
    loops, durations = [], {}
    for trace in filter(_has_work, traces):
        durations[trace.process] = trace.duration
        distorts = f"{profiler} distorts the times too much"
        found = (as_traced(passes, why or distorts) for passes, why in _passes_in(trace))
        loops += _that_matter(found, trace.duration, trace.duration)
    return Diagnosis(profiler, durations, sorted(loops, key=lambda loop: -loop.time_us))


def _why_not_for_process(own: OwnTrace, run: Run) -> str:
    trace = own.trace
    if run.prices is None:
        return f"the prices could not be measured: {run.why_no_prices}"
    if own.shares_gpu:
        return "several processes use the same GPU"
    if any(
        "Managed" in trace.functions.get(each, "")
        for each in np.unique(trace.calls["function"]).tolist()
    ):
        return "the program uses managed memory, whose page faults a trace does not show"
    return ""


def diagnose_own(traces: Iterable[OwnTrace], run: Run) -> Diagnosis:
    loops, durations = [], {}
    for own in (each for each in traces if _has_work(each.trace)):
        found, overhead_us = [], 0.0
        for passes, why in _passes_in(own.trace):
            lost = "" if passes.is_whole else "the trace lacks some of the GPU's work"
            loop = as_traced(passes, why or lost or _why_not_for_process(own, run))
            if run.prices:
                loop = _priced(loop, passes, run.prices, own.second_run)
            overhead_us += loop.passes * passes.duration - loop.time_us
            found.append(loop)
        duration = max(run.duration_us - overhead_us, sum(loop.time_us for loop in found))
        durations[own.trace.process] = duration
        loops += _that_matter(found, duration, own.trace.duration)
    loops = [_with_whole_gains(loop, durations[loop.process]) for loop in loops]
    return Diagnosis(OWN_TRACER, durations, sorted(loops, key=lambda loop: -loop.time_us))


def _with_whole_gains(loop: Loop, run_us: float) -> Loop:
    def with_gain(change: Change) -> Change:
        if change.low_us is None or change.high_us is None:
            return change
        rest = run_us - loop.time_us + (change.one_off_us or 0)
        least, most = (run_us / (rest + loop.passes * t) for t in (change.high_us, change.low_us))
        return replace(change, program_gain=(least, most))

    return replace(loop, changes=[with_gain(each) for each in loop.changes])
