"""A diagnosis, field for field as its JSON has it. Counts and times are those of a mean pass."""

from dataclasses import dataclass

SCHEMA = 1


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
    """The part of the traced pass that it works on."""
    low_us: float | None
    high_us: float | None
    one_off_us: float | None
    needs: str
    shown_by: str
    study: str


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
    share: float
    parts_us: dict[str, float]
    counts: dict[str, float]
    heaviest: list[Activity]
    is_whole: bool
    declined: str | None
    changes: list[Change]
    thin_kernels: list[ThinKernel]
    timeline: list[Span]


@dataclass(frozen=True)
class Diagnosis:
    recorded_by: str
    traced_us: dict[int, float]
    """For each process, from its first call to its last."""
    loops: list[Loop]
