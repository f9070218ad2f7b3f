"""Reads the Chrome trace that PyTorch's profiler writes. Its times are microseconds."""

import gzip
import json
import math
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from stratbench.diagnosis.trace import CALL_ROW, WORK_ROW, Trace, Work, assemble, call_kind
from stratbench_plots.errors import BadInputError

MOST_BYTES = 2**30

# Each second name is that of PyTorch 1.
_CALLS = ("cuda_runtime", "runtime", "cuda_driver")
_COPIES = ("gpu_memcpy", "memcpy")
_FILLS = ("gpu_memset", "memset")


class _Events:
    """Takes each event as it is parsed, since dictionaries take many times the file."""

    def __init__(self) -> None:
        self.calls: list[tuple[object, ...]] = []
        self.work: list[tuple[object, ...]] = []
        self.kernels: dict[str, int] = {}
        self.threads: dict[str, int] = {}
        self.processes: set[int] = set()

    def take(self, event: dict[str, Any]) -> dict[str, Any] | None:
        if "ph" not in event:
            return event
        category = str(event.get("cat")).lower()
        if event["ph"] != "X" or category not in (*_CALLS, "kernel", *_COPIES, *_FILLS):
            return None
        name, details, start = str(event["name"]), event["args"], float(event["ts"])
        end = start + float(event["dur"])
        if not (abs(start) < 1e18 and abs(end) < 1e18):
            raise ValueError(f"an event runs from {start} to {end}")
        if category in _CALLS:
            self.processes.add(int(event["pid"]))
            thread = self.threads.setdefault(str(event["tid"]), len(self.threads))
            self.calls.append((start, end, call_kind(name), thread, details["correlation"]))
            return None
        where = (details["correlation"], details["device"], details["stream"])
        if category == "kernel":
            number = self.kernels.setdefault(name, len(self.kernels))
            blocks = math.prod(map(int, details.get("grid", [0])))
            self.work.append((start, end, Work.KERNEL, *where, number, blocks, False))
        else:
            kind = Work.FILL if category in _FILLS else _way(name)
            size = details.get("bytes", 0)
            self.work.append((start, end, kind, *where, 0, size, "Pageable" in name))
        return None


def _way(name: str) -> Work:
    if "HtoD" in name or "HtoA" in name:
        return Work.UPLOAD
    return Work.DOWNLOAD if "DtoH" in name or "AtoH" in name else Work.DEVICE_COPY


def _text_of(path: Path, is_gzip: bool) -> str:
    too_large = BadInputError(f"{path}: holds over 1 GiB of text; profile fewer steps")
    if path.stat().st_size > MOST_BYTES:
        raise too_large
    try:
        with gzip.open(path) if is_gzip else path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise BadInputError(f"{path}: is not a whole gzip file: {error}") from None
    if len(raw) > MOST_BYTES:
        raise too_large
    return raw.decode(json.detect_encoding(raw), errors="replace")


def read_pytorch(path: Path, is_gzip: bool) -> list[Trace]:
    events = _Events()
    try:
        # The profiler copies names into the file as they are, control characters and all.
        top = json.loads(_text_of(path, is_gzip), object_hook=events.take, strict=False)
        if not isinstance(top, dict) or "traceEvents" not in top:
            raise BadInputError(
                f"{path}: has no traceEvents, so PyTorch's profiler did not write it"
            )
        calls, work = np.array(events.calls, CALL_ROW), np.array(events.work, WORK_ROW)
        counts = [int(gpu["numSms"]) for gpu in top.get("deviceProperties", []) if "numSms" in gpu]
    except json.JSONDecodeError as error:
        raise BadInputError(
            f"{path}: line {error.lineno}: is neither an SQLite export of Nsight Systems nor a "
            f"whole trace of PyTorch's profiler: {error.msg}"
        ) from None
    except KeyError as error:
        raise BadInputError(f"{path}: an event has no {error}") from None
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise BadInputError(f"{path}: is not as PyTorch's profiler writes it: {error}") from None
    if len(events.processes) > 1:
        raise BadInputError(f"{path}: merges several processes; give the trace of one rank")
    if not events.calls or not events.work:
        return []
    names = {number: name for name, number in events.kernels.items()}
    (process,) = events.processes
    return [Trace(process, *assemble(calls, work), names, min(counts, default=None), True)]
