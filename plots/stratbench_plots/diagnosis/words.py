"""The sentences of a diagnosis, which the terminal and the page share."""

from stratbench_plots.diagnosis.model import Activity, Diagnosis, Loop, ThinKernel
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
_COUNTED = {"kernels": "kernel", "copies": "copy", "waits": "wait", "allocation": "allocation call"}
NO_LOOP = "No loop was found: nothing that the GPU was asked to do repeats often enough."


def percent(share: float) -> str:
    return "under 1%" if share < 0.005 else f"{share:.0%}"


def _about(count: float, noun: str) -> str:
    shown = f"{round(count):,}" if count >= 100 else digits(count)
    return f"{shown} {noun}" if shown == "1" else f"{shown} {noun.replace('copy', 'copie')}s"


def title(diagnosis: Diagnosis, loop: Loop) -> str:
    where = f" in process {loop.process}" if len(diagnosis.traced_us) > 1 else ""
    return (
        f"Loop {diagnosis.loops.index(loop) + 1}{where}: {loop.passes:,} passes of "
        f"{duration(loop.pass_us)}, {percent(loop.share)} of the "
        f"{duration(diagnosis.traced_us[loop.process])} that were traced"
    )


def contents(loop: Loop) -> str:
    held = [_about(n, _COUNTED[part]) for part, n in loop.counts.items() if n >= 0.005]
    *first, last = held or ["only fills"]
    return f"A pass has {', '.join(first)}{' and ' * bool(first)}{last}."


def parts(loop: Loop) -> list[tuple[str, str, str]]:
    """Those that can be seen, largest first, each with its time and its share."""
    ranked = sorted(loop.parts_us.items(), key=lambda each: -each[1])
    return [
        (PART_TITLES[part], duration(time), percent(time / loop.pass_us))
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


def nothing_to_change(loop: Loop) -> str:
    if not loop.is_whole:
        return (
            "The trace lacks the work of some launches, so the GPU looks idler than it was, and no "
            "change can be named. For graphs, give nsys --cuda-graph-trace=node."
        )
    largest = max(loop.parts_us, key=lambda part: loop.parts_us[part])
    advice = {
        "kernels": " The time is in the kernels themselves.",
        "copies": " The time is in the copies, so only moving less would help.",
        "host": " The time is in the host's own code, which a profiler for the CPU would show.",
    }
    return f"Nothing here is worth restructuring.{advice.get(largest, '')}"


def no_prediction(loop: Loop) -> str:
    return f"No new times are predicted, because {loop.declined}."


def distortion(diagnosis: Diagnosis) -> str:
    return (
        f"These are times under {diagnosis.recorded_by}, which slows every call. Launches, waits "
        "and the host's code take less without it."
    )
