"""Reads the SQLite export of Nsight Systems. Its times are nanoseconds."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stratbench.diagnosis.trace import CALL_ROW, WORK_ROW, Table, Trace, Work, assemble, call_kind
from stratbench_plots.errors import BadInputError

_TABLE = "CUPTI_ACTIVITY_KIND_"
# Above its lowest 24 bits, which are the thread, an id holds the process and then its machine.
_THREAD_BITS = 24
_MASK = 2**_THREAD_BITS - 1
_ID_MASK = 2**32 - 1
_WAY = (
    f"CASE WHEN copyKind IN (1, 3) THEN {Work.UPLOAD:d} "
    f"WHEN copyKind IN (2, 4) THEN {Work.DOWNLOAD:d} ELSE {Work.DEVICE_COPY:d} END"
)
_WHOLE_GRAPH = -1
# For each table: the kind of its work, its name, its size, and whether its memory is pageable.
_WORK_COLUMNS = {
    "KERNEL": (f"{Work.KERNEL:d}", "demangledName, gridX * gridY * gridZ, 0"),
    "GRAPH_TRACE": (f"{Work.KERNEL:d}", f"{_WHOLE_GRAPH}, 0, 0"),
    "MEMCPY": (_WAY, "0, bytes, IFNULL(srcKind = 0 OR dstKind = 0, 0)"),
    "MEMSET": (f"{Work.FILL:d}", "0, bytes, 0"),
}
_PYTHON_KERNEL = re.compile(r"\b(at::|triton_|cupy_)")


class _Export:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._rows = database.execute
        self._tables = {name for (name,) in self._rows("SELECT name FROM sqlite_master")}
        # An export has only the tables that it has rows for.
        self._work_tables = [name for name in _WORK_COLUMNS if _TABLE + name in self._tables]

    @property
    def is_from_nsys(self) -> bool:
        return "StringIds" in self._tables

    def traces(self) -> Iterator[Trace]:
        if _TABLE + "RUNTIME" not in self._tables:
            return
        processes = {
            process
            for name in self._work_tables
            for (process,) in self._rows(f"SELECT DISTINCT globalPid FROM {_TABLE}{name}")
        }
        for process in sorted(processes - {None}):
            calls, work, call_of_work = assemble(self._calls(process), self._work(process))
            names = self._strings(work["name"][work["kind"] == Work.KERNEL])
            is_from_python = any(map(_PYTHON_KERNEL.search, names.values()))
            yield Trace(
                process >> _THREAD_BITS & _MASK, calls, work, call_of_work,
                names | {_WHOLE_GRAPH: "a graph"}, self._multiprocessors(), is_from_python,
            )  # fmt: skip

    def _strings(self, ids: NDArray[np.int64]) -> dict[int, str]:
        query = "SELECT id, value FROM StringIds WHERE id = ?"
        found = (row for each in np.unique(ids).tolist() for row in self._rows(query, (each,)))
        return {number: str(text) for number, text in found}

    @cached_property
    def _kind_of_call(self) -> str:
        """As SQL. Finding the names reads every call, so that is done once for all processes."""
        named = self._rows(
            "SELECT id, value FROM StringIds "
            f"WHERE id IN (SELECT DISTINCT nameId FROM {_TABLE}RUNTIME)"
        )
        cases = "".join(f" WHEN {number:d} THEN {call_kind(str(name)):d}" for number, name in named)
        return f"CASE nameId WHEN NULL THEN 0{cases} ELSE 0 END"

    def _calls(self, process: int) -> Table:
        rows = self._rows(
            f"SELECT start / 1e3, end / 1e3, {self._kind_of_call}, "
            f"globalTid & {_MASK}, IFNULL(correlationId, -1) & {_ID_MASK} "
            f"FROM {_TABLE}RUNTIME WHERE globalTid >> {_THREAD_BITS} = ?",
            (process >> _THREAD_BITS,),
        )
        return np.fromiter(rows, CALL_ROW)

    def _work(self, process: int) -> Table:
        queries = []
        for name in self._work_tables:
            kind, rest = _WORK_COLUMNS[name]
            queries.append(
                f"SELECT start / 1e3, end / 1e3, {kind}, IFNULL(correlationId, -2) & {_ID_MASK}, "
                f"deviceId, streamId, {rest} FROM {_TABLE}{name} WHERE globalPid = :process"
            )
        return np.fromiter(self._rows(" UNION ALL ".join(queries), {"process": process}), WORK_ROW)

    def _multiprocessors(self) -> int | None:
        if "TARGET_INFO_GPU" not in self._tables:
            return None
        (count,) = self._rows("SELECT MIN(smCount) FROM TARGET_INFO_GPU").fetchone()
        return int(count) if count else None


def read_nsys(path: Path) -> Iterator[Trace]:
    """One process at a time, since correlation ids repeat between them."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as opened:
            opened.text_factory = lambda raw: raw.decode(errors="replace")
            export = _Export(opened)
            if not export.is_from_nsys:
                raise BadInputError(f"{path}: is a database, but no export of Nsight Systems")
            yield from export.traces()
    except (sqlite3.Error, TypeError, ValueError, OverflowError) as error:
        raise BadInputError(f"{path}: is not a whole export of Nsight Systems: {error}") from None
