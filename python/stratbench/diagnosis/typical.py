"""A loop's typical pass, as a list of calls that can be rewritten and simulated."""

from dataclasses import dataclass, replace

import numpy as np

from stratbench.diagnosis.passes import Passes
from stratbench.diagnosis.trace import Call, Floats, Indices, Table, Work

_MOST_CALLS = 300_000
_DISPATCH_US = {False: (0, 10), True: (25, 300)}
"""How much of the pause before a call surely goes when the call goes, and how much might. A
library takes a few microseconds to make a call, and a Python framework takes tens."""


@dataclass(frozen=True)
class Op:
    """A call, with its times as they were traced."""

    kind: Call | None
    """None once a change has removed the call."""
    pause_us: float
    """The host's code before it."""
    most_own_us: float
    least_own_us: float
    """The part of that which stays if the call goes."""
    call_us: float = 0
    tail_us: float = 0
    """The part of the call that comes after the GPU has done all earlier work."""
    function: str = ""
    line: str = ""
    work: Work | None = None
    work_us: float = 0
    span_us: float = 0
    """From the start of its work to the end, with the pauses between a graph's nodes."""
    nodes: int = 1
    size: float = 0
    pageable: bool = False

    @property
    def crosses_link(self) -> bool:
        return self.kind == Call.COPY and self.work in (Work.UPLOAD, Work.DOWNLOAD)


@dataclass(frozen=True)
class Typical:
    ops: list[Op]
    share: float
    """Of the passes, those that make these calls."""
    traced_us: float
    """The mean of all passes."""


def _commonest(calls: Table, firsts: Indices, ends: Indices) -> tuple[Indices, float]:
    """The rows of the passes that make the same calls as most do, and their share of all."""
    length = int(np.bincount(ends - firsts).argmax())
    alike = firsts[ends - firsts == length]
    share = len(alike) / len(firsts)
    if len(alike) * length > _MOST_CALLS:
        alike = np.random.default_rng(0).choice(alike, max(_MOST_CALLS // length, 1), replace=False)
    rows = alike[:, None] + np.arange(length)
    weights = np.random.default_rng(0).integers(2**31, size=length)
    _, pattern = np.unique(calls["function"][rows] @ weights, return_inverse=True)
    is_common = pattern == np.bincount(pattern).argmax()
    return rows[is_common], share * float(is_common.mean())


def _lines(passes: Passes, functions: Indices) -> list[str]:
    """From the passes in which the tracer took sites, which are not the timed ones."""
    calls = passes.trace.calls
    sited = np.flatnonzero(calls["site"])
    firsts = passes.first_calls_of_all
    number = np.searchsorted(firsts, sited, "right") - 1
    lines = [""] * len(functions)
    for row, place in zip(sited[number >= 0], (sited - firsts[number])[number >= 0], strict=True):
        if place < len(lines) and calls["function"][row] == functions[place]:
            lines[place] = passes.trace.lines.get(int(calls["site"][row])) or lines[place]
    return lines


def _with_work(op: Op, passes: Passes, rows: Indices) -> Op:
    """`rows` are one call in each pass."""
    work, owners = passes.trace.work, passes.trace.call_of_work
    # With another type of integer, each search would first convert all of the owners.
    rows = rows.astype(owners.dtype)
    firsts, ends = np.searchsorted(owners, rows), np.searchsorted(owners, rows, "right")
    nodes = int(np.median(ends - firsts))
    if nodes == 0:
        return op if op.kind in (Call.WAIT, Call.ALLOCATION) else replace(op, kind=Call.OTHER)
    own = work[firsts[ends - firsts >= nodes][: _MOST_CALLS // nodes + 1, None] + np.arange(nodes)]
    # A graph's branches may run side by side.
    span = own["end"].max(axis=1) - own["start"].min(axis=1)
    busy = np.minimum((own["end"] - own["start"]).sum(axis=1), span)
    return replace(
        op, work=Work(own["kind"][0, 0]), work_us=float(busy.mean()), nodes=nodes,
        span_us=float(span.mean()),
        size=float(own["size"].sum(axis=1).mean()), pageable=bool(own["pageable"].mean() > 0.5),
    )  # fmt: skip


def _tails(passes: Passes, rows: Indices) -> Floats:
    calls, steps = passes.trace.calls, passes.loop.steps
    earlier = steps.finished[np.searchsorted(steps.call, rows.astype(np.int32)) - 1]
    tails = calls["end"][rows] - np.maximum(calls["start"][rows], earlier)
    return np.asarray(tails.clip(0).mean(axis=0))


def typical_pass(passes: Passes, second_run: Table | None) -> Typical:
    """The host's times come from the second run, if there was one."""
    trace = passes.trace
    rows, share = _commonest(trace.calls, passes.first_calls, passes.end_calls)
    host = trace.calls if second_run is None else second_run
    pauses = (host["start"][rows] - host["end"][rows - 1]).clip(0)
    surely, perhaps = _DISPATCH_US[trace.is_from_python]
    times = np.c_[
        pauses.mean(axis=0), (pauses - surely).clip(0).mean(axis=0),
        (pauses - perhaps).clip(0).mean(axis=0),
        np.median(host["end"][rows] - host["start"][rows], axis=0), _tails(passes, rows),
    ].tolist()  # fmt: skip
    calls = trace.calls[rows[0]]
    ops: list[Op] = []
    for place, line in enumerate(_lines(passes, calls["function"])):
        function = trace.functions.get(int(calls["function"][place]), "")
        op = replace(Op(Call(calls["kind"][place]), *times[place]), function=function, line=line)
        op = _with_work(op, passes, rows[:, place])
        # In a run of like copies, the tracer has taken the site of only a few.
        if (
            ops
            and not line
            and op.crosses_link
            and (op.function, op.size) == (ops[-1].function, ops[-1].size)
        ):
            op = replace(op, line=ops[-1].line)
        ops.append(op)
    by_host = host["start"][passes.end_calls - 1] - host["start"][passes.first_calls - 1]
    # A host that runs ahead of the GPU seems to finish its passes early.
    traced = max(float(by_host.mean()), passes.gpu_time)
    return Typical(ops, share, passes.duration if second_run is None else traced)
