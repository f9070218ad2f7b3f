"""What each mechanism costs on one machine, from the rows that bench/prices measures."""

from dataclasses import dataclass

import numpy as np

from stratbench.diagnosis.trace import Work

_MIB = 2**20
_SMALLEST_COPY = 4


@dataclass(frozen=True)
class Prices:
    """In microseconds. They were measured either with a tracer or with none."""

    rows: dict[str, float]

    def __getitem__(self, row: str) -> float:
        return self.rows[row]

    def _beyond(self, row: str, other: str) -> float:
        return max(self[row] - self[other], 0)

    @property
    def stream_step(self) -> float:
        """The GPU's time for an empty kernel behind others in a stream."""
        return self["graph_node"] + self._beyond("long_in_stream", "long_in_graph")

    @property
    def latency(self) -> float:
        """From a call to the GPU's start, and again from its end to the end of a wait."""
        return max(self._beyond("launch_and_wait", "queued_launch") - self.stream_step, 0) / 2

    @property
    def graph_step(self) -> float:
        """What a graph takes on the GPU besides its nodes."""
        return self._beyond("long_as_graph", "long_in_graph")

    @property
    def fill_node(self) -> float:
        return self._beyond("long_and_fill_in_graph", "long_in_graph")

    @property
    def while_step(self) -> float:
        return self._beyond("while_pass", "graph_node")

    def copy(self, way: Work, size: float, pageable: bool = False) -> float:
        """The GPU's part of a copy over the link."""
        prefix = f"{'pageable' if pageable else 'pinned'} {way.name.lower()} "
        known = {int(k.removeprefix(prefix)): v for k, v in self.rows.items() if prefix in k}
        sizes = sorted(known)
        whole = np.interp(size, sizes, [known[each] for each in sizes]) * max(size / sizes[-1], 1)
        # A pageable download has ended before the wait that was timed with it.
        calls = self["idle_wait"] * (2 if pageable and way == Work.DOWNLOAD else 1)
        return max(float(whole) - calls - 2 * self.latency, 0)

    @property
    def to_copy_engine(self) -> float:
        """The pause between a kernel and a copy that follows it in a stream."""
        read = self.copy(Work.DOWNLOAD, _SMALLEST_COPY, pageable=True)
        return max(self._beyond("launch_and_read", "launch_and_wait") - read, 0)

    @property
    def copy_engine_nap(self) -> float:
        """A copy engine that finds a kernel still running looks again only after this long."""
        read = self.copy(Work.DOWNLOAD, _SMALLEST_COPY, pageable=True)
        calls = self["queued_launch"] + self["idle_wait"]
        return max(self["short_and_read"] - calls - read - 2 * self.latency, 0)

    @property
    def from_copy_engine(self) -> float:
        there_and_back = self._beyond("long_and_copy_in_stream", "long_in_stream")
        copy = self.copy(Work.DOWNLOAD, _SMALLEST_COPY)
        return max(there_and_back - copy - self.to_copy_engine, 0)

    @property
    def both_ways(self) -> float:
        """How much slower a copy is while another goes the other way."""
        alone = max(self.copy(way, 4 * _MIB) for way in (Work.UPLOAD, Work.DOWNLOAD))
        return max(self["both_ways_4_mib"] / alone, 1)

    def pinning(self, size: float) -> float:
        """Even a small buffer takes a good part of what 4 MiB do."""
        return self["pin_4_mib"] * max(size / (4 * _MIB), 0.25)

    def packing(self, size: float) -> float:
        return self["pack_1_mib"] * size / _MIB


@dataclass(frozen=True)
class Tracing:
    """The prices as they are, and as they were under the tracer that took the host's times."""

    plain: Prices
    traced: Prices
    empty_kernel_us: float
    """As a trace shows one."""
    pause_us: float
    """What the tracer puts between two calls."""

    def _within_call(self, row: str) -> float:
        return max(self.traced[row] - self.plain[row] - self.pause_us, 0)

    @property
    def in_launch_us(self) -> float:
        """What the tracer adds to a call that gives the GPU work."""
        return self._within_call("queued_launch")

    @property
    def in_other_call_us(self) -> float:
        return self._within_call("idle_wait")
