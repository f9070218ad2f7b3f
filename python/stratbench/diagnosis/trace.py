"""One process's CUDA calls and the GPU's work for them, whichever tool recorded them.

A trace may have millions of rows, so each table is one NumPy array. Times are in microseconds.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.void]
Floats = NDArray[np.float64]
Indices = NDArray[np.signedinteger[Any]]


class Call(IntEnum):
    OTHER = 0
    LAUNCH = 1
    GRAPH_LAUNCH = 2
    COPY = 3
    WAIT = 4
    POLL = 5
    ALLOCATION = 6
    POOLED_ALLOCATION = 7


class Work(IntEnum):
    KERNEL = 0
    UPLOAD = 1
    DOWNLOAD = 2
    DEVICE_COPY = 3
    FILL = 4


CALL_ROW = np.dtype(
    [("start", "f8"), ("end", "f8"), ("kind", "i1"), ("thread", "i4"), ("correlation", "u4")]
)
WORK_ROW = np.dtype(
    [
        *(("start", "f8"), ("end", "f8"), ("kind", "i1"), ("correlation", "u4")),
        *(("device", "i2"), ("stream", "i4"), ("name", "i4")),
        *(("size", "i8"), ("pageable", "?")),
    ]
)
"""The size is a kernel's blocks, or 0 if they are not known, and the bytes of any other work."""

_CALLS_BY_WORD = (
    ("GraphLaunch", Call.GRAPH_LAUNCH),
    ("LaunchHostFunc", Call.OTHER),
    ("Launch", Call.LAUNCH),
    ("Memset", Call.LAUNCH),
    ("Memcpy", Call.COPY),
    ("Synchronize", Call.WAIT),
    ("EventQuery", Call.POLL),
    ("StreamQuery", Call.POLL),
    *((word, Call.ALLOCATION) for word in ("Malloc", "MemAlloc", "HostAlloc", "Free")),
    *((word, Call.ALLOCATION) for word in ("HostRegister", "HostUnregister")),
)


def call_kind(name: str) -> Call:
    """For a function of the runtime or the driver, with any suffix of its version."""
    if "Graph" in name and "GraphLaunch" not in name:
        return Call.OTHER
    kind = next((kind for word, kind in _CALLS_BY_WORD if word in name), Call.OTHER)
    return Call.POOLED_ALLOCATION if kind == Call.ALLOCATION and "Async" in name else kind


@dataclass(frozen=True)
class Trace:
    process: int
    calls: Table
    """In the order of their starts."""
    work: Table
    """In the order of their calls. Work whose call was not recorded comes first."""
    call_of_work: Indices
    """-1 where the call was not recorded."""
    kernel_names: dict[int, str]
    multiprocessors: int | None
    is_from_python: bool
    functions: dict[int, str] = field(default_factory=dict)
    lines: dict[int, str] = field(default_factory=dict)
    """Only our own tracer gives these. Its calls then have the columns `function` and `site`."""

    @cached_property
    def is_of_graph(self) -> NDArray[np.bool_]:
        """For each row of work that has a call, whether that launched a graph."""
        return np.asarray(self.calls["kind"][self.call_of_work] == Call.GRAPH_LAUNCH)

    @cached_property
    def duration(self) -> float:
        tables = [each for each in (self.calls, self.work) if len(each)]
        return float(max(t["end"].max() for t in tables) - min(t["start"].min() for t in tables))


def _outermost(calls: Table) -> Indices:
    """For each call, itself or the call of the runtime that made it."""
    outermost = np.arange(len(calls))
    for thread in np.unique(calls["thread"]):
        own = np.flatnonzero(calls["thread"] == thread)
        starts, ends = calls["start"][own], calls["end"][own]
        reached = np.maximum.accumulate(np.r_[-np.inf, ends[:-1]])
        is_inner = (starts < reached) & (ends <= reached)
        outermost[own] = np.maximum.accumulate(np.where(is_inner, 0, own))
    return outermost


def _merge_polls(calls: Table) -> Indices:
    """Makes one wait of three or more polls in quick succession, and returns the rows to keep."""
    keep = np.ones(len(calls), bool)
    for thread in np.unique(calls["thread"][calls["kind"] == Call.POLL]):
        own = np.flatnonzero(calls["thread"] == thread)
        polls = calls["kind"][own] == Call.POLL
        pauses = calls["start"][own[1:]] - calls["end"][own[:-1]]
        first, end = runs_of(polls[:-1] & polls[1:] & (pauses < 20))
        first, last = own[first[end - first >= 2]], own[end[end - first >= 2]]
        keep[own[polls]] = False
        keep[first] = True
        calls["kind"][first] = Call.WAIT
        calls["end"][first] = calls["end"][last]
    return np.flatnonzero(keep)


def runs_of(flags: NDArray[np.bool_]) -> tuple[Indices, Indices]:
    """Where each run of true values starts, and where the first false one after it is."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return edges[::2], edges[1::2]


def rows_in(size: int, firsts: Indices, ends: Indices) -> NDArray[np.bool_]:
    """Whether each row is in one of these ranges, which leave out their ends."""
    edges = np.bincount(firsts, minlength=size + 1)
    edges -= np.bincount(ends, minlength=size + 1)
    return np.asarray(np.cumsum(edges, out=edges)[:size] > 0)


def _owners(calls: Table, correlations: NDArray[np.uint32]) -> Indices:
    """For each of these ids, the row of its call, or -1."""
    if not len(calls):
        return np.full(len(correlations), -1)
    order = np.argsort(calls["correlation"], kind="stable")
    known = calls["correlation"][order]
    place = np.searchsorted(known, correlations).clip(max=len(calls) - 1)
    return np.where(known[place] == correlations, order[place], -1)


def _in_order(table: Table, order: Indices) -> Table:
    """A column at a time, so that a large table is never held twice."""
    if len(order) == len(table) and (order[1:] > order[:-1]).all():
        return table
    for column in table.dtype.names or ():
        table[column][: len(order)] = table[column][order]
    return table[: len(order)]


def assemble(calls: Table, work: Table) -> tuple[Table, Table, Indices]:
    """Puts a tool's rows in order, in place, and joins the work to its calls."""
    # CUPTI gives work that it could not time a start and an end of zero.
    work = _in_order(work, np.flatnonzero((work["end"] >= work["start"]) & (work["end"] != 0)))
    calls = _in_order(calls, np.flatnonzero(calls["end"] >= calls["start"]))
    calls = _in_order(calls, np.lexsort((-calls["end"], calls["start"])))
    owner = _owners(calls, work["correlation"])
    has_owner = np.flatnonzero(owner >= 0)
    outermost = _outermost(calls)
    owner[has_owner] = outermost[owner[has_owner]]

    kept = np.flatnonzero(outermost == np.arange(len(calls)))
    calls = _in_order(calls, kept)
    stays = _merge_polls(calls)
    calls, kept = _in_order(calls, stays), kept[stays]
    owner = np.where(np.isin(owner, kept), np.searchsorted(kept, owner), -1)
    order = np.lexsort((work["start"], owner))
    return calls, _in_order(work, order), owner[order].astype(np.int32)
