"""Puts together what is known of each loop of a trace."""

from collections.abc import Iterable, Iterator

import numpy as np

from stratbench.diagnosis.changes import REMEDIES, fitting_changes, is_worthwhile
from stratbench.diagnosis.loops import find_loops
from stratbench.diagnosis.passes import PARTS, Passes
from stratbench.diagnosis.trace import Call, Table, Trace, Work
from stratbench_plots.diagnosis.model import Activity, Change, Diagnosis, Loop, Span, ThinKernel

_LEAST_SHARE = 0.05
_MOST_SPANS = 2000
_NAMES_OF_COPIES = {
    Work.UPLOAD: "copies to the device",
    Work.DOWNLOAD: "copies to the host",
    Work.DEVICE_COPY: "copies within the GPU",
    Work.FILL: "fills",
}


def short_name(signature: str) -> str:
    """A kernel's name without its namespaces, template arguments and parameters."""
    name = signature.replace("(anonymous namespace)::", "").replace("<unnamed>::", "")
    name = name.removeprefix("void ").partition("<")[0].partition("(")[0].rpartition("::")[2]
    return (name.strip() or signature)[:200].encode(errors="replace").decode()


def _kernels(passes: Passes) -> Iterator[tuple[Activity, int]]:
    """Each with the most blocks that it was launched with."""
    work, rows = passes.trace.work, passes.is_work(Work.KERNEL)
    numbers, which = np.unique(work["name"][rows], return_inverse=True)
    counts, times = np.bincount(which), np.bincount(which, work["end"][rows] - work["start"][rows])
    blocks = np.zeros(len(numbers), np.int64)
    np.maximum.at(blocks, which, work["size"][rows])
    for number, count, time, most in zip(numbers.tolist(), counts, times, blocks, strict=True):
        name = short_name(passes.trace.kernel_names.get(number, "a kernel"))
        yield Activity(name, count / passes.timed, time / passes.timed, None), int(most)


def _copies(passes: Passes) -> Iterator[Activity]:
    work = passes.trace.work
    for kind, name in _NAMES_OF_COPIES.items():
        if (rows := passes.is_work(kind)).any():
            time = (work["end"][rows] - work["start"][rows]).sum() / passes.timed
            size = work["size"][rows].sum(dtype=float) / passes.timed
            yield Activity(name, passes.count(rows), float(time), float(size))


def _thin_kernels(passes: Passes, kernels: list[tuple[Activity, int]]) -> Iterator[ThinKernel]:
    """Beside other streams a kernel need not fill the GPU, and one of NCCL's is meant not to."""
    few = max((passes.trace.multiprocessors or 0) // 8, 2)
    for kernel, blocks in kernels:
        # A short kernel is little but its launch, however many blocks it has.
        is_long = kernel.time_us >= 20 * kernel.count and is_worthwhile(kernel.time_us, passes)
        is_alone = passes.streams == 1 and not kernel.name.startswith("nccl")
        if 0 < blocks <= few and is_long and is_alone:
            yield ThinKernel(kernel.name, blocks, min(kernel.time_us, passes.duration))


def _timeline(passes: Passes) -> list[Span]:
    """The pass of median length, as far as a figure can show it."""
    median = np.argsort(passes.ends - passes.starts, kind="stable")[passes.timed // 2]
    start, end = float(passes.starts[median]), float(passes.ends[median])
    work, calls = passes.trace.work, passes.trace.calls

    def within(table: Table) -> Table:
        rows = table[(table["end"] > start) & (table["start"] < end)]
        return rows[np.argsort(rows["start"], kind="stable")[:_MOST_SPANS]]

    def span(lane: str, part: str, row: np.void) -> Span:
        first, last = max(float(row["start"]), start), min(float(row["end"]), end)
        return Span(lane, part, first - start, last - start)

    of_call = {kind: part for part, (_, kinds) in PARTS.items() for kind in kinds}
    of_work = {kind: part for part, (kinds, _) in PARTS.items() for kind in kinds}
    spans = [span("host", of_call[Call(row["kind"])], row) for row in within(calls)]
    spans += [span("GPU", of_work[Work(row["kind"])], row) for row in within(work)]
    return sorted(spans, key=lambda each: each.start_us)[:_MOST_SPANS]


def _why_no_prediction(passes: Passes, has_own_pace: bool, profiler: str) -> str:
    if has_own_pace:
        return "several host threads use the GPU, each at its own pace"
    if passes.devices > 1:
        return "the loop uses several GPUs"
    if passes.streams > 1:
        return "the loop uses several streams"
    return f"{profiler} distorts the times too much"


def _loops_of(trace: Trace, profiler: str) -> Iterator[Loop]:
    repeats, has_own_pace = find_loops(trace)
    for repeat in repeats:
        passes = Passes(trace, repeat)
        if passes.duration <= 0:
            continue
        kernels = list(_kernels(passes))
        changes = [
            Change(name, each.does, time, None, None, None, each.needs, each.shown_by, each.study)
            for name, time in fitting_changes(passes).items()
            for each in [REMEDIES[name]]
        ]
        activities = [*(kernel for kernel, _ in kernels), *_copies(passes)]
        yield Loop(
            process=trace.process,
            passes=repeat.passes,
            pass_us=passes.duration,
            share=min(repeat.passes * passes.duration / trace.duration, 1),
            parts_us=passes.parts,
            counts={
                "kernels": passes.count(passes.is_work(Work.KERNEL)),
                "copies": passes.count(
                    passes.is_work(Work.UPLOAD, Work.DOWNLOAD, Work.DEVICE_COPY)
                ),
                "waits": passes.count(passes.is_call(Call.WAIT)),
                "allocation": passes.count(passes.is_call(Call.ALLOCATION, Call.POOLED_ALLOCATION)),
            },
            heaviest=sorted(activities, key=lambda each: -each.time_us)[:8],
            is_whole=passes.is_whole,
            declined=_why_no_prediction(passes, has_own_pace, profiler),
            changes=changes,
            thin_kernels=list(_thin_kernels(passes, kernels)),
            timeline=_timeline(passes),
        )


def diagnose(traces: Iterable[Trace], profiler: str) -> Diagnosis:
    loops, durations = [], {}
    for trace in traces:
        if len(trace.calls) and len(trace.work):
            durations[trace.process] = trace.duration
            found = sorted(_loops_of(trace, profiler), key=lambda loop: -loop.share)
            # A long start-up may leave even the main loop a small share of a short trace.
            loops += found[:1] + [loop for loop in found[1:] if loop.share >= _LEAST_SHARE]
    loops.sort(key=lambda loop: -loop.passes * loop.pass_us)
    return Diagnosis(profiler, durations, loops)
