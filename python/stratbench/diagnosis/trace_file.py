"""Our own trace: a zip file of each process's rows as the tracer wrote them, and an index."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from stratbench.diagnosis.prices import Prices, Tracing
from stratbench.diagnosis.recording import Process, Recording, calls_in, trace_of, work_in
from stratbench.diagnosis.trace import Table, Trace, assemble
from stratbench_plots.errors import BadInputError

VERSION = 1
_INDEX = "index.json"
_MOST_BYTES = 2**29


@dataclass(frozen=True)
class Run:
    """What is known of the program as a whole."""

    duration_us: float
    prices: Tracing | None
    why_no_prices: str = ""
    sharing: Sequence[int] = ()
    """The processes that used a GPU while another of them did."""


@dataclass(frozen=True)
class OwnTrace:
    trace: Trace
    shares_gpu: bool
    second_run: Table | None
    """The same calls, from a run with no records of the GPU."""


def is_own_trace(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == b"stratbench trace"
    except zipfile.BadZipFile:
        return False


def write_trace(
    path: Path, run: Run, recordings: Sequence[Recording], again: Sequence[Recording] = ()
) -> None:
    index = {"stratbench_trace": VERSION, "run": asdict(run)}
    index["processes"] = [asdict(each.process()) for each in recordings]
    draft = path.with_name(f".{path.name}.part")
    try:
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.comment = b"stratbench trace"
            archive.writestr(_INDEX, json.dumps(index))
            for number, recording in enumerate(recordings):
                for name in ("calls", "work"):
                    archive.writestr(f"{number}/{name}", recording.file(name))
                if again:
                    archive.writestr(f"{number}/calls_again", again[number].file("calls"))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _by_number(names: dict[str, Any]) -> dict[int, str]:
    return {int(number): str(name) for number, name in names.items()}


def _prices_in(stored: dict[str, Any]) -> Tracing:
    plain, traced = (
        Prices({name: float(price) for name, price in stored[how]["rows"].items()})
        for how in ("plain", "traced")
    )
    return Tracing(plain, traced, float(stored["empty_kernel_us"]), float(stored["pause_us"]))


class TraceFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        index = json.loads(self._member(_INDEX))
        if (version := index["stratbench_trace"]) != VERSION:
            raise BadInputError(f"{path}: is a trace of version {version}; update stratbench")
        run = index["run"]
        self.run = Run(
            float(run["duration_us"]), run["prices"] and _prices_in(run["prices"]),
            str(run["why_no_prices"]), [int(each) for each in run["sharing"]],
        )  # fmt: skip
        self._processes = [
            Process(
                int(each["id"]), bool(each["is_python"]),
                *(_by_number(each[names]) for names in ("functions", "kernels", "lines")),
            )
            for each in index["processes"]
        ]  # fmt: skip

    def _member(self, name: str) -> bytes:
        try:
            with zipfile.ZipFile(self._path) as archive:
                if name not in archive.namelist():
                    return b""
                if archive.getinfo(name).file_size > _MOST_BYTES:
                    raise BadInputError(f"{self._path}: has more rows than the tracer writes")
                return archive.read(name)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise BadInputError(f"{self._path}: is not a whole trace: {error}") from None

    def traces(self) -> Iterator[OwnTrace]:
        """One process at a time."""
        prices = self.run.prices
        multiprocessors = int(prices.plain["multiprocessors"]) if prices else None
        for number, process in enumerate(self._processes):
            calls = calls_in(self._member(f"{number}/calls"), process)
            work = work_in(self._member(f"{number}/work"))
            trace = trace_of(process, calls, work, multiprocessors)
            again = calls_in(self._member(f"{number}/calls_again"), process)
            again = assemble(again, work[:0])[0]
            is_same = len(again) and np.array_equal(again["function"], trace.calls["function"])
            yield OwnTrace(trace, process.id in self.run.sharing, again if is_same else None)
