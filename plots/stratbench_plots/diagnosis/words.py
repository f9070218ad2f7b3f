"""The sentences of a diagnosis, which the terminal and the page share."""

import math

from stratbench_plots.diagnosis.model import (
    OWN_TRACER,
    Activity,
    Change,
    Diagnosis,
    Loop,
    ThinKernel,
)
from stratbench_plots.quantities import axis_value, counted, digits, duration, times

PART_TITLES = {
    "kernels": "kernels",
    "copies": "copies",
    "allocation": "allocation",
    "launches": "launches",
    "waits": "waits",
    "other_calls": "other CUDA calls",
    "host": "the host's own code",
}
_COUNTED = {
    "kernels": "kernel",
    "copies": "copy",
    "fills": "fill",
    "waits": "wait",
    "allocation": "allocation call",
}
NO_LOOP = "No loop was found: nothing that the GPU was asked to do repeats often enough."


def percent(share: float) -> str:
    return "under 1%" if share < 0.005 else f"{share:.0%}"


def _about(count: float, noun: str) -> str:
    shown = f"{round(count):,}" if count >= 100 else digits(count)
    return f"{shown} {noun}" if shown == "1" else f"{shown} {noun.replace('copy', 'copie')}s"


def passes(count: int) -> str:
    return "One pass" if count == 1 else f"{count:,} passes"


def title(diagnosis: Diagnosis, loop: Loop) -> str:
    where = f" in process {loop.process}" if len(diagnosis.traced_us) > 1 else ""
    run = duration(diagnosis.traced_us[loop.process])
    whole = (
        f"the run's {run}" if diagnosis.recorded_by == OWN_TRACER else f"the {run} that were traced"
    )
    return (
        f"Loop {diagnosis.loops.index(loop) + 1}{where}: {loop.passes:,} passes of "
        f"{duration(loop.pass_us)}, {percent(loop.share)} of {whole}"
    )


def contents(loop: Loop) -> str:
    held = [_about(n, _COUNTED[part]) for part, n in loop.counts.items() if n >= 0.005]
    *first, last = held or ["nothing that was traced"]
    return f"A pass has {', '.join(first)}{' and ' * bool(first)}{last}."


def parts(loop: Loop) -> list[tuple[str, str, str, str]]:
    """Those that can be seen, largest first, each with its time, its share and its line."""
    ranked = sorted(loop.parts_us.items(), key=lambda each: -each[1])
    lines = {part: "before " * (part == "host") + line for part, line in loop.lines.items()}
    return [
        (PART_TITLES[part], duration(time), percent(time / loop.pass_us), lines.get(part, ""))
        for part, time in ranked
        if time >= 0.005 * loop.pass_us
    ]


def activity(each: Activity) -> str:
    size = "" if each.bytes is None else f" ({axis_value(float(f'{each.bytes:.2g}'), 'bytes')})"
    return f"{each.name}{size}"


def thin_kernel(loop: Loop, kernel: ThinKernel) -> str:
    rest = loop.pass_us - kernel.time_us
    bound = f"at most {times(loop.pass_us / rest)}" if rest > 0.001 * loop.pass_us else "much"
    return (
        f"{kernel.name} has only {counted(kernel.blocks, 'block')}, so most of the GPU idles for "
        f"{percent(kernel.time_us / loop.pass_us)} of a pass. More blocks could gain {bound}, but "
        "a trace cannot tell whether its work can be shared."
    )


def _range(low: str, high: str) -> str:
    return low if low == high else f"{low} to {high}"


def promise(loop: Loop, change: Change) -> str:
    """What a change would gain, or without a prediction what it works on."""
    if change.low_us is None or change.high_us is None or change.program_gain is None:
        return f"works on {percent(change.addresses_us / loop.pass_us)} of a pass"
    gain = _range(times(loop.pass_us / change.high_us), times(loop.pass_us / change.low_us))
    return f"{gain} faster, at {_range(duration(change.low_us), duration(change.high_us))} a pass"


def for_the_run(loop: Loop, change: Change) -> str:
    if change.high_us is None or change.program_gain is None:
        return ""
    once = change.one_off_us or 0
    cost = f"It costs {duration(once)} once. " if once >= 1 else ""
    if (repaid := math.ceil(once / (loop.pass_us - change.high_us))) > loop.passes:
        return f"{cost}That takes up to {repaid:,} passes to repay, so this run is too short."
    least, most = change.program_gain
    if most < 1.02:
        return f"{cost}The whole run would gain under 2%."
    return f"{cost}The whole run would be {_range(times(least), times(most))} faster."


def pointers(change: Change) -> str:
    return (
        f"See {' and '.join(change.shown_by)}, and run: stratbench show {' '.join(change.studies)}"
    )


def nothing_to_change(loop: Loop) -> str:
    if not loop.is_whole:
        return (
            "The trace lacks the work of some launches, so the GPU looks idler than it was, and no "
            "change can be named. For graphs, nsys needs --cuda-graph-trace=node."
        )
    largest = max(loop.parts_us, key=lambda part: loop.parts_us[part])
    # Copies that hide behind kernels count as the kernels' time, but may be the longer of the two.
    if loop.heaviest and loop.heaviest[0].bytes is not None:
        largest = "copies" if loop.heaviest[0].time_us > loop.parts_us[largest] else largest
    advice = {
        "kernels": " The time is in the kernels themselves.",
        "copies": " The time is in the copies, so only moving less would help.",
        "host": " The time is in the host's own code, which a profiler for the CPU would show.",
    }
    return f"Nothing here is worth restructuring.{advice.get(largest, '')}"


def no_prediction(loop: Loop) -> str:
    return f"No new times are predicted, because {loop.declined}."


def distortion(diagnosis: Diagnosis) -> str:
    if diagnosis.recorded_by == OWN_TRACER:
        return (
            "These are estimates, from one trace and the machine's prices, so measure the change."
        )
    return (
        f"These are times under {diagnosis.recorded_by}, which slows every call. Launches, waits "
        "and the host's code take less without it."
    )
