"""Takes the tracer's own cost out of a pass's parts, and finds the line behind each part."""

from collections.abc import Sequence

from stratbench.diagnosis.passes import PARTS, Passes
from stratbench.diagnosis.prices import Tracing
from stratbench.diagnosis.trace import Call, Work
from stratbench.diagnosis.typical import Op


def untraced_parts(passes: Passes, tracing: Tracing, pass_us: float | None) -> dict[str, float]:
    """They add up to `pass_us`, if the model has given one."""
    traced, plain = tracing.traced, tracing.plain
    in_wait = max(traced["launch_and_wait"] - plain["launch_and_wait"] - tracing.in_launch_us, 0)
    each = {"launches": tracing.in_launch_us, "copies": tracing.in_launch_us, "waits": in_wait}
    parts = dict(passes.parts)
    for part, (_, kinds) in [*PARTS.items(), ("host", ((), tuple(Call)))]:
        cost = tracing.pause_us if part == "host" else each.get(part, tracing.in_other_call_us)
        parts[part] = max(parts[part] - cost * passes.count(passes.is_call(*kinds)), 0)
    if pass_us is None:
        return parts
    kernels = min(parts["kernels"], pass_us)
    others = sum(parts.values()) - parts["kernels"]
    if others <= 0:
        return parts | {"kernels": pass_us}
    return {part: time * (pass_us - kernels) / others for part, time in parts.items()} | {
        "kernels": kernels
    }


def lines_of_parts(ops: Sequence[Op]) -> dict[str, str]:
    """The line with the most of each part's time. For the host's code, that of the next call."""
    times: dict[str, dict[str, float]] = {part: {} for part in [*PARTS, "host"]}
    for op in ops:
        own = [("host", op.pause_us)]
        own += [(part, op.call_us) for part, (_, kinds) in PARTS.items() if op.kind in kinds]
        own += [("kernels", op.work_us)] * (op.work == Work.KERNEL)
        for part, time in own:
            times[part][op.line] = times[part].get(op.line, 0) + time
    longest = {part: max(own, key=own.__getitem__, default="") for part, own in times.items()}
    return {part: line for part, line in longest.items() if line}
