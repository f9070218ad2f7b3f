"""What the host and the GPU do for each call, with the tracer or without it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stratbench.diagnosis.changes import SMALL_BYTES
from stratbench.diagnosis.prices import Prices, Tracing
from stratbench.diagnosis.simulation import Action
from stratbench.diagnosis.trace import Call, Work
from stratbench.diagnosis.typical import Op

_FULL_QUEUE = 4
"""A launch that takes this many times the price was waiting for room in the queue."""


def holds_the_host(op: Op) -> bool:
    """Whether the call returns only when the GPU has done all that came before it."""
    if op.crosses_link:
        # The driver takes a small pageable upload into a buffer of its own, and returns.
        if op.pageable:
            return op.work == Work.DOWNLOAD or op.size > SMALL_BYTES
        return "Async" not in op.function
    return op.kind == Call.WAIT or (op.kind == Call.ALLOCATION and "Free" in op.function)


@dataclass(frozen=True)
class Pricing:
    tracing: Tracing
    is_traced: bool = False

    @property
    def prices(self) -> Prices:
        return self.tracing.traced if self.is_traced else self.tracing.plain

    def _less(self, time: float, overhead: float) -> float:
        return time if self.is_traced else max(time - overhead, 0)

    def pause(self, time: float) -> Action:
        return Action("host", self._less(time, self.tracing.pause_us))

    def _issuing(self, op: Op) -> float:
        if op.call_us == 0:
            return self.prices["queued_launch"]
        usual = self.tracing.traced["queued_launch"]
        if op.crosses_link and op.pageable:
            usual = max(usual, self.tracing.traced.copy(Work.UPLOAD, op.size, pageable=True))
        time = op.call_us if op.call_us <= _FULL_QUEUE * usual else usual
        return self._less(time, self.tracing.in_launch_us)

    def _beyond_empty(self, op: Op) -> float:
        return max(op.work_us - op.nodes * self.tracing.empty_kernel_us, 0)

    def node(self, op: Op) -> float:
        """The GPU's time for the call's work in a graph."""
        is_kernel = op.work == Work.KERNEL or op.kind == Call.GRAPH_LAUNCH
        each = self.prices["graph_node"] if is_kernel else self.prices.fill_node
        return self._beyond_empty(op) + op.nodes * each

    def graph(self, nodes_us: float) -> Action:
        gpu = nodes_us + self.prices.graph_step
        return Action("launches", self.prices["queued_graph"], Work.KERNEL, gpu)

    def copy_time(self, op: Op) -> float:
        """A copy that a change has made or altered has no traced time."""
        assert op.work is not None
        if op.size <= SMALL_BYTES or op.work_us == 0:
            return self.prices.copy(op.work, op.size, op.pageable)
        if not op.pageable:
            return op.work_us
        # The driver's own copying of pageable memory shows only in the length of the call.
        traced = self.tracing.traced
        return max(op.tail_us - 2 * traced.latency - traced["idle_wait"], op.work_us)

    def call(self, op: Op) -> Action:
        idle_wait, holds = self.prices["idle_wait"], holds_the_host(op)
        if op.crosses_link:
            host = idle_wait if holds else self._issuing(op)
            return Action("copies", host, op.work, self.copy_time(op), holds)
        if op.kind == Call.GRAPH_LAUNCH:
            if self.is_traced:
                return Action(
                    "launches", op.call_us, Work.KERNEL, op.span_us + self.prices.graph_step
                )
            return self.graph(min(self.node(op), op.span_us))
        if op.work is not None:
            gpu = self.node(op) + self.prices.stream_step - self.prices["graph_node"]
            part = "copies" if op.kind == Call.COPY else "launches"
            return Action(part, self._issuing(op), Work.KERNEL, gpu)
        if op.kind == Call.WAIT:
            return Action("waits", idle_wait, waits=True)
        time = self._less(op.call_us, self.tracing.in_other_call_us)
        return Action("allocation" if op.kind == Call.ALLOCATION else "other_calls", time)

    def actions(self, op: Op) -> Iterator[Action]:
        yield self.pause(op.pause_us)
        if op.kind == Call.ALLOCATION and holds_the_host(op):
            yield Action("allocation", 0, waits=True)
            yield Action("allocation", self._less(op.tail_us, self.tracing.in_other_call_us))
        elif op.kind is not None:
            yield self.call(op)

    def as_it_is(self, ops: Sequence[Op]) -> list[Action]:
        return [action for op in ops for action in self.actions(op)]
