"""A diagnosis, field for field as its JSON has it. Counts and times are those of a mean pass."""

from dataclasses import dataclass, field

SCHEMA = 1
MOST_SPANS = 2000
OWN_TRACER = "stratbench"


@dataclass(frozen=True)
class Activity:
    """One kernel, or all copies in one direction."""

    name: str
    count: float
    time_us: float
    bytes: float | None


@dataclass(frozen=True)
class Change:
    name: str
    does: str
    addresses_us: float
    """The part of the pass that it works on."""
    needs: str
    shown_by: list[str]
    studies: list[str]
    low_us: float | None = None
    high_us: float | None = None
    one_off_us: float | None = None
    program_gain: tuple[float, float] | None = None
    """The least and the most for the whole run, with the one-off cost paid."""


@dataclass(frozen=True)
class ThinKernel:
    """One that has too few blocks to fill the GPU."""

    name: str
    blocks: int
    time_us: float


@dataclass(frozen=True)
class Span:
    lane: str
    part: str
    start_us: float
    end_us: float


@dataclass(frozen=True)
class Loop:
    process: int
    passes: int
    pass_us: float
    parts_us: dict[str, float]
    counts: dict[str, float]
    heaviest: list[Activity]
    is_whole: bool
    declined: str | None
    changes: list[Change]
    thin_kernels: list[ThinKernel]
    timeline: list[Span]
    share: float = 0
    lines: dict[str, str] = field(default_factory=dict)
    """For a part, the FILE:LINE that has most of it."""
    timeline_after: list[Span] = field(default_factory=list)
    passes_after: int = 0
    """So many passes after the best change, which may work on several at a time."""

    @property
    def time_us(self) -> float:
        return self.passes * self.pass_us


@dataclass(frozen=True)
class Diagnosis:
    recorded_by: str
    traced_us: dict[int, float]
    """For each process, the run. In another profiler's file, from its first call to its last."""
    loops: list[Loop]
