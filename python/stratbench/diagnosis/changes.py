"""Which changes fit a loop, and how much of a traced pass each could remove at the very most.

A change is offered only if the pass has what it removes. The bounds serve to leave out the
changes that cannot matter. They are no predictions.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stratbench.diagnosis.passes import Passes
from stratbench.diagnosis.spans import Spans
from stratbench.diagnosis.trace import Call, Work

LEAST_GAIN = 1.2
_WORTHWHILE = 1 - 1 / LEAST_GAIN
_WORTH_A_LINE = 0.05

RESULT_BYTES = 256
"""A download this small is taken for a result that the host decides by."""
SMALL_BYTES = 64 << 10
_DISPATCH_US = 100
"""So much of a pause before a call from Python is taken for the framework's, under a profiler."""


@dataclass(frozen=True)
class Remedy:
    does: str
    needs: str
    shown_by: str
    study: str
    removes: str
    """Changes that remove the same cost are alternatives, and the others add up."""


_LADDER = "stratbench/step_loop/ladder.cuh"
REMEDIES = {
    "queue": Remedy(
        "Queue the work, and drop the waits that fetch nothing",
        "The host uses nothing that the GPU wrote before the next wait that remains.",
        _LADDER, "launches", "round trips",
    ),
    "check_every": Remedy(
        "Read the result once in 16 passes",
        "The next pass does not need the host's decision, and passes beyond the end do no harm.",
        _LADDER, "reduce_loop", "round trips",
    ),
    "graph": Remedy(
        "Launch the kernels as a CUDA graph, of up to 16 passes between reads",
        "Every pass launches the same kernels, with no allocation between them, and whatever "
        "varies is in device memory.",
        _LADDER, "launches", "round trips",
    ),
    "while_graph": Remedy(
        "Let a graph's WHILE node run the loop",
        "A kernel can make the host's decision, and the host needs nothing until the loop ends.",
        _LADDER, "reduce_loop", "round trips",
    ),
    "pin": Remedy(
        "Copy from and to pinned memory",
        "The host's buffers are reused, so that they are pinned only once.",
        "stratbench/transfer/pinned.cuh", "transfer", "copies",
    ),
    "batch_copies": Remedy(
        "Make one copy of the small ones",
        "The pieces are all ready before the first of them is needed.",
        "stratbench/batching/packed_on_host.cuh", "batching", "copies",
    ),
    "hoist_allocation": Remedy(
        "Allocate once, before the loop",
        "The largest size is known beforehand. If not, take memory from a pool.",
        "stratbench/overheads/allocation.cuh", "overheads", "allocation",
    ),
    "overlap": Remedy(
        "Copy in other streams while the kernels run",
        "The memory is pinned, and a pass's upload does not depend on the pass before.",
        "stratbench/overlap/streams.cuh", "overlap", "copies",
    ),
}  # fmt: skip


class _Bounds:
    """A method for each remedy gives the time that it could remove, or 0 if it does not fit."""

    def __init__(self, passes: Passes) -> None:
        self._passes, self._work = passes, passes.trace.work
        self._downloads = passes.is_work(Work.DOWNLOAD)
        self._over_link = passes.is_work(Work.UPLOAD, Work.DOWNLOAD)
        self._is_small = self._work["size"] <= SMALL_BYTES
        self._own_calls = ~passes.trace.is_of_graph

    @cached_property
    def _own_code(self) -> float:
        """The host's time that stays when its calls go."""
        pauses = self._passes.between_calls
        dispatch = _DISPATCH_US * self._passes.trace.is_from_python
        return self._passes.time(
            Spans(np.minimum(pauses.starts + dispatch, pauses.ends), pauses.ends)
        )

    @cached_property
    def _allocating(self) -> float:
        return self._passes.idle_time(self._passes.spans_of_calls([Call.ALLOCATION]))

    @cached_property
    def _issuing(self) -> float:
        """What the host does besides waiting, which goes on however far ahead it runs."""
        waiting = self._passes.spans_of_calls([Call.WAIT]) | self._calls_of(self._downloads)
        return self._passes.duration - self._passes.time(waiting)

    def _calls_of(self, work: NDArray[np.bool_]) -> Spans:
        calls, rows = self._passes.trace.calls, self._passes.trace.call_of_work[work]
        return Spans.covering(calls["start"][rows], calls["end"][rows])

    def _cost_of(self, copies: NDArray[np.bool_]) -> float:
        idle = self._passes.idle_time(self._calls_of(copies))
        return idle + self._passes.time_of_work(copies)

    @cached_property
    def _only_reads_results(self) -> bool:
        results = self._downloads & (self._work["size"] <= RESULT_BYTES) & self._own_calls
        return (
            bool(results.any()) and np.array_equal(results, self._downloads) and self._has_kernels
        )

    @cached_property
    def _has_kernels(self) -> bool:
        return bool(self._passes.is_work(Work.KERNEL).any())

    def _beyond(self, *floors: float) -> float:
        return self._passes.duration - max(floors)

    def queue(self) -> float:
        passes = self._passes
        spare = passes.count(passes.is_call(Call.WAIT)) - passes.count(self._downloads)
        if spare < 0.01:
            return 0
        share = spare / (spare + passes.count(self._downloads))
        return share * self._beyond(passes.gpu_time, self._issuing)

    def check_every(self) -> float:
        if not self._only_reads_results:
            return 0
        busy = self._passes.gpu_time - self._passes.time_of_work(self._downloads)
        return self._beyond(busy, self._issuing)

    def graph(self) -> float:
        passes = self._passes
        launches = passes.count(passes.is_work(Work.KERNEL, Work.FILL) & self._own_calls)
        waits = passes.count(self._downloads) + passes.count(passes.is_call(Call.WAIT))
        if not self._has_kernels or launches < (2 if waits >= 0.5 else 1):
            return 0
        calls = passes.spans_of_calls([Call.LAUNCH, Call.OTHER])
        # The pauses between calls go only as far as they are not the program's own code.
        pauses = max(passes.idle_time(passes.between_calls) - self._own_code, 0)
        removed = passes.idle_time(calls) + pauses
        # A pass that ends in a wait still needs one launch.
        return min(removed * (1 - (waits >= 0.5) / launches), self._beyond(self._own_code))

    def while_graph(self) -> float:
        if not self._only_reads_results or not self._is_small[self._over_link].all():
            return 0
        return self._beyond(self._passes.parts["kernels"] + self._own_code + self._allocating)

    def pin(self) -> float:
        return self._cost_of(self._over_link & self._work["pageable"] & ~self._is_small)

    def batch_copies(self) -> float:
        removed = 0.0
        for way in (Work.UPLOAD, Work.DOWNLOAD):
            small = self._passes.is_work(way) & self._is_small & self._own_calls
            count = self._passes.count(small)
            # A pass of copies alone is itself one of the pieces.
            if count >= 3 or (count and not self._has_kernels):
                removed += self._cost_of(small) * (1 - self._has_kernels / count)
        return removed

    def hoist_allocation(self) -> float:
        return self._allocating

    def overlap(self) -> float:
        if self._passes.streams > 1:
            return 0
        ways = (self._passes.is_work(way) & ~self._is_small for way in (Work.UPLOAD, Work.DOWNLOAD))
        times = [*map(self._passes.time_of_work, ways), self._passes.parts["kernels"]]
        return sum(times) - max(times)


def fitting_changes(passes: Passes) -> dict[str, float]:
    """With the most that each could remove. It is empty if together they gain too little.

    The largest cost comes first. Its alternatives come simplest first, since the bounds leave out
    what a change itself costs, and so cannot say which is best.
    """
    if not passes.is_whole:
        return {}
    bounds = _Bounds(passes)
    removed: dict[str, float] = {name: getattr(bounds, name)() for name in REMEDIES}
    removed = {
        name: time for name, time in removed.items() if time >= _WORTH_A_LINE * passes.duration
    }
    by_cost: dict[str, float] = {}
    for name, time in removed.items():
        cost = REMEDIES[name].removes
        by_cost[cost] = max(by_cost.get(cost, 0), time)
    if sum(by_cost.values()) < _WORTHWHILE * passes.duration:
        return {}
    return dict(sorted(removed.items(), key=lambda each: -by_cost[REMEDIES[each[0]].removes]))


def is_worthwhile(time: float, passes: Passes) -> bool:
    return time >= _WORTHWHILE * passes.duration
