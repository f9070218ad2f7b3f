"""Plays actions on one host thread, some streams and the GPU's three engines."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from stratbench.diagnosis.prices import Prices
from stratbench.diagnosis.trace import Work
from stratbench_plots.diagnosis.model import MOST_SPANS, Span

_NEVER_NAPS_US, _ALWAYS_NAPS_US = 0.6, 1.1
"""How far ahead of a kernel's end a copy must come to find it running. Between, it varies."""


@dataclass(frozen=True)
class Action:
    """The host is busy for a time, then may queue work, and then may wait for the GPU."""

    part: str
    host_us: float
    engine: Work | None = None
    """KERNEL, UPLOAD or DOWNLOAD."""
    gpu_us: float = 0
    waits: bool = False
    stream: int = 0


@dataclass(frozen=True)
class Script:
    actions: Sequence[Action]
    passes: int


class _Machine:
    def __init__(self, prices: Prices) -> None:
        self.host = self.gpu = 0.0
        self.spans: list[Span] = []
        self._latency, self._nap = prices.latency, prices.copy_engine_nap
        self._to_copies, self._from_copies = prices.to_copy_engine, prices.from_copy_engine
        self._streams: dict[int, tuple[float, Work]] = defaultdict(lambda: (0.0, Work.KERNEL))
        self._engines: dict[Work, float] = defaultdict(float)

    def _note(self, lane: str, part: str, start: float, end: float) -> None:
        if part != "host" and len(self.spans) < MOST_SPANS:
            self.spans.append(Span(lane, part, start, end))

    def _queue(self, action: Action, engine: Work) -> None:
        free, last_engine = self._streams[action.stream]
        arrival = self.host + self._latency
        if engine != last_engine:
            if last_engine == Work.KERNEL:
                early = (free - arrival - _NEVER_NAPS_US) / (_ALWAYS_NAPS_US - _NEVER_NAPS_US)
                arrival += self._nap * min(max(early, 0), 1)
            free += self._from_copies if engine == Work.KERNEL else self._to_copies
        start = max(arrival, free, self._engines[engine])
        end = self._engines[engine] = start + action.gpu_us
        self._streams[action.stream] = (end, engine)
        self.gpu = max(self.gpu, end)
        self._note("GPU", "kernels" if engine == Work.KERNEL else "copies", start, end)

    def play(self, script: Script) -> None:
        self.spans = []
        for action in script.actions:
            start = self.host
            self.host += action.host_us
            if action.engine is not None:
                self._queue(action, action.engine)
            if action.waits:
                self.host = max(self.host, self.gpu + self._latency)
            self._note("host", action.part, start, self.host)


def pass_time(script: Script, prices: Prices) -> float:
    """Once the loop is under way. The slower of the host and the GPU sets the pace."""
    machine = _Machine(prices)
    machine.play(script)
    host, gpu = machine.host, machine.gpu
    machine.play(script)
    return max(machine.host - host, machine.gpu - gpu) / script.passes


def timeline(script: Script, prices: Prices) -> list[Span]:
    """From a GPU that has nothing to do."""
    machine = _Machine(prices)
    machine.play(script)
    return sorted(machine.spans, key=lambda each: each.start_us)
