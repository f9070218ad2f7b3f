"""What a loop's mean pass holds, and where its time goes.

A pass lasts from when the GPU finished the one before until it finished this one. The host's clock
would not do, since a host that runs ahead of the GPU seems to finish its passes early.
"""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stratbench.diagnosis.loops import Repeat
from stratbench.diagnosis.spans import Spans
from stratbench.diagnosis.trace import Call, Indices, Table, Trace, Work, rows_in

COPIES = (Work.UPLOAD, Work.DOWNLOAD, Work.DEVICE_COPY, Work.FILL)
# A moment belongs to the first of these parts that is under way.
PARTS: dict[str, tuple[tuple[Work, ...], tuple[Call, ...]]] = {
    "kernels": ((Work.KERNEL,), ()),
    "copies": (COPIES, (Call.COPY,)),
    "allocation": ((), (Call.ALLOCATION, Call.POOLED_ALLOCATION)),
    "launches": ((), (Call.LAUNCH, Call.GRAPH_LAUNCH)),
    "waits": ((), (Call.WAIT,)),
    "other_calls": ((), (Call.OTHER,)),
}


def _after_warm_up(durations: NDArray[np.float64]) -> int:
    """The first passes of a loop may load kernels, or fill a cache of allocations."""
    usual = np.median(durations[len(durations) // 2 :])
    return min(int(np.argmax(durations <= 3 * usual)), len(durations) // 2)


def _undisturbed(trace: Trace, loop: Repeat, firsts: Indices) -> Indices:
    """The passes in which our tracer did not stop to find a call's line, if there are any."""
    if not trace.functions:
        return firsts
    sited, calls = np.flatnonzero(trace.calls["site"]), loop.steps.call
    # A pass ends on the GPU, by when the host may have begun the next.
    after = np.minimum(firsts + loop.period, len(calls) - 1)
    is_calm = np.searchsorted(sited, calls[firsts - 1]) == np.searchsorted(sited, calls[after])
    return firsts[is_calm] if is_calm.any() else firsts


class Passes:
    def __init__(self, trace: Trace, loop: Repeat) -> None:
        self.trace, self.loop = trace, loop
        steps, firsts = loop.steps, loop.timed_passes
        self.first_calls_of_all = steps.call[firsts - 1] + 1
        lasts = firsts + loop.period - 1
        firsts = firsts[_after_warm_up(steps.finished[lasts] - steps.finished[firsts - 1]) :]
        firsts = _undisturbed(trace, loop, firsts)
        lasts = firsts + loop.period - 1
        self.first_calls, self.end_calls = steps.call[firsts - 1] + 1, steps.call[lasts] + 1
        self.starts, self.ends = steps.finished[firsts - 1], steps.finished[lasts]
        self.timed = len(firsts)
        self._stretches = Spans.covering(self.starts.copy(), self.ends.copy())
        self.duration = float((self.ends - self.starts).mean())

        own = rows_in(len(steps.call), firsts, lasts + 1)
        self._has_work = rows_in(len(trace.work), steps.first_work[own], steps.end_work[own])
        self._has_call = rows_in(len(trace.calls), self.first_calls, self.end_calls)

    def is_work(self, *kinds: Work) -> NDArray[np.bool_]:
        """For each row of the trace, whether it is such work of a timed pass."""
        return self._has_work & np.isin(self.trace.work["kind"], kinds)

    def is_call(self, *kinds: Call) -> NDArray[np.bool_]:
        return self._has_call & np.isin(self.trace.calls["kind"], kinds)

    def count(self, rows: NDArray[np.bool_]) -> float:
        return int(np.count_nonzero(rows)) / self.timed

    def time(self, spans: Spans) -> float:
        return spans.time_within(self._stretches.starts, self._stretches.ends) / self.timed

    def time_of_work(self, rows: NDArray[np.bool_]) -> float:
        return self.time(Spans.of(self.trace.work, rows))

    def idle_time(self, spans: Spans) -> float:
        """That part of the spans in which the GPU has nothing to do."""
        return max(self.time(spans | self._busy) - self.gpu_time, 0)

    def spans_of_calls(self, kinds: Iterable[Call]) -> Spans:
        return _spans_of_kinds(self.trace.calls, kinds)

    @cached_property
    def _busy(self) -> Spans:
        return _spans_of_kinds(self.trace.work, Work)

    @cached_property
    def gpu_time(self) -> float:
        return self.time(self._busy)

    @cached_property
    def quickest_pace(self) -> float:
        """The median pass of the loop's quickest stretch. A short loop is a single stretch."""
        stretches = np.array_split(self.ends - self.starts, min(max(self.timed // 16, 1), 20))
        return min(float(np.median(each)) for each in stretches)

    @cached_property
    def between_calls(self) -> Spans:
        calls = self.spans_of_calls(Call)
        return Spans(calls.ends[:-1], calls.starts[1:])

    @cached_property
    def parts(self) -> dict[str, float]:
        """They add up to the duration."""
        parts: dict[str, float] = {}
        covered = Spans(np.empty(0), np.empty(0))
        for name, (work, calls) in PARTS.items():
            covered = covered | _spans_of_kinds(self.trace.work, work) | self.spans_of_calls(calls)
            parts[name] = max(self.time(covered) - sum(parts.values()), 0.0)
        return parts | {"host": max(self.duration - sum(parts.values()), 0.0)}

    @cached_property
    def streams(self) -> int:
        """Not counting those that the driver chose for a graph's work."""
        plain = self._has_work & ~self.trace.is_of_graph
        return max(len(np.unique(self.trace.work["stream"][plain])), 1)

    @cached_property
    def is_whole(self) -> bool:
        """Whether the launches have their work. A few have none to do, such as empty fills."""
        has_none = np.ones(len(self.trace.calls), bool)
        has_none[self.trace.call_of_work[self._has_work]] = False
        launches = self.is_call(Call.LAUNCH)
        if self.count(self.is_call(Call.GRAPH_LAUNCH) & has_none) >= 0.1:
            return False
        return self.count(launches & has_none) <= 0.1 * self.count(launches)

    @cached_property
    def devices(self) -> int:
        return len(np.unique(self.trace.work["device"][self._has_work]))


def _spans_of_kinds(table: Table, kinds: Iterable[int]) -> Spans:
    return Spans.of(table, np.isin(table["kind"], list(kinds)))
