"""Reads what the tracer of bench/trace left of one process."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path, PurePath

import numpy as np

from stratbench.diagnosis.lines import lines_of
from stratbench.diagnosis.trace import CALL_ROW, WORK_ROW, Call, Table, Trace, assemble, call_kind

_TIMES = [("start", "<u8"), ("end", "<u8")]
RAW_CALL = np.dtype(
    [*_TIMES, *((name, "<u4") for name in ("function", "thread", "correlation", "site"))]
)
RAW_WORK = np.dtype(
    [
        *(*_TIMES, ("size", "<u8"), ("correlation", "<u4"), ("stream", "<u4"), ("name", "<u4")),
        *(("device", "<u2"), ("kind", "u1"), ("pageable", "?")),
    ]
)
_OWN_CALL_ROW = np.dtype([*CALL_ROW.descr, ("function", "u2"), ("site", "u4")])


@dataclass(frozen=True)
class Process:
    """All but the rows."""

    id: int
    is_python: bool
    functions: dict[int, str]
    kernels: dict[int, str]
    lines: dict[int, str]


class Recording:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._notes: dict[str, dict[int, str]] = defaultdict(dict)
        # The last line is empty, or else the process died while it was written.
        for line in self.file("notes").decode(errors="replace").split("\n")[:-1]:
            topic, number, text = line.split("\t", 2)
            self._notes[topic][int(number)] = text

    @staticmethod
    def all_in(folder: Path) -> list["Recording"]:
        found = (Recording(path.parent) for path in folder.glob("*/notes"))
        return sorted((each for each in found if each._notes["process"]), key=lambda r: r.id)

    def file(self, name: str) -> bytes:
        path = self.folder / name
        return path.read_bytes() if path.exists() else b""

    def has(self, name: str) -> bool:
        return (self.folder / name).exists()

    @property
    def id(self) -> int:
        return min(self._notes["process"])

    @property
    def fault(self) -> str:
        """The name of the error with which CUPTI refused to trace, if it did."""
        return "".join(self._notes["fault"].values())

    @property
    def cut_at_us(self) -> float | None:
        """When the tracing ended, if the process ran on."""
        return next((time / 1e3 for time in self._notes["cut"]), None)

    def _end_of_work(self, is_last: bool) -> Table:
        """Its first or its last row, or none."""
        path = self.folder / "work"
        row = max(path.stat().st_size // RAW_WORK.itemsize - 1, 0) * is_last
        return np.fromfile(path, RAW_WORK, 1, offset=row * RAW_WORK.itemsize)

    @property
    def gpu(self) -> str:
        """The GPU of its last work, as CUDA_VISIBLE_DEVICES would name it."""
        device = int(self._end_of_work(True)["device"].sum())
        visible = self._notes["visible"].get(0, "").split(",")
        return (visible[device].strip() if device < len(visible) else "") or str(device)

    def shares_gpu_with(self, other: "Recording") -> bool:
        def starts_before_end_of(one: Recording, two: Recording) -> bool:
            return bool(
                one._end_of_work(False)["start"].sum() < two._end_of_work(True)["end"].sum()
            )

        at_once = starts_before_end_of(self, other) and starts_before_end_of(other, self)
        return other is not self and at_once and self.gpu == other.gpu

    def process(self, with_lines: bool = True) -> Process:
        lines = self._notes["line"] | lines_of(self._notes["frames"]) if with_lines else {}
        # A script's path is among the program's arguments, so only its name is kept.
        names = {site: PurePath(line).name for site, line in lines.items() if line}
        is_python = 1 in self._notes["python"]
        return Process(self.id, is_python, self._notes["function"], self._notes["kernel"], names)

    def trace(self) -> Trace:
        process = self.process(with_lines=False)
        return trace_of(process, calls_in(self.file("calls"), process), work_in(self.file("work")))


def _table(raw: bytes, stored: np.dtype[np.void], wanted: np.dtype[np.void]) -> Table:
    rows = np.frombuffer(raw, stored, len(raw) // stored.itemsize)
    table = np.zeros(len(rows), wanted)
    for column in stored.names or ():
        table[column] = rows[column] / 1e3 if column in dict(_TIMES) else rows[column]
    return table


def calls_in(raw: bytes, process: Process) -> Table:
    calls = _table(raw, RAW_CALL, _OWN_CALL_ROW)
    kinds, captures = np.zeros(2**16, np.int8), np.zeros(2**16, np.int8)
    for number, name in process.functions.items():
        kinds[number] = call_kind(name)
        captures[number] = ("BeginCapture" in name) - ("EndCapture" in name)
    # A launch that is captured into a graph gives the GPU nothing to do.
    is_captured = np.cumsum(captures[calls["function"]], dtype=np.int32) > 0
    calls["kind"] = np.where(is_captured, np.int8(Call.OTHER), kinds[calls["function"]])
    return calls


def work_in(raw: bytes) -> Table:
    return _table(raw, RAW_WORK, WORK_ROW)


def trace_of(
    process: Process, calls: Table, work: Table, multiprocessors: int | None = None
) -> Trace:
    return Trace(
        process.id, *assemble(calls, work), process.kernels, multiprocessors, process.is_python,
        process.functions, process.lines,
    )  # fmt: skip
