"""Rewrites a typical pass as it would be after some changes.

A trace does not say how much of the host's code goes with a call, nor how a decision would move to
the GPU. So each rewrite is made twice, at its best and at its worst, which gives a range.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from stratbench.diagnosis.changes import RESULT_BYTES, SMALL_BYTES
from stratbench.diagnosis.pricing import Pricing
from stratbench.diagnosis.simulation import Action, Script
from stratbench.diagnosis.trace import Call, Work
from stratbench.diagnosis.typical import Op

BATCH = 16
_MOST_PIECES = 256
_STREAMS = 3
_REPLAY_US = (1, 8)
"""What a Python framework takes to launch a graph, at best and at worst."""
_DECISION = Op(Call.LAUNCH, 0, 0, 0, work=Work.KERNEL)
_DROPS_IDLE_WAITS = {"queue", "check_every", "graph", "while_graph", "overlap"}

Ops = list[Op]


def _is_scalar(op: Op) -> bool:
    return op.crosses_link and op.size <= RESULT_BYTES


def _is_read(op: Op) -> bool:
    return _is_scalar(op) and op.work == Work.DOWNLOAD


def _is_small(op: Op) -> bool:
    return op.crosses_link and op.size <= SMALL_BYTES


def _is_large(op: Op) -> bool:
    return op.crosses_link and op.size > SMALL_BYTES


def _is_node(op: Op) -> bool:
    return op.work is not None and not op.crosses_link


def _fits_a_graph(op: Op) -> bool:
    return _is_node(op) or op.kind in (None, Call.OTHER)


def _idle_waits(ops: Sequence[Op]) -> set[int]:
    """Those with no copy to see out. One after an upload may guard the host's buffer."""
    idle, is_copying = set(), False
    for place, op in [*enumerate(ops)] * 2:
        idle.discard(place)
        if op.kind == Call.WAIT and not is_copying:
            idle.add(place)
        if op.crosses_link or op.kind == Call.WAIT:
            is_copying = op.crosses_link and "Async" in op.function
    return idle


def _from_the_last_read(ops: Sequence[Op]) -> Ops:
    """A pass is taken to begin once the host has its last result."""
    idle = _idle_waits(ops)
    stops = [i for i, op in enumerate(ops) if op.work == Work.DOWNLOAD and op.crosses_link]
    stops = stops or [i for i, op in enumerate(ops) if op.kind == Call.WAIT] or [len(ops) - 1]
    first = (stops[-1] + 1) % len(ops)
    if ops[first].kind == Call.WAIT and first not in idle:
        first += 1
    return [*ops[first:], *ops[:first]]


def _runs_of_pieces(ops: Ops) -> Iterator[tuple[bool, Ops]]:
    """Small copies in one direction with nothing but waits between them, and what lies around."""
    way: Work | None = None

    def way_of(op: Op) -> Work | None:
        nonlocal way
        if op.work is not None or op.kind == Call.ALLOCATION:
            way = op.work if _is_small(op) else None
        return way

    for key, group in groupby(ops, way_of):
        run = list(group)
        yield key is not None and sum(map(_is_small, run)) >= 3, run


def fitting(ops: Sequence[Op]) -> list[str]:
    """The changes that have something to work on."""
    copies = [op for op in ops if op.crosses_link]
    downloads = [op for op in copies if op.work == Work.DOWNLOAD]
    has_kernels = any(op.work == Work.KERNEL for op in ops)
    only_reads = has_kernels and bool(downloads) and all(map(_is_read, downloads))
    allocates = any(op.kind == Call.ALLOCATION for op in ops)
    large_ways = {op.work for op in copies if _is_large(op)}
    fits = {
        "queue": bool(_idle_waits(ops)),
        "check_every": only_reads,
        "graph": any(op.kind == Call.LAUNCH and op.work == Work.KERNEL for op in ops),
        "while_graph": only_reads and all(map(_is_scalar, copies)) and not allocates,
        "pin": any(op.pageable and _is_large(op) for op in ops),
        "batch_copies": any(
            is_run
            for is_run, _ in _runs_of_pieces(_from_the_last_read(ops) * (1 if has_kernels else 3))
        ),
        "hoist_allocation": allocates,
        "overlap": len(large_ways) + has_kernels >= 2 and bool(large_ways),
    }
    return [name for name, does_fit in fits.items() if does_fit]


@dataclass
class Rewrite:
    pricing: Pricing
    changes: frozenset[str]
    at_worst: bool
    most_passes: int
    """How many passes follow each other, and so can be taken together."""
    is_from_python: bool
    one_off_us: float = 0

    def _gone(self, op: Op) -> Op:
        own = op.most_own_us if self.at_worst else op.least_own_us
        return Op(None, own, own, own)

    def _without(self, ops: Ops, is_gone: Callable[[int, Op], bool]) -> Ops:
        return [self._gone(op) if is_gone(place, op) else op for place, op in enumerate(ops)]

    def _without_idle_waits(self, ops: Ops) -> Ops:
        idle = _idle_waits(ops)
        return self._without(ops, lambda place, _: place in idle)

    def _pinned(self, ops: Ops) -> Ops:
        def is_changed(op: Op) -> bool:
            return op.pageable and (_is_large(op) or "overlap" in self.changes)

        buffers = _STREAMS if "overlap" in self.changes else 1
        prices = self.pricing.prices
        self.one_off_us += buffers * sum(prices.pinning(op.size) for op in ops if is_changed(op))
        # A pageable download leaves its bytes in the CPU's cache. A pinned one does not.
        fetched = sum(op.size for op in ops if is_changed(op) and op.work == Work.DOWNLOAD)
        slower = self.at_worst * min(prices.packing(fetched), sum(op.pause_us for op in ops))
        pinned = (replace(op, pageable=False, work_us=0) if is_changed(op) else op for op in ops)
        return [Op(None, slower, slower, slower), *pinned]

    def _batched(self, ops: Ops) -> Ops:
        merged: Ops = []
        for is_run, run in _runs_of_pieces(ops):
            if not is_run:
                merged += run
                continue
            size = sum(op.size for op in run)
            packing = self.pricing.prices.packing(size)
            merged += [*map(self._gone, run[1:]), Op(None, packing, packing, packing)]
            merged.append(replace(run[0], function="", size=size, work_us=0, pageable=False))
            self.one_off_us += self.pricing.prices.pinning(size)
        return merged

    def _deciding_on_device(self, ops: Ops) -> Ops:
        """No scalar crosses the link. At worst, a small kernel does the host's part for each."""
        rest: Ops = []
        for op in ops:
            rest += [self._gone(op), *[_DECISION] * self.at_worst] if _is_scalar(op) else [op]
        return self._without_idle_waits(rest)

    def _last_read(self, ops: Ops) -> Ops:
        """With the wait that follows it. Its own code has been counted with the pass."""
        last = max(place for place, op in enumerate(ops) if _is_read(op))
        kept = [ops[last], *(op for op in ops[last + 1 : last + 2] if op.kind == Call.WAIT)]
        return [
            replace(
                op, pause_us=op.pause_us - self._gone(op).pause_us, most_own_us=0, least_own_us=0
            )
            for op in kept
        ]

    def _checked_seldom(self, ops: Ops) -> Ops:
        batch = self._deciding_on_device(ops) * BATCH
        if self.at_worst:
            # The code that used each result must now wait for the read, and the GPU for that code.
            first = next(op for op in batch if op.kind is not None)
            own = BATCH * self._gone(first).pause_us
            rest = replace(first, pause_us=first.pause_us - own / BATCH, most_own_us=0)
            batch = [Op(None, own, own, own), *(rest if op is first else op for op in batch)]
        return batch + self._last_read(ops)

    def _as_graph(self, ops: Ops, more_us: float = 0, times: int = 1) -> list[Action]:
        nodes = [op for op in ops if _is_node(op)]
        # The capture makes every call once more, with all the code round it.
        self.one_off_us += sum(
            op.pause_us + op.nodes * self.pricing.prices["graph_build"] for op in nodes
        )
        own = sum(self.pricing.pause(self._gone(op).pause_us).host_us for op in ops)
        host = Action("host", times * own + _REPLAY_US[self.at_worst] * self.is_from_python)
        return [host, self.pricing.graph(times * (sum(map(self.pricing.node, nodes)) + more_us))]

    def _in_graphs(self, ops: Ops) -> list[Action]:
        actions: list[Action] = []
        for fits, group in groupby(ops, _fits_a_graph):
            run = list(group)
            if fits and any(op.kind == Call.LAUNCH and op.work is not None for op in run):
                actions += self._as_graph(run)
            else:
                actions += self.pricing.as_it_is(run)
        return actions

    def _overlapped(self, ops: Ops) -> Script:
        ops = self._without(ops, lambda _, op: op.kind == Call.WAIT)
        ways = {op.work for op in ops if _is_large(op)}
        slower = self.pricing.prices.both_ways if self.at_worst and len(ways) > 1 else 1
        queued = [replace(op, function="Async", call_us=0) if op.crosses_link else op for op in ops]
        actions = [
            replace(
                each, stream=stream, gpu_us=each.gpu_us * (slower if each.part == "copies" else 1)
            )
            for stream in range(_STREAMS)
            for each in self.pricing.as_it_is(queued)
        ]
        return Script(actions, _STREAMS)

    def script(self, typical: Sequence[Op]) -> Script:
        ops, passes, changes = _from_the_last_read(typical), 1, self.changes
        if "hoist_allocation" in changes:
            self.one_off_us += sum(op.tail_us for op in ops if op.kind == Call.ALLOCATION)
            ops = self._without(ops, lambda _, op: op.kind == Call.ALLOCATION)
        if changes & {"pin", "overlap"}:
            ops = self._pinned(ops)
        if "batch_copies" in changes:
            # A pass of copies alone is itself one of the pieces.
            if not any(map(_is_node, ops)):
                passes = min(self.most_passes, _MOST_PIECES)
            ops = self._batched(ops * passes)
        if changes & _DROPS_IDLE_WAITS:
            ops = self._without_idle_waits(ops)
        if "overlap" in changes:
            return self._overlapped(ops)
        if "while_graph" in changes:
            body, passes = self._deciding_on_device(ops), self.most_passes
            loop = self._as_graph(body, self.pricing.prices.while_step, passes)
            return Script(loop + self.pricing.as_it_is(self._last_read(ops)), passes)
        if "check_every" in changes:
            ops, passes = self._checked_seldom(ops), BATCH
        if "graph" not in changes:
            return Script(self.pricing.as_it_is(ops), passes)
        if all(map(_fits_a_graph, ops)) and sum(map(_is_node, ops)) < BATCH:
            passes = min(self.most_passes, BATCH)
            ops = ops * passes
        return Script(self._in_graphs(ops), passes)
