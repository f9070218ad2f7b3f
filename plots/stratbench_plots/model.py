"""What a result file holds. Times are in microseconds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from stratbench_plots.quantities import axis_value

Value = float | str

TEXT_KINDS = ("choice", "label")
"""The kinds of axis whose values are text."""

FAILURES = ("wrong_answer", "error", "crash", "hang")
"""The reasons for having no time that fail a run. Any other is a skip."""

GIVES_UP = {
    "order": "the order of the output",
    "dense_output": "dense output",
    "own_buffer": "the use of your own buffer",
    "idle_core": "a CPU core (which spins)",
    "exact_sequence": "the exact event sequence (it draws other random numbers)",
}


@dataclass(frozen=True)
class Axis:
    name: str
    help: str
    kind: str
    use: str
    unit: str
    default: Value
    least: float
    most: float
    choices: tuple[Value, ...]
    multiple: float = 1
    """A count takes only multiples of this."""
    is_additive: bool = False
    """Whether a time is a fixed cost plus a cost for each step along it."""

    @property
    def numeric(self) -> bool:
        return self.kind not in TEXT_KINDS

    @property
    def title(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit not in ("", self.name) else self.name

    @property
    def unset(self) -> Value | None:
        """An optional axis's default of 0 means "not set", which is no place on the axis."""
        return self.default if self.use == "optional" and self.default == 0 else None

    def is_mentioned_at(self, value: Value) -> bool:
        return self.use == "always" or value != self.default

    def show(self, value: Value) -> str:
        return axis_value(value, self.unit)


@dataclass(frozen=True)
class Strategy:
    name: str
    description: str
    needs: tuple[str, ...]
    architecture: int
    gives_up: tuple[str, ...]
    knob: str
    knob_help: str
    file: str
    is_rival: bool = False
    """Whether it is what an expert would use instead, such as a library's call or the CPU."""
    problem_needs: str = ""
    """What a problem must offer beyond the usual members of its pattern."""
    graph_of: str = ""
    """The variant that it was captured from, if it is a graph of one."""
    wrong_at: str | None = None
    """The label of a point at which it, or another form of it, is wrong. It then counts nowhere."""
    disagrees_everywhere: bool = False
    """Whether it disagrees with the first variant at an odd size, where rounding hides least."""
    holds_between_sizes: bool = True
    """False if it was not meant for the odd size, and so counts only where it was measured."""

    @property
    def leaves_gaps(self) -> bool:
        return "dense_output" in self.gives_up

    @property
    def on_cpu(self) -> bool:
        return self.name.startswith("cpu_")

    def can_replace(self, other: "Strategy") -> bool:
        """Whether any limits that allow `other` allow this one too."""
        return (
            set(self.gives_up) <= set(other.gives_up)
            and self.architecture <= max(other.architecture, 75)
            and (other.on_cpu or not self.on_cpu)
            and self.problem_needs in ("", other.problem_needs)
        )

    @property
    def requirements(self) -> list[str]:
        return ([f"sm_{self.architecture}"] if self.architecture > 75 else []) + list(self.needs)

    @property
    def sacrifices(self) -> list[str]:
        return [GIVES_UP.get(what, what) for what in self.gives_up]


@dataclass(frozen=True)
class Figure:
    kind: str
    x: str
    y: str
    strategy: str
    names: tuple[str, ...]


@dataclass(frozen=True)
class Study:
    name: str
    question: str
    baseline: str
    unit: str
    takes_input: bool
    axes: dict[str, Axis]
    strategies: dict[str, Strategy]
    """Simplest first."""
    figures: tuple[Figure, ...]
    sources: dict[str, str]
    topic: str = ""
    rank: int = 0
    """Its place in a report. A user's own studies have no topic, and come first."""

    @property
    def has_winners(self) -> bool:
        return bool(self.baseline)

    @property
    def is_race(self) -> bool:
        """Whether it races a user's own variants."""
        return self.unit == "job" and not self.topic

    @property
    def order(self) -> tuple[int, bool, str]:
        return self.rank, not self.has_winners, self.name

    @property
    def defaults(self) -> dict[str, Value]:
        return {name: axis.default for name, axis in self.axes.items() if axis.use != "solve_only"}

    def describe(self, values: Mapping[str, Value]) -> str:
        """Such as "sites 10,000, precision float". Optional axes at their defaults are left out."""
        shown = ((self.axes[name], value) for name, value in values.items())
        return ", ".join(
            f"{axis.name} {axis.show(value)}"
            for axis, value in shown
            if axis.is_mentioned_at(value)
        )


@dataclass
class Case:
    name: str
    strategy: str
    setting: int | None
    times: list[float] = field(default_factory=list)
    cpu_times: list[float] = field(default_factory=list)
    gpu_times: list[float] = field(default_factory=list)
    stream_times: list[float] = field(default_factory=list)
    """For a race's variant: one job on the GPU alone, and one in a stream of them."""
    counters: dict[str, float] = field(default_factory=dict)
    error: str = ""
    """For people: why the case has no time."""
    reason: str = ""
    """The same as a key, which is what code decides from."""
    is_best_setting: bool = False
    """Whether the harness picked it to stand for its strategy."""
    applies_up_to: dict[str, float] = field(default_factory=dict)
    """For a case that was skipped as too large, the most of an axis that it could take."""
    time_in_all_runs: float = 0
    cpu_clock_is_too_coarse: bool = False
    """Whether the host's CPU clock ticked too seldom during the runs to give their CPU time."""

    @property
    def failed(self) -> bool:
        return self.reason in FAILURES


@dataclass(frozen=True)
class Condition:
    """Something that may have bent the times of a point."""

    kind: str
    message: str


@dataclass
class Point:
    label: str
    values: dict[str, Value]
    units: float
    floor: float | None
    fits_l2: bool
    clock_mhz: float | None
    conditions: list[Condition]
    narrows: str
    """For a point that was added near a crossover, the axis along which that lies."""
    cases: list[Case] = field(default_factory=list)
    device_bytes: float | None = None
    flops: float | None = None
    link_bytes: float | None = None
    includes_reading_output: bool = False
    """If so, output with gaps has paid for them, and competes with the rest."""
    is_odd_size: bool = False
    """Such a point is only checked, and holds only the cases that did not pass."""


def caution(points: Iterable[Point]) -> str:
    """A few words to put after any verdict that rests on these points."""
    kinds = dict.fromkeys(each.kind for point in points for each in point.conditions)
    return f" [caution: {', '.join(kinds).replace('_', ' ')}]" if kinds else ""


@dataclass
class Result:
    """One study, measured on one machine."""

    path: Path
    context: dict[str, object]
    study: Study
    points: list[Point]
    ceilings: dict[str, float] = field(default_factory=dict)

    @property
    def has_gpu(self) -> bool:
        return self.fact("gpu") != "none"

    @property
    def machine(self) -> str:
        return self.fact("gpu") if self.has_gpu else "no GPU"

    @property
    def is_cold(self) -> bool:
        return self.context.get("cold") is True

    @property
    def cache(self) -> str:
        return "cold L2" if self.is_cold else "warm L2"

    @property
    def machine_and_cache(self) -> str:
        """Such as "NVIDIA H100, warm L2"."""
        return f"{self.machine}, {self.cache}" if self.has_gpu else self.machine

    @property
    def cases(self) -> list[Case]:
        return [case for point in self.points for case in point.cases]

    def fact(self, key: str) -> str:
        return str(self.context.get(key, ""))


@dataclass
class Run:
    """A folder of results."""

    path: Path
    results: dict[str, Result]
    label: str

    @property
    def machine(self) -> str:
        return " and ".join(dict.fromkeys(result.machine for result in self.results.values()))
