"""Finds a trace's loops: stretches in which the same work is asked of the GPU again and again.

A step is a call that gave the GPU work. Waits and allocations are no steps, so one that happens
only now and then, as in a warm-up, does not break a loop.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stratbench.diagnosis.trace import Floats, Indices, Trace, rows_in, runs_of

_Codes = NDArray[np.uint64]
_MOST_LOOPS = 6
_LEAST_STEPS = 8
_LONG_PASS = 16
"""Two passes of this many steps are no chance. A shorter pass needs three."""


@dataclass(frozen=True)
class Steps:
    call: Indices
    first_work: Indices
    end_work: Indices
    """A step's work is these rows of the trace, up to but not including the end."""
    finished: Floats
    """When the GPU had done this step, and all before it."""
    code: _Codes
    """The same for steps that do the same."""

    def only(self, wanted: NDArray[np.bool_], trace: Trace) -> "Steps":
        return _steps_at(trace, self.first_work[wanted], self.end_work[wanted])


@dataclass(frozen=True)
class Repeat:
    """A loop, which may have been entered several times."""

    steps: Steps
    period: int
    firsts: Indices
    """The step at which each entry begins."""
    counts: Indices
    """The passes of each entry."""

    @property
    def passes(self) -> int:
        return int(self.counts.sum())

    @property
    def timed_passes(self) -> Indices:
        """The first step of every pass that follows another, and so has a clear beginning."""
        later = self.counts - 1
        number = np.arange(later.sum()) - np.repeat(np.cumsum(later) - later, later) + 1
        return np.asarray(np.repeat(self.firsts, later) + number * self.period)

    @property
    def time(self) -> float:
        """Each entry's first pass counts as one like its others."""
        ends, finished = self.firsts + self.counts * self.period, self.steps.finished
        later = finished[ends - 1] - finished[self.firsts + self.period - 1]
        return float((later * self.counts / (self.counts - 1)).sum())

    def stands_for(self, outer: "Repeat") -> bool:
        """An inner loop does if it has nearly all of the outer one's steps, and of its time."""
        has_steps = self.passes * self.period >= 0.97 * outer.passes * outer.period
        return has_steps and self.time >= 0.9 * outer.time


def _mixed(first: _Codes, second: NDArray[np.integer]) -> _Codes:
    value = (first + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15) + second.astype(np.uint64)
    value = (value ^ (value >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray(value ^ (value >> np.uint64(29)))


def _steps_at(trace: Trace, first_work: Indices, end_work: Indices) -> Steps:
    work = trace.work
    code = np.zeros(len(work), np.uint64)
    for column in ("kind", "name", "device", "stream"):
        code = _mixed(code, work[column])
    # A graph's work is a step of its own kind, whichever streams and order the driver gave it.
    is_graph = end_work - first_work > 1
    bounds = np.c_[first_work, end_work].ravel()
    ends = np.maximum.reduceat(np.r_[work["end"], 0], bounds)[::2] if len(bounds) else np.empty(0)
    return Steps(
        trace.call_of_work[first_work], first_work, end_work, np.maximum.accumulate(ends),
        np.where(is_graph, np.uint64(0), code[first_work]),
    )  # fmt: skip


def _all_steps(trace: Trace) -> Steps:
    first_work = np.flatnonzero(np.diff(trace.call_of_work, prepend=-1)).astype(np.int32)
    return _steps_at(
        trace, first_work, np.r_[first_work[1:], np.int32(len(trace.work))][: len(first_work)]
    )


def _likely_periods(code: _Codes) -> list[int]:
    """The commonest distances between like windows of steps, both short and long."""
    periods: set[int] = set()
    window, width = code, 1
    while 2 * width < len(code) and width <= 512:
        if width in (1, 8, 64, 512):
            order = np.argsort(window, kind="stable")
            alike = window[order[1:]] == window[order[:-1]]
            distances, counts = np.unique(np.diff(order)[alike], return_counts=True)
            periods.update(distances[np.argsort(-counts, kind="stable")[:8]].tolist())
        window, width = _mixed(window[:-width], window[width:]), 2 * width
    return sorted(periods)


def _longest_with_period(steps: Steps, code: _Codes, period: int) -> Repeat | None:
    firsts, ends = runs_of(code[period:] == code[:-period])
    counts = (ends - firsts) // period + 1
    repeats = counts >= (2 if period >= _LONG_PASS else 3)
    firsts, counts = firsts[repeats], counts[repeats]
    # Where one entry's pattern reaches into the next, the steps belong to the next.
    counts[:-1] = np.minimum(counts[:-1], np.diff(firsts) // period)
    firsts, counts = firsts[counts >= 2], counts[counts >= 2]
    if not len(firsts):
        return None
    # Entries of one loop may begin at different steps of its pass, so a body is known by its sum.
    sums = np.r_[np.zeros(1, np.uint64), np.cumsum(code, dtype=np.uint64)]
    _, body = np.unique(sums[firsts + period] - sums[firsts], return_inverse=True)
    times = steps.finished[firsts + counts * period - 1] - steps.finished[firsts + period - 1]
    is_long = np.bincount(body, counts) * period >= _LEAST_STEPS
    chosen = body == np.argmax(np.bincount(body, times) * is_long)
    found = Repeat(steps, period, firsts[chosen], counts[chosen])
    return found if found.passes * period >= _LEAST_STEPS and found.time > 0 else None


def _with_its_waits(loop: Repeat) -> Repeat:
    """One kernel that is launched three times between waits makes a pass of three, and not one."""
    firsts, calls = loop.timed_passes, loop.steps.call
    rhythm = (calls[firsts + loop.period - 1] - calls[firsts - 1]).astype(np.uint64)

    def repeats_after(passes: int) -> bool:
        return len(rhythm) > passes and (rhythm[passes:] == rhythm[:-passes]).mean() >= 0.97

    for passes in [] if repeats_after(1) else _likely_periods(rhythm):
        is_long = loop.counts >= 4 * passes
        if repeats_after(passes) and loop.counts[is_long].sum() >= 0.9 * loop.passes:
            counts = loop.counts[is_long] // passes
            return Repeat(loop.steps, loop.period * passes, loop.firsts[is_long], counts)
    return loop


def _repeats_in(steps: Steps) -> Iterator[Repeat]:
    code = steps.code.copy()
    left = len(code)
    for _ in range(_MOST_LOOPS):
        tried = (_longest_with_period(steps, code, each) for each in _likely_periods(code))
        if not (found := list(filter(None, tried))):
            return
        longest = max(found, key=lambda each: each.time)
        loop = next(each for each in found if each.stands_for(longest))
        yield _with_its_waits(loop)
        ends = loop.firsts + loop.counts * loop.period
        taken = np.flatnonzero(rows_in(len(code), loop.firsts, ends))
        if (left := left - len(taken)) < _LEAST_STEPS:
            return
        code[taken] = _mixed(np.ones(len(taken), np.uint64), taken)


def find_loops(trace: Trace) -> tuple[list[Repeat], bool]:
    """Also whether they are one thread's, beside others that keep their own pace."""
    steps = _all_steps(trace)
    together = list(_repeats_in(steps))
    threads, counts = np.unique(trace.calls["thread"][steps.call], return_counts=True)
    if len(threads) < 2:
        return together, False
    # Threads that take turns, as a forward and a backward pass do, make one loop together.
    busiest = trace.calls["thread"][steps.call] == threads[np.argmax(counts)]
    alone = list(_repeats_in(steps.only(busiest, trace)))
    in_turn, apart = (max((each.time for each in found), default=0) for found in (together, alone))
    return (together, False) if in_turn >= 0.8 * apart else (alone, True)
